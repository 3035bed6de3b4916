#include "session.h"

#include <onnx/defs/schema.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>

#include "lowering.h"
#include "signature.h"

namespace shapeproof::onnx {
namespace {

constexpr int64_t kOpen = -1;
// Enough to show that a size varies.
constexpr size_t kCasesSampled = 8;

using StatedShape = std::optional<std::vector<StatedDim>>;

Reported as_stated(const ValueInfo& info) {
  std::vector<ReportedSize> sizes;
  for (const StatedDim& dim : info.dims.value_or(std::vector<StatedDim>{}))
    sizes.push_back({dim.value.value_or(kOpen)});
  return {info.name, info.kind == ValueInfo::Kind::Tensor, info.type, std::move(sizes)};
}

/// What an axis really comes to: one number, or kOpen if it varies. Nothing if we do not follow it.
std::optional<int64_t> true_size(const std::vector<ir::Tensor>& cases, size_t rank, size_t axis) {
  std::optional<int64_t> found;
  for (const ir::Tensor& tensor : cases) {
    if (tensor.dims.size() != rank) continue;
    if (tensor.dims[axis].involves(Role::Opaque)) return std::nullopt;
    const int64_t size = tensor.dims[axis].known().value_or(kOpen);
    found = found.value_or(size) == size ? size : kOpen;
  }
  return found;
}

/// The runtime keeps a number that only one side has, and drops two that disagree.
int64_t merged(int64_t stated, int64_t inferred) {
  if (stated == kOpen || inferred == kOpen) return std::max(stated, inferred);
  return stated == inferred ? stated : kOpen;
}

/// The runtime infers at least what ONNX does, and at most the truth.
Reported as_reported(const ValueInfo& stated, const ValueInfo& inferred, const std::vector<ir::Tensor>& cases) {
  const ValueInfo& typed = stated.type != ir::DType::Unknown ? stated : inferred;
  Reported reported{stated.name, typed.kind == ValueInfo::Kind::Tensor || !cases.empty(), typed.type, std::nullopt};
  const StatedShape& ranked = stated.dims ? stated.dims : inferred.dims;
  if (!ranked || (inferred.dims && inferred.dims->size() != ranked->size())) return reported;
  const auto size_at = [](const StatedShape& dims, size_t axis) {
    return dims ? (*dims)[axis].value.value_or(kOpen) : kOpen;
  };
  std::vector<ReportedSize>& sizes = reported.sizes.emplace();
  bool has_clash = false;
  for (size_t axis = 0; axis < ranked->size(); ++axis) {
    const int64_t claim = size_at(stated.dims, axis);
    const int64_t least = size_at(inferred.dims, axis);
    const std::optional<int64_t> most = least != kOpen ? least : true_size(cases, ranked->size(), axis);
    ReportedSize& size = sizes.emplace_back(merged(claim, least), std::nullopt, !most);
    if (most && merged(claim, *most) != size.likely) size.otherwise = merged(claim, *most);
    has_clash = has_clash || (claim != kOpen && size.likely == kOpen);
  }
  // After a clash it keeps only what both sides have, of the axes that it had not yet merged.
  for (size_t axis = 0; has_clash && axis < sizes.size(); ++axis) {
    if (sizes[axis].likely != kOpen && size_at(stated.dims, axis) != size_at(inferred.dims, axis))
      sizes[axis] = {kOpen, sizes[axis].likely};
  }
  return reported;
}

/// A kind, a type, a rank or kOpen, and then the sizes, for each output.
std::vector<int64_t> flattened(const std::vector<ValueInfo>& infos) {
  std::vector<int64_t> numbers;
  for (const ValueInfo& info : infos) {
    numbers.insert(numbers.end(), {static_cast<int64_t>(info.kind), static_cast<int64_t>(info.type),
                                   info.dims ? std::ssize(*info.dims) : kOpen});
    for (const StatedDim& dim : info.dims.value_or(std::vector<StatedDim>{}))
      numbers.push_back(dim.value.value_or(kOpen));
  }
  return numbers;
}

void unflatten(const int64_t* numbers, std::vector<ValueInfo>& infos) {
  for (ValueInfo& info : infos) {
    info.kind = static_cast<ValueInfo::Kind>(*numbers++);
    info.type = static_cast<ir::DType>(*numbers++);
    const int64_t rank = *numbers++;
    if (rank == kOpen) continue;
    for (StatedDim& dim : info.dims.emplace(rank)) {
      if (const int64_t size = *numbers++; size != kOpen) dim.value = size;
    }
  }
}

/// For a child process, with ample room for the graph in a file of this size. The alarm is for a deadlock.
void limit_self(size_t file_size) {
  const rlim_t mebibytes = std::min<size_t>(file_size >> 20, 64);
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + ((512 + 32 * mebibytes) << 20);
  const rlimit memory{bytes, bytes};
  const rlimit seconds{5 + mebibytes, 5 + mebibytes};
  if (pages > 0) setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CPU, &seconds);
  alarm(120);
  for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGSEGV}) static_cast<void>(std::signal(signal, _exit));
  std::set_terminate([] { _exit(1); });
}

