#include "job_causes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "../verdict/blame.h"
#include "../verdict/written_values.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxRelated = 6;

bool is_edited_by(const Fix& fix, const WrittenValue& value) {
  return fix.key == value.key && (!fix.text || value.kind == WrittenValue::Kind::Word ||
                                  (fix.text->path == value.location.path && !value.numbers.empty() &&
                                   fix.text->begin == value.numbers[0].begin));
}

/// Whether a size in the message is just this number.
bool is_quoted(const Analysis& analysis, const ir::Message& message, const WrittenValue& value) {
  return std::ranges::any_of(message.arguments, [&](const ir::Message::Argument& argument) {
    const auto* size = std::get_if<Expr>(&argument);
    return size && size->known() == value.numbers.at(0).value &&
           std::ranges::count(analysis.causes(size->tags()), ir::Cause{ir::Cause::Kind::Setting, value.cause}) > 0;
  });
}

/// In brackets, after a number.
std::string sources_of(const Input& input, const Analysis& analysis, Expr size) {
  constexpr size_t kMaxNamed = 3;
  std::vector<std::string> names;
  for (const ir::Cause& cause : analysis.causes(size.tags())) {
    const auto source = analysis.ledger().data_sources.find(cause.name);
    if (source != analysis.ledger().data_sources.end()) names.push_back(source->second);
  }
  std::ranges::move(keys_of(input, analysis, size), std::back_inserter(names));
  for (const Symbol symbol : names.empty() ? symbols_of(size) : decltype(symbols_of(size))())
    names.push_back(symbol.name());
  return names.empty() || names.size() > kMaxNamed ? "" : fmt::format(" ({})", fmt::join(names, ", "));
}

}  // namespace

void relate_written_values(Diagnostic& diagnostic, const Input& input, const Analysis& analysis,
                           Issue::Instance instance) {
  std::vector<WrittenValue> values = written_values(input, analysis, causes_of(instance));
  const auto is_fixed = [&](const WrittenValue& value) {
    const auto edits_it = [&](const Fix& fix) { return is_edited_by(fix, value); };
    return (diagnostic.fix && edits_it(*diagnostic.fix)) || std::ranges::any_of(diagnostic.other_fixes, edits_it);
  };
  // Every kernel and stride of a network has a part in its last size.
  std::erase_if(values, [&](const WrittenValue& value) {
    return value.kind == WrittenValue::Kind::Argument && !is_fixed(value) &&
           !is_quoted(analysis, instance.finding->message, value);
  });
  std::ranges::stable_partition(values, is_fixed);
  values.resize(std::min(values.size(), kMaxRelated));
  for (const WrittenValue& value : values)
    diagnostic.related.push_back({value.location, value.key, value.label, value.kind == WrittenValue::Kind::Word});
}

std::vector<std::string> keys_of(const Input& input, const Analysis& analysis, Expr size) {
  std::vector<std::string> keys;
  for (const ir::Cause& cause : analysis.causes(size.tags())) {
    if (input.config.setting(cause)) keys.push_back(cause.name);
  }
  for (const WrittenValue& value : written_values(input, analysis, size.tags())) {
    if (value.kind < WrittenValue::Kind::Argument && std::ranges::count(keys, value.key) == 0)
      keys.push_back(value.key);
  }
  return keys;
}

std::string last_batch_text(const Input& input, const Analysis& analysis, const LastBatch& last) {
  const std::string split = fmt::format("{} sample{}{} in batches of {}{}", last.samples, last.samples == 1 ? "" : "s",
                                        sources_of(input, analysis, last.batching.samples), last.size,
                                        sources_of(input, analysis, last.batching.size));
  return last.samples < last.size
             ? fmt::format("{} make a first and last batch of {}", split, last.samples)
             : fmt::format("{} leave a last batch of {} in each epoch", split, last.samples % last.size);
}

}  // namespace shapeproof
