#include "pickle.h"

#include <algorithm>
#include <array>
#include <deque>
#include <span>
#include <unordered_map>

#include "reader.h"
#include "shapeproof/frontends/data.h"

namespace shapeproof::data {
namespace {

/// By their names in Python's pickletools.
enum class Opcode : uint8_t {
  Mark = '(',
  EmptyTuple = ')',
  Stop = '.',
  BinBytes = 'B',
  ShortBinBytes = 'C',
  BinFloat = 'G',
  BinInt = 'J',
  BinInt1 = 'K',
  BinInt2 = 'M',
  None = 'N',
  BinPersId = 'Q',
  Reduce = 'R',
  BinUnicode = 'X',
  EmptyList = ']',
  Append = 'a',
  Build = 'b',
  Global = 'c',
  Appends = 'e',
  BinGet = 'h',
  LongBinGet = 'j',
  BinPut = 'q',
  LongBinPut = 'r',
  SetItem = 's',
  Tuple = 't',
  SetItems = 'u',
  EmptyDict = '}',
  Proto = 0x80,
  Tuple1 = 0x85,
  Tuple2 = 0x86,
  Tuple3 = 0x87,
  NewTrue = 0x88,
  NewFalse = 0x89,
  Long1 = 0x8A,
  ShortBinUnicode = 0x8C,
  EmptySet = 0x8F,
  AddItems = 0x90,
  FrozenSet = 0x91,
  StackGlobal = 0x93,
  Memoize = 0x94,
  Frame = 0x95,
};

using Type = Pickled::Type;

ir::InputError damaged_pickle() { return ir::InputError{"its pickle is damaged"}; }

Pickled& expect(Pickled* value, Type type, size_t least_items = 0) {
  if (value->type != type || value->items.size() < least_items) throw damaged_pickle();
  return *value;
}

bool is_known_name(std::string_view module, std::string_view name) {
  constexpr auto kTypeFamilies =
      std::to_array<std::string_view>({"bfloat", "bits", "bool", "complex", "float", "int", "uint"});
  if (module == "torch") {
    return name.ends_with("Storage") || name == "Size" || name == "device" ||
           std::ranges::any_of(kTypeFamilies, [&](std::string_view family) { return name.starts_with(family); });
  }
  if (module == "torch._utils")
    return name == "_rebuild_tensor_v2" || name == "_rebuild_tensor_v3" || name == "_rebuild_parameter";
  if (module == "numpy.core.multiarray" || module == "numpy._core.multiarray") return name == "scalar";
  // Protocol 2 has no opcode for bytes, and writes them as a text to encode.
  return (module == "_codecs" && name == "encode") || (module == "numpy" && name == "dtype") ||
         (module == "collections" && name == "OrderedDict") || (module == "torch.storage" && name == "UntypedStorage");
}

class Unpickler {
 public:
  explicit Unpickler(std::string_view pickle) : rest_(pickle) {}

  Pickle run() && {
    const size_t available = rest_.size();
    // Enough for a quarter of a million tensors. An opcode takes under 100 bytes of memory.
    constexpr size_t kMaxOpcodes = 8'000'000;
    size_t count = 0;
    for (Opcode opcode = next_opcode(); opcode != Opcode::Stop; opcode = next_opcode()) {
      if (++count > kMaxOpcodes) throw ir::InputError("its pickle has over 8 million instructions");
      step(opcode);
    }
    Pickled* root = top();
    return {std::move(values_), root, available - rest_.size()};
  }

