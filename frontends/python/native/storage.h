// Which tensors share memory, so that writing to one changes what is known of the rest.
#pragma once

#include "host.h"

namespace shapeproof::python {

/// A tensor's value, after all that has been written to its memory.
ir::ValueId current_id(In in, Value value);
ir::ValueId up_to_date(In in, ir::ValueId id);
const ir::Tensor& described_tensor(In in, Value tensor);
/// The value that owns its memory.
ir::ValueId memory_of(In in, Value tensor);
bool share_memory(In in, Value a, Value b);

/// A new tensor object, or an unknown value if the operator's rule gave up.
Value tensor_of(In in, ir::ValueId id);
/// Notes whose memory the result of an operator has.
void note_result(In in, ir::ValueId id);
void note_stand_in(In in, ir::ValueId id, std::span<const ir::ValueId> originals);

/// Whether its elements are followed, or have bounds.
bool is_anything_known(In in, ir::ValueId id);
/// For a tensor that may have a view whose writes are not seen.
void forget_values(In in, const Tensor& tensor);
/// For one whose bits are viewed as another type. Unknown integers are taken to be modest, and these need not be.
void note_recast(In in, Value tensor);

/// Makes a tensor stand for another value, which leaves its views as they are.
void rebind(In in, const Tensor& target, Value value);
/// Writes a value of the same shape into a tensor's memory.
void write_into(In in, const Tensor& target, Value value);
/// Writes values that are not followed.
void forget_elements(In in, const Tensor& target);

}  // namespace shapeproof::python
