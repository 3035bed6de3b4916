#include "native/host.h"

namespace shapeproof::pipeline {
namespace {

using python::Node;
using python::Syntax;
using python::operator""_n;

// An endless loop uses this up in a few seconds.
constexpr int64_t kMaxStepsInCase = 30'000'000;

std::vector<const python::Primitive*> all_primitives() {
  using namespace python;
  std::vector<const Primitive*> all;
  for (const auto group : {config_primitives(), container_primitives(), number_primitives(), object_primitives(),
                           pipeline_primitives(), sample_primitives(), reflection_primitives(), tensor_primitives()}) {
    for (const Primitive& primitive : group) all.push_back(&primitive);
  }
  return all;
}

const python::Source* find_builtin(python::Sources& sources, std::string_view name) {
  std::string module(name);
  std::ranges::replace(module, '-', '_');
  return sources.find(module);
}

/// Takes the next paragraph off the front of a docstring, as one line.
std::string take_paragraph(std::string_view& text) {
  const size_t end = std::min(text.find("\n\n"), text.size());
  std::string paragraph(text.substr(0, end));
  text.remove_prefix(std::min(end + 2, text.size()));
  std::ranges::replace(paragraph, '\n', ' ');
  return paragraph.substr(0, paragraph.find_last_not_of(' ') + 1);
}

Script::Outline::Dim outline_dim(const Node& call) {
  Script::Outline::Dim dim{call[1].text};
  for (size_t position = 2; position < call.kids.size(); ++position) {
    const bool is_keyword = call[position].kind == Syntax::Keyword;
    const Node& value = is_keyword ? call[position][0] : call[position];
    const python::Name name = is_keyword ? call[position].name : std::array{"lo"_n, "hi"_n}.at(position % 2);
    if (name == "lo"_n) dim.range.lo = value.integer;
    if (name == "hi"_n) dim.range.hi = value.integer;
    if (name == "typical"_n) dim.typical = value.integer;
    if (name == "optional"_n) dim.is_optional = value.integer != 0;
    if (name == "count"_n) dim.is_per_sample = true;
    if (name == "about"_n) dim.about = value.text;
  }
  return dim;
}

void outline_calls(const Node& node, Script::Outline& outline) {
  const bool is_literal_call = node.kind == Syntax::Call && node[0].kind == Syntax::Name && node.kids.size() > 1 &&
                               node[1].kind == Syntax::String;
  if (is_literal_call && node[0].name == "dim"_n) outline.dims.push_back(outline_dim(node));
  for (size_t i = 1; is_literal_call && node[0].name == "release"_n && i < node.kids.size(); ++i)
    outline.releases.push_back(node[i].text);
  for (const Node& kid : node.kids) outline_calls(kid, outline);
  if (node.code) outline_calls(node.code->body, outline);
}

}  // namespace

Script::Script(const Files& files, const std::filesystem::path& path, std::vector<std::filesystem::path> folders)
    : sources_(std::make_shared<python::Sources>(files, std::move(folders), false)), main_(&sources_->read(path)) {}

Script::Script(std::string_view builtin)
    : sources_(std::make_shared<python::Sources>(Files(), std::vector<std::filesystem::path>{}, true)),
      main_(find_builtin(*sources_, builtin)) {}

std::function<void(ir::Builder&)> Script::lowering(Job job) const {
  return [script = *this, job = std::move(job), budget = int64_t{0}](ir::Builder& builder) mutable {
    const bool is_first_case = builder.program().path.is_true();
    if (is_first_case) budget = job.max_steps;
    for (const Varied& varied : job.varied) builder.workspace().dim(varied.name).typical = size_of(*varied.node);
    python::Host host{job};
    const int64_t allowance = std::min(budget, kMaxStepsInCase);
    int64_t left = allowance;
    // A case that never ends is likely not the only one.
    const python::Deferred settle([&] { budget = left < 0 ? 0 : budget - (allowance - left); });
    python::Interpreter(builder, *script.sources_, host, all_primitives()).run_main(*script.main_, left);
  };
}

Script::Outline Script::outline() const {
  Outline outline;
  const Node& body = main_->body;
  std::string_view docstring =
      !body.kids.empty() && body[0].kind == Syntax::String ? std::string_view(body[0].text) : "";
  outline.summary = take_paragraph(docstring);
  outline.upstream = take_paragraph(docstring);
  outline_calls(body, outline);
  return outline;
}

}  // namespace shapeproof::pipeline
