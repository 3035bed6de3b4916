#include "blame.h"

#include <algorithm>

#include "shapeproof/frontends/rewrite.h"

namespace shapeproof {
namespace {

using Kind = config::Node::Kind;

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

bool is_made_up(const Subject& subject, const ir::Site& site) {
  return !subject.users_script().text.empty() && site.path == subject.users_script().path;
}

void add_code(Diagnostic& diagnostic, const Subject& subject, const ir::Site& site) {
  diagnostic.code = location_in_python(subject.files(), site);
  diagnostic.layer = site.layer;
  for (const ir::Site* caller = site.caller.get(); caller; caller = caller->caller.get()) {
    if (is_made_up(subject, *caller)) continue;
    Location& call = diagnostic.stack.emplace_back(location_in_python(subject.files(), *caller));
    call.module = caller->module;
  }
}

}  // namespace

std::string label_of(const config::Node& node) {
  const std::string name = node.key.empty() ? "the config" : node.key;
  if (node.kind == Kind::List)
    return name + " has " + std::to_string(node.items.size()) + (node.items.size() == 1 ? " entry" : " entries");
  return node.kind == Kind::Map || node.kind == Kind::Unknown ? name : name + " = " + config::to_text(node);
}

Location location_of(const config::Node& node) {
  const config::Span& span = node.span;
  if (!span.file) return {};
  return {.line = span.line,
          .column = span.column,
          .excerpt = std::string(config::line_of(span.file->text, span.line)),
          .path = span.file->path,
          .end_column = config::end_column(node)};
}

Blame blame_for(const Subject& subject, Analysis& analysis, Issue::Instance instance) {
  const ir::Finding& finding = *instance.finding;
  Tags causes = finding.causes;
  for (const ir::Hint& hint : instance.program->call_of(finding.operation).site.hints) causes |= hint.causes;
  Blame blame;
  for (const ir::Cause& cause : analysis.causes(causes)) {
    const config::NodePtr node = cause.kind == ir::Cause::Kind::Setting ? subject.setting(cause.name) : nullptr;
    if (node) blame.settings.push_back(node);
    if (cause.kind == ir::Cause::Kind::Dim) blame.dims.push_back(cause.name);
  }
  const std::vector<ir::Cause> kept = analysis.causes(instance.program->kept);
  std::ranges::copy_if(blame.settings, std::back_inserter(blame.editable), [&](const config::NodePtr& node) {
    return std::ranges::count(kept, ir::Cause{ir::Cause::Kind::Setting, node->key}) == 0;
  });
  const std::vector<config::NodePtr> all = blame.settings;
  std::erase_if(blame.settings, [&](const config::NodePtr& outer) {
    return std::ranges::any_of(all, [&](const config::NodePtr& inner) {
      return inner != outer && (outer->key.empty() || inner->key.starts_with(outer->key + "."));
    });
  });
  for (const Symbol symbol : symbols_of(finding.when)) {
    if (std::ranges::find(blame.dims, symbol.name()) == blame.dims.end()) blame.dims.push_back(symbol.name());
  }
  return blame;
}

void locate(Diagnostic& diagnostic, const Subject& subject, const Blame& blame, const ir::Site& site,
            const std::string& primary) {
  std::vector<Related>& related = diagnostic.related;
  for (const config::NodePtr& node : blame.settings) {
    // A value from --set is shown at the one that it replaces.
    const config::NodePtr written = node->span.file ? node : subject.written(node->key);
    const bool varies = std::ranges::count(blame.dims, node->key) > 0 && !subject.dims().contains(node->key);
    const std::string label = varies ? node->key + " varies" : label_of(*node);
    related.push_back({written ? location_of(*written) : Location{}, node->key,
                       label + (written && written != node ? " (from --set)" : "")});
  }
  std::ranges::stable_sort(related, {},
                           [&](const Related& one) { return std::pair(one.location.line == 0, one.key != primary); });

  if (!site.path.empty()) add_code(diagnostic, subject, site);
  Location place{.line = 1, .column = 1, .path = subject.path()};
  if (!related.empty() && related[0].location.line != 0) {
    place = related[0].location;
  } else if (diagnostic.code) {
    // A library's line is nothing that the user can mend, or that a pull request shows.
    const ir::Site* own = &site;
    while (own && (own->is_installed || is_made_up(subject, *own))) own = own->caller.get();
    place = own ? location_in_python(subject.files(), *own) : *diagnostic.code;
  }
  move_to(diagnostic.location, place);
}

std::vector<std::string> assumptions_of(const Subject& subject, Analysis& analysis) {
  std::vector<std::string> assumptions;
  const auto add = [&](const std::string& text) {
    if (!text.empty() && std::ranges::count(assumptions, text) == 0) assumptions.push_back(text);
  };
  for (const ir::Program& program : analysis.cases()) std::ranges::for_each(program.assumptions, add);
  for (const ir::Cause& cause : analysis.causes(analysis.used_tags())) {
    const config::NodePtr node = cause.kind == ir::Cause::Kind::Setting ? subject.setting(cause.name) : nullptr;
    if (node) add(node->assumption);
  }
  return assumptions;
}

}  // namespace shapeproof
