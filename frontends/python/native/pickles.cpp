// Pickles and checkpoints on the disk as Python's values. Nothing in them is executed.
#include <bit>

#include "../context/decisions.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/classes.h"
#include "../eval/containers.h"
#include "../eval/keys.h"
#include "../imports/modules.h"
#include "disk.h"
#include "host.h"
#include "shapeproof/frontends/data.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::python {
namespace {

Value fields_of(In in, const data::SavedTensor& tensor) {
  std::vector<Value> sizes;
  sizes.reserve(tensor.shape.size());
  for (const int64_t size : tensor.shape) sizes.emplace_back(Expr(size));
  if (config::first_invalid_byte(tensor.type + tensor.device) != std::string_view::npos)
    throw ir::InputError("its pickle is damaged");
  return in.heap.make_sequence(
      in.types().tuple, {in.heap.make_str(tensor.key), in.heap.make_str(tensor.type),
                         in.heap.make_sequence(in.types().tuple, std::move(sizes)), in.heap.make_str(tensor.device)});
}

class PickledValues {
 public:
  /// `make_tensor` gets what `fields_of` gives.
  explicit PickledValues(Context& in, Value make_tensor = {}) : in_(in), make_tensor_(make_tensor) {}

  Value of(const data::Pickled* pickled) {
    using Type = data::Pickled::Type;
    in_.budget.check_stack();
    in_.budget.spend(1);
    if (const auto shared = made_.find(pickled); shared != made_.end()) return shared->second;
    switch (pickled->type) {
      case Type::None: return {};
      case Type::Bool: return Cond(pickled->integer != 0);
      case Type::Integer: return Expr(pickled->integer);
      case Type::Float: return Float{std::bit_cast<double>(pickled->integer)};
      case Type::Text: return made_[pickled] = str_of(pickled->text);
      case Type::Bytes: return made_[pickled] = in_.heap.make_bytes(Text{std::string(pickled->text)});
      case Type::Sequence:
      case Type::Dict: return container_of(*pickled);
      case Type::Tensor:
        if (make_tensor_.is_none()) break;
        return made_[pickled] = call(in_, make_tensor_, {fields_of(in_, data::saved_tensor(*pickled))});
      default: break;
    }
    return in_.heap.make_unknown("only plain data is read from a pickle");
  }

 private:
  Value str_of(std::string_view text) {
    if (config::first_invalid_byte(text) != std::string_view::npos) throw ir::InputError("its pickle is damaged");
    return in_.heap.make_str(std::string(text));
  }

  Value container_of(const data::Pickled& pickled) {
    const std::vector<data::Pickled*>& items = pickled.items;
    in_.budget.limit_items(std::ssize(items));
    const Value home = pickled.text == "OrderedDict" ? in_.modules.import("collections") : in_.stack.builtins();
    const Value type = get_attribute(in_, home, Name(std::string(pickled.text)));
    const Value container = made_[&pickled] = allocate(in_, &expect<Class>(in_, type));
    const bool has_values = pickled.type == data::Pickled::Type::Dict;
    for (size_t at = 0; at < items.size(); at += has_values ? 2 : 1) {
      const Value item = of(items[at]);
      const auto* dict = container.as<Dict>();
      dict ? insert(in_, *dict, item, has_values ? of(items[at + 1]) : Value())
           : in_.heap.append(*container.as<Sequence>(), item);
    }
    return container;
  }

  Context& in_;
  Value make_tensor_;
  std::unordered_map<const data::Pickled*, Value> made_;
};

Value parse_pickle(In in, Args args) {
  const std::string bytes = spelled_out(in, expect<Bytes>(in, args[0]).text);
  try {
    const data::Pickle pickle = data::unpickle(bytes);
    in.budget.spend(static_cast<int64_t>(pickle.size));
    return in.heap.make_sequence(in.types().tuple,
                                 {PickledValues(in).of(pickle.root), Expr(static_cast<int64_t>(pickle.size))});
  } catch (const ir::InputError&) {
    in.budget.spend(std::ssize(bytes));
    in.gaps.give_up("this pickle is damaged, or holds more than plain data");
  }
}

/// The default of `weights_only` changed in PyTorch 2.6.
Value may_load_any_pickle(In in, Args /*none*/) {
  const auto is_older = [](catalogue::Series series) { return series < catalogue::Series(2, 6); };
  return Cond(std::ranges::any_of(in.sources.torch_releases(), is_older));
}

/// `read_checkpoint(place, make_tensor)`.
Value read_checkpoint(In in, Args args) {
  const std::filesystem::path file = bytes_of(in, args[0]);
  const auto answer = [&](Value content, const std::string& foreign) {
    return in.heap.make_sequence(in.types().tuple, {content, in.heap.make_str(foreign)});
  };
  const auto unread = [&](const ir::InputError& error) {
    return in.heap.make_unknown(shown_path(file) + " is not read: " + error.what());
  };
  try {
    const std::string bytes = data::torch_pickle_in(in.host.disk.content(file, in.builder));
    const data::Pickle pickle = data::unpickle(bytes);
    in.budget.spend(std::ssize(pickle.values));
    const bool has_numpy = std::ranges::count(pickle.values, data::Pickled::Type::NumpyType, &data::Pickled::type) > 0;
    return answer(PickledValues(in, args[1]).of(pickle.root), has_numpy ? "numpy.dtype" : "");
  } catch (const data::ForeignName& error) {
    return answer(unread(error), config::first_invalid_byte(error.name) == std::string_view::npos ? error.name : "");
  } catch (const ir::InputError& error) {
    return answer(unread(error), "");
  }
}

Value read_safetensors(In in, Args args) {
  const std::filesystem::path file = bytes_of(in, args[0]);
  try {
    std::vector<Value> tensors;
    for (const data::SavedTensor& tensor : data::read_safetensors(in.host.disk.content(file, in.builder))) {
      in.budget.spend(std::ssize(tensor.shape) + 4);
      tensors.push_back(fields_of(in, tensor));
    }
    return in.heap.make_sequence(in.types().list, std::move(tensors));
  } catch (const ir::InputError& error) {
    return in.heap.make_unknown(shown_path(file) + " is not read: " + error.what());
  }
}

Value is_stored_elsewhere(In in, Args args) {
  try {
    return Cond(in.host.disk.is_pointer(bytes_of(in, args[0])));
  } catch (const ir::InputError&) {
    return Cond(false);
  }
}

constexpr auto kPicklePrimitives = std::to_array<Primitive>({
    {"is_stored_elsewhere", 1, is_stored_elsewhere},
    {"may_load_any_pickle", 0, may_load_any_pickle},
    {"parse_pickle", 1, parse_pickle},
    {"read_checkpoint", 2, read_checkpoint},
    {"read_safetensors", 1, read_safetensors},
});

}  // namespace

std::span<const Primitive> pickle_primitives() { return kPicklePrimitives; }

}  // namespace shapeproof::python
