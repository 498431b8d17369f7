"""Puts a symbol of the plain language for each name and each opaque term. Equal terms get the same symbol."""

from collections.abc import Iterator

from ...polynomial.normal import canonical
from ...semantics.definedness import is_total
from ...syntax.parser import CALLABLE, CONSTANTS, KEYWORDS
from ...terms.build import replace
from ...terms.kinds import is_nonnegative
from ...terms.logic import at_most, less, unequal
from ...terms.tree import Call, Expr, Number, Symbol, as_integer, walk
from ...theory.functions import SPELLINGS
from ..meaning.notation import identifier
from ..meaning.opaque import DIMENSION, form_of, is_array, looks_whole, name_of, outermost, sort_of

_RESERVED = frozenset(
    [*CALLABLE, *CONSTANTS, *KEYWORDS, *SPELLINGS, DIMENSION.name, "lambda", "reals", "integers", "complexes", "random"]
)
_COUNTS, _OBJECTIVES = tuple("dkmnKNT"), ("f", "F")


class Abstraction:
    def __init__(self) -> None:
        self.terms: dict[Symbol, Expr] = {}
        self._symbols: dict[Expr, Symbol] = {}
        self.counts: set[Symbol] = set()
        """Those whose letters are kept for numbers of things."""
        self.signed: set[Symbol] = set()
        """The values of functions that may well be negative."""
        self._names = set(_RESERVED)

    def __call__(self, tree: Expr) -> Expr:
        return replace(tree, {term: self.symbol(term) for term in outermost(tree)})

    def symbol(self, term: Expr) -> Symbol:
        if term not in self._symbols:
            if (key := canonical(term)) not in self._symbols:
                name = identifier(term)
                while name in self._names:
                    name += "_"
                self._names.add(name)
                self._symbols[key] = Symbol(name, sort_of(term))
                self.terms[self._symbols[key]] = term
                if name_of(term) in _OBJECTIVES and "(" in form_of(term):
                    self.signed.add(self._symbols[key])
                if name_of(term) in _COUNTS and "(" not in form_of(term):
                    self.counts.add(self._symbols[key])
            self._symbols[term] = self._symbols[key]
        return self._symbols[term]


def written_conditions(tree: Expr) -> Iterator[Expr]:
    """What an author takes for granted by writing it: that it has a real value."""
    for node in () if is_total(tree) and tree.op in ("<", "<=") else walk(tree):
        match node:
            case Call("/", (_, bottom)):
                yield from _not_zero(bottom)
            case Call("log", (inner,)) if inner.free:
                yield less(0, inner)
            case Call("sqrt", (inner,)) if not is_nonnegative(inner):
                yield at_most(0, inner)
            case Call("inv", (matrix,)):
                yield unequal(Call("det", (matrix,)), 0)
            case Call("**", (base, power)) if base.free and (whole := as_integer(power)) is not None:
                if whole < 0:
                    yield from [unequal(Call("det", (base,)), 0)] if is_array(base) else _not_zero(base)
            case Call("**", (base, power)) if base.free:
                is_root = power.value > 0 if isinstance(power, Number) else tree.op == "<" and is_nonnegative(base)
                is_fraction = isinstance(power, Number) or any(part.op in ("/", "-") for part in walk(power))
                is_fraction = is_fraction and not looks_whole(power)
                yield at_most(0, base) if is_root else less(0, base) if is_fraction else Call("Real", (node,))


def _not_zero(tree: Expr) -> Iterator[Expr]:
    if tree.op in ("*", "-") or (tree.op == "**" and (as_integer(tree.args[1]) or 0) > 0):
        for factor in tree.args[:1] if tree.op == "**" else tree.args:
            yield from _not_zero(factor)
    elif tree.op == "sqrt" and tree.free:
        yield less(0, tree.args[0])
    elif tree.free and tree.op != "exp":
        yield less(0, tree) if is_nonnegative(tree) else unequal(tree, 0)
