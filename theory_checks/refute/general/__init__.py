"""Whole instances of general statements: matrices, sequences, functions and random variables. None of it is trusted."""
