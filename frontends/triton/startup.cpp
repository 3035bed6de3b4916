// What the server reads and makes as a model starts: labels, initial states and warm-up requests.
// It follows model.cc, sequence_batch_scheduler.cc and backend_model_instance.cc in Triton's core.
#include <fmt/format.h>

#include <algorithm>

#include "fields.h"
#include "model.h"
#include "shapeproof/frontends/ignore.h"

namespace shapeproof::triton {
namespace {

namespace fs = std::filesystem;

/// 0 for strings, which may be of any length.
Wide bytes_in(const Port& tensor) {
  const std::string type = type_name(tensor.type.value);
  if (type == "TYPE_STRING") return 0;
  const size_t digits = std::min(type.find_first_of("1368"), type.size());
  Wide bytes = integer_in(std::string_view(type).substr(digits)).value_or(8) / 8;
  for (const int64_t size : tensor.dims.value) bytes = std::min<Wide>(bytes * size, INT64_MAX);
  return bytes;
}

class Startup {
 public:
  Startup(const Files& files, fs::path folder, Model& model)
      : files_(files), folder_(std::move(folder)), model_(model), config_(model.config), remarks_(model.remarks) {}

  void run() {
    for (const Field* output : all(*config_.written, "output")) {
      if (const Name labels = text_at(*output, "label_filename"); !labels.value.empty()) check_file("", labels, 0);
    }
    const Field sequences = message_at(*config_.written, "sequence_batching");
    for (const Field* state : all(sequences, "state")) check_initial_state(*state);
    for (const Warmup& sample : config_.warmups) check_warmup(sample);
  }

 private:
  void check_file(std::string_view subfolder, const Name& name, Wide needed) {
    const fs::path path = (folder_ / subfolder / fs::path(name.value).relative_path()).lexically_normal();
    const auto assume = [&] { remarks_.assumptions.push_back(path.string() + " is in place where the server runs"); };
    // Without a graph beside it, a config may be copied into its folder later.
    if (!model_.graph || !files_.bounds_for(folder_ / "config.pbtxt").contain(path)) return assume();
    if (!files_.is_file(path))
      return config::is_ignored(path, files_) ? assume()
                                              : remarks_.refuse("there is no file " + path.string(), name.place);
    const Bytes bytes = files_.bytes(path);
    if (is_lfs_pointer(bytes.view())) return assume();
    if (needed > std::ssize(bytes.view()))
      remarks_.refuse(fmt::format("{} has {} bytes, but its tensor needs {}", path.string(), bytes.view().size(),
                                  static_cast<int64_t>(needed)),
                      name.place);
  }

  /// Whether a tensor that the server makes has a type and a whole shape, and those of `wanted`.
  bool check_made(const std::string& title, const Port& made, const Port* wanted) {
    const auto& [dims, place] = made.dims;
    if (std::ranges::any_of(dims, [](int64_t size) { return size < 0; })) {
      remarks_.faults.push_back({ir::Problem::InvalidArgument,
                                 fmt::format("{} is {}, but needs a number for each size", title, dims_text(dims)),
                                 {place}});
    } else if (made.type.value == ir::DType::Unknown) {
      remarks_.refuse(title + " has no data_type", made.type.place);
    } else if (wanted && made.type.value != wanted->type.value) {
      remarks_.faults.push_back({ir::Problem::TypeMismatch,
                                 fmt::format("{} is {}, but the model takes {}", title, type_name(made.type.value),
                                             type_name(wanted->type.value)),
                                 {made.type.place, wanted->type.place}});
    } else if (wanted && !may_match(dims, wanted->dims.value)) {
      const bool has_batch = config_.batches() && dims.size() == wanted->dims.value.size() + 1;
      remarks_.faults.push_back(
          {dims.size() == wanted->dims.value.size() ? ir::Problem::SizeMismatch : ir::Problem::RankMismatch,
           fmt::format("{} is {}, but the model takes {}", title, dims_text(dims), dims_text(wanted->dims.value)),
           {place, wanted->dims.place},
           has_batch ? "leave out the batch axis, which the server adds" : ""});
    } else {
      return true;
    }
    return false;
  }

  void check_initial_state(const Field& state) {
    const std::vector<const Field*> initials = all(state, "initial_state");
    if (initials.empty()) return;
    const Field& initial = *initials.back();
    const Port wanted{text_at(state, "input_name"), type_at(state), dims_at(state, "dims")};
    const Port made{text_at(initial, "name"), type_at(initial), dims_at(initial, "dims")};
    const std::string title = fmt::format("the initial_state of '{}'", wanted.name.value);
    if (initials.size() > 1) return remarks_.refuse(title + " is given twice", initial.place);
    if (made.name.value.empty()) return remarks_.refuse(title + " needs a name", initial.place);
    if (!check_made(title, made, &wanted)) return;
    if (const Field* file = find(initial, "data_file"))
      return check_file("initial_state", as_name(*file), bytes_in(made));
    if (!find(initial, "zero_data")) remarks_.refuse(title + " needs zero_data or a data_file", initial.place);
  }

  /// The sequence batcher takes no part in a warm-up, so the sample has to bring what that would add.
  std::vector<Port> inputs_of_warmup() const {
    std::vector<Port> ports = config_.inputs;
    if (model_.graph) ports.insert(ports.end(), config_.controls.begin(), config_.controls.end());
    return ports;
  }

  void check_warmup(const Warmup& sample) {
    const std::string title = fmt::format("warm-up '{}'", sample.name.value);
    const std::vector<Port> wanted = inputs_of_warmup();
    const size_t known = remarks_.faults.size();
    for (const Warmup::Input& input : sample.inputs) {
      const auto& [name, place] = input.port.name;
      const std::string input_title = fmt::format("input '{}' of {}", name, title);
      const Port* port = model_.is_settled ? find_port(wanted, name) : nullptr;
      if (!port && model_.is_settled && model_.graph && config_.states.empty() && config_.batch_inputs.empty() &&
          std::ranges::count(model_.graph->optional_inputs(), name, &onnx::Reported::name) == 0) {
        remarks_.refuse(fmt::format("{} has an input '{}', which the model lacks", title, name), place);
      } else if (!input.has_data) {
        remarks_.refuse(input_title + " needs zero_data, random_data or an input_data_file", place);
      } else if (check_made(input_title, input.port, port) && input.file) {
        check_file("warmup", *input.file, bytes_in(input.port));
      }
    }
    if (!model_.is_settled || remarks_.faults.size() > known) return;
    for (const Port& port : wanted) {
      const auto gives_it = [&](const Warmup::Input& input) { return input.port.name.value == port.name.value; };
      if (!port.is_optional.value && std::ranges::none_of(sample.inputs, gives_it))
        remarks_.refuse(fmt::format("{} leaves out input '{}'", title, port.name.value), sample.name.place);
    }
    if (!model_.graph) return;
    if (sample.batch.value > std::max<int64_t>(config_.max_batch.value, 1))
      remarks_.refuse(fmt::format("{} has a batch_size of {}, but max_batch_size is {}", title, sample.batch.value,
                                  config_.max_batch.value),
                      {sample.batch.place, config_.max_batch.place});
    if (!config_.states.empty()) remarks_.doubt("a warm-up of a model with a state is not followed", sample.name.place);
  }

  const Files& files_;
  fs::path folder_;
  const Model& model_;
  const Config& config_;
  Remarks& remarks_;
};

}  // namespace

void check_startup(const Files& files, const fs::path& folder, Model& model) { Startup(files, folder, model).run(); }

}  // namespace shapeproof::triton
