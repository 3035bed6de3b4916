"""Compares shapeproof with real PyTorch, operator by operator, on seed calls and on mutants of them."""
