"""Reads LaTeX, by translating it into the plain language.

``lexer`` and ``grammar`` give the tree of ``syntax``, which needs no declarations. The rest says what that tree means.
"""

from .grammar import parse
from .lexer import lex
from .translation import Translation, translate, translate_domain

__all__ = ["Translation", "lex", "parse", "translate", "translate_domain"]
