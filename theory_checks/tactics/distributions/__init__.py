"""Distributions on the simplex: entropy, relative entropy and total variation."""
