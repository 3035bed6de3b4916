// What a framework's loader objects to, as the findings of a run.
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::pipeline {
namespace {

ir::Site site_of(const config::Objection& objection) {
  ir::Site site;
  if (const auto& [file, line, column] = objection.span; file) {
    // A site counts bytes.
    site = {.path = file->path,
            .line = line,
            .column = 1 + config::offset_of(config::line_of(file->text, line), 1, column)};
  }
  if (!objection.help.empty()) site.hints.push_back({{"{}", {objection.help}}});
  return site;
}

}  // namespace

void lower(const config::Loading& loading, ir::Builder& builder) {
  ir::Program& program = builder.program();
  for (const config::Objection& objection : loading.objections) {
    // These do not follow from each other, so all are reported. `--base` tells them apart by the operator's name.
    const ir::Finding finding{objection.is_fatal ? ir::Problem::FailedRequirement : ir::Problem::PipelineAdvice,
                              static_cast<ir::OperationId>(program.operations.size()),
                              {"{}", {objection.message}},
                              program.path};
    builder.define(std::make_shared<ir::Call>(objection.message, site_of(objection), ir::Dialect::Torch), {}, 0,
                   [] { return std::vector<ir::Value>{}; });
    (objection.is_fatal ? program.failures : program.advice).push_back(finding);
  }
}

}  // namespace shapeproof::pipeline
