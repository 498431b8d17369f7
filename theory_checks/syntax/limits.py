"""The stated limits on input. Past them, a statement is refused before any work is done."""

MAX_CHARACTERS = 100_000
MAX_NESTING = 150
MAX_NODES = 1_000_000  # once definitions are written out
MAX_DIGITS = 4_000  # of a literal, and the size of its decimal exponent
MAX_VARIABLES = 200
