#include "locations.h"

#include <algorithm>

#include "job_causes.h"
#include "triton_locations.h"

namespace shapeproof {
namespace {

Location location_in_python(const Files& files, const ir::Site& site) {
  Location location{.line = site.line, .column = site.column, .path = site.path};
  try {
    location.excerpt = config::line_of(files.text(site.path), site.line);
  } catch (const ir::InputError&) {
    return location;
  }
  // The parser counts bytes.
  location.column = 1 + config::count_code_points(std::string_view(location.excerpt).substr(0, site.column - 1));
  return location;
}

bool is_made_up(const Input& input, const ir::Site& site) {
  const UsersScript* script = input.users_script();
  return script && !script->text.empty() && site.path == script->path;
}

void add_code(Diagnostic& diagnostic, const Input& input, const ir::Site& site) {
  diagnostic.code = location_in_python(input.files, site);
  diagnostic.layer = site.layer;
  for (const ir::Site* caller = site.caller.get(); caller; caller = caller->caller.get()) {
    if (caller->path.empty() || is_made_up(input, *caller)) continue;
    Location& call = diagnostic.stack.emplace_back(location_in_python(input.files, *caller));
    call.module = caller->module;
  }
}

}  // namespace

void locate(Diagnostic& diagnostic, const Input& input, const Blame& blame, const ir::Site& site) {
  std::vector<Related>& related = diagnostic.related;
  for (const config::NodePtr& node : blame.settings) {
    // A value from --set is shown at the one that it replaces.
    const config::NodePtr written = node->span.file ? node : input.config.written(node->key);
    const bool varies = std::ranges::count(blame.dims, node->key) > 0 && !input.dims.contains(node->key);
    const std::string label = varies ? node->key + " varies" : label_of(*node);
    related.push_back({written ? location_of(*written) : Location{}, node->key,
                       label + (written && written != node ? " (from --set)" : "")});
  }
  const std::string primary = diagnostic.fix ? diagnostic.fix->key : "";
  std::ranges::stable_sort(related, {},
                           [&](const Related& one) { return std::pair(one.location.line == 0, one.key != primary); });

  if (!site.path.empty()) add_code(diagnostic, input, site);
  Location place{.line = 1, .column = 1, .path = input.path};
  if (!related.empty() && related[0].location.line != 0) {
    place = related[0].location;
  } else if (diagnostic.code) {
    // A library's line is nothing that the user can mend, or that a pull request shows.
    const ir::Site* own = &site;
    while (own && (own->is_installed || is_made_up(input, *own))) own = own->caller.get();
    place = own ? location_in_python(input.files, *own) : *diagnostic.code;
  }
  move_to(diagnostic.location, place);
}

void point_at_causes(Diagnostic& diagnostic, const Input& input, const Analysis& analysis, Issue::Instance instance) {
  if (input.deployment()) locate_in_deployment(diagnostic, input, analysis, instance);
  if (input.is_graph()) return;
  const Blame blame = blame_for(input.config, analysis, instance);
  diagnostic.involved_dims = blame.dims;
  locate(diagnostic, input, blame, instance.call().site);
  relate_written_values(diagnostic, input, analysis, instance);
}

}  // namespace shapeproof
