// libFuzzer's entry points. `--reader=NAME` picks the target; libFuzzer passes over flags with two dashes.
#include <algorithm>
#include <iostream>

#include "readers.h"
#include "shapeproof/ir/program.h"

using namespace shapeproof;

namespace {

const fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const fuzz::Target& target : fuzz::targets()) {
    if (std::count(*argv, *argv + *argc, "--reader=" + std::string(target.name)) > 0) chosen = &target;
  }
  if (chosen) return 0;
  std::cerr << "fuzzer: name a reader with --reader=NAME\n";
  std::exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    chosen->read({data, data + size});
  } catch (const ir::InputError&) {
    return 0;
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  fuzz::Dice dice(seed);
  const std::string_view original(reinterpret_cast<const char*>(data), size);
  std::string input(original);
  for (int changes = chosen->mutate ? dice.below(4) : 0; changes > 0; --changes) chosen->mutate(input, dice);
  if (input == original || input.empty() || input.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::ranges::copy(input, data);
  return input.size();
}

}  // extern "C"
