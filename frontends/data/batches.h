// The batches of a loader that takes a manifest's lines in order, for the properties that say how each is padded.
#pragma once

#include "survey.h"

namespace shapeproof::data {

/// Hands samples on to a Survey. If its request has such a property, it holds them back until their batch is full.
class Batches {
 public:
  explicit Batches(Survey& survey);

  void add(std::string name, Table::Row row);
  /// It takes a place in its batch all the same.
  void add_failure(std::string_view name, const ir::InputError& error, const Table::Row& listed);
  void finish();

 private:
  void close_if_full();
  void close();

  Survey& survey_;
  size_t column_ = 0;
  std::optional<Batching> batching_;
  std::vector<std::pair<std::string, Table::Row>> waiting_;
  size_t failures_ = 0;  // in this batch
  bool has_full_batch_ = false;
};

}  // namespace shapeproof::data
