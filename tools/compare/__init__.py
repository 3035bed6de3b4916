"""Comparisons of the program's answers with real runs. The tests call them on a few seeds."""
