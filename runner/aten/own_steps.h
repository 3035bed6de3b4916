// The steps of ir/aten/own_schemas.tsv, which PyTorch takes in Python or not at all.
#pragma once

#include "../machine.h"

namespace shapeproof::runner::aten {

/// Null for any other name.
const Kernel* find_own_step(const std::string& name);

// What PyTorch checks in Python. These throw OwnCheck.
void check_values_per_channel(const at::Tensor& input, bool is_per_sample);
void check_values_per_group(const at::Tensor& input, int64_t groups);
void check_target_size(const at::Tensor& input, const at::Tensor& target);
void check_recurrent_input(const at::Tensor& input, int64_t rank, int64_t input_size);
void check_hidden_size(const at::Tensor& state, at::IntArrayRef size);

}  // namespace shapeproof::runner::aten
