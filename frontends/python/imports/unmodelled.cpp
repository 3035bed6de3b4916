#include "unmodelled.h"

#include "modules.h"

namespace shapeproof::python {
namespace {

/// An unmodelled function of these modules computes a result and changes nothing, unless its name ends in `_`.
bool is_pure_name(const std::string& path) {
  const bool is_computation = path.starts_with("torch.") || path.starts_with("Tensor.") ||
                              path.starts_with("Parameter.") || path.starts_with("math.");
  const bool has_effect =
      path.starts_with("torch.set_") || path.starts_with("torch.nn.utils") || path.ends_with(".numpy");
  return is_computation && !has_effect && !path.ends_with('_');
}

}  // namespace

bool is_harmless_name(const std::string& path) {
  const auto is_in = [&](std::string_view prefix) { return path.starts_with(prefix); };
  constexpr auto kHarmless = std::to_array<std::string_view>({"os.path.",
                                                              "os.getcwd",
                                                              "os.getpid",
                                                              "os.getenv",
                                                              "os.environ.get",
                                                              "os.makedirs",
                                                              "os.cpu_count",
                                                              "sys.",
                                                              "typing.",
                                                              "logging.",
                                                              "Logger.",
                                                              "warnings.",
                                                              "cuda.",
                                                              "cudnn.",
                                                              "numpy.set_printoptions",
                                                              "numpy.seterr",
                                                              "torch.set_printoptions",
                                                              "torch.set_num_",
                                                              "torch.set_flush_denormal",
                                                              "torch.autograd.set_detect_anomaly",
                                                              "torch.multiprocessing"});
  return std::ranges::any_of(kHarmless, is_in) && !is_in("os.path.get") && !is_in("sys.exit");
}

Value unmodelled_attribute(Context& in, Value owner, const std::string& path) {
  const Unknown* unknown = in.heap.make_unknown(path + " is not modelled",
                                                {.is_harmless = is_harmless_name(path), .is_pure = is_pure_name(path)});
  if (path == "sys.path" || path == "sys.meta_path" || path.starts_with("_Modules.")) in.modules.note_new_path();
  // It may be a method, whose call no longer shows the object that it changes.
  if (!unknown->is_pure) in.heap.store(*unknown, "__self__"_n, owner);
  return unknown;
}

}  // namespace shapeproof::python
