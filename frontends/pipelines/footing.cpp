// Which upstream code each built-in pipeline summarises, and whether the code at hand is that.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/frontends/split.h"

namespace shapeproof::pipeline {
namespace {

namespace fs = std::filesystem;

/// A framework that people clone and edit, so that only its text says which code it is.
struct Tree {
  std::string_view folder;
  std::string_view files;
  std::string_view command;
};

constexpr Tree kStableAudio{
    "stable_audio_tools",
    "models/adp.py models/autoencoders.py models/blocks.py models/bottleneck.py models/conditioners.py "
    "models/diffusion.py models/dit.py models/pretransforms.py models/transformer.py training/autoencoders.py "
    "training/diffusion.py",
    "python train.py ..."};
constexpr Tree kStyleTts2{
    "", "train_finetune.py models.py Modules/hifigan.py Modules/istftnet.py Modules/slmadv.py Utils/JDC/model.py",
    "python train_finetune.py ..."};

struct Summary {
  std::string_view builtin;
  std::string_view release;
  std::string_view upstream;
  const Tree* tree = nullptr;
  uint64_t fingerprint = 0;  ///< Of the tree's files.
  std::string_view package{};
  std::string_view record{};  ///< The folder in which pip records just this release.
};

// A pipeline's default release comes first.
constexpr auto kSummaries = std::to_array<Summary>({
    {"stable-audio", "2026-02", "stable-audio-tools at 50049e3", &kStableAudio, 0x45537f1d50312280},
    {"stable-audio", "2024-07", "stable-audio-tools at fa1bfaa", &kStableAudio, 0x7260976af401a11c},
    {"styletts2", "", "StyleTTS2 at 5cedc71", &kStyleTts2, 0x695b8e6d92308b42},
    {"nemo-talknet", "", "NeMo 1.8.0", nullptr, 0, "nemo", "nemo_toolkit-1.8.0.dist-info"},
    {"nemo-fastpitch", "2025-09", "NeMo at 8cfedd7", nullptr, 0, "nemo"},
    {"nemo-fastpitch", "2025-06", "NeMo before July 2025", nullptr, 0, "nemo"},
    {"nemo-hifigan", "", "NeMo at 8cfedd7", nullptr, 0, "nemo"},
    {"piper", "", "Piper at 73c04d8", nullptr, 0, "piper"},
    {"image-transforms", "", "torchvision 0.25.0", nullptr, 0, "torchvision", "torchvision-0.25.0.dist-info"},
    {"transformers", "", "transformers 5.27.1", nullptr, 0, "transformers", "transformers-5.27.1.dist-info"},
    {"deepspeed", "", "DeepSpeed 0.19.6", nullptr, 0, "deepspeed", "deepspeed-0.19.6.dist-info"},
});

/// FNV-1a over the texts. A file that is absent or cannot be read counts as empty.
uint64_t fingerprint_of(const Tree& tree, const Files& files, const fs::path& root) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const std::string_view name : split(tree.files, ' ')) {
    const fs::path file = root / tree.folder / name;
    if (!files.is_file(file) || !files.refusal(file).empty()) continue;
    for (const unsigned char byte : files.text(file)) hash = (hash ^ byte) * 0x100000001b3;
  }
  return hash;
}

bool has_tree(const Tree& tree, const Files& files, const fs::path& root) {
  return tree.folder.empty() ? files.is_file(root / tree.files.substr(0, tree.files.find(' ')))
                             : files.is_folder(root / tree.folder);
}

Footing resting_on(const Summary& summary) {
  return {std::string(summary.release), fmt::format("the code is as in our summary of {}", summary.upstream)};
}

Footing beside_tree(const Summary& summary, const Files& files, const fs::path& root) {
  const uint64_t found = fingerprint_of(*summary.tree, files, root);
  const auto is_it = [&](const Summary& other) { return other.tree == summary.tree && other.fingerprint == found; };
  if (const auto* same = std::ranges::find_if(kSummaries, is_it); same != kSummaries.end()) return resting_on(*same);
  return {.obstacle = fmt::format("the source at hand differs from our summary of {}; check the real code with "
                                  "`shapeproof check -- {}`, or use the summary anyway with --pipeline {}",
                                  summary.upstream, summary.tree->command, summary.builtin)};
}

}  // namespace

Footing footing_of(std::string_view builtin, const std::string& release, const Files& files,
                   const std::vector<fs::path>& folders) {
  const auto* summary = std::ranges::find_if(kSummaries, [&](const Summary& one) {
    return one.builtin == builtin && (release.empty() || one.release == release);
  });
  if (summary == kSummaries.end()) return {};
  Footing footing = resting_on(*summary);
  for (const fs::path& folder : folders) {
    if (summary->tree && has_tree(*summary->tree, files, folder)) return beside_tree(*summary, files, folder);
    if (summary->package.empty() || !files.is_file(folder / summary->package / "__init__.py")) continue;
    if (summary->record.empty() || !files.is_folder(folder / summary->record))
      footing.assumption += fmt::format(", though the {} at hand may differ", summary->package);
    break;
  }
  return footing;
}

}  // namespace shapeproof::pipeline
