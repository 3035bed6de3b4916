#include "batches.h"

#include <charconv>
#include <ranges>

namespace shapeproof::data {

std::optional<Batching> batching_of(std::string_view property) {
  const size_t colon = property.find(':');
  const std::string_view name = property.substr(0, colon);
  Batching batching{.drops_last = name == "padding_in_full_batch"};
  if (colon == std::string_view::npos || (!batching.drops_last && name != "padding_in_batch")) return std::nullopt;
  const char* end = std::from_chars(property.begin() + colon + 1, property.end(), batching.size).ptr;
  return end == property.end() && batching.size > 0 ? std::optional(batching) : std::nullopt;
}

Batches::Batches(Survey& survey) : survey_(survey) {
  for (const Column& column : survey.request().columns) {
    batching_ = batching_of(column.property);
    if (batching_) return;
    ++column_;
  }
}

void Batches::add(std::string name, Table::Row row) {
  if (!batching_ || !survey_.request().filter.admits(row)) return survey_.add(name, [&] { return row; });
  waiting_.emplace_back(std::move(name), std::move(row));
  close_if_full();
}

void Batches::add_failure(std::string_view name, const ir::InputError& error, const Table::Row& listed) {
  survey_.add_failure(name, error, listed);
  if (!batching_ || !survey_.request().filter.admits(listed)) return;
  ++failures_;
  close_if_full();
}

void Batches::finish() {
  // Without a full batch the samples are kept, so that the dataset does not seem to be absent.
  if (batching_ && !(batching_->drops_last && has_full_batch_)) close();
}

void Batches::close_if_full() {
  if (!batching_ || waiting_.size() + failures_ < batching_->size) return;
  has_full_batch_ = true;
  close();
}

void Batches::close() {
  int64_t longest = 0;
  for (const Table::Row& row : std::views::values(waiting_)) longest = std::max(longest, row[0]);
  // The sample that was not read may be the longest.
  if (failures_ > 0) ++longest;
  for (auto& entry : waiting_) {
    entry.second[column_] = longest - entry.second[0];
    survey_.add(entry.first, [&] { return entry.second; });
  }
  waiting_.clear();
  failures_ = 0;
}

}  // namespace shapeproof::data
