#include <doctest/doctest.h>

#include <algorithm>
#include <ranges>

#include "shapeproof/ir/aten/operators.h"

using namespace shapeproof::ir::aten;

TEST_CASE("each name in a row is an operator of PyTorch, and in no other row") {
  for (const OperatorFamily& family : operator_families()) {
    CAPTURE(family.name);
    CHECK(!family.operators.empty());
    CHECK(std::ranges::is_sorted(family.operators, {}, &Operator::name));
    for (const Operator& row : family.operators) {
      for (const auto word : std::views::split(row.names, ' ')) {
        const std::string name(word.begin(), word.end());
        CAPTURE(name);
        CHECK(find_overloads(name) != nullptr);
        CHECK(find_operator(name) == &row);
      }
    }
  }
}

TEST_CASE("a row serves the forms in place and those that copy a view") {
  CHECK(find_overloads("arccos_")->row() == find_operator("acos"));
  CHECK(find_overloads("__iand__")->row() == find_operator("bitwise_and"));
  CHECK(find_overloads("__iand__")->form() == Form::InPlace);
  CHECK(find_overloads("permute_copy")->row() == find_operator("permute"));
  CHECK(find_overloads("permute_copy")->form() == Form::Copy);
  CHECK(find_overloads("index_copy")->form() == Form::Plain);
}

TEST_CASE("every parameter of an operator with a row has a type that the bindings know") {
  for (const Overloads* overloads : all_overloads()) {
    CAPTURE(overloads->name());
    for (const Schema& schema : overloads->schemas()) {
      CHECK((!overloads->row() || std::ranges::count(schema.parameters, Kind::Other, &Parameter::kind) == 0));
    }
  }
}

TEST_CASE("a schema keeps lengths, defaults and keywords") {
  const Schema& pool = find_overloads("avg_pool2d")->schemas()[0];
  const Parameter& padding = pool.parameters.at(pool.position_of("padding").value_or(0));
  CHECK((padding.kind == Kind::Integers && padding.length == 2 && padding.fallback == "0"));
  CHECK((pool.parameters.back().kind == Kind::Out && pool.parameters.back().is_keyword_only));
  CHECK((pool.is_in(Space::Nn) && !pool.is_in(Space::Torch)));
}
