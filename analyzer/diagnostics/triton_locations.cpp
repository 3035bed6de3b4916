#include "triton_locations.h"

#include "shapeproof/frontends/text.h"
#include "wording.h"

namespace shapeproof {

void locate_in_deployment(Diagnostic& diagnostic, const Input& input, const Analysis& analysis,
                          Issue::Instance instance) {
  const triton::Deployment& deployment = *input.deployment();
  const ir::Finding& finding = *instance.finding;
  const ir::Site& site = instance.call().site;
  for (const triton::Place& place : deployment.places(site, finding.when, analysis.causes(finding.causes))) {
    const std::string excerpt(config::line_of(input.files.text(place.path), place.line));
    diagnostic.related.push_back({{.line = place.line,
                                   .column = place.column,
                                   .excerpt = excerpt,
                                   .path = place.path,
                                   .end_column = place.end_column},
                                  "",
                                  place.label});
  }
  // The server's own checks are no nodes, so that there is nothing to replay.
  const bool is_in_graph = site.path.empty();
  if (!is_in_graph) diagnostic.location = {};
  move_to(diagnostic.location, diagnostic.related.front().location);
  std::vector<std::string>& dims = diagnostic.involved_dims.emplace();
  for (const Symbol symbol : symbols_of(finding.when)) dims.push_back(symbol.name());

  if (diagnostic.severity == Severity::Note) {
    for (const ir::Hint& hint : site.hints) diagnostic.help.push_back(render(hint.message, formula_of));
  } else if (is_in_graph && diagnostic.is_break && diagnostic.nearest.empty() && deployment.graphs().size() == 1) {
    diagnostic.help.push_back("`shapeproof explain " + deployment.graphs()[0].string() + "` gives the sizes that work");
  }
}

}  // namespace shapeproof
