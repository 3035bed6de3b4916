#include "resolver.h"

#include <fmt/format.h>

#include <set>

#include "tables.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

using Wanted = std::vector<const Requirement*>;

constexpr Version kBeforeTables{1, 8, 1};
constexpr Version kUnlimited{999, 0, 0};

Outcome doubtful(const Requirement& requirement, std::string doubt) { return {&requirement, {}, std::move(doubt)}; }

const Companion* newest_companion(const Requirement& requirement) {
  const auto all = std::views::reverse(companions());
  const auto found = std::ranges::find_if(all, [&](const Companion& companion) {
    return companion.package == requirement.package && requirement.specifier.admits(companion.version);
  });
  return found == all.end() || !requirement.doubt.empty() ? nullptr : &*found;
}

/// Whether it limits torch in a way that the tables do not have.
bool is_opaque(const Requirement& requirement) {
  return requirement.package != Package::Torch && !newest_companion(requirement);
}

/// Whether it leaves only one release of torch.
bool fixes_release(const Requirement& requirement) {
  const Companion* companion = newest_companion(requirement);
  return requirement.specifier.exact() &&
         (requirement.package == Package::Torch || (companion && companion->torch.exact()));
}

bool is_met(const Requirement& requirement, const Wheel& wheel) {
  const std::optional<std::string>& variant = requirement.specifier.variant();
  return requirement.specifier.admits(wheel.version) &&
         (!variant || *variant == (wheel.is_default ? "" : wheel.variant));
}

/// The newest torch that it leaves open, taken by itself.
Version ceiling_of(const Requirement& requirement) {
  if (requirement.package != Package::Torch) {
    const Companion* companion = newest_companion(requirement);
    return companion ? companion->torch.exact().value_or(kUnlimited) : kUnlimited;
  }
  for (const Version& release : std::views::reverse(releases())) {
    if (requirement.specifier.admits(release)) return release;
  }
  return {};
}

/// One step in one world.
class Run {
 public:
  Run(const Step& step, const World& world, const Outcome& before) : step_(step), world_(world), before_(before) {
    for (const Requirement& requirement : step.requirements) {
      const bool is_ignored =
          step.skips_dependencies && requirement.package != Package::Torch && requirement.package != Package::Unread;
      if (!is_ignored && requirement.marker.may_hold_on(world.host)) wanted_.push_back(&requirement);
    }
    std::set<Package> asked;
    for (const Requirement* requirement : wanted_) {
      if (!requirement->is_constraint) asked.insert(requirement->package);
    }
    const bool has_user = asked.erase(Package::User) > 0;
    is_idle_ = asked.empty() && !(has_user && first([](auto& r) { return r.package == Package::Torch; }));
    // A constraint holds only for what is installed.
    asked.insert({Package::Torch, Package::Unread});
    std::erase_if(wanted_, [&](const Requirement* requirement) { return !asked.contains(requirement->package); });
  }

  Outcome outcome() const {
    if (is_idle_) return before_;
    if (std::optional<Outcome> locked = from_lock()) return *locked;
    for (const Requirement* requirement : wanted_) {
      if (std::string doubt = doubt_about(*requirement); !doubt.empty()) return doubtful(*requirement, doubt);
    }
    if (is_decided_by_unknown_torch()) return before_.wheels.empty() ? before_ : doubtful(*before_.pin, before_.doubt);
    const std::vector<Index> indexes = indexes_for_torch();
    if (std::ranges::count(indexes, Index::Holds::Unknown, &Index::holds) > 0)
      return doubtful(decisive(), "the package indexes do not settle on a CUDA variant that is in the tables");
    Outcome outcome = resolve(indexes);
    const Requirement* opaque = first(is_opaque);
    if (!opaque || outcome.has_failed || first(fixes_release)) return outcome;
    outcome.doubt = fmt::format("the tables do not say which torch '{}' takes", opaque->pin.text);
    if (!first([](auto& r) { return r.package == Package::Torch && !r.specifier.admits(kBeforeTables); }))
      return doubtful(decisive(), outcome.doubt);
    append_new(outcome.wheels, best_of_each_release(candidates(indexes)));
    return outcome;
  }

 private:
  template <class Test>
  const Requirement* first(const Test& test) const {
    const auto found = std::ranges::find_if(wanted_, [&](const Requirement* r) { return test(*r); });
    return found == wanted_.end() ? nullptr : *found;
  }

  /// The requirement to blame: the one that holds torch back most, and of equals one on torch itself.
  const Requirement& decisive() const {
    return *std::ranges::min(wanted_, {}, [](const Requirement* r) {
      return std::tuple(ceiling_of(*r), r->package, !r->specifier.variant(), r->is_constraint);
    });
  }

