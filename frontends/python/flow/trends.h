// How a value, and an object's state, depend on a loop's index. They are made of each other.
#pragma once

#include "lineage_trend.h"
#include "tensor_trend.h"

namespace shapeproof::python {

class Trend;

/// What a variable, an attribute or an item holds at the start of each iteration.
class Slot {
 public:
  /// `is_many` if one value must stand for each of a run of items.
  Slot(Study& study, std::optional<Value> first, bool is_many);
  Slot(Slot&& other) noexcept;
  Slot& operator=(Slot&& other) noexcept;
  ~Slot();

  std::optional<Value> at(Study& study, Expr index);
  /// False if it had to be widened to take in the value at the end of an iteration.
  bool admit(Study& study, const std::optional<Value>& after);

 private:
  void add_trend(Study& study, const std::optional<Value>& value, bool is_replaced);
  bool admit_alternative(Study& study, const std::optional<Value>& after);

  std::optional<Value> first_;
  std::vector<std::unique_ptr<Trend>> trends_;  // It follows one of them. With none, it never changes.
  bool is_many_;
  bool is_forgotten_ = false;
};

/// What one object holds at the start of each iteration.
class State {
 public:
  State(Study& study, const Object& first, bool is_many);

  const Object& first() const { return *first_; }
  std::unique_ptr<Object> at(Study& study, Expr index);
  bool admit(Study& study, const Object& after);

 private:
  /// What the iterations append to a list.
  struct Growth {
    Slot item;
    IntegerTrend length;  ///< Of the whole list.
  };

  bool admit_attributes(Study& study, const Object& after);
  std::optional<bool> admit_items(Study& study, const Sequence& after);
  std::optional<bool> admit_entries(Study& study, const Dict& after);
  std::optional<bool> admit_elements(Study& study, const Tensor& after);

  std::unique_ptr<Object> first_;
  std::vector<std::pair<Name, Slot>> attributes_;
  std::vector<Slot> items_;  // or a dict's values
  std::optional<Growth> growth_;
  const Object* run_item_ = nullptr;  // as it was last given out
  std::optional<TensorTrend> elements_;
  std::optional<LineageTrend> lineage_;
  std::optional<Slot> device_;
  bool is_many_;
  bool has_other_keys_ = false;
  bool is_lost_ = false;
};

}  // namespace shapeproof::python