 private:
  void step(Opcode opcode) {
    using enum Opcode;
    switch (opcode) {
      case Proto: take(1); break;
      case Frame: take(8); break;
      case Mark: marks_.push_back(stack_.size()); break;
      case None: push({Type::None}); break;
      case NewTrue: push({Type::Bool, 1}); break;
      case NewFalse: push({Type::Bool, 0}); break;
      case BinFloat: push({Type::Float, static_cast<int64_t>(__builtin_bswap64(number(8)))}); break;
      case BinInt: push({Type::Integer, static_cast<int32_t>(number(4))}); break;
      case BinInt1: push({Type::Integer, static_cast<int64_t>(number(1))}); break;
      case BinInt2: push({Type::Integer, static_cast<int64_t>(number(2))}); break;
      case Long1: push_long(take(number(1))); break;
      case BinUnicode: push({.type = Type::Text, .text = take(number(4))}); break;
      case ShortBinUnicode: push({.type = Type::Text, .text = take(number(1))}); break;
      case BinBytes: push({.type = Type::Bytes, .text = take(number(4))}); break;
      case ShortBinBytes: push({.type = Type::Bytes, .text = take(number(1))}); break;
      case EmptyDict: push({.type = Type::Dict, .text = "dict"}); break;
      case EmptyList: push_sequence("list"); break;
      case EmptySet: push_sequence("set"); break;
      case EmptyTuple: push_sequence("tuple"); break;
      case FrozenSet: push_sequence("frozenset", pop_to_mark()); break;
      case Tuple: push_sequence("tuple", pop_to_mark()); break;
      case Tuple1: push_sequence("tuple", pop(1)); break;
      case Tuple2: push_sequence("tuple", pop(2)); break;
      case Tuple3: push_sequence("tuple", pop(3)); break;
      case Append: extend(Type::Sequence, pop(1)); break;
      case AddItems:
      case Appends: extend(Type::Sequence, pop_to_mark()); break;
      case SetItem: extend(Type::Dict, pop(2)); break;
      case SetItems: extend(Type::Dict, pop_to_mark()); break;
      case BinPut: memo_[number(1)] = top(); break;
      case LongBinPut: memo_[number(4)] = top(); break;
      case Memoize: memo_.emplace(memo_.size(), top()); break;
      case BinGet: recall(number(1)); break;
      case LongBinGet: recall(number(4)); break;
      case Global: {
        const std::string_view module = line();
        return push_name(module, line());
      }
      case StackGlobal: {
        const std::vector<Pickled*> parts = pop(2);
        return push_name(expect(parts[0], Type::Text).text, expect(parts[1], Type::Text).text);
      }
      case BinPersId: {
        // A long tuple may be recalled many times, so only the fields of a storage are copied.
        constexpr int kFields = 5;
        const auto fields = expect(pop(1)[0], Type::Sequence, kFields).items.begin();
        return push({.type = Type::Storage, .items = {fields, fields + kFields}});
      }
      case Reduce: reduce(pop(2)); break;
      // A state dict and a NumPy type have attributes. Those of a tensor could replace its shape.
      case Build:
        pop(1);
        if (top()->type != Type::NumpyType) expect(top(), Type::Dict);
        break;
      default: throw ir::InputError("its pickle is damaged, or holds more than tensors in dicts and lists");
    }
  }

  std::string_view take(size_t count) {
    if (count > rest_.size()) throw damaged_pickle();
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return bytes;
  }

  uint64_t number(size_t bytes) { return from_little_endian(take(bytes)); }

  Opcode next_opcode() { return static_cast<Opcode>(number(1)); }

  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    take(1);
    return text;
  }

  void push(Pickled value) { stack_.push_back(&values_.emplace_back(std::move(value))); }

  void push_sequence(std::string_view type, std::vector<Pickled*> items = {}) {
    push({.type = Type::Sequence, .text = type, .items = std::move(items)});
  }

  void push_long(std::string_view bytes) {
    if (bytes.size() > 8) return push({});
    const size_t unused_bits = (64 - 8 * bytes.size()) % 64;
    push({Type::Integer, static_cast<int64_t>(from_little_endian(bytes) << unused_bits) >> unused_bits});
  }

  void push_name(std::string_view module, std::string_view name) {
    constexpr size_t kLongestShown = 80;
    if (!is_known_name(module, name))
      throw ForeignName((std::string(module) + "." + std::string(name)).substr(0, kLongestShown));
    push({.type = Type::Name, .text = name});
  }

  Pickled* top() const {
    if (stack_.empty()) throw damaged_pickle();
    return stack_.back();
  }

