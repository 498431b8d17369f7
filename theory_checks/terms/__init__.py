"""Trees, their sorts, and substitution into them."""
