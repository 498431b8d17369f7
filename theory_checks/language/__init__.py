"""The statement language: text to trees, and trees back to text and LaTeX."""

from .definitions import Definitions
from .domains import Variable
from .errors import InputError
from .statement import Statement, is_latex, parse_formula, parse_statement, parse_value
from .text import to_text

__all__ = [
    "Definitions",
    "InputError",
    "Statement",
    "Variable",
    "is_latex",
    "parse_formula",
    "parse_statement",
    "parse_value",
    "to_text",
]
