#include "secrets.h"

#include <algorithm>

#include "shapeproof/frontends/split.h"

namespace shapeproof::python {
namespace {

constexpr std::array kKindsOfFinding{&ir::Program::failures, &ir::Program::advice, &ir::Program::gaps,
                                     &ir::Program::unwitnessed};

/// With its sizes left out.
std::string words_of(const ir::Message& message) {
  std::string words = message.format;
  size_t hole = 0;
  for (const ir::Message::Argument& argument : message.arguments) {
    const auto* text = std::get_if<std::string>(&argument);
    hole = std::min(words.find("{}", hole), words.size());
    words.replace(hole, 2, text ? *text : "{}");
    hole += text ? text->size() : 2;
  }
  return words;
}

/// `height` for `height[0]`.
std::string_view without_number(std::string_view dim) {
  const std::string_view name = ir::without_sample(dim);
  const std::string_view sample = dim.substr(name.size());
  return sample.size() == 3 && std::isdigit(static_cast<unsigned char>(sample[1])) != 0 ? name : dim;
}

}  // namespace

void Secrets::note_reading(const std::string& file, ir::Builder& builder) {
  if (are_read()) return;
  file_ = file;
  const ir::Program& program = builder.program();
  earlier_.insert(program.assumptions.begin(), program.assumptions.end());
  for (const auto findings : kKindsOfFinding) {
    for (const ir::Finding& finding : program.*findings) earlier_.insert(words_of(finding.message));
  }
  for (const ir::Dim& dim : builder.workspace().dims()) earlier_.insert(dim.symbol.name());
  public_.insert(earlier_.begin(), earlier_.end());
}

void Secrets::learn(const Node& node, bool is_ours) {
  public_.insert(node.text);
  if (!node.name.is_empty()) public_.insert(node.name.text());
  if (is_ours && node.kind == Syntax::String) our_literals_.insert(node.text);
  for (const Node& kid : node.kids) learn(kid, is_ours);
  if (node.code) learn(node.code->body, is_ours);
}

void Secrets::learn_new_sources() {
  for (const Source* source : sources_.parsed()) {
    if (!learnt_.insert(source).second) continue;
    public_.insert(source->path);
    learn(source->body, source->is_embedded);
  }
}

/// One public text, with words of our own before and after it. More pieces than that could spell anything.
bool Secrets::is_public_phrase(std::string_view text) const {
  constexpr size_t kLongestPhrase = 400;
  if (is_public(text)) return true;
  if (text.size() > kLongestPhrase) return false;
  std::vector<size_t> starts{0};
  std::vector<size_t> ends{text.size()};
  for (size_t space = text.find(' '); space != std::string_view::npos; space = text.find(' ', space + 1)) {
    if (our_literals_.contains(text.substr(0, space + 1))) starts.push_back(space + 1);
    if (our_literals_.contains(text.substr(space)) || text.substr(space) == " is not modelled") ends.push_back(space);
  }
  return std::ranges::any_of(starts, [&](size_t start) {
    return std::ranges::any_of(ends,
                               [&](size_t end) { return start < end && is_public(text.substr(start, end - start)); });
  });
}

std::string Secrets::notice() const {
  return "withheld, since the program has read the private " + file_ + "; --allow-read PATH shows it";
}

/// An exception keeps the name of its class.
std::string Secrets::shown_text(const std::string& text) const {
  constexpr std::string_view kOfAssertion = "` does not hold";
  const std::string_view whole = text;
  const bool is_assertion = whole.starts_with('`') && whole.substr(1).ends_with(kOfAssertion);
  if (is_public_phrase(is_assertion ? whole.substr(1, whole.size() - 1 - kOfAssertion.size()) : whole)) return text;
  const size_t colon = whole.find(": ");
  const std::string_view type = colon == std::string_view::npos ? "" : whole.substr(0, colon);
  if (!type.ends_with("Error") || !is_public(type)) return "the message is " + notice();
  return is_public_phrase(whole.substr(colon + 2)) ? text : std::string(type) + ": its text is " + notice();
}

ir::Message Secrets::shown_message(const ir::Message& message) const {
  const std::string words = words_of(message);
  std::string shown = shown_text(words);
  return shown == words ? message : ir::Message{"{}", {std::move(shown)}};
}

ir::Site Secrets::shown_site(ir::Site site) {
  const std::vector<std::string_view> owner_and_function = split(site.module, '.');
  const auto is_name = [&](std::string_view name) { return is_public(name); };
  if (owner_and_function.size() > 2 || !std::ranges::all_of(owner_and_function, is_name)) site.module.clear();
  if (!is_public(std::string_view(site.source).substr(0, site.source.rfind(':'))) || !is_public(site.path))
    site.node = site.source = site.path = "";
  site.layer.clear();
  std::erase_if(site.hints, [&](const ir::Hint& hint) { return !is_public_phrase(words_of(hint.message)); });
  if (!site.caller) return site;
  std::shared_ptr<const ir::Site>& caller = shown_callers_[site.caller];
  if (!caller) caller = std::make_shared<const ir::Site>(shown_site(*site.caller));
  site.caller = caller;
  return site;
}

/// An operator's rule sees no text but the call's attributes. The end of the budget has none at all.
bool Secrets::is_public_call(const ir::Call& call) const {
  return (call.schema || call.name == "step") && std::ranges::all_of(call.attributes, [&](const auto& attribute) {
           const auto* text = std::get_if<std::string>(&attribute.second);
           return !text || is_public(*text);
         });
}

void Secrets::withhold_from(ir::Program& program) {
  for (const auto findings : kKindsOfFinding) {
    for (ir::Finding& finding : program.*findings) {
      if (!is_public_call(program.call_of(finding.operation))) finding.message = shown_message(finding.message);
    }
  }
  for (ir::Operation& operation : program.operations) {
    ir::Call call = *operation.call;
    call.site = shown_site(std::move(call.site));
    for (auto& [name, attribute] : call.attributes) {
      if (auto* text = std::get_if<std::string>(&attribute); text && !is_public(*text)) text->clear();
    }
    operation.call = std::make_shared<const ir::Call>(std::move(call));
  }
  shown_callers_.clear();
  for (std::string& assumption : program.assumptions) {
    if (!is_public_phrase(assumption)) assumption = "something that is " + notice();
  }
  for (ir::Definition& definition : program.values) {
    if (!is_public(definition.name)) definition.name = "?";
  }
  std::erase_if(program.bindings, [&](const ir::Binding& binding) { return !is_public(binding.path); });
  program.offers.clear();
}

std::string Secrets::name_for_dim(const std::string& name, const ir::Workspace& workspace) {
  if (!are_read()) return name;
  learn_new_sources();
  const std::string stem(without_number(name));
  if (const auto found = dim_names_.find(stem); found != dim_names_.end())
    return found->second + name.substr(stem.size());
  if (is_public(name) || is_public(stem) || (stem == ir::without_sample(name) && workspace.is_declared(name)))
    return name;
  const std::string neutral = "size" + std::to_string(dim_names_.size() + 1) + "_withheld";
  public_.insert(dim_names_[stem] = neutral);
  return neutral + name.substr(stem.size());
}

void Secrets::guard(ir::Builder& builder, const std::function<void()>& run) {
  std::exception_ptr ending;
  try {
    run();
  } catch (const ir::InputError&) {
    if (!are_read()) throw;
    throw ir::InputError("it cannot be checked, for a reason that is " + notice());
  } catch (...) {
    ending = std::current_exception();
  }
  if (are_read()) {
    learn_new_sources();
    withhold_from(builder.program());
    for (const ir::Dim& dim : builder.workspace().dims()) {
      const std::string& name = dim.symbol.name();
      if (name_for_dim(name, builder.workspace()) != name)
        throw ir::InputError("it has a dim whose name is " + notice());
    }
  }
  if (ending) std::rethrow_exception(ending);
}

}  // namespace shapeproof::python
