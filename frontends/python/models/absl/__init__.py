"""Abseil's flags, and what starts a program that has them."""
