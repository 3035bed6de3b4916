// What an operator keeps for its backward pass, and what that pass makes, by PyTorch's derivatives and kernels.
#pragma once

#include "storages.h"

namespace shapeproof::python {

/// A call that has a step in the graph.
struct Step {
  struct Operand {
    std::string_view name;
    const Tensor* tensor;
    bool needs_gradient;
  };

  std::string_view op;
  const ir::Operation& operation;
  std::vector<Operand> operands;
  std::vector<const Tensor*> results;
  bool is_in_place;
  bool is_on_gpu;
};

struct Keeping {
  template <class What>
  struct Item {
    What what;
    bool is_sure;
  };

  std::vector<Item<const Tensor*>> tensors;
  std::vector<Item<ir::memory::Bytes>> own;  ///< Masks, indices, statistics and copies.
  ir::memory::Bytes scratch{};               ///< In the backward pass, beside the gradients.
  bool hands_gradient_on = false;            ///< Its operands' gradients are views of its result's.
};

Keeping keeping_of(ir::Builder& builder, const Step& step);

}  // namespace shapeproof::python
