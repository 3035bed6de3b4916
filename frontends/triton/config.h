// What a config.pbtxt says, and where.
#pragma once

#include "shapeproof/frontends/text.h"
#include "text_format.h"

namespace shapeproof::triton {

/// In `dims`: any size.
constexpr int64_t kAny = -1;
using Dims = std::vector<int64_t>;

/// A value that is left out has its default, and the place of the message that lacks it.
template <class T>
struct Written {
  T value{};
  Place place{};
};

using Name = Written<std::string>;

struct Port {
  Name name;
  Written<ir::DType> type{};
  Written<Dims> dims{};
  std::optional<Written<Dims>> reshape{};
  Written<bool> is_optional{};
  Written<bool> is_ragged{};
  Written<bool> is_image{};
  Written<bool> needs_tensorrt{};

  /// On the model's side of the reshape.
  const Written<Dims>& inner() const { return reshape ? *reshape : dims; }
};

/// A tensor that the server makes from a batch of ragged requests, or cuts up for them.
struct BatchTensor {
  Place place;
  std::vector<Name> targets;
  std::vector<Name> sources;
  Written<ir::DType> type;
};

/// What the sequence batcher carries from one request to the next.
struct State {
  Port input;
  Name output;
};

struct Step {
  /// From the name in the step's model to the name in the ensemble.
  using Map = std::vector<std::pair<Name, Name>>;

  Name model;
  Written<int64_t> version;
  Map inputs;
  Map outputs;
};

/// A request that the server sends itself, and that has to succeed for the model to load.
struct Warmup {
  struct Input {
    Port port;
    bool has_data = false;
    std::optional<Name> file{};
  };

  Name name;
  Written<int64_t> batch;
  std::vector<Input> inputs;
};

struct VersionPolicy {
  Place place{};
  std::optional<int64_t> latest = 1;
  std::optional<Dims> specific{};
};

struct Config {
  Name name;
  Name platform;
  Name backend;
  Name filename;
  VersionPolicy versions;
  Written<int64_t> max_batch;
  std::vector<Written<int64_t>> preferred_batches;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<BatchTensor> batch_inputs;
  std::vector<BatchTensor> batch_outputs;
  std::vector<Port> controls;
  std::vector<State> states;
  std::vector<Warmup> warmups;  ///< Those that run.
  std::optional<Written<std::vector<Step>>> ensemble;
  std::optional<Place> files_by_gpu;
  std::vector<Name> backend_settings;  ///< The fields that mean nothing without a backend.
  std::vector<Name> strangers;         ///< The fields that Triton does not have.
  std::vector<std::string> idle_overrides;
  bool is_blank = true;  ///< None of Triton's fields is there.
  config::Encoding encoding = config::Encoding::Utf8;
  /// For the settings that are only validated.
  std::shared_ptr<const Field> written = std::make_shared<const Field>();

  bool batches() const { return max_batch.value > 0; }
  /// If not, the backend may fill in the config from the model.
  bool lists_both_sides() const { return !(inputs.empty() && batch_inputs.empty()) && !outputs.empty(); }
  /// With the axis that batching adds.
  Dims full(Dims dims) const;
};

/// Throws ir::InputError.
Config read_config(const Files& files, const std::string& path, const std::vector<std::string>& overrides = {});

const Port* find_port(const std::vector<Port>& ports, std::string_view name);
/// Such as `TYPE_FP32`.
std::string type_name(ir::DType type);
/// Whether they have one rank, and agree wherever neither is open.
bool may_match(const Dims& a, const Dims& b);
std::string dims_text(const Dims& dims);

}  // namespace shapeproof::triton
