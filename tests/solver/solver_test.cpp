#include "shapeproof/solver/solver.h"

#include <doctest/doctest.h>

#include "random_expr.h"
#include "shapeproof/solver/solution_set.h"
#include "solver/search.h"
#include "solver/z3_backend.h"

using namespace shapeproof;
using namespace shapeproof::testing;

TEST_CASE("every rung of the ladder agrees with plain evaluation") {
  Z3Backend z3;
  int decided_by_z3 = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    RandomExprs random(seed);
    const Truth a = random.truth(2);
    const Truth b = random.truth(2);
    const Cond both = a.cond && b.cond;
    if (!both.node()) continue;
    bool exists = false;
    random.for_each_point([&](const Values& v, const Point&) { exists = exists || (a.plain(v) && b.plain(v)); });

    INFO("seed ", seed, ": ", to_string(both));
    CHECK(Solver().satisfy(both).is_satisfiable() == exists);
    Tape tape(both);
    CHECK(bisect(tape, 1'000'000).is_satisfiable() == exists);
    const Answer answer = z3.satisfy(both, 100'000);
    CHECK_FALSE((exists ? answer.is_unsatisfiable() : answer.is_satisfiable()));
    decided_by_z3 += answer.status != Answer::Status::Unknown;
  }
  CHECK(decided_by_z3 > 150);
}

TEST_CASE("a description has the solutions of its condition") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    RandomExprs random(seed);
    const Truth truth = random.truth(3);
    Solver solver;
    const Description description = describe(solver, truth.cond);
    int disagreements = 0;
    random.for_each_point([&](const Values& v, const Point& point) {
      disagreements += evaluate(description.condition, point) != truth.plain(v);
    });
    REQUIRE_MESSAGE(disagreements == 0, "seed ", seed, ": ", to_string(truth.cond), " became ", description.text);
  }
}

TEST_CASE("descriptions are what a person would write") {
  Context context;
  Solver solver;
  const Expr b = context.symbol("b", Role::Dim, 1, 65536);
  const Expr h = context.symbol("h", Role::Dim, 1, 65536);
  const Expr w = context.symbol("w", Role::Dim, 1, 65536);
  const auto text = [&](Cond condition) { return describe(solver, condition).text; };

  CHECK(text(min(h, 512) == h) == "h <= 512");
  CHECK(text(floor_div(h, 4) * 2 == floor_div(h, 2) && floor_mod(h, 2) == 0) == "h % 4 == 0");
  CHECK(text(floor_div(h + 1, 2) * 2 == h || h == 1) == "h % 2 == 0 or h == 1");
  CHECK(text(floor_mod(h, 256) > 0) == "h % 256 != 0");
  CHECK(text(ceil_div(h, ceil_div(h, 4)) == 4) == "h not in (1, 2, 3, 5, 6, 9)");
  CHECK(text(b * 2 == w * 2 || b * 2 == 1) == "b == w");
  CHECK(text(floor_mod(h, 8) == 0 && h >= 100 && w <= 7) == "h % 8 == 0 and h >= 104 and w <= 7");
}

TEST_CASE("the nearest model is found over wide ranges") {
  Context context;
  Solver solver;
  const Symbol h = context.symbol("h", Role::Dim, 1, 65536);
  const Symbol w = context.symbol("w", Role::Dim, 1, 65536);
  const Point found = solver.nearest(h + w > 1000 && floor_mod(w, 32) == 0, {{h, 1}, {w, 1}}).value_or(Point{});
  CHECK(found.at(h) == 489);
  CHECK(found.at(w) == 512);
  CHECK_FALSE(solver.nearest(h * 2 == w * 4 + 1, {{h, 1}}).has_value());
}

TEST_CASE("a solver that has used up its work decides only what is plain") {
  Context context;
  const Symbol x = context.symbol("x", Role::Dim, 1, 5000);
  Solver solver(1000);
  CHECK(solver.satisfy(floor_mod(x * x, 4) == 2).is_unsatisfiable());
  CHECK(solver.satisfy(floor_mod(x * x, 4) == 3).status == Answer::Status::Unknown);
  CHECK(solver.satisfy(floor_mod(x * x, 4) == 1).is_satisfiable());
}

TEST_CASE("a long junction keeps one bound on each polynomial") {
  Context context;
  const Symbol x = context.symbol("x", Role::Dim, 1, 5000);
  std::vector<Cond> bounds;
  for (int64_t least = 2; least <= 100; ++least) bounds.push_back(x >= least);
  CHECK(all_of(bounds).is(x >= 100));
  CHECK(any_of(bounds).is(x >= 2));
}

TEST_CASE("the one odd entry of a long table is found, and nothing beside it") {
  Context context;
  const Symbol row = context.symbol("row", Role::Dim, 0, 999);
  const Symbol column = context.symbol("column", Role::Dim, 0, 99);
  std::vector<int64_t> labels(100'000);
  std::ranges::generate(labels, [at = int64_t{0}]() mutable { return ++at % 7; });
  labels[77'712] = 9;
  const Expr label = lookup(labels, row * 100 + column);
  CHECK(evaluate(row, Z3Backend().satisfy(label >= 7, 100'000).model) == 777);
  CHECK(evaluate(column, Solver().satisfy(label >= 7).model) == 12);
  CHECK(Solver().satisfy(label >= 7 && row != 777).is_unsatisfiable());
}

TEST_CASE("bounds on a draw clash only if they leave no room") {
  Context context;
  const Expr n = context.symbol("n", Role::Dim, 1, int64_t{1} << 40);
  const Expr i = context.symbol("i", Role::Opaque, 0, int64_t{1} << 40);
  const Expr flag = context.symbol("flag", Role::Dim, 0, 1);
  CHECK(Solver().satisfy(i < n - 8 && i >= n - 8).is_unsatisfiable());
  CHECK(Solver().satisfy(i <= n - 8 && i >= n - 8).is_satisfiable());
  CHECK(Solver().satisfy((flag == 0 || i < n - 8) && flag != 0 && i >= n).is_unsatisfiable());
  CHECK(Solver().satisfy((flag == 0 || i < n - 8) && i >= n).is_satisfiable());
}
