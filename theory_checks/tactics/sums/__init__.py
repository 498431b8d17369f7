"""Sums, products, series, induction, and cases on integers."""
