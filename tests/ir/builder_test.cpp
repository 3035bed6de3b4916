#include "shapeproof/ir/builder.h"

#include <doctest/doctest.h>

#include "shapeproof/ir/aten/operators.h"
#include "shapeproof/ir/contents.h"
#include "shapeproof/solver/solution_set.h"

using namespace shapeproof;
using namespace shapeproof::ir;

namespace {

using Attributes = std::vector<std::pair<std::string, Attribute>>;

ValueId define(Builder& builder, Tensor tensor) {
  return builder.define(std::make_shared<Call>("Input"), {}, 1, [&] { return std::vector<Value>{tensor}; })[0];
}

ValueId input(Builder& builder, Shape dims) {
  return define(builder, builder.input_tensor(DType::Float32, std::move(dims)));
}

ValueId apply(Builder& builder, const char* name, std::vector<ValueId> inputs, Dialect dialect = Dialect::Onnx,
              Attributes attributes = {}) {
  if (dialect == Dialect::Torch) {
    // The last overload that takes a tensor and a list.
    auto call = std::make_shared<Call>(name, Site{name}, dialect);
    for (const aten::Schema& schema : aten::find_overloads(call->name.substr(5))->schemas()) {
      if (schema.parameters.size() > 1 && schema.parameters[1].kind == aten::Kind::Integers) call->schema = &schema;
    }
    call->operands = {{0}, {1}};
    return aten::apply(builder, call, std::move(inputs))[0];
  }
  return builder.apply(std::make_shared<Call>(name, Site{name}, dialect, 21, std::move(attributes)), std::move(inputs),
                       1)[0];
}

/// Where one operator works, on a tensor of shape [1, 1, n] and an optional list of integers.
std::string works_when(const char* name, Dialect dialect, const std::optional<Shape>& argument,
                       const Attributes& attributes = {}) {
  Workspace workspace({{"n", {1, 20}}});
  const auto lower = [&](Builder& builder) {
    std::vector<ValueId> inputs{input(builder, {1, 1, workspace.dim("n").symbol})};
    if (argument) inputs.push_back(define(builder, integer_vector(*argument)));
    apply(builder, name, inputs, dialect, attributes);
  };
  Cond works = true;
  for (const Program& program : explore(workspace, Fill::Any, lower)) {
    for (const Finding& failure : program.failures) works = works && !failure.when;
  }
  return describe(workspace.solver(), works).text;
}

}  // namespace

TEST_CASE("the dialects differ in their corners") {
  CHECK(works_when("Reshape", Dialect::Onnx, Shape{1, 1, 0}) == "True");
  CHECK(works_when("aten.reshape", Dialect::Torch, Shape{1, 1, 0}) == "False");

  CHECK(works_when("Squeeze", Dialect::Onnx, Shape{2}) == "n == 1");
  CHECK(works_when("aten.squeeze", Dialect::Torch, Shape{2}) == "True");

  CHECK(works_when("Expand", Dialect::Onnx, Shape{4, 1, 1}) == "True");
  CHECK(works_when("aten.expand", Dialect::Torch, Shape{4, 1, 1}) == "n == 1");
  CHECK(works_when("Expand", Dialect::Onnx, Shape{4, 1, -1}) == "False");
  CHECK(works_when("aten.expand", Dialect::Torch, Shape{4, 1, -1}) == "True");

  const Attributes window{{"kernel_shape", std::vector<int64_t>{5}}, {"strides", std::vector<int64_t>{2}}};
  CHECK(works_when("MaxPool", Dialect::Onnx, std::nullopt, window) == "n >= 2");

  const Attributes reflect{{"mode", "reflect"}};
  CHECK(works_when("Pad", Dialect::Onnx, Shape{0, 0, 3, 0, 0, 3}, reflect) == "n >= 2");
}

TEST_CASE("one cause gives one failure") {
  Workspace workspace;
  Builder builder(workspace, Fill::Any, true);
  const ValueId a = input(builder, {workspace.dim("a").symbol});
  const ValueId b = input(builder, {workspace.dim("b").symbol});
  apply(builder, "Add", {a, b});
  apply(builder, "Mul", {b, a});
  REQUIRE(builder.program().failures.size() == 1);
  CHECK(builder.program().call_of(builder.program().failures[0].operation).name == "Add");
}

TEST_CASE("cases split only where both ways are open, and cover every size") {
  Workspace workspace({{"wide", {2, 9}}});
  const std::vector<Program> cases = explore(workspace, Fill::Any, [&](Builder& builder) {
    const Expr n = workspace.dim("n").symbol;
    apply(builder, "Squeeze", {input(builder, {n, workspace.dim("m").symbol, workspace.dim("wide").symbol, n})});
  });
  REQUIRE(cases.size() == 4);
  Cond covered = false;
  for (const Program& program : cases) covered = covered || program.path;
  CHECK(workspace.solver().is_valid(covered));
}

TEST_CASE("too many cases leave a gap") {
  Workspace workspace;
  const std::vector<Program> cases = explore(workspace, Fill::Any, [&](Builder& builder) {
    Shape dims;
    for (int i = 0; i < 12; ++i) dims.emplace_back(workspace.dim(std::to_string(i)).symbol);
    apply(builder, "Squeeze", {input(builder, dims)});
  });
  REQUIRE(cases[0].gaps.size() == 1);
  CHECK(cases[0].gaps[0].problem == Problem::AnalysisLimit);
}
