#include "details.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "phrases.h"
#include "printable.h"

namespace shapeproof {
namespace {

void add_confirmation(std::vector<Detail>& details, const Confirmation& confirmation) {
  const auto add = [&](const std::string& text) { details.push_back({"replay", text}); };
  switch (confirmation.status) {
    case Confirmation::Status::Confirmed: {
      const char* control = confirmation.has_control ? "; what is suggested runs" : "";
      if (confirmation.replayed == Confirmation::Replayed::Code) {
        add(fmt::format("confirmed by PyTorch {} on {}, in your own code{}", confirmation.torch, confirmation.device,
                        control));
        return details.push_back({"", confirmation.message});
      }
      const char* replayed = std::array{"your graph", "our summary of the framework", "your pipeline"}.at(
          static_cast<size_t>(confirmation.replayed));
      add(fmt::format("confirmed by {} on {}, in {}{}",
                      confirmation.is_own_check ? "the runner's own check" : "LibTorch", confirmation.device, replayed,
                      control));
      return details.push_back({"", confirmation.message});
    }
    case Confirmation::Status::NotReproduced:
      return add("not reproduced, which is a bug in shapeproof: " + confirmation.message);
    case Confirmation::Status::NothingToReplay: return add("nothing to replay: " + confirmation.message);
    case Confirmation::Status::Unavailable:
      return add("unavailable, so the finding stands unconfirmed: " + confirmation.message);
  }
}

std::string where_written(const Related& related, const Location& finding) {
  const Location& value = related.location;
  if (value.line == 0) return related.is_word ? "in the command" : "from --set";
  return value.path == finding.path ? fmt::format("on line {}", value.line)
                                    : fmt::format("at {}:{}", value.path, value.line);
}

std::vector<Detail> place_details(const Diagnostic& diagnostic) {
  std::vector<Detail> details;
  const Location& at = diagnostic.location;
  details.reserve(diagnostic.related.size());
  for (const Related& related : diagnostic.related)
    details.push_back({"config", related.label + ", " + where_written(related, at)});
  if (at.line != 0) {
    if (const std::string operation = operation_text(diagnostic); !operation.empty())
      details.push_back({"at", operation});
    std::ranges::move(stack_details(diagnostic), std::back_inserter(details));
    return details;
  }
  if (!at.op.empty()) details.push_back({"at", node_text(at)});
  if (!at.module.empty()) details.push_back({"module", at.module});
  if (!at.source.empty()) details.push_back({"source", at.source});
  return details;
}

void add_fix(std::vector<Detail>& details, const Fix& fix, bool is_first) {
  details.push_back({is_first ? "fix" : "", fmt::format("{}{} (checked{})", is_first ? "" : "or ", fix.summary,
                                                        fix.has_gaps ? ", as far as the job can be followed" : "")});
  if (!fix.works_when.empty()) details.push_back({"", fix.works_when});
}

void add_offenders(std::vector<Detail>& details, const Offenders& offenders) {
  constexpr size_t kMaxShown = 3;
  const auto shown = offenders.names | std::views::take(kMaxShown);
  const size_t rest = offenders.count - shown.size();
  details.push_back({"data", fmt::format("{} of the {} of {}: {}{}", offenders.count,
                                         counted(offenders.total, offenders.noun), offenders.source,
                                         fmt::join(shown, ", "), rest > 0 ? fmt::format(" and {} more", rest) : "")});
  if (!offenders.beside.empty()) details.push_back({"", "in a batch with " + offenders.beside[0]});
}

void add_repeats(std::vector<Detail>& details, const std::vector<Repeat>& repeats) {
  constexpr size_t kMaxShown = 5;
  for (const Repeat& repeat : repeats | std::views::take(kMaxShown))
    details.push_back({&repeat == repeats.data() ? "also in" : "",
                       repeat.job + (repeat.message.empty() ? "" : ": " + repeat.message)});
  if (repeats.size() > kMaxShown) details.push_back({"", "and " + counted(repeats.size() - kMaxShown, "more job")});
}

}  // namespace

bool has_own_place(const Diagnostic& diagnostic) {
  const auto place = [](const Location& at) { return std::tie(at.path, at.line, at.column); };
  return diagnostic.related.empty() || place(diagnostic.related[0].location) != place(diagnostic.location);
}

std::string operation_text(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  const bool is_shown = at.op.empty() && at.source == fmt::format("{}:{}", at.path, at.line);
  if (at.source.empty()) return at.node.empty() || at.line == 0 ? "" : node_text(at);
  if (is_shown) return "";
  return at.module.empty() ? node_text(at) : node_text(at) + ", " + at.source;
}

std::vector<Detail> stack_details(const Diagnostic& diagnostic) {
  // The two ends of a deep stack say the most.
  constexpr size_t kInnermost = 3;
  constexpr size_t kOutermost = 3;
  std::vector<Detail> details;
  if (!diagnostic.is_break) return details;
  if (!diagnostic.layer.empty()) details.push_back({"layer", diagnostic.layer});
  const std::vector<Location>& stack = diagnostic.stack;
  for (size_t depth = 0; depth < stack.size(); ++depth) {
    if (depth == kInnermost && stack.size() > kInnermost + kOutermost + 1) {
      details.push_back({"", fmt::format("({} more calls)", stack.size() - kInnermost - kOutermost)});
      depth = stack.size() - kOutermost;
    }
    const Location& call = stack[depth];
    const std::string opening = call.module.empty() ? "at " : "in " + call.module + ", ";
    details.push_back({depth == 0 ? "called" : "", fmt::format("{}{}:{}", opening, call.path, call.line)});
  }
  return details;
}

std::vector<Detail> size_details(const Diagnostic& diagnostic) {
  std::vector<Detail> details;
  for (const Worked& size : diagnostic.sizes) {
    if (!diagnostic.involved_dims || size.formula.size() <= kMaxPipelineFormula)
      details.push_back({details.empty() ? "sizes" : "", size.formula + " = " + size.number});
  }
  for (const SizeKeys& size : diagnostic.size_keys) {
    const bool is_first = &size == diagnostic.size_keys.data();
    details.push_back({is_first ? "keys" : "", fmt::format("{} comes from {}", size.size, fmt::join(size.keys, ", "))});
  }
  return details;
}

std::vector<Detail> outcome_details(const Diagnostic& diagnostic, const FileReport& report) {
  std::vector<Detail> details;
  if (!diagnostic.because.empty()) details.push_back({"because", diagnostic.because});
  const auto& involved = diagnostic.involved_dims;
  const bool is_always = diagnostic.when == "True";
  if (!diagnostic.when.empty() && !(is_always && involved))
    details.push_back({"when", is_always ? "always" : diagnostic.when});
  Sizes sizes = diagnostic.counterexample.value_or(Sizes{});
  std::erase_if(sizes, [&](const auto& size) { return involved && std::ranges::count(*involved, size.first) == 0; });
  if (!sizes.empty()) details.push_back({involved ? "with" : "smallest", sizes_text(sizes)});
  for (const Offenders& offenders : diagnostic.offenders) add_offenders(details, offenders);
  if (!diagnostic.witness.empty()) details.push_back({"data", "every input filled with " + diagnostic.witness});
  if (!diagnostic.nearest.empty()) {
    std::vector<std::string> options;
    std::ranges::transform(diagnostic.nearest, std::back_inserter(options), sizes_text);
    details.push_back({"nearest", fmt::format("{} {}", fmt::join(options, " or "),
                                              report.has_gaps ? "passes what could be checked" : "works")});
  }
  for (const std::string& help : diagnostic.help) details.push_back({"help", help});
  if (diagnostic.fix) add_fix(details, *diagnostic.fix, true);
  for (const Fix& other : diagnostic.other_fixes) {
    if (other.is_of_job) add_fix(details, other, false);
  }
  if (diagnostic.confirmation) {
    add_confirmation(details, *diagnostic.confirmation);
    if (const auto& fallback = diagnostic.confirmation->fallback)
      details.push_back({"device", fmt::format("fell back from {} to the CPU: {}", fallback->from, fallback->message)});
  }
  add_repeats(details, diagnostic.also_in);
  return details;
}

std::vector<std::string> detail_lines(const Diagnostic& diagnostic, const FileReport& report) {
  std::vector<std::string> lines;
  if (!diagnostic.change.empty()) lines.push_back("change: " + printable(diagnostic.change));
  for (const auto& part : {place_details(diagnostic), size_details(diagnostic), outcome_details(diagnostic, report)}) {
    for (const auto& [label, text] : part) {
      if (!label.empty()) lines.emplace_back(label);
      lines.back() += (label.empty() ? "; " : ": ") + printable(text);
    }
  }
  return lines;
}

}  // namespace shapeproof
