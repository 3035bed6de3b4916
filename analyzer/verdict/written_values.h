// The places where a user wrote the values that a program's sizes come from.
#pragma once

#include "../report/report.h"
#include "analysis.h"

namespace shapeproof {

struct WrittenValue {
  /// In the order in which a user would change them.
  enum class Kind : uint8_t {
    Word,      ///< Of the command.
    Setting,   ///< Of a config that the program opened.
    Default,   ///< Of an option.
    Variable,  ///< This and the next are numbers in the project's code.
    Argument,
  };
  /// An integer in `text`.
  struct Number {
    size_t begin;
    size_t end;
    int64_t value;
  };

  Kind kind;
  std::string cause;
  std::string key;    ///< As the user calls it: `--batch-size`, `model.width`, `n_head`; of an argument, its callee.
  std::string label;  ///< Such as `--batch-size 4` or `n_head = 6`.
  Location location;  ///< Without a line for a word of our own command line.
  std::shared_ptr<const std::string> text;  ///< Of the word, or of the whole file.
  std::vector<Number> numbers{};
  size_t word = 0;       ///< Its index in the command.
  bool can_vary = true;  ///< A dim can stand for each of its numbers.
};

/// Those behind these tags, by their kind, and then in the order in which the program met them.
std::vector<WrittenValue> written_values(const Input& input, const Analysis& analysis, Tags tags);

/// Where a config value is written. Without a line if it came from an override.
Location location_of(const config::Node& node);

/// Such as `batch_size = 4`, or `strides has 3 entries`.
std::string label_of(const config::Node& node);

/// A word as a user would quote it: with the option that it is the value of.
std::string with_its_option(const launch::Command& command, size_t index, const std::string& text);

}  // namespace shapeproof
