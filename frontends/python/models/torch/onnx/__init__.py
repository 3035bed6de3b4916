def is_in_onnx_export() -> bool:
    return False
