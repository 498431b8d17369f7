"""Matrices in every dimension."""
