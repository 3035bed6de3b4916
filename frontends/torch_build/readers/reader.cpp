#include "reader.h"

#include <fmt/format.h>

#include "../words.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::torch_build {
namespace {

namespace fs = std::filesystem;

size_t most_mebibytes_in(const fs::path& path) {
  const std::string name = lowered(path.filename().string());
  if (name.ends_with(".ipynb")) return 64;
  if (name.ends_with(".lock") || name.starts_with("pylock.")) return 16;
  return name.ends_with(".txt") ? 4 : 1;
}

}  // namespace

Reader::Reader(Files files, const fs::path& first) : files_(std::move(files)), bounds_(files_.bounds_for(first)) {}

void Reader::read(const fs::path& path, const Read& read) {
  constexpr size_t kDeepestInclusion = 32;
  const fs::path real = config::real_path(path);
  const bool is_first = reads_++ == 0;
  spend(0);
  if (!is_first && !bounds_.contain(path))
    throw ir::InputError(std::string("it is outside the project") + config::kHowToAllow);
  if (std::ranges::count(open_, real) > 0) throw ir::InputError("it includes itself, which pip refuses");
  if (open_.size() == kDeepestInclusion) throw ir::InputError("it is included over 32 deep");
  const Source source{path, files_.text(path)};
  has_met_torch_ = has_met_torch_ || contains(source.text, "orch");
  const size_t most = most_mebibytes_in(path);
  if (!is_first) spend(source.text.size());
  if (source.text.size() > most << 20) throw ir::InputError(fmt::format("it is over {} MiB", most));
  open_.push_back(real);
  const std::shared_ptr<void> closer(nullptr, [this](void*) { open_.pop_back(); });
  read(source);
}

std::optional<std::string> Reader::follow(const fs::path& path, const Read& read) {
  try {
    this->read(path.lexically_normal(), read);
    return std::nullopt;
  } catch (const ir::InputError& error) {
    spend(0);
    return fmt::format("{}: {}", path.lexically_normal().string(), error.what());
  }
}

std::vector<fs::path> Reader::folders_around(const fs::path& file) const {
  std::vector<fs::path> folders{file.parent_path()};
  for (fs::path real = config::real_path(folders[0]); real.has_relative_path() && bounds_.contain(real.parent_path());
       real = real.parent_path())
    folders.push_back((folders.back() / "..").lexically_normal());
  return folders;
}

Requirement& Reader::add(std::vector<Requirement>& list, Requirement requirement, const Source& source, size_t line) {
  constexpr size_t kLongestQuoted = 4096;
  ++requirements_;
  spend(0);
  Pin& pin = requirement.pin;
  pin.text.resize(std::min(pin.text.size(), kLongestQuoted));
  pin.path = source.path;
  pin.line = line;
  if (const std::string_view text = config::line_of(source.text, line); text.size() <= kLongestQuoted) {
    pin.source_line = text;
    const size_t start = text.find(contains(text, pin.text) ? pin.text : "torch");
    if (start != std::string::npos) pin.column += config::count_code_points(text.substr(0, start));
  }
  return list.emplace_back(std::move(requirement));
}

void Reader::spend(size_t bytes) {
  spent_ += bytes;
  if (requirements_ > 100) throw ir::InputError("it asks for torch more than 100 times");
  if (reads_ > 1000) throw ir::InputError("it leads to over 1,000 files");
  if (spent_ > size_t{32} << 20) throw ir::InputError("it includes or expands to over 32 MiB");
}

}  // namespace shapeproof::torch_build
