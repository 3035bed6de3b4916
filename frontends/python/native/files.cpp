// The primitives behind `open` and `os`. A path is absolute.
#include "../context/decisions.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "../flow/choices.h"
#include "disk.h"
#include "host.h"
#include "shapeproof/frontends/data.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof::python {
namespace {

// For each name on a path, the disk is asked about all before it.
constexpr int64_t kStepsPerName = 20;
constexpr size_t kLongestPath = 4096;

std::filesystem::path path_in(In in, Value text) {
  const std::string& bytes = bytes_of(in, text);
  if (bytes.size() > kLongestPath || !bytes.starts_with('/') || bytes.find('\0') != std::string::npos)
    in.gaps.give_up("a path that is this long, or holds a null byte, is not followed");
  const int64_t names = std::ranges::count(bytes, '/');
  in.budget.spend(names * (kStepsPerName + names));
  return bytes;
}

/// A file that cannot be read has an unknown content.
template <class Read>
Value read_or_unknown(In in, Value path, const Read& read) {
  const std::filesystem::path file = path_in(in, path);
  try {
    return read(file);
  } catch (const ir::InputError& error) {
    return in.heap.make_unknown(shown_path(file) + " is not read: " + error.what());
  }
}

Value resolve_path(In in, Args args) {
  if (!expect<Str>(in, args[0]).text.holes.empty()) return {};
  const std::filesystem::path path = path_in(in, args[0]);
  const int64_t climbs = std::ranges::count(path, "..");
  in.budget.spend(climbs * std::distance(path.begin(), path.end()) * kStepsPerName);
  return in.heap.make_str(in.host.disk.resolve(path, is_true(in, args[1])), args[0].tags());
}

Value disk_entry(In in, Args args) {
  constexpr std::array kNames{"file", "folder", "missing", "unseen"};
  return in.heap.make_str(kNames.at(static_cast<size_t>(in.host.disk.entry_at(path_in(in, args[0])))));
}

Value list_folder(In in, Args args) {
  const std::vector<std::string>* names = in.host.disk.names_in(path_in(in, args[0]));
  if (!names) return {};
  in.budget.limit_items(std::ssize(*names));
  in.budget.spend(kStepsPerName * std::ssize(*names));
  std::vector<Value> items;
  for (const std::string& name : *names) items.emplace_back(in.heap.make_str(name));
  return in.heap.make_sequence(in.types().list, std::move(items));
}

Value hub_snapshot(In in, Args args) {
  in.budget.spend(50 * kStepsPerName);
  const auto folder = in.host.disk.open_snapshot(bytes_of(in, args[0]), bytes_of(in, args[1]));
  return folder ? Value(in.heap.make_str(*folder)) : Value();
}

Value file_size(In in, Args args) {
  return read_or_unknown(in, args[0], [&](const std::filesystem::path& file) -> Value {
    const std::string_view bytes = in.host.disk.for_sizes(file).view();
    in.budget.pay_for_text(std::min(bytes.size(), size_t{8} << 20) / 16, Pass::Read);
    return Expr(std::ssize(bytes));
  });
}

Value count_lines(In in, Args args) {
  return read_or_unknown(in, args[0], [&](const std::filesystem::path& file) -> Value {
    const shapeproof::Bytes whole = in.host.disk.for_sizes(file);
    const std::string_view text = whole.view();
    int64_t count = 0;
    for (size_t at = 0; at < text.size(); ++at) {
      const bool is_last = at + 1 == text.size();
      if (is_last || text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n')) ++count;
    }
    return Expr(count);
  });
}

Value read_file(In in, Args args) {
  constexpr size_t kLongestRead = size_t{4} << 20;
  const auto start = static_cast<size_t>(fix(in, index_of(in, args[1])));
  const auto count = static_cast<size_t>(fix(in, index_of(in, args[2])));
  return read_or_unknown(in, args[0], [&](const std::filesystem::path& file) -> Value {
    // What a library reads on import is not worth withholding the program's messages for.
    if (in.gaps.is_importing_installed() && in.host.disk.is_private(file)) throw ir::InputError("it is private");
    const shapeproof::Bytes whole = in.host.disk.for_sizes(file);
    const std::string_view part = whole.view().substr(std::min(start, whole.view().size()), count);
    if (part.size() > kLongestRead) throw ir::InputError("over 4 MiB of it are asked for at once");
    in.host.disk.content(file, in.builder);
    in.budget.pay_for_text(part.size(), Pass::Copy);
    return in.heap.make_bytes(Text{std::string(part)});
  });
}

Value array_header(In in, Args args) {
  return read_or_unknown(in, args[0], [&](const std::filesystem::path& file) -> Value {
    const auto header = data::read_array_header(in.host.disk.for_sizes(file), bytes_of(in, args[1]));
    if (!header) return {};
    std::vector<Value> shape;
    shape.reserve(header->shape.size());
    for (const int64_t size : header->shape) shape.emplace_back(Expr(size));
    const Class* tuple = in.types().tuple;
    return in.heap.make_sequence(tuple, {in.heap.make_str(header->type), in.heap.make_sequence(tuple, std::move(shape)),
                                         Cond(header->is_column_major)});
  });
}

Value is_a_on_this_path(In in, Args args) {
  const auto& type = expect<Class>(in, args[1]);
  Cond where = false;
  for (const auto& [when, value] : alternatives_of(args[0])) {
    if (value && in.heap.class_of(*value)->derives_from(&type)) where = where || when;
  }
  return where;
}

constexpr auto kFilePrimitives = std::to_array<Primitive>({
    {"array_header", 2, array_header},
    {"count_own", 1,
     [](In in, Args args) -> Value { return Expr(std::ssize(expect<Object>(in, args[0]).attributes.entries())); }},
    {"disk_entry", 1, disk_entry},
    {"file_size", 1, file_size},
    {"gap_count", 0, [](In in, Args) -> Value { return Expr(std::ssize(in.builder.program().gaps)); }},
    {"hub_snapshot", 2, hub_snapshot},
    {"is_a_on_this_path", 2, is_a_on_this_path, kAny},
    {"is_ignored", 1, [](In in, Args args) -> Value { return Cond(in.host.disk.is_ignored(path_in(in, args[0]))); }},
    {"list_folder", 1, list_folder},
    {"count_lines", 1, count_lines},
    {"read_file", 3, read_file},
    {"resolve_path", 2, resolve_path},
    {"script_folder", 0,
     [](In in, Args) -> Value { return in.heap.make_str(config::real_path(in.host.job.path.parent_path())); }},
    {"shown_path", 1, [](In in, Args args) -> Value { return in.heap.make_str(shown_path(bytes_of(in, args[0]))); }},
    {"start_folder", 0, [](In in, Args) -> Value { return in.heap.make_str(in.host.disk.start()); }},
    {"unknown_value", 1, [](In in, Args args) -> Value { return in.heap.make_unknown(bytes_of(in, args[0])); }},
});

}  // namespace

std::span<const Primitive> file_primitives() { return kFilePrimitives; }

}  // namespace shapeproof::python
