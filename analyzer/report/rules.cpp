#include "rules.h"

#include <array>

namespace shapeproof {
namespace {

using enum Severity;

constexpr auto kRules = std::to_array<Rule>({
    {"broadcast-mismatch", Error, "Two sizes differ and neither is 1.",
     "Make the two sizes equal. A size of 1 hides the clash, so a test at batch 1 often passes."},
    {"size-mismatch", Error, "Sizes that must be equal, or divide one another, do not.",
     "Look at the inner sizes of a product, the channels of a layer, or the other axes of a concatenation."},
    {"reshape-mismatch", Error, "The target of a Reshape does not hold as many elements as its input.",
     "Choose sizes that divide evenly, or pad the input. In an exported graph, a size may be baked into the target."},
    {"rank-mismatch", Error, "A tensor has the wrong number of axes.",
     "A squeeze without axes is the usual cause, since it also drops a batch of 1. Name the axis, or avoid that size."},
    {"index-out-of-range", Error,
     "An index that the sizes, an operator or a random draw give lies outside its table, or a position outside its "
     "sequence.",
     "Make the table longer, or keep the input within its length."},
    {"input-too-small", Error, "An axis is shorter than a kernel, a frame or a `k`.",
     "Pad or drop the short inputs, or declare the sizes that you use with --dim."},
    {"invalid-argument", Error, "An argument is not valid: a negative size, a step of 0, a division by 0.",
     "Change the values that the argument is computed from."},
    {"type-mismatch", Error,
     "An element type is not one that the operator takes, or that the graph states, or operands that must agree do "
     "not.",
     "Cast an operand, or correct the stored type."},
    {"out-of-memory", Error, "The tensors that are surely alive at once do not fit the device's memory.",
     "Lower the batch size and accumulate gradients, or checkpoint the activations."},
    {"load-failure", Error, "ONNX Runtime refuses to load the graph, at any size.",
     "Export it again with an opset that has the operator as it is used, or put its weights beside it."},
    {"failed-requirement", Error, "An `assert`, or a pipeline's `require`, does not hold.",
     "The message is the requirement's own. Change the values that it is computed from."},
    {"exception", Error, "Python code raises an exception that nothing catches.",
     "Change the config values or the sizes that lead to it."},
    {"damaged-data", Error, "A sample of a dataset is one that its loader refuses, such as a truncated image.",
     "Repair or remove it. If the job skips or mends such files, turn the rule off."},
    {"no-kernel-image", Error, "The torch that a file installs has no kernels for a GPU named by `--gpu`.",
     "Pin a release, or a CUDA build of it, that has kernels for the GPU."},
    {"nonstandard", Warning, "ONNX Runtime accepts something that the standard forbids.",
     "Another runtime or a later release may refuse it. Avoid those sizes, or change the operator."},
    {"stored-shape", Warning, "A shape in the graph's outputs or `value_info` is not the one that it computes.",
     "Export the graph again with that axis marked as dynamic, or correct the stored shape."},
    {"tight-memory", Warning, "The best estimate of the peak is beyond the device's memory, though the bound is not.",
     "Lower the batch size, or try it on the device."},
    {"growing-memory", Warning, "Each step of a loop leaves tensors behind, until they fill the device's memory.",
     "Keep `loss.item()` or `x.detach().cpu()`, and not a tensor with its graph."},
    {"memory-increase", Warning, "With `--base` and a capacity: the change raises the peak of memory by over a tenth.",
     "Check that the larger model, batch or graph is meant."},
    {"pipeline-advice", Warning, "A pipeline's `warn`: the job runs, but probably not as intended.",
     "Change the config values that are named, or turn the rule off if you mean them."},
    {"unknown-dim", Warning, "No checked file has a dim that `--dim` or `shapeproof.yaml` declares.",
     "Correct the name. Each verdict lists its file's dims."},
    {"unused-setting", Warning,
     "`--set` adds a key that the config does not have and that has no bearing on the proof.",
     "Correct the key, or leave the flag out."},
    {"unreadable-data", Warning, "Samples of a dataset are missing, in a format that is not read, or in doubt.",
     "Repair or remove them. Their sizes are not known, so the verdict cannot be `proved`."},
    {"unused-data", Warning, "No checked file takes sizes from what `--data` names.",
     "Correct the path. A pipeline of your own takes sizes from data only where it calls `measure`."},
    {"unused-pattern", Warning, "A pattern under `files:` in `shapeproof.yaml` covers no file.",
     "Correct the pattern, or remove it. Patterns start from the folder of `shapeproof.yaml`."},
    {"lost-proof", Warning, "With `--base`: a file that was proved there can no longer be checked in full.",
     "Later changes may break it unnoticed. The notes beside it say what is not followed."},
    {"unsupported", Note, "An operator has no rule, or is used in a way that its rule does not cover.",
     "What depends on its result is unchecked. The rest of the file is still checked."},
    {"unknown-build", Note, "The tables do not say what a pin installs, or whether that runs on the GPU.",
     "Run `shapeproof-run --probe`, built against that torch, on the GPU."},
    {"data-dependent", Note, "Whether the graph runs depends on the values of its inputs.",
     "Sizes alone cannot settle it, so test that operation with real data."},
    {"analysis-limit", Note, "A limit was reached, or a value could not be followed exactly.",
     "Narrower ranges, declared with --dim, often settle it."},
    {kUnreachedChange, Note, "With `--base`: the change touches Python code that no job runs.",
     "The verdicts say nothing about it. Add a job that runs it to shapeproof.yaml, or exclude the file."},
});

}  // namespace

std::span<const Rule> rules() { return kRules; }

std::vector<std::string_view> rule_names() {
  std::vector<std::string_view> names;
  names.reserve(kRules.size());
  for (const Rule& rule : kRules) names.push_back(rule.name);
  return names;
}

}  // namespace shapeproof
