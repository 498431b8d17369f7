"""Exact algebra: normal forms, and proofs of identities."""

from .identities import prove_identity
from .simplification import as_rational_function, factored, is_nonzero, is_zero, simplify

__all__ = ["as_rational_function", "factored", "is_nonzero", "is_zero", "prove_identity", "simplify"]
