// The primitive behind `shapeproof.measure`.
#include <algorithm>

#include "../context/decisions.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "disk.h"
#include "host.h"

namespace shapeproof::python {
namespace {

std::string dim_name(const std::string& prefix, const std::string& column, std::optional<int64_t> draw) {
  return (prefix.empty() ? "" : prefix + ".") + column + (draw ? "[" + std::to_string(*draw) + "]" : "");
}

data::Request request_from(Context& in, const Arguments& args) {
  data::Request request{.kind = data::kind_named(bytes_of(in, args[1])), .rate = fix(in, index_of(in, args[4]))};
  if (request.rate < 0 || request.rate > INT32_MAX) throw ir::InputError("the rate is no sample rate");
  for (const Value path : collect(in, args[2])) request.paths.push_back(bytes_of(in, path));
  for (const Value column : collect(in, args[3])) {
    const std::vector<Value> parts = collect(in, column);
    const auto text = [&](size_t at) { return bytes_of(in, parts.at(at)); };
    request.columns.push_back({text(0), text(1), text(2), text(3), text(4), is_true(in, parts.at(5))});
  }
  return request;
}

/// Requests for the same data share their dims, so that no case is split twice.
data::Measured& entry_for(std::vector<data::Measured>& all, const data::Scanner::Found& found,
                          const std::string& name) {
  const auto same = std::ranges::find(all, found.table, &data::Measured::table);
  if (same != all.end()) return *same;
  const auto is_taken = [&](const std::string& prefix) {
    return std::ranges::count(all, prefix, &data::Measured::prefix) > 0;
  };
  const std::string prefix = found.is_given && !is_taken("data") ? "data" : name;
  if (is_taken(prefix)) throw ir::InputError("two datasets are named '" + name + "'");
  return all.emplace_back(prefix, found.table);
}

/// `--data` that is the own data of a dataset `beside` this one does not stand for this one, if that has its own.
data::Scanner::Found find_dataset(Context& in, const data::Request& request, Value beside, bool only_given) {
  const pipeline::Job& job = in.host.job;
  data::Scanner::Found found = job.scanner->find(job.files, job.reach, request, only_given);
  if (!found.is_given) return found;
  for (const Value path : collect(in, beside)) {
    data::Request other = request;
    other.paths = {bytes_of(in, path)};
    const data::Scanner::Found theirs = job.scanner->find(job.files, job.reach, other, true);
    if (theirs.is_given || !theirs.table) continue;
    const data::Scanner::Found own =
        job.scanner->find(job.files, {job.reach.config, job.reach.project}, request, false);
    return own.table ? own : found;
  }
  return found;
}

/// From a list of `(column, lo, hi)`, or None.
data::Filter filter_from(Context& in, Value within) {
  data::Filter filter;
  for (const Value limit : within.is_none() ? std::vector<Value>{} : collect(in, within)) {
    const std::vector<Value> parts = collect(in, limit);
    const auto number = [&](size_t at) { return fix(in, index_of(in, parts.at(at))); };
    filter.limits[number(0)] = {number(1), number(2)};
  }
  return filter;
}

/// How many samples pass the filter, followed by their `least` smallest first sizes.
Value tally(Context& in, const data::Table& table, const data::Filter& filter, int64_t least) {
  std::vector<Value> result(1);
  size_t total = 0;
  for (const auto& entry : table.rows) {
    const data::Table::Row& row = entry.first;
    if (row.empty() || !filter.admits(row)) continue;
    total += entry.second.count;
    while (result.size() <= total && std::ssize(result) <= least) result.emplace_back(Expr(row[0]));
  }
  result[0] = Expr(static_cast<int64_t>(total));
  return in.heap.make_sequence(in.types().list, std::move(result));
}

/// `measure(name, kind, paths, columns, rate, count, beside, within, least)`: for each draw, a list with the size of
/// each column. The tally comes last, and is None unless it is asked for and the data alone gives the sizes.
Value measure_dataset(Context& in, const Arguments& args) {
  const pipeline::Job& job = in.host.job;
  ir::Workspace& workspace = in.builder.workspace();
  data::Request request = request_from(in, args);
  const data::Filter filter = filter_from(in, args[7]);
  const auto needs_order = [](const data::Column& column) { return data::batching_of(column.property).has_value(); };
  if (std::ranges::any_of(request.columns, needs_order)) request.filter = filter;
  const std::optional<int64_t> count = args[5].is_none() ? std::nullopt : std::optional(fix(in, index_of(in, args[5])));
  if (count && (*count < 1 || *count > 8)) throw ir::InputError("the count must lie in 1..8");
  const auto draw_of = [&](int64_t draw) { return count ? std::optional(draw) : std::nullopt; };
  const auto declares = [&](const std::string& prefix) {
    return std::ranges::any_of(request.columns, [&](const data::Column& column) {
      return workspace.is_declared(dim_name(prefix, column.name, draw_of(0)));
    });
  };
  const std::string name = bytes_of(in, args[0]);
  // Sizes that the user declares win over data that the config merely names. A counterexample declares both.
  const bool only_given =
      declares("") && !declares(name) && std::ranges::none_of(*job.measured, declares, &data::Measured::prefix);
  const data::Scanner::Found found = find_dataset(in, request, args[6], only_given);
  if (!found.table) return {};
  data::Measured& measured = entry_for(*job.measured, found, name);
  measured.filters.insert(filter);
  if (found.table->rows.empty()) return {};

  const Sequence* draws = in.heap.make_sequence(in.types().list, {});
  for (int64_t draw = 0; draw < count.value_or(1); ++draw) {
    const Sequence* sizes = in.heap.make_sequence(in.types().list, std::vector<Value>(request.columns.size()));
    in.heap.append(*draws, sizes);
    data::Measured::Draw names(request.columns.size());
    for (size_t column = 0; column < request.columns.size(); ++column) {
      const std::optional<ir::Range> range = found.table->ranges[column];
      if (!range) continue;
      names[column] = dim_name(measured.prefix, request.columns[column].name, draw_of(draw));
      ir::Dim& dim = workspace.dim(names[column], *range);
      dim.is_declared = true;
      const Symbol symbol = dim.symbol;
      const Expr size = symbol.lo() == symbol.hi() ? Expr(symbol.lo()) : symbol;
      in.heap.replace(*sizes, column, size.with_tags(workspace.tag({ir::Cause::Kind::Dim, symbol.name()})));
    }
    if (std::ranges::count(measured.draws, names) == 0) measured.draws.push_back(std::move(names));
  }
  const bool is_tallied = !args[7].is_none() && !declares(measured.prefix);
  in.heap.append(*draws, is_tallied ? tally(in, *found.table, filter, fix(in, index_of(in, args[8]))) : Value{});
  return draws;
}

Value measure_or_refuse(Context& in, const Arguments& args) {
  // The report repeats the request.
  if (in.host.disk.secrets().are_read()) in.gaps.give_up("measure() is not followed once a private file has been read");
  try {
    return measure_dataset(in, args);
  } catch (const ir::InputError& error) {
    throw ir::InputError(in.stack.site().source + ": " + error.what());
  }
}

constexpr auto kSamplePrimitives = std::to_array<Primitive>({{"measure", 9, measure_or_refuse}});

}  // namespace

std::span<const Primitive> sample_primitives() { return kSamplePrimitives; }

}  // namespace shapeproof::python