  std::string doubt_about(const Requirement& requirement) const {
    if (!requirement.marker.holds_on(world_.host)) return "whether it applies depends on what the files do not say";
    if (requirement.machine.value_or(world_.host.machine) != world_.host.machine)
      return "the wheel is for another processor than the GPU's host has";
    return requirement.package == Package::Torch || requirement.package == Package::Unread ? requirement.doubt : "";
  }

  bool admits(const Wheel& wheel) const {
    return !first([&](const Requirement& r) { return r.package == Package::Torch && !is_met(r, wheel); });
  }

  /// Whether a torch that we do not know is installed, and may stay.
  bool is_decided_by_unknown_torch() const {
    if (!before_.pin || before_.wheels.size() == 1 || step_.installed == Step::Installed::Replaced) return false;
    // What we could not read is not taken to install another build of the very version that is pinned after it.
    const bool was_unread = before_.pin->package == Package::Unread;
    return !first([&](const Requirement& r) {
      return (r.package == Package::Torch && r.specifier.variant()) || (was_unread && fixes_release(r));
    });
  }

  /// A requirement that names a variant is taken to find it: its index may be given on the command line.
  std::vector<Index> indexes_for_torch() const {
    if (const Requirement* own = first([](auto& r) { return r.package == Package::Torch && r.specifier.variant(); })) {
      const std::string variant = own->specifier.variant().value_or("");
      return {variant.empty() ? Index() : Index::of_variant(variant)};
    }
    if (const Requirement* own = first([](auto& r) { return r.package == Package::Torch && r.source; }))
      return {own->source.value_or(Index())};
    std::vector<Index> indexes = step_.search.consulted(world_.uncertain_indexes_hold);
    for (const Requirement* requirement : wanted_) {
      const std::string variant = requirement->specifier.variant().value_or("");
      if (!variant.empty() && !requirement->source && requirement->package != Package::Dependent)
        indexes.push_back(Index::of_variant(variant));
    }
    return indexes;
  }

  bool is_for_host(const Wheel& wheel) const {
    return wheel.machine == world_.host.machine && world_.fits(wheel.pythons);
  }

  bool is_offered(const Wheel& wheel, const std::vector<Index>& indexes) const {
    return is_for_host(wheel) && (wheel.is_certain || world_.uncertain_wheels_exist) &&
           std::ranges::any_of(indexes, [&](const Index& index) { return index.offers(wheel); });
  }

  /// The best first.
  Wheels candidates(const std::vector<Index>& indexes) const {
    Wheels found;
    for (const Wheel& wheel : std::views::reverse(wheels())) {
      const bool is_there =
          step_.installed != Step::Installed::Replaced && before_.wheels.size() == 1 && before_.wheels[0] == &wheel;
      const bool is_to_be_had = is_offered(wheel, indexes) && wheel.required_python <= step_.must_admit_python;
      if ((is_there || is_to_be_had) && admits(wheel)) found.push_back(&wheel);
    }
    return found;
  }

  static Wheels best_of_each_release(Wheels wheels) {
    const auto repeated = std::ranges::unique(wheels, {}, &Wheel::version);
    wheels.erase(repeated.begin(), repeated.end());
    return wheels;
  }

  /// Puts what is installed first, unless the step is to upgrade it.
  template <class Release>
  void prefer_installed(std::vector<const Release*>& releases, const Release* installed, Package package) const {
    const bool is_named = first([&](const Requirement& r) { return r.package == package && !r.is_constraint; });
    if (step_.installed == Step::Installed::Kept || (step_.installed == Step::Installed::Upgraded && !is_named))
      std::ranges::stable_partition(releases, [&](const Release* release) { return release == installed; });
  }

  /// The best first. A single null if the step does not ask for the package.
  std::vector<const Companion*> releases_of(size_t which, const std::vector<Index>& indexes) const {
    const Package package = kCompanions.at(which);
    const auto is_of_it = [&](const Requirement& r) { return r.package == package; };
    if (!first(is_of_it) || first([&](const Requirement& r) { return is_of_it(r) && is_opaque(r); })) return {nullptr};
    std::vector<const Companion*> found;
    for (const Companion& release : std::views::reverse(companions())) {
      if (release.package != package || !world_.fits(release.pythons) ||
          first([&](const Requirement& r) { return is_of_it(r) && !r.specifier.admits(release.version); }))
        continue;
      // An index has a companion if it has the torch that this was built with.
      const auto peers = std::ranges::equal_range(wheels(), release.built_with, {}, &Wheel::version);
      const bool is_to_be_had = std::ranges::any_of(peers, [&](const Wheel& peer) {
        return std::ranges::any_of(indexes, [&](const Index& index) { return index.offers(peer); });
      });
      if (is_to_be_had || &release == before_.companions.at(which)) found.push_back(&release);
    }
    prefer_installed(found, before_.companions.at(which), package);
    return found;
  }

