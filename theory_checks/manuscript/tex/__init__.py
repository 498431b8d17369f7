"""From source files to formulas, each with its place and the prose round it."""
