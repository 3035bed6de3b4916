// The way of a request through a model that has loaded, as operators of the IR.
#pragma once

#include "model.h"

namespace shapeproof::triton {

/// The places that sizes have been tagged with, by the names of their causes.
using Ledger = std::map<std::string, Place>;

Tags tag(ir::Workspace& workspace, Ledger& ledger, const Place& place);

/// One run of a graph, whose nodes' names start with `scope > ` unless that is empty.
struct Visit {
  std::string scope;
  const onnx::Session* graph;
  std::map<std::string, ir::Shape> shapes;
};

struct Request {
  ir::Builder& builder;
  Ledger& ledger;
  std::string batch_name;
  std::vector<Visit>& visits;
};

/// What the graph calls the axis that the server batches along, or else `batch`.
std::string batch_name_of(const Model& model);

/// Sends a request of every size that the config admits.
void send(const Request& request, const Model& model, const std::string& scope);

}  // namespace shapeproof::triton
