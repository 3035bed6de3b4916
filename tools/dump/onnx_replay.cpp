// Prints a graph as a file for the runner.
#include <iostream>
#include <span>

#include "shapeproof/frontends/onnx.h"

int main(int argc, char** argv) {
  using shapeproof::ir::Fill;
  const std::span arguments(argv, static_cast<size_t>(argc));
  if (arguments.size() < 4) {
    std::cerr << "usage: onnx_replay GRAPH.onnx any|ones|zeros NODE|'' [DIM=SIZE...]\n";
    return 2;
  }
  try {
    const std::map<std::string, Fill> fills{{"any", Fill::Any}, {"ones", Fill::Ones}, {"zeros", Fill::Zeros}};
    std::map<std::string, int64_t> sizes;
    for (const std::string size : arguments.subspan(4))
      sizes[size.substr(0, size.rfind('='))] = std::stoll(size.substr(size.rfind('=') + 1));
    const auto replay = shapeproof::onnx::replay_file(arguments[1], sizes, fills.at(arguments[2]), arguments[3]);
    if (!replay) throw std::runtime_error("there is nothing to replay");
    std::cout << *replay << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "onnx_replay: " << error.what() << '\n';
    return 2;
  }
}
