"""Compares shapeproof with real NumPy, on calls whose operands and arguments are drawn at random."""
