#include <doctest/doctest.h>

#include <set>

#include "random_expr.h"
#include "shapeproof/solver/extremes.h"
#include "shapeproof/solver/real.h"

using namespace shapeproof;
using namespace shapeproof::testing;

TEST_CASE("the normal form and its bounds agree with plain evaluation") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    RandomExprs random(seed);
    const Number number = random.number(1 + static_cast<int>(seed % 4));
    const Truth truth = random.truth(static_cast<int>(seed % 3));
    int disagreements = 0;
    random.for_each_point([&](const Values& values, const Point& point) {
      disagreements += evaluate(number.expr, point) != number.plain(values);
      disagreements += !number.expr.bounds().contains(number.plain(values));
      disagreements += evaluate(truth.cond, point) != truth.plain(values);
    });
    REQUIRE_MESSAGE(disagreements == 0, "seed ", seed, ": ", to_string(number.expr), "; ", to_string(truth.cond));
  }
}

TEST_CASE("substitution agrees with evaluation") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    RandomExprs random(seed);
    const Number number = random.number(3);
    const auto& [x, y, z] = random.symbols();
    const Expr replaced = substitute(number.expr, Substitution{{x, y + 1}});
    int disagreements = 0;
    random.for_each_point([&](const Values& v, const Point& point) {
      disagreements += evaluate(replaced, point) != number.plain({v[1] + 1, v[1], v[2]});
    });
    REQUIRE_MESSAGE(disagreements == 0, "seed ", seed);
  }
}

TEST_CASE("extremes enclose every value, and attained ones are met") {
  int attained = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    RandomExprs random(seed);
    const Number number = random.number(3);
    const auto& [x, y, z] = random.symbols();
    if (y.lo() != 0) continue;
    const Extremes found = extremes(number.expr, {{y, min(x, 5)}}).value_or(Extremes{INT64_MIN, INT64_MAX});
    REQUIRE_FALSE(mentions(found.lo, y));
    attained += found.attained;
    int disagreements = 0;
    random.for_each_point([&](const Values& v, const Point& point) {
      Interval seen = Interval::point(number.plain({v[0], 0, v[2]}));
      for (int64_t j = 1; j <= std::min<int64_t>(v[0], 5); ++j)
        seen = hull(seen, Interval::point(number.plain({v[0], j, v[2]})));
      const Interval claimed{evaluate(found.lo, point), evaluate(found.hi, point)};
      disagreements += !seen.within(claimed) || (found.attained && !claimed.within(seen));
    });
    REQUIRE_MESSAGE(disagreements == 0, "seed ", seed, ": ", to_string(number.expr));
  }
  CHECK(attained > 300);
}

TEST_CASE("common shape identities fold without a solver") {
  Context context;
  const Expr b = context.symbol("b", Role::Dim, 1, 65536);
  const Expr h = context.symbol("h", Role::Dim, 1, 65536);
  const Expr w = context.symbol("w", Role::Dim, 1, 65536);

  CHECK(floor_mod(b * 7 * h * 7 * w * 96, h * w * 49).is(0));
  CHECK(to_string(h + floor_mod(7 - floor_mod(h, 7), 7)) == "7 * ((h + 6) // 7)");
  CHECK(to_string(floor_div(floor_div(h + 1, 2) + 1, 2)) == "(h + 3) // 4");
  CHECK(to_string(b * h * 8 == b * 80) == "h == 10");
  CHECK(to_string(floor_mod(h, 4) == 0) == "h % 4 == 0");
  CHECK(to_string(floor_div(h - 5, 2) >= 3) == "h >= 11");
  CHECK(max(h, min(h, 512)).is(h));
  CHECK((floor_div(h, 2) <= h).is_true());
  CHECK(min(h, INT64_MAX).is(h));
  CHECK(floor_div((h + 1) * (w + 2) * b, h + 1).is((w + 2) * b));
}

TEST_CASE("arithmetic never wraps") {
  Context context;
  const Expr n = context.symbol("n", Role::Dim, 1, INT64_MAX);
  CHECK_THROWS_AS(Expr(INT64_MAX) + 1, Overflow);
  CHECK_THROWS_AS(n * INT64_MAX * 2, Overflow);
  CHECK_THROWS_AS(floor_div(INT64_MIN, -1), Overflow);
  CHECK((n * n * n > 0).is_true());
  CHECK(to_string(Wide{INT64_MAX} * 10) == "92233720368547758070");
}

TEST_CASE("floats follow IEEE rounding") {
  Context context;
  const Symbol n = context.symbol("n", Role::Dim, 1, 3000);
  const Real size = Real::from_integer(n, Precision::Single);
  const auto scaled = [&](float scale) { return size.apply(Real::Op::Multiply, {scale, Precision::Single}); };

  CHECK(to_string(scaled(0.5F).apply(Real::Op::Ceil).to_integer()) == "(n + 1) // 2");
  CHECK(to_string(size.apply(Real::Op::Divide, {3, Precision::Single}).to_integer()) == "n // 3");
  CHECK(to_string(less(scaled(0.25F), {8, Precision::Single})) == "n <= 31");

  for (const float scale : {0.1F, 0.7F, 1.0F / 3, 1.0F / 300, 0.53F, 1.37F, -2.3F}) {
    const Expr result = scaled(scale).to_integer();
    int disagreements = 0;
    for (int64_t value = 1; value <= 3000; ++value) {
      disagreements += evaluate(result, {{n, value}}) != static_cast<int64_t>(static_cast<float>(value) * scale);
    }
    CHECK_MESSAGE(disagreements == 0, scale);
  }
}

TEST_CASE("tags join as sets do, and equal sets are one") {
  Context context;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same sets on every run
  std::vector<std::pair<Tags, std::set<uint32_t>>> made;
  for (const uint32_t number : {0U, 1U, 2U, 3U, 4U, 7U, 8U, 100U, 101U, 1U << 31U, UINT32_MAX})
    made.push_back({context.tag(number), {number}});
  std::map<std::set<uint32_t>, Tags> first;
  for (int round = 0; round < 2000; ++round) {
    auto [tags, members] = made[random() % made.size()];
    const auto& [other_tags, others] = made[random() % made.size()];
    tags |= other_tags;
    members.insert(others.begin(), others.end());
    REQUIRE(std::ranges::equal(tags.members(), members));
    REQUIRE(first.try_emplace(members, tags).first->second == tags);
    made.emplace_back(tags, members);
  }
}
