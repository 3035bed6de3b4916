// Runs a front end over every case, and gathers the findings into conditions over the dims.
#pragma once

#include <deque>

#include "../inputs/input.h"
#include "samples.h"

namespace shapeproof {

/// One cause, over all the cases and iterations in which it was found.
struct Issue {
  struct Instance {
    const ir::Program* program;
    const ir::Finding* finding;

    const ir::Call& call() const { return program->call_of(finding->operation); }
  };

  std::vector<Instance> instances;
  Cond when = false;    ///< It happens, unless something earlier fails.
  Cond occurs = false;  ///< It happens, and nothing earlier fails.
  ir::Fill witness = ir::Fill::Any;
  /// With data: a point at which it occurs has these rows, and these samples bring it about.
  Point rows{};
  std::vector<std::pair<const data::Table*, Samples::Count>> sightings{};

  /// `occurs`, at those rows.
  Cond occurs_in_data() const;

  const ir::Finding& first() const { return *instances.front().finding; }
  /// The instance that applies at a point.
  Instance at(const Point& point) const;
};

class Analysis {
 public:
  /// These two may throw ir::InputError.
  Analysis(Lowering lower, ir::DeclaredDims declared, size_t max_cases = ir::kMaxCases);
  explicit Analysis(const Input& input) : Analysis(lowering_of(input), input.dims) {}

  Solver& solver() { return workspace_.solver(); }
  const std::vector<ir::Dim>& dims() const { return workspace_.dims(); }
  std::vector<ir::Cause> causes(Tags tags) const { return workspace_.causes(tags); }
  /// Of every size and decision.
  Tags used_tags() const;
  const std::vector<ir::Program>& cases() const { return runs_.front(); }

  const std::vector<data::Measured>& datasets() const { return *lower_.measured; }
  const pipeline::OpenedSettings& opened_settings() const { return *lower_.opened_settings; }
  const pipeline::Ledger& ledger() const { return ledger_; }
  const Samples& samples() const { return samples_; }
  /// Whether an issue occurs at some size that the data has. If so, notes the samples in it.
  Answer::Status look_for(Issue& issue);

  /// Each of these has been shown to occur at some size.
  const std::vector<Issue>& breaks() const { return breaks_; }
  /// Failures whose condition is known, but not whether any size meets it.
  const std::vector<Issue>& undecided() const { return undecided_; }
  /// Failures at sizes that the data does not have.
  const std::vector<Issue>& avoided() const { return avoided_; }
  /// These two concern only sizes that no break covers.
  const std::vector<Issue>& advice() const { return advice_; }
  const std::vector<Issue>& gaps() const { return gaps_; }

  /// No known failure. Exactly the sizes that run, if there are no gaps.
  Cond passes() const { return passes_; }
  /// The sizes at which the pipeline assumes more than this, such as that their data is left out.
  Cond assumes_more_than(const std::vector<std::string>& assumed) const;
  const std::vector<std::string>& assumptions_at(const Point& point) const;
  /// Each dim at its least, or at its typical value if it has one in range.
  Point smallest_sizes() const;
  /// The undeclared dims that have a typical value.
  Point typical_sizes() const;
  /// A point of another analysis, matched by name.
  Point same_sizes(const Point& foreign) const;

  /// The same input with every declared range opened up, to look for working sizes outside them.
  /// Null if that changes nothing.
  Analysis* widened();
  /// The same input at one point, but for one dim that takes its usual range too, and up to twice its size.
  std::unique_ptr<Analysis> along(const ir::Dim& dim, const Point& point) const;

 private:
  void add_breaks(ir::Fill fill);
  void add_gaps(std::vector<Issue> issues);
  void doubt_if_only_nonstandard();
  void confine_to_data();
  Cond at_both_ends(Cond condition) const;
  const data::Table* dataset_behind(const ir::Finding& finding) const;

  Lowering lower_;
  size_t max_cases_;
  ir::Workspace workspace_;
  pipeline::Ledger ledger_;
  Samples samples_{workspace_, {}};
  std::deque<std::vector<ir::Program>> runs_;
  std::vector<Issue> breaks_;
  std::vector<Issue> undecided_;
  std::vector<Issue> avoided_;
  std::vector<Issue> advice_;
  std::vector<Issue> gaps_;
  ir::Finding load_doubt_{ir::Problem::Unsupported, 0, {}};
  Cond passes_;
  std::unique_ptr<Analysis> widened_;
};

}  // namespace shapeproof