  std::vector<Pickled*> pop(size_t count) {
    if (count > stack_.size()) throw damaged_pickle();
    std::vector<Pickled*> items(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::vector<Pickled*> pop_to_mark() {
    if (marks_.empty() || marks_.back() > stack_.size()) throw damaged_pickle();
    const size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return pop(count);
  }

  void extend(Type type, const std::vector<Pickled*>& items) {
    if (type == Type::Dict && items.size() % 2 != 0) throw damaged_pickle();
    std::vector<Pickled*>& all = expect(top(), type).items;
    all.insert(all.end(), items.begin(), items.end());
  }

  void recall(uint64_t index) {
    const auto found = memo_.find(index);
    if (found == memo_.end()) throw damaged_pickle();
    stack_.push_back(found->second);
  }

  void reduce(const std::vector<Pickled*>& call) {
    const std::string_view name = expect(call[0], Type::Name).text;
    const std::vector<Pickled*>& arguments = expect(call[1], Type::Sequence).items;
    if (name == "OrderedDict" && arguments.empty()) return push({.type = Type::Dict, .text = name});
    if (name == "_rebuild_parameter" && !arguments.empty())
      return stack_.push_back(&expect(arguments[0], Type::Tensor));
    if (name == "dtype") return push({Type::NumpyType});
    if (name == "scalar" || name == "encode" || name == "Size" || name == "device") return push({});
    // The newer types have no storage class, and are named in the seventh argument.
    const bool is_typed = name == "_rebuild_tensor_v3" && arguments.size() >= 7;
    if (!is_typed && (name != "_rebuild_tensor_v2" || arguments.size() < 4)) throw damaged_pickle();
    push({.type = Type::Tensor,
          .text = is_typed ? expect(arguments[6], Type::Name).text : "",
          .items = {arguments.begin(), arguments.begin() + 4}});
  }

  std::string_view rest_;
  std::deque<Pickled> values_;
  std::vector<Pickled*> stack_;
  std::vector<size_t> marks_;
  std::unordered_map<uint64_t, Pickled*> memo_;
};

int64_t size_from(Pickled* value) {
  const int64_t size = expect(value, Type::Integer).integer;
  if (size < 0 || size > ir::kLargestSize) throw damaged_pickle();
  return size;
}

std::vector<int64_t> sizes_from(Pickled* value) {
  if (value->items.size() > kMaxAxes) throw too_many_axes();
  std::vector<int64_t> sizes;
  for (Pickled* item : expect(value, Type::Sequence).items) sizes.push_back(size_from(item));
  return sizes;
}

/// A container may hold itself, or another one many times over, so the walk has a budget of bytes.
class Collector {
 public:
  void collect(std::string_view key, Pickled* value, int depth = 0) {
    constexpr int kMaxDepth = 64;
    spend(depth > kMaxDepth ? SIZE_MAX : sizeof(void*));
    if (value->type == Type::Tensor) return add(key, value->text, value->items);
    if (value->type != Type::Sequence && value->type != Type::Dict) return;
    for (Pickled* item : value->items) collect(key, item, depth + 1);
  }

  std::vector<PickledTensor> tensors;

 private:
  void spend(size_t amount) {
    if (amount > budget_) throw ir::InputError("its pickle nests or repeats its containers too often");
    budget_ -= amount;
  }

  void add(std::string_view key, std::string_view type, std::span<Pickled* const> arguments) {
    const std::vector<Pickled*>& storage = expect(arguments[0], Type::Storage).items;
    const PickledTensor& tensor =
        tensors.emplace_back(std::string(key), std::string(expect(storage[2], Type::Text).text),
                             std::string(type.empty() ? expect(storage[1], Type::Name).text : type),
                             size_from(arguments[1]), sizes_from(arguments[2]), sizes_from(arguments[3]));
    if (tensor.shape.size() != tensor.strides.size()) throw damaged_pickle();
    spend(sizeof(tensor) + key.size() + tensor.storage.size() + tensor.storage_type.size() + 16 * tensor.shape.size());
  }

  size_t budget_ = size_t{1} << 27;
};

}  // namespace

Pickle unpickle(std::string_view bytes) { return Unpickler(bytes).run(); }

SavedTensor saved_tensor(const Pickled& tensor) {
  const std::vector<Pickled*>& storage = expect(tensor.items.at(0), Type::Storage).items;
  return {.key = {},
          .type = std::string(tensor.text.empty() ? expect(storage[1], Type::Name).text : tensor.text),
          .shape = sizes_from(tensor.items.at(2)),
          .device = std::string(expect(storage[3], Type::Text).text)};
}

std::vector<PickledTensor> unpickle_tensors(std::string_view pickle) {
  const Pickle read = unpickle(pickle);
  Pickled* root = read.root;
  Collector collector;
  if (root->type == Type::Tensor) collector.collect("", root);
  for (size_t i = 0; root->type == Type::Sequence && i < root->items.size(); ++i)
    collector.collect(std::to_string(i), root->items[i]);
  for (size_t i = 0; root->type == Type::Dict && i < root->items.size(); i += 2) {
    const Pickled& key = *root->items[i];
    if (key.type != Type::Text && key.type != Type::Integer)
      throw ir::InputError("it has a key that is neither text nor an integer");
    collector.collect(key.type == Type::Text ? key.text : std::string_view(std::to_string(key.integer)),
                      root->items[i + 1]);
  }
  return std::move(collector.tensors);
}

}  // namespace shapeproof::data