/// ONNX's own inference crashes or runs away on some malformed graphs, so a child process runs it. If that fails,
/// nothing is inferred, as when it throws.
std::vector<ValueInfo> infer_apart(const Bytes& model, size_t output_count) {
  constexpr size_t kMaxNumbers = 1 << 20;
  struct Answer {
    bool is_complete;
    std::array<int64_t, kMaxNumbers> numbers;
  };
  // The child must not use the caller's files, behind which there may be another process.
  const std::filesystem::path name = "/model.onnx";
  const Files files = Files().with({{name, [&] { return model; }}});
  std::vector<ValueInfo> infos(output_count);
  void* memory = mmap(nullptr, sizeof(Answer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return infos;
  const std::shared_ptr<Answer> answer(static_cast<Answer*>(memory),
                                       [](Answer* start) { munmap(start, sizeof(Answer)); });
  // Loading the schemas takes longer than most inference, so all children inherit them.
  ::onnx::OpSchemaRegistry::Schema("Relu");
  const pid_t child = fork();
  if (child == 0) {
    limit_self(model.view().size());
    [&]() noexcept {  // NOLINT(bugprone-exception-escape): nothing may unwind into the parent's code.
      const std::vector<int64_t> numbers = flattened(infer_outputs(files, name));
      if (numbers.size() > kMaxNumbers) return;
      std::ranges::copy(numbers, answer->numbers.begin());
      answer->is_complete = true;
    }();
    _exit(0);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (answer->is_complete) unflatten(answer->numbers.data(), infos);
  return infos;
}

}  // namespace

Session::Session(const Files& files, std::filesystem::path path)
    : path_(std::move(path)), model_(read_model(files, path_)) {
  const Graph& graph = model_.graph;
  std::ranges::transform(graph.inputs, std::back_inserter(inputs_), as_stated);
  std::ranges::transform(model_.optional_inputs, std::back_inserter(optional_inputs_), as_stated);

  std::vector<std::vector<ir::Tensor>> cases(graph.outputs.size());
  ir::Workspace workspace;
  const auto note_outputs = [&](ir::Builder& builder) {
    const ValueIds outputs = lower(model_, Frame(model_, builder), define_inputs(builder, graph));
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (const auto* tensor = std::get_if<ir::Tensor>(&builder.value(outputs[i]))) cases[i].push_back(*tensor);
    }
  };
  ir::explore(workspace, ir::Fill::Any, note_outputs, kCasesSampled);
  const std::vector<ValueInfo> inferred = infer_apart(files.bytes(path_), cases.size());
  for (size_t i = 0; i < cases.size(); ++i) outputs_.push_back(as_reported(graph.outputs[i], inferred.at(i), cases[i]));
}

std::optional<Expr> Session::stated_size(ir::Workspace& workspace, std::string_view input,
                                         size_t axis_from_last) const {
  const auto info = std::ranges::find(model_.graph.inputs, input, &ValueInfo::name);
  if (info == model_.graph.inputs.end()) return std::nullopt;
  const std::vector<StatedDim> dims = info->dims.value_or(std::vector<StatedDim>{});
  if (axis_from_last >= dims.size()) return std::nullopt;
  const size_t axis = dims.size() - 1 - axis_from_last;
  if (dims[axis].value) return std::nullopt;
  return input_size(workspace, model_.graph, *info, dims[axis], axis);
}

std::map<std::string, ir::ValueId> Session::run(ir::Builder& builder, const std::map<std::string, ir::ValueId>& feeds,
                                                const std::string& scope) const {
  Frame frame(model_, builder, scope);
  for (const ValueInfo& input : model_.optional_inputs) {
    if (const auto fed = feeds.find(input.name); fed != feeds.end()) frame.replace_stored(input.name, fed->second);
  }
  ValueIds inputs;
  for (const ValueInfo& input : model_.graph.inputs) inputs.push_back(feeds.at(input.name));
  const ValueIds values = lower(model_, frame, inputs);
  std::map<std::string, ir::ValueId> outputs;
  for (size_t i = 0; i < values.size(); ++i) outputs[model_.graph.outputs[i].name] = values[i];
  return outputs;
}

}  // namespace shapeproof::onnx
