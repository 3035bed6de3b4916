// Keeps the text of private files out of a report.
//
// Nothing tracks what a program does with such text, since any one operation that was overlooked would be a leak.
// Instead, once it has read any, each text that its run leaves behind is withheld unless it is known to be public: it
// was there before, or it stands in the source as it is. Sizes are shown.
#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "../imports/sources.h"
#include "shapeproof/ir/builder.h"

namespace shapeproof::python {

/// Shared by all cases of one job, and only ever grows.
class Secrets {
 public:
  explicit Secrets(const Sources& sources) : sources_(sources) {}

  /// Before the program gets any of the file's content.
  void note_reading(const std::string& file, ir::Builder& builder);
  bool are_read() const { return !file_.empty(); }

  /// The name itself if it can be shown, or else one that stands for it in every case.
  std::string name_for_dim(const std::string& name, const ir::Workspace& workspace);

  /// Runs a case, and then withholds what it has left in the builder, or in the ir::InputError that ends it.
  void guard(ir::Builder& builder, const std::function<void()>& run);

 private:
  void learn_new_sources();
  void learn(const Node& node, bool is_ours);
  bool is_public(std::string_view text) const { return text.empty() || public_.contains(text); }
  bool is_public_phrase(std::string_view text) const;
  bool is_public_call(const ir::Call& call) const;
  std::string shown_text(const std::string& text) const;
  ir::Message shown_message(const ir::Message& message) const;
  ir::Site shown_site(ir::Site site);
  void withhold_from(ir::Program& program);
  std::string notice() const;

  const Sources& sources_;
  std::string file_;  // the first that was read
  std::set<std::string> earlier_;
  std::set<const Source*> learnt_;
  // Views of `earlier_`, and of the sources' literals and names.
  std::unordered_set<std::string_view> public_;
  std::unordered_set<std::string_view> our_literals_;
  std::map<std::string, std::string> dim_names_;
  std::map<std::shared_ptr<const ir::Site>, std::shared_ptr<const ir::Site>> shown_callers_;
};

}  // namespace shapeproof::python
