// What a pipeline's text says about it, without running it.
#include <algorithm>

#include "../heap/source.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::pipeline {
namespace {

using python::Node;
using python::Syntax;
using python::operator""_n;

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

bool is_expression(const std::string& text) {
  try {
    const Node body = python::parse("_ = [" + text + "\n]");
    return body.kids.size() == 1 && body[0].kind == Syntax::Assign && body[0].kids.back().kind == Syntax::List &&
           body[0].kids.back().kids.size() == 1;
  } catch (const ir::InputError&) {
    return false;
  }
}

}  // namespace shapeproof::pipeline
