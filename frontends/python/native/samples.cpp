// The primitive behind `shapeproof.measure`.
#include <algorithm>

#include "host.h"

namespace shapeproof::python {
namespace {

std::string dim_name(const std::string& prefix, const std::string& column, std::optional<int64_t> draw) {
  return (prefix.empty() ? "" : prefix + ".") + column + (draw ? "[" + std::to_string(*draw) + "]" : "");
}

data::Request request_from(Interpreter& in, const Arguments& args) {
  data::Request request{.kind = data::kind_named(in.bytes_of(args[1])), .rate = in.fix(in.index_of(args[4]))};
  if (request.rate < 0 || request.rate > INT32_MAX) throw ir::InputError("the rate is no sample rate");
  for (const Value path : in.collect(args[2])) request.paths.push_back(in.bytes_of(path));
  for (const Value column : in.collect(args[3])) {
    const std::vector<Value> parts = in.collect(column);
    const auto text = [&](size_t at) { return in.bytes_of(parts.at(at)); };
    request.columns.push_back({text(0), text(1), text(2), text(3), text(4), in.is_true(parts.at(5))});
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

/// `measure(name, kind, paths, columns, rate, count)`: for each draw, a list with the size of each column.
Value measure_dataset(Interpreter& in, const Arguments& args) {
  const pipeline::Job& job = in.host().job;
  ir::Workspace& workspace = in.builder().workspace();
  const data::Request request = request_from(in, args);
  const std::optional<int64_t> count = args[5].is_none() ? std::nullopt : std::optional(in.fix(in.index_of(args[5])));
  if (count && (*count < 1 || *count > 8)) throw ir::InputError("the count must lie in 1..8");
  const auto draw_of = [&](int64_t draw) { return count ? std::optional(draw) : std::nullopt; };
  const auto declares = [&](const std::string& prefix) {
    return std::ranges::any_of(request.columns, [&](const data::Column& column) {
      return workspace.is_declared(dim_name(prefix, column.name, draw_of(0)));
    });
  };
  const std::string name = in.bytes_of(args[0]);
  // Sizes that the user declares win over data that the config merely names. A counterexample declares both.
  const bool only_given =
      declares("") && !declares(name) && std::ranges::none_of(*job.measured, declares, &data::Measured::prefix);
  const data::Scanner::Found found = job.scanner->find(job.files, job.reach, request, only_given);
  if (!found.table) return {};
  data::Measured& measured = entry_for(*job.measured, found, name);
  if (found.table->rows.empty()) return {};

  Sequence* draws = in.make_sequence(in.types().list, {});
  for (int64_t draw = 0; draw < count.value_or(1); ++draw) {
    Sequence* sizes = in.make_sequence(in.types().list, std::vector<Value>(request.columns.size()));
    draws->items.emplace_back(sizes);
    data::Measured::Draw names(request.columns.size());
    for (size_t column = 0; column < request.columns.size(); ++column) {
      const std::optional<ir::Range> range = found.table->ranges[column];
      if (!range) continue;
      names[column] = dim_name(measured.prefix, request.columns[column].name, draw_of(draw));
      ir::Dim& dim = workspace.dim(names[column], *range);
      dim.is_declared = true;
      const Symbol symbol = dim.symbol;
      sizes->items[column] = (symbol.lo() == symbol.hi() ? Expr(symbol.lo()) : symbol)
                                 .with_tags(workspace.tag({ir::Cause::Kind::Dim, symbol.name()}));
    }
    if (std::ranges::count(measured.draws, names) == 0) measured.draws.push_back(std::move(names));
  }
  return draws;
}

Value measure_or_refuse(Interpreter& in, const Arguments& args) {
  try {
    return measure_dataset(in, args);
  } catch (const ir::InputError& error) {
    throw ir::InputError(in.site().source + ": " + error.what());
  }
}

constexpr auto kSamplePrimitives = std::to_array<Primitive>({{"measure", 6, measure_or_refuse}});

}  // namespace

std::span<const Primitive> sample_primitives() { return kSamplePrimitives; }

}  // namespace shapeproof::python
