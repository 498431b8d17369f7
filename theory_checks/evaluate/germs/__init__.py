"""Expansions at infinity with explicit remainders: the tails of sums and integrals, and behaviour at singular points."""
