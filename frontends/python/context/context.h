// The parts of one run. It only hands them out: each keeps its state to itself, and code that has none is a function
// of the Context. A file includes the headers of the parts that it uses, so none reaches one in a folder above its own.
#pragma once

#include "../heap/heap.h"
#include "call_stack.h"
#include "paths.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::pipeline {
struct Ledger;
}

namespace shapeproof::python {

class Effects;
class EffectTable;
class Evaluator;
class Exceptions;
class Gaps;
class Generators;
class Graph;
class LazyImports;
class Modules;
class Origins;
class RealApi;
class Sources;
struct Host;

struct Context {
  // Every step touches these, so they lie here and not behind a reference.
  Budget budget;
  Heap heap{budget};
  CallStack stack{};
  Paths paths{};

  ir::Builder& builder;
  pipeline::Ledger& ledger;
  Origins& origins;
  Gaps& gaps;
  Exceptions& exceptions;
  Evaluator& evaluator;

  // imports/
  Sources& sources;
  Modules& modules;
  LazyImports& lazy_imports;
  RealApi& real_api;
  EffectTable& effect_table;

  // autograd/
  Graph& graph;

  // flow/
  Effects& effects;
  Generators& generators;

  // native/
  Host& host;

  const Types& types() const { return heap.types(); }
  Frame& frame() const { return stack.top(); }
};

}  // namespace shapeproof::python
