"""Expansions at infinity with explicit remainders: tails, and the behaviour at singular points."""
