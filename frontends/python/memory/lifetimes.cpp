#include "lifetimes.h"

#include <algorithm>
#include <unordered_set>

#include "../flow/reach.h"

namespace shapeproof::python {
namespace {

/// The libraries' code and modules are many, and hold no tensor of the job's.
bool may_hold_tensors(Value value) {
  const Object* object = value.object();
  if (!object || value.as<Str>() || value.as<Bytes>() || value.as<Native>() || value.as<LazyImport>()) return false;
  const auto is_projects = [](const Module* module) {
    return !module->source->is_installed && !module->source->is_embedded;
  };
  if (const auto* function = value.as<Function>()) return function->closure->code || is_projects(function->module);
  if (const auto* module = value.as<Module>()) return is_projects(module);
  return !value.as<Class>();
}

}  // namespace

/// Hands times on to all that is reached, the latest first, so that each object is visited once.
class Lifetimes::Spread {
 public:
  Spread(Lifetimes& all, bool is_sure) : all_(all), is_sure_(is_sure) {}

  void run() {
    std::vector<std::tuple<Time, const Object*, const GradNode*>> starts;
    starts.reserve(all_.objects_.size() + all_.nodes_.size());
    for (const auto& [object, stamp] : all_.objects_)
      starts.emplace_back(is_sure_ ? stamp.sure : stamp.perhaps, object, nullptr);
    for (const auto& [node, stamp] : all_.nodes_)
      starts.emplace_back(is_sure_ ? stamp.sure : stamp.perhaps, nullptr, node);
    std::ranges::sort(starts, std::greater{}, [](const auto& start) { return std::get<Time>(start); });
    for (const auto& [time, object, node] : starts) {
      time_ = time;
      object ? reach(object) : reach(node);
      while (!objects_.empty() || !nodes_.empty()) {
        objects_.empty() ? visit(*take(nodes_)) : visit(*take(objects_));
      }
    }
  }

 private:
  template <class T>
  static T take(std::vector<T>& pending) {
    const T last = pending.back();
    pending.pop_back();
    return last;
  }

  void reach(Value value) {
    if (may_hold_tensors(value) && seen_.insert(value.object()).second) objects_.push_back(value.object());
  }
  void reach(const GradNode* node) {
    if (node && seen_.insert(node).second) nodes_.push_back(node);
  }
  void keep(Hold hold) {
    ir::memory::Block& block = all_.trace_.blocks[hold.block];
    Time& end = is_sure_ ? block.sure_until : block.until;
    if (hold.is_sure || !is_sure_) end = std::max(end, time_);
  }
  template <class Table, class Key>
  void keep_all(const Table& table, Key key) {
    if (const auto found = table.find(key); found != table.end())
      std::ranges::for_each(found->second, [&](Hold hold) { keep(hold); });
  }

  void visit(const Object& object) {
    if (is_sure_ && (object.lost || object.kind == Kind::Unknown)) return;
    keep_all(all_.owned, &object);
    for_each_reference(all_.in_, object, [&](Value part) { reach(part); });
    const auto* tensor = Value(&object).as<Tensor>();
    if (!tensor) return;
    if (const std::optional<Hold> storage = all_.storage_of_(*tensor)) keep(*storage);
    if (const auto found = all_.gradients.find(tensor->lineage.leaf); found != all_.gradients.end())
      keep(found->second);
    reach(tensor->lineage.history);
  }
  void visit(const GradNode& node) {
    keep_all(all_.saved, &node);
    for (const GradNode::Edge& edge : node.inputs) {
      if (!is_sure_ || edge.when.surely.is_true()) reach(edge.node);
    }
  }

  Lifetimes& all_;
  bool is_sure_;
  Time time_ = 0;
  std::unordered_set<const void*> seen_;
  std::vector<const Object*> objects_;
  std::vector<const GradNode*> nodes_;
};

void Lifetimes::renew(Stamp& stamp) const {
  stamp.perhaps = now();
  if (is_sure()) stamp.sure = now();
}

void Lifetimes::stamp(Hold hold) {
  ir::memory::Block& block = trace_.blocks[hold.block];
  block.until = std::max(block.until, now());
  if (hold.is_sure && is_sure()) block.sure_until = std::max(block.sure_until, now());
}

void Lifetimes::stamp(Value value) {
  if (may_hold_tensors(value)) renew(objects_[value.object()]);
}

void Lifetimes::stamp_parts(const Object& holder) {
  const auto* tensor = Value(&holder).as<Tensor>();
  if (!tensor) return for_each_reference(in_, holder, [&](Value part) { stamp(part); });
  if (const std::optional<Hold> storage = storage_of_(*tensor)) stamp(*storage);
  if (tensor->lineage.history) renew(nodes_[tensor->lineage.history]);
}

void Lifetimes::settle() {
  Spread(*this, true).run();
  Spread(*this, false).run();
}

}  // namespace shapeproof::python
