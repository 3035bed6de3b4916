#include "file_check.h"

#include "../inputs/open.h"
#include "../inputs/recognition.h"
#include "torch_pins.h"
#include "unchecked.h"

namespace shapeproof {

FileCheck::FileCheck(Files files, std::filesystem::path path, Declarations declared, bool is_named)
    : files_(std::move(files)), path_(std::move(path)), declared_(std::move(declared)), is_named_(is_named) {
  if (!declared_.command && holds_pins(files_, path_, declared_)) return;
  if (is_named_ || is_plainly_ours(files_, path_, declared_)) input_ = open_input(files_, path_, declared_);
}

Analysis& FileCheck::analysis() {
  if (!analysis_) analysis_ = std::make_unique<Analysis>(*input());
  return *analysis_;
}

FileReport FileCheck::report(Edits edits) {
  if (const Input* opened = input())
    return diagnose(*opened, analysis(), investigate(*opened, analysis(), analysis().breaks(), edits));
  return holds_pins(files_, path_, declared_) ? check_pins() : skipped(path_, "nothing recognises it");
}

FileReport FileCheck::check_pins() const {
  const Files files = files_for(path_, files_, declared_);
  if (declared_.gpus.empty()) {
    // A file that was named must at least be there.
    if (is_named_) files.text(path_);
    return skipped(path_, "name a GPU with --gpu to check its torch pin");
  }
  return check_installations(path_, torch_build::find_installations(files, path_, is_named_), declared_.gpus)
      .value_or(skipped(path_, "it does not install torch"));
}

}  // namespace shapeproof
