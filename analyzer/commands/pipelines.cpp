#include "commands.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof {

std::vector<PipelineEntry> list_pipelines() {
  std::vector<PipelineEntry> entries;
  for (const std::string_view name : pipeline::builtin_names()) {
    const pipeline::Script::Outline outline = pipeline::Script(name).outline();
    PipelineEntry& entry = entries.emplace_back(std::string(name), outline.summary, outline.upstream, outline.releases);
    for (const auto& dim : outline.dims)
      entry.dims.push_back(
          {dim.name, dim.range.lo, dim.range.hi, dim.typical, dim.is_optional, dim.is_per_sample, dim.about});
  }
  return entries;
}

}  // namespace shapeproof
