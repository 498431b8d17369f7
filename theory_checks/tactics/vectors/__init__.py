"""Vectors in every dimension."""
