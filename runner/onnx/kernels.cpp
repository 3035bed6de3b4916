#include "kernels.h"

void shapeproof::runner::add_onnx_kernels(Kernels& kernels) {
  onnx::Table table(kernels);
  onnx::add_arithmetic(table);
  onnx::add_attention(table);
  onnx::add_control_flow(table);
  onnx::add_convolutions(table);
  onnx::add_fused_attention(table);
  onnx::add_fused_layers(table);
  onnx::add_indexing(table);
  onnx::add_layout(table);
  onnx::add_normalizations(table);
  onnx::add_pooling(table);
  onnx::add_quantization(table);
  onnx::add_recurrent(table);
  onnx::add_resampling(table);
  onnx::add_selection(table);
}
