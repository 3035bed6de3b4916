// Sums up what a plan installs on one machine, over every Python and whatever else is left open.
#include <fmt/format.h>

#include <map>
#include <ranges>
#include <utility>

#include "resolver.h"

namespace shapeproof::torch_build {
namespace {

class Survey {
 public:
  Survey(const Plan& plan, Machine machine) : plan_(plan), forecast_{.machine = machine} {
    constexpr int kOldestInUse = 7;
    // Of the Pythons on which the same requirements apply, a free choice falls on the one with the newest torch.
    std::map<std::vector<bool>, std::vector<int>> alike;
    for (int python = kPythons - 1; python >= 0; --python) {
      const bool is_in_use = kOldestInUse <= python && python <= wheels().back().pythons[1];
      if (plan.python.versions.any() ? !plan.python.versions[python] : !is_in_use) continue;
      alike[applying_on({machine, python})].push_back(python);
      forecast_.pythons = {python, std::max(python, forecast_.pythons[1])};
    }
    for (const std::vector<int>& pythons : alike | std::views::values) add_group(pythons);
  }

  Forecast forecast() && {
    if (forecast_.pin && is_absent_somewhere_) open_up("it is installed only on some versions of Python");
    if (!forecast_.pin && lacks_python_) add(*lacks_python_, "");
    if (is_unknown_) forecast_.wheels.clear();
    std::ranges::sort(forecast_.older, std::greater());
    std::erase_if(forecast_.older, [&](const Wheel* wheel) { return std::ranges::count(forecast_.wheels, wheel) > 0; });
    return std::move(forecast_);
  }

 private:
  std::vector<bool> applying_on(Host host) const {
    std::vector<bool> applying(plan_.python.is_choice ? 0 : host.python);
    for (const Step& step : plan_.steps) {
      for (const auto* list : {&step.requirements, &step.locked}) {
        for (const Requirement& r : *list)
          applying.insert(applying.end(), {r.marker.holds_on(host), r.marker.may_hold_on(host)});
      }
    }
    return applying;
  }

  Outcome newest_among(const std::vector<int>& pythons, World world) const {
    std::optional<Outcome> best;
    Wheels older;
    for (const int python : pythons) {
      world.host.python = python;
      Outcome outcome = outcome_in(plan_, world);
      append_new(older, outcome.older);
      if (!best || best->has_failed ||
          (!best->wheels.empty() && !outcome.wheels.empty() && best->wheels[0] < outcome.wheels[0]))
        best = std::move(outcome);
    }
    Outcome outcome = best.value_or(Outcome());
    outcome.older = older;
    return outcome;
  }

  void add_group(const std::vector<int>& pythons) {
    const Host host{forecast_.machine, pythons[0]};
    const Outcome unhindered = outcome_in(plan_, {host, true, true, true});
    const char* difference = "that depends on the version of Python, which a .python-version file would settle";
    bool has_worked = false;
    for (const bool indexes_hold : {false, true}) {
      for (const bool wheels_exist : {false, true}) {
        const Outcome outcome = newest_among(pythons, {host, indexes_hold, wheels_exist});
        if (outcome.has_failed) continue;
        add(outcome, !has_worked ? difference : "that depends on which wheels the package indexes have");
        if (!std::exchange(has_worked, true)) explain(outcome);
      }
    }
    if (has_worked) return;
    Outcome failure = newest_among(pythons, {host, true, true});
    if (unhindered.has_failed || unhindered.pin != failure.pin) return add(unhindered, difference);
    failure.doubt = "it has no wheel for " + python_in_words();
    lacks_python_ = std::move(failure);
  }

  std::string python_in_words() const {
    const auto [oldest, newest] = forecast_.pythons;
    const std::string origin = plan_.python.origin.empty() ? "" : " (" + plan_.python.origin + ")";
    const std::string more = newest == kPythons - 1 ? " or later" : fmt::format(" to 3.{}", newest);
    return fmt::format("Python 3.{}{}{}", oldest, oldest == newest ? "" : more, origin);
  }

  void explain(const Outcome& outcome) {
    if (outcome.wheels.empty() || !forecast_.causes.empty()) return;
    const Wheel& wheel = *outcome.wheels[0];
    const std::string version = to_string(wheel.version);
    if (outcome.pin->package != Package::Torch && !outcome.pin->specifier.is_empty())
      forecast_.causes.push_back(fmt::format("'{}' installs torch {}", outcome.pin->pin.text, version));
    const Outcome free = outcome_in(plan_, {{forecast_.machine, forecast_.pythons[1]}, false, false, true});
    if (plan_.python.versions.any() && !free.wheels.empty() && free.wheels[0]->version > wheel.version)
      forecast_.causes.push_back(fmt::format("{} is the newest release for {}", version, python_in_words()));
    const int oldest = plan_.steps.back().must_admit_python;
    if (oldest < wheels().back().required_python && !outcome.pin->specifier.exact())
      forecast_.causes.push_back(fmt::format("the release must also admit Python 3.{}, the project's oldest", oldest));
    if (!wheel.is_default && !outcome.pin->specifier.variant())
      forecast_.causes.push_back(fmt::format("it comes from PyTorch's {} index", wheel.variant));
    if (wheel.is_default && wheel.variant == "cpu")
      forecast_.causes.push_back(fmt::format("for Arm hosts, the default index has {} without CUDA", version));
  }

  void add(const Outcome& outcome, const char* difference) {
    is_absent_somewhere_ = is_absent_somewhere_ || !outcome.pin;
    if (!outcome.pin || is_unknown_) return;
    is_unknown_ = outcome.wheels.empty();
    if (is_unknown_ || !forecast_.pin) forecast_.pin = outcome.pin->pin;
    const size_t known = forecast_.wheels.size();
    append_new(forecast_.wheels, outcome.wheels);
    append_new(forecast_.older, outcome.older);
    if (outcome.wheels.size() != 1) {
      forecast_.doubt = outcome.doubt;
    } else if (known > 0 && forecast_.wheels.size() > known) {
      forecast_.doubt = difference;
    }
    if (outcome.pin->is_from_conda) open_up("it is conda's build, which may have PTX that the wheel lacks");
  }

  void open_up(const char* doubt) {
    forecast_.is_exhaustive = false;
    if (forecast_.doubt.empty()) forecast_.doubt = doubt;
  }

  const Plan& plan_;
  Forecast forecast_;
  bool is_unknown_ = false;
  bool is_absent_somewhere_ = false;
  std::optional<Outcome> lacks_python_;  ///< It counts only if no other Python gets a torch.
};

}  // namespace

Forecast forecast(const Plan& plan, Machine machine) { return Survey(plan, machine).forecast(); }

}  // namespace shapeproof::torch_build
