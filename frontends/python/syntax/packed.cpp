#include "packed.h"

#include <bit>
#include <unordered_map>

namespace shapeproof::python {
namespace {

/// Which of a node's rarer fields follow its place.
enum Has : uint8_t { kName = 1, kOperator = 2, kText = 4, kInteger = 8, kReal = 16, kCode = 32 };

constexpr uint64_t kMoreDigits = 0x80;

class Packer {
 public:
  void write(const Node& node) {
    const auto real = std::bit_cast<uint64_t>(node.real);
    const int has = (node.name.is_empty() ? 0 : kName) | (node.op == Operator::Add ? 0 : kOperator) |
                    (node.text.empty() ? 0 : kText) | (node.integer == 0 ? 0 : kInteger) | (real == 0 ? 0 : kReal) |
                    (node.code ? kCode : 0);
    write(static_cast<uint64_t>(node.kind));
    write(node.line);
    write(node.column);
    write(has);
    if (has & kName) write(node.name);
    if (has & kOperator) write(static_cast<uint64_t>(node.op));
    if (has & kText) write(node.text);
    if (has & kInteger) write(node.integer);
    if (has & kReal) write(real);
    if (has & kCode) write(*node.code);
    write(node.kids);
  }

  std::string finish() && { return std::move(bytes_); }

 private:
  void write(uint64_t number) {
    for (; number >= kMoreDigits; number /= kMoreDigits) bytes_ += static_cast<char>(number | kMoreDigits);
    bytes_ += static_cast<char>(number);
  }

  void write(const std::string& text) {
    write(text.size());
    bytes_ += text;
  }

  /// A name is spelled out the first time only.
  void write(Name name) {
    const auto [entry, is_new] = names_.try_emplace(name, names_.size());
    write(entry->second);
    if (is_new) write(name.text());
  }

  void write(const Parameter& parameter) {
    write(parameter.name);
    write(static_cast<uint64_t>(parameter.kind));
    write(parameter.has_default);
  }

  void write(const Code& code) {
    write(code.name);
    write(code.parameters);
    write(code.body);
    for (const std::vector<Name>* names : {&code.locals, &code.globals, &code.nonlocals}) write(*names);
    write(code.is_generator);
    write(code.has_inner_code);
  }

  template <class T>
  void write(const std::vector<T>& items) {
    write(items.size());
    for (const T& item : items) write(item);
  }

  std::string bytes_;
  std::unordered_map<Name, size_t, Name::Hash> names_{{Name(), 0}};
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : at_(bytes.data()) {}

  void read(Node& node) {
    node.kind = number<Syntax>();
    node.line = number<uint32_t>();
    node.column = number<uint32_t>();
    const auto has = number<int>();
    if (has & kName) read(node.name);
    if (has & kOperator) node.op = number<Operator>();
    if (has & kText) node.text = text();
    if (has & kInteger) node.integer = number<int64_t>();
    if (has & kReal) node.real = std::bit_cast<double>(number());
    if (has & kCode) node.code = code();
    read(node.kids);
  }

 private:
  template <class T = uint64_t>
  T number() {
    uint64_t value = 0;
    for (uint64_t scale = 1;; scale *= kMoreDigits) {
      const auto digit = static_cast<uint8_t>(*at_++);
      value += digit % kMoreDigits * scale;
      if (digit < kMoreDigits) return static_cast<T>(value);
    }
  }

  std::string_view text() {
    const size_t size = number();
    return {std::exchange(at_, at_ + size), size};
  }

  void read(Name& name) {
    const size_t index = number();
    if (index == names_.size()) names_.emplace_back(text());
    name = names_[index];
  }

  void read(Parameter& parameter) {
    read(parameter.name);
    parameter.kind = number<Parameter::Kind>();
    parameter.has_default = number<bool>();
  }

  std::shared_ptr<const Code> code() {
    auto code = std::make_shared<Code>();
    read(code->name);
    read(code->parameters);
    read(code->body);
    for (std::vector<Name>* names : {&code->locals, &code->globals, &code->nonlocals}) read(*names);
    code->is_generator = number<bool>();
    code->has_inner_code = number<bool>();
    return code;
  }

  template <class T>
  void read(std::vector<T>& items) {
    items.resize(number());
    for (T& item : items) read(item);
  }

  const char* at_;
  std::vector<Name> names_{Name()};
};

}  // namespace

std::string pack(const Node& tree) {
  Packer packer;
  packer.write(tree);
  return std::move(packer).finish();
}

Node unpack(std::string_view bytes) {
  Node tree;
  Unpacker(bytes).read(tree);
  return tree;
}

}  // namespace shapeproof::python