  /// As in pip, the best companions that some torch suits are taken, even if that replaces the installed torch.
  Outcome resolve(const std::vector<Index>& indexes) const {
    Wheels torches = candidates(indexes);
    const Wheel* installed = before_.wheels.empty() ? nullptr : before_.wheels[0];
    prefer_installed(torches, installed, Package::Torch);
    const auto suits = [](const Companion* companion, const Wheel* wheel) {
      return !companion || companion->torch.admits(wheel->version);
    };
    std::array<std::vector<const Companion*>, kCompanions.size()> releases;
    for (size_t which = 0; which < releases.size(); ++which) {
      releases.at(which) = releases_of(which, indexes);
      std::erase_if(torches, [&](const Wheel* wheel) {
        return std::ranges::none_of(releases.at(which),
                                    [&](const Companion* release) { return suits(release, wheel); });
      });
    }
    if (torches.empty()) {
      return {.pin = &decisive(), .doubt = "no wheel in the tables meets the requirements", .has_failed = true};
    }
    Outcome outcome{.pin = &decisive(), .companions = before_.companions};
    Wheels left = torches;
    for (size_t which = 0; which < releases.size(); ++which) {
      const Companion* best = *std::ranges::find_if(releases.at(which), [&](const Companion* release) {
        return std::ranges::any_of(left, [&](const Wheel* wheel) { return suits(release, wheel); });
      });
      std::erase_if(left, [&](const Wheel* wheel) { return !suits(best, wheel); });
      if (best) outcome.companions.at(which) = best;
    }
    outcome.wheels = {left[0]};
    if (left[0] == installed) {
      outcome.pin = before_.pin;
      std::ranges::copy_if(before_.older, std::back_inserter(outcome.older), [&](auto* w) { return admits(*w); });
    } else {
      std::erase_if(torches, [&](const Wheel* wheel) { return wheel->version >= left[0]->version; });
      outcome.older = best_of_each_release(torches);
    }
    return outcome;
  }

  /// Nothing if the lock has no torch for this host, or none that the project still asks for.
  std::optional<Outcome> from_lock() const {
    Outcome outcome{.doubt = "the lock file has several builds of torch"};
    for (const Requirement& entry : step_.locked) {
      if (!entry.marker.may_hold_on(world_.host)) continue;
      const std::optional<Version> version = entry.specifier.exact();
      if (!version || !entry.doubt.empty())
        return doubtful(entry, entry.doubt.empty() ? "it has no version" : entry.doubt);
      const Index source = entry.source.value_or(Index());
      const auto rules_it_out = [&](const Requirement& r) {
        if (!r.marker.holds_on(world_.host)) return false;
        if (r.package != Package::Torch) return fixes_release(r) && ceiling_of(r) != *version;
        return !r.specifier.admits(*version) || r.specifier.variant().value_or(source.variant) != source.variant ||
               r.source.value_or(source).variant != source.variant;
      };
      if (first(rules_it_out)) continue;
      const auto peers = std::ranges::equal_range(wheels(), *version, {}, &Wheel::version);
      const auto wheel =
          std::ranges::find_if(peers, [&](const Wheel& w) { return is_for_host(w) && source.offers(w); });
      if (wheel == peers.end()) return Outcome{&entry, {}, "no wheel in the tables is that one", {}, true};
      if (!outcome.pin) outcome.pin = &entry;
      append_new(outcome.wheels, {&*wheel});
    }
    return outcome.pin ? std::optional(outcome) : std::nullopt;
  }

  const Step& step_;
  const World& world_;
  const Outcome& before_;
  Wanted wanted_;
  bool is_idle_ = false;
};

}  // namespace

Outcome outcome_in(const Plan& plan, const World& world) {
  Outcome outcome;
  for (const Step& step : plan.steps) {
    const Outcome before = step.removes_torch ? Outcome() : std::move(outcome);
    outcome = Run(step, world, before).outcome();
    // Where a wheel exists for another Python, the installer surely stops. Otherwise the tables may only lack it.
    if (outcome.has_failed && !world.has_any_python) break;
  }
  return outcome;
}

}  // namespace shapeproof::torch_build
