"""Checks the derivations of a LaTeX manuscript, with nothing retyped.

``tex`` turns the source into formulas with their prose, ``meaning`` turns those into trees, and ``checking`` gives each
step its outcome.
"""
