"""Equations without sums or integrals: the thorough simplifier, and the arguments that go beyond it."""
