"""Seeded random inputs, for the comparisons and the fuzzers."""
