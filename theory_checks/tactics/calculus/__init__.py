"""Derivatives, continuity and integrals."""
