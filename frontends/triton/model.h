// A model as the server loads it, with what there is to say about that.
#pragma once

#include "../onnx/session.h"
#include "config.h"

namespace shapeproof::triton {

/// A finding that holds whatever the request is.
struct Remark {
  ir::Problem problem;
  std::string message;
  std::vector<Place> places;
  std::string help{};
};

struct Remarks {
  std::vector<Remark> faults;  ///< The model does not load, or refuses every request.
  std::vector<Remark> advice;
  std::vector<Remark> gaps;
  std::vector<std::string> assumptions;

  void refuse(std::string message, const Place& place, std::string help = "") {
    faults.push_back({ir::Problem::FailedRequirement, std::move(message), {place}, std::move(help)});
  }
  void refuse(std::string message, const std::pair<Place, Place>& clashing) {
    faults.push_back({ir::Problem::FailedRequirement, std::move(message), {clashing.first, clashing.second}});
  }
  void doubt(std::string message, const Place& place, std::string help = "") {
    gaps.push_back({ir::Problem::Unsupported, std::move(message), {place}, std::move(help)});
  }
};

/// One version of a model.
struct Model {
  std::string name;
  std::string version{};
  Config config{};  ///< As the server completes it.
  /// Whether `config` is final. Another backend, or a graph that is not there, may add to it.
  bool is_settled = false;
  std::shared_ptr<const onnx::Session> graph{};
  std::vector<std::shared_ptr<const Model>> steps{};  ///< Of an ensemble. Null where the model is not there.
  Remarks remarks{};
};

inline Place labelled(Place place, std::string label) {
  place.label = std::move(label);
  return place;
}

/// The folder that a config is for.
std::filesystem::path folder_of(const std::filesystem::path& config);

/// The versions that the server loads, or else one model without a graph. Throws ir::InputError.
std::vector<Model> load_versions(const Files& files, const std::filesystem::path& folder, const Config& config);

/// What the server checks before it opens the model's file.
void check_scheduling(const Config& config, Remarks& remarks);
void check_settings(const Config& config, Remarks& remarks);
/// The backend is empty if it is not known.
void check_instances(const Config& config, const std::string& backend, Remarks& remarks);
/// What it checks of the inputs and outputs by themselves, once they are final.
void check_ports(const Config& config, Remarks& remarks);

/// Fills in what the ONNX Runtime backend would from the graph.
void complete_from_graph(Model& model);
void check_against_graph(Model& model);

/// The files that the config names, its initial states and its warm-up samples.
void check_startup(const Files& files, const std::filesystem::path& folder, Model& model);

/// The indices of the steps that can run, each after those that it reads from.
std::vector<size_t> order_of_steps(const Config& config, const std::vector<Step>& steps);
/// Whether each tensor of an ensemble is written once, and read.
void check_flow(const Config& config, const std::vector<Step>& steps, Remarks& remarks);
/// Whether the steps agree with their models, and with each other.
void check_steps(Model& ensemble, const std::vector<Step>& steps);

}  // namespace shapeproof::triton
