"""What the names of a formula stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...terms.build import substitute
from ...terms.kinds import is_nonnegative, kind
from ...terms.text import to_text
from ...terms.tree import INFINITIES, Call, Definition, Expr, Kind, Symbol
from ...terms.variables import Variable
from ..latex import GREEK
from ..settling import SettlingParser, settle
from ..tokens import END
from .names import Spelling
from .syntax import Node, Side, outline, refusal

_MAKES_A_MATRIX = re.compile(r"\b(?:outer|eye|diag)\(|\[\[")
_TWINS = {name: name[3:] for name in GREEK if name.startswith("var")}
_OTHER_NAMES: dict[str, tuple[str, ...]] = {
    **{variant: (plain,) for variant, plain in _TWINS.items() if plain != "pi"},
    **{plain: (variant,) for variant, plain in _TWINS.items() if plain not in ("pi", "sigma")},
    "epsilon": ("eps", "varepsilon"),
    "varepsilon": ("epsilon", "eps"),
    "ell": ("l",),
}


@dataclass
class Record:
    """What reading a statement and its conditions has met so far."""

    spellings: dict[tuple[str, bool], tuple[object, ...]] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)
    constants: dict[str, Node] = field(default_factory=dict)
    """Where ``e`` and ``i`` were taken for the constants."""
    sequences: dict[str, None] = field(default_factory=dict)
    """The undeclared variables of limits that run through the integers."""


@dataclass(frozen=True)
class Scope:
    definitions: Mapping[str, Definition]
    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    dimensions: Mapping[str, str] = field(default_factory=dict)
    nonnegative: frozenset[str] = frozenset()
    bound: frozenset[str] = frozenset()
    counters: frozenset[str] = frozenset()
    """The indices of the finite sums and products round this place."""
    values: Mapping[str, str | None] = field(default_factory=dict)
    """Names that stand for a text, or for ``None`` where an operator has rebound a name in that text."""
    laws: Mapping[str, tuple[Spelling, Side]] = field(default_factory=dict)
    record: Record = field(default_factory=Record)
    spaces: Mapping[Symbol, Expr] = field(default_factory=dict)
    """The declared sets of what is no number."""

    @cached_property
    def is_general(self) -> bool:
        """Whether a matrix, a sequence, a function or a random variable is declared."""
        return any(symbol.kind in (Kind.MATRIX, Kind.FUNCTION) for symbol in self.symbols.values())

    @cached_property
    def random(self) -> frozenset[str]:
        parameters = ((name, sort) for name, symbol in self.symbols.items() for sort in symbol.sort.parameters)
        return frozenset(name for name, sort in parameters if sort.kind is Kind.OUTCOME)

    def declaring(self, variable: Variable) -> Scope:
        name, low = variable.symbol.name, settle(variable.low)
        return replace(
            self,
            symbols={**self.symbols, name: variable.symbol},
            spaces={**self.spaces, variable.symbol: variable.space} if variable.space else self.spaces,
            dimensions={**self.dimensions, name: to_text(variable.dimension)}
            if variable.dimension
            else self.dimensions,
            nonnegative=self.nonnegative | {name} if self._is_nonnegative(low) else self.nonnegative,
        )

    def abbreviating(self, name: Spelling, text: str) -> Scope:
        self._note(name.name, name, whole=True)
        return replace(self, values={**self.values, name.name: text})

    def binding(
        self, name: Spelling, sort: Kind, low: str = "-oo", value: str | None = None, dimension: str = ""
    ) -> Scope:
        """Inside an operator over ``name``, which stands for ``value`` there."""
        new = name.name
        self._note(new, name, whole=True)
        self.record.indices.add(new)
        values = {old: None if not text or mentions(text, new) else text for old, text in self.values.items()}
        values.pop(new, None)
        dimensions = {old: size for old, size in self.dimensions.items() if old != new}
        return replace(
            self,
            symbols={**self.symbols, new: Symbol(new, sort)},
            dimensions=dimensions | ({new: dimension} if dimension else {}),
            nonnegative=self.nonnegative | {new} if self.is_nonnegative(low) else self.nonnegative - {new},
            bound=self.bound | {new},
            values=values | ({new: value} if value else {}),
        )

    def knows(self, name: str) -> bool:
        return name in self.symbols or name in self.values or name in self.definitions

    def is_variable(self, name: str | None) -> bool:
        return name in self.symbols or name in self.values

    def find(self, written: Spelling) -> tuple[str | None, bool]:
        """The known name that is written, and whether the subscript is part of it."""
        return next(((name, whole) for name, whole in _candidates(written) if self.knows(name)), (None, False))

    def find_whole(self, written: Spelling) -> str | None:
        name, whole = self.find(written)
        return name if whole or not written.rest.script("_") else None

    def use(self, written: Spelling) -> tuple[str | None, bool]:
        """As ``find``, but two symbols may never stand for one name."""
        name, whole = self.find(written)
        if name is None:
            return None, False
        indices = self.bound.intersection(outline(written.rest.script("_")))
        if whole and indices and name not in self.bound:
            if written.stem in self.dimensions:
                name, whole = written.stem, False
            else:
                remedy = f"Declare {written.stem} as a vector, or rename {name}."
                raise refusal(f"{name} is one variable, but {min(indices)} is an index here", remedy, written.rest.atom)
        self._note(name, written, whole)
        self.record.used.add(name)
        return name, whole

    def _note(self, name: str, written: Spelling, whole: bool) -> None:
        """Coordinates are often set in another font than their vector, so they are compared only with each other."""
        subscript = written.subscript if whole else None
        is_coordinate = not whole and written.rest.script("_") is not None and name in self.dimensions
        form = (written.base, written.font, written.marks, subscript)
        if self.record.spellings.setdefault((name, is_coordinate), form) != form:
            names = sorted({written.name if whole else written.stem, name})
            remedy = f"Write it in one way, or declare each under its own name, such as {' and '.join(names)}."
            raise refusal(f"Two different symbols would both be {name}", remedy, written.rest.atom)

    def text_of(self, name: str, at: Node) -> str:
        text = self.values.get(name, name)
        if text is None:
            raise refusal(f"{name} depends on a name that is bound again here", "Rename the inner one.", at)
        return text

    def constant(self, name: str) -> str:
        """``E`` or ``I``, in a form that no variable of that name hides."""
        return {"E": "exp(1)", "I": "sqrt(-1)"}[name] if name in self.symbols else name

    def tree(self, text: str) -> Expr:
        parser = SettlingParser(text, self.symbols, self.definitions, domains=dict(self.spaces))
        tree = parser.expression()
        parser.expect(END)
        return tree

    def kind(self, text: str) -> Kind:
        return kind(self.tree(text))

    def is_vector(self, text: str) -> bool:
        may_be = self.is_general or any(symbol.kind is Kind.VECTOR for symbol in self.symbols.values())
        return may_be and self.kind(text) is Kind.VECTOR

    def is_matrix(self, text: str) -> bool:
        return (self.is_general or bool(_MAKES_A_MATRIX.search(text))) and self.kind(text) is Kind.MATRIX

    def is_complex(self, text: str) -> bool:
        """Whether it holds a complex variable or the imaginary unit."""
        has_unit = self.constant("I") in text if "I" in self.symbols else mentions(text, "I")
        return has_unit or any(symbol.kind is Kind.COMPLEX for symbol in self.tree(text).free)

    def is_nonnegative(self, text: str) -> bool:
        return self._is_nonnegative(self.tree(text))

    def _is_nonnegative(self, tree: Expr) -> bool:
        sizes = {symbol: Call("Abs", (symbol,)) for symbol in tree.free if symbol.name in self.nonnegative}
        return tree not in INFINITIES and is_nonnegative(substitute(tree, sizes))


def mentions(text: str, name: str) -> bool:
    return name in re.findall(r"\w+", text)


def _candidates(written: Spelling) -> Iterator[tuple[str, bool]]:
    """Its own name first. Then names that leave out the font, or spell the letter in another way."""
    subscript, suffix = written.subscript, written.suffix
    for base in written.base, *_OTHER_NAMES.get(written.base, ()):
        styled = replace(written, base=base, marks=()).stem
        for letter in dict.fromkeys([styled, base]):
            for index in dict.fromkeys([subscript, subscript.replace("_", "")] if subscript else []):
                names = f"{letter}{suffix}_{index}", f"{letter}_{index}{suffix}", letter + suffix + index
                yield from ((name, True) for name in (*names, letter + index + suffix) if name not in GREEK)
            yield letter + suffix, False
