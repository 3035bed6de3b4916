// The primitives of the `_native` module, which _native.pyi describes, and the state that they share.
#pragma once

#include <set>

#include "../autograd/gradient_sets.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/primitive.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::onnx {
class FedGraph;
}

namespace shapeproof::python {

/// Which tensors are views of one another; see storage.h.
struct Storage {
  struct Write {
    ir::OperationId operation;        ///< It happens where this runs.
    ir::ValueId time;                 ///< The first value that is up to date.
    ir::ValueId value = ir::kAbsent;  ///< What the view held afterwards, if that is known.
  };

  std::map<ir::ValueId, ir::ValueId> base_of;
  std::map<ir::ValueId, std::vector<Write>> writes;  ///< For each base, in order.
  /// A stand-in for tensors of several bases is a base that may be any of those. Both directions are kept.
  std::map<ir::ValueId, std::vector<ir::ValueId>> originals, stand_ins;
  std::set<ir::ValueId> recast;       ///< Bases of int64 that a view of another type may fill with any bits.
  std::set<ir::ValueId> overlapping;  ///< Expanded, so that elements may share memory.
};

class Disk;
class Meter;

struct Host {
  const pipeline::Job& job;
  Disk& disk;
  const Class* tensor_class = nullptr;
  const Object* modes = nullptr;  ///< See models/torch/_modes.py.
  Meter* meter = nullptr;         ///< Null unless memory is measured.
  Storage storage{};
  GradientSets gradient_sets{};
  std::set<ir::ValueId> moved{};         ///< The copies that a change of device has made.
  std::map<int64_t, Value> operators{};  ///< The functions of PyTorch that have been named.
  std::map<std::pair<const Object*, int64_t>, int64_t> identities{};      ///< What `id()` gave objects and numbers.
  std::vector<std::shared_ptr<const Code>> compiled{};                    ///< What eval() and exec() have run.
  std::map<std::string, std::shared_ptr<const onnx::FedGraph>> graphs{};  ///< Those of its sessions, by their places.
};

using In = Context&;
using Args = const Arguments&;
constexpr uint8_t kAny = Primitive::kTakesUnknown;

std::span<const Primitive> array_primitives();
std::span<const Primitive> batch_primitives();
std::span<const Primitive> worker_primitives();
std::span<const Primitive> call_site_primitives();
std::span<const Primitive> collection_primitives();
std::span<const Primitive> command_primitives();
std::span<const Primitive> config_primitives();
std::span<const Primitive> container_primitives();
std::span<const Primitive> conversion_primitives();
std::span<const Primitive> device_primitives();
std::span<const Primitive> document_primitives();
std::span<const Primitive> effect_primitives();
std::span<const Primitive> evaluation_primitives();
std::span<const Primitive> file_primitives();
std::span<const Primitive> gradient_primitives();
std::span<const Primitive> image_primitives();
std::span<const Primitive> iterator_primitives();
std::span<const Primitive> json_primitives();
std::span<const Primitive> json_survey_primitives();
std::span<const Primitive> math_primitives();
std::span<const Primitive> metering_primitives();
std::span<const Primitive> module_primitives();
std::span<const Primitive> number_primitives();
std::span<const Primitive> object_primitives();
std::span<const Primitive> pickle_primitives();
std::span<const Primitive> pipeline_primitives();
std::span<const Primitive> rank_primitives();
std::span<const Primitive> reflection_primitives();
std::span<const Primitive> regex_primitives();
std::span<const Primitive> sample_primitives();
std::span<const Primitive> session_primitives();
std::span<const Primitive> tensor_primitives();
std::span<const Primitive> text_primitives();
std::span<const Primitive> text_table_primitives();
std::span<const Primitive> torch_call_primitives();

/// An argument that must be an object of one kind.
template <class T>
const T& expect(Context& in, Value value) {
  const T* object = in.gaps.known(value).as<T>();
  if (!object) in.exceptions.refuse(value, "is the wrong kind of argument");
  return *object;
}

/// Runs a step with obligations. Inside a `try`, a failing one raises.
void run_checked(Context& in, const std::function<void()>& step);

}  // namespace shapeproof::python
