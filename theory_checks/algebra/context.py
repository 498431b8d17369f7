"""Turns trees into forms, under given facts."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import prod
from zlib import crc32

from flint import fmpq

from ..budget import Budget
from ..prove.facts import Facts
from ..semantics.conditions import defined_when
from ..terms.build import substitute
from ..terms.logic import branches, negate
from ..terms.tree import INFINITIES, TRUE, Binder, Call, Expr, Number, Operand, Symbol
from ..theory.functions import function
from . import binders, elementary, parts, powers, rewriting, written_out
from .forms import Atom, Form
from .knowledge import Knowledge
from .polynomials import Declined, Exponent, exponent
from .trees import Writer

_RANK_BITS = 64
_DEEPEST_REWRITING = 40

_BUILDERS: dict[str, Callable[..., Form]] = {
    "**": powers.power,
    "sqrt": lambda context, base: powers.radical(context, base, fmpq(1, 2)),
    "exp": powers.exp,
    "log": powers.log,
    "sin": elementary.sin,
    "cos": elementary.cos,
    "floor": elementary.floor,
    "Abs": parts.modulus,
    "re": parts.real_part,
    "im": parts.imaginary_part,
    "conjugate": parts.conjugate,
}


class Context:
    """The atoms and forms met while working on one expression, at the points of the facts where it is defined."""

    def __init__(self, expr: Expr, facts: Facts, budget: Budget) -> None:
        self.expr, self.given, self.budget = expr, facts, budget
        self.zero = Form(budget, {})
        self.forms: dict[Expr, Form] = {}
        self.doubts: dict[Atom, list[Expr]] = {}
        """For an atom, the undecided conditions that kept it from being rewritten."""
        self.unplaced: list[Expr] = []
        """The undecided conditions that would place arguments off cuts, or on one side of them."""
        self.steps: dict[tuple[str, tuple[object, ...]], None] = {}
        self.tree = Writer(self)
        self.knows = Knowledge(self)
        self._atoms: dict[tuple[object, ...], Atom] = {}
        self._ranks: set[int] = set()
        self._applied: dict[tuple[str, tuple[Form, ...]], Form] = {}
        self._depth = 0

    @cached_property
    def facts(self) -> Facts:
        # A hypergeometric series that ends may pass a pole.
        calls = (node for node in self._evaluated if function(node.op, len(node.args)) and node.op != "hyper")
        return self.given.assume(*(condition for condition in map(defined_when, calls) if condition.free))

    @cached_property
    def sums(self) -> list[Expr]:
        return [node for node in self._evaluated if node.op == "+"]

    @cached_property
    def _evaluated(self) -> list[Expr]:
        return list(_evaluated_calls(self.expr, set()))

    @cached_property
    def pi(self) -> Form:
        return self.plain("pi")

    @cached_property
    def i(self) -> Form:
        return powers.root_of_unity(self, fmpq(1, 2))

    def number(self, value: Exponent) -> Form:
        return self.zero.number(value)

    def note(self, text: str, *subjects: object) -> None:
        self.steps[text, subjects] = None

    def atom(self, op: str, *args: Form, opaque: Expr | None = None, key: Expr | None = None) -> Atom:
        identity = (op, *args, key or opaque or 0)
        found = self._atoms.get(identity)
        if found is None:
            rank = _rank(op, args, key or opaque)
            while rank in self._ranks:
                rank += 1
            self._ranks.add(rank)
            found = self._atoms[identity] = Atom(rank)
            found.op, found.args, found.opaque = op, args, opaque
            found.is_closed = not opaque.free if opaque else all(arg.is_closed for arg in args)
        return found

    def raised(self, atom: Atom, power: Exponent = 1) -> Form:
        return self.zero.term(((atom, exponent(power)),) if power else ()).settled()

    def plain(self, op: str, *args: Form, doubts: Sequence[Expr] = ()) -> Form:
        """The call as it stands."""
        atom = self.atom(op, *args)
        if doubts:
            self.doubts[atom] = list(doubts)
        return self.raised(atom)

    def opaque(self, tree: Expr, key: Expr | None = None, doubts: Sequence[Expr] = ()) -> Form:
        atom = self.atom("opaque", opaque=tree, key=key)
        self.doubts[atom] = list(doubts)
        return self.raised(atom)

    def formula(self, text: str, **values: Form | Operand) -> Expr:
        return rewriting.formula(text, {k: self.tree(v) if isinstance(v, Form) else v for k, v in values.items()})

    def form(self, expr: Expr) -> Form:
        found = self.forms.get(expr)
        if found is None:
            self.budget.spend(2)
            found = self.forms[expr] = self._convert(expr)
        return found

    def _convert(self, expr: Expr) -> Form:
        match expr:
            case Number(value):
                return self.number(value)
            case Symbol():
                return self.raised(self.atom("symbol", opaque=expr))
            case Binder():
                return binders.convert(self, expr)
            case Call("+", terms):
                return self.zero.plus(map(self.form, terms))
            case Call("*", (first, *rest)):
                return prod(map(self.form, rest), start=self.form(first))
            case Call("-", (inner,)):
                return -self.form(inner)
            case Call("/", (top, bottom)):
                return self.form(top) * self._inverse(bottom)
            case Call("I"):
                return self.i
            case Call("Piecewise"):
                return self._piecewise(expr)
            case Call("hyper", (upper, lower, x)):
                op = written_out.hyper_name(len(upper.args), len(lower.args))
                return self.apply(op, *map(self.form, (*upper.args, *lower.args, x)))
            case Call(op, args) if function(op, len(args)):
                return self.apply(op, *map(self.form, args))
        if expr in INFINITIES:
            raise Declined
        return self.opaque(expr)

    def _inverse(self, expr: Expr) -> Form:
        """Inverting factor by factor saves multiplying out and factoring again."""
        match expr:
            case Call("*", factors):
                return prod(map(self._inverse, factors), start=self.number(1))
            case Call("**", (base, Number(n))) if n.q == 1 and n > 0:
                return self._inverse(base) ** int(n.p)
        return self.form(expr).inverse()

    def _piecewise(self, expr: Expr) -> Form:
        selected = self.selected(expr)
        if selected.op != "Piecewise":
            return self.form(selected)
        return self.opaque(selected, doubts=[selected.args[1]])

    def selected(self, piecewise: Expr) -> Expr:
        """The branch that applies, or else the branches that may."""
        kept: list[Expr] = []
        for value, condition in branches(piecewise):
            if self.knows(condition):
                if not kept:
                    return self.selected(value) if value.op == "Piecewise" else value
                kept += [value, TRUE]
                break
            if not self.knows(negate(condition)):
                kept += [value, condition]
        if not kept:
            raise Declined
        return Call("Piecewise", tuple(kept))

    def apply(self, op: str, *args: Form) -> Form:
        """A function of forms, after the rules that only ever simplify."""
        args = tuple(arg.cancelled() for arg in args)
        found = self._applied.get((op, args))
        if found is None:
            if self._depth > _DEEPEST_REWRITING:
                raise Declined
            self.budget.spend(6)
            self._depth += 1
            try:
                found = self._applied[op, args] = self._build(op, args)
            finally:
                self._depth -= 1
        return found

    def _build(self, op: str, args: tuple[Form, ...]) -> Form:
        if builder := _BUILDERS.get(op):
            return builder(self, *args)
        if written_out.hyper_shape(op):
            op, args = written_out.tidied_hyper(self, op, args)
        found = written_out.value(self, op, args)
        return self.ruled(op, *args) if found is None else found

    def ruled(self, op: str, *args: Form) -> Form:
        doubts: list[Expr] = []
        found = rewriting.simplified(self, op, args, doubts)
        return self.plain(op, *args, doubts=doubts) if found is None else found


def _rank(op: str, args: tuple[Form, ...], tree: Expr | None) -> int:
    """Orders atoms by depth, then by a code that does not depend on the order in which they were met."""
    if isinstance(tree, Symbol):
        return (2 << _RANK_BITS) - int.from_bytes(tree.name.encode()[:7].ljust(7, b"\0")) - 1
    depth = 3 if tree else max((1 + (atom >> _RANK_BITS) for arg in args for atom in arg.atoms), default=0)
    return (depth << _RANK_BITS) + hash((crc32(op.encode()), args, tree or 0)) % (1 << _RANK_BITS - 1)


def _evaluated_calls(expr: Expr, seen: set[Expr]) -> Iterator[Expr]:
    """The calls that have a value wherever the tree has."""
    if isinstance(expr, Binder) and expr.op == "Derivative":
        yield from _evaluated_calls(substitute(expr.body, {expr.variable: expr.args[0]}), seen)
    if isinstance(expr, Call) and expr not in seen and expr.op != "Piecewise":
        seen.add(expr)
        for arg in expr.args:
            yield from _evaluated_calls(arg, seen)
        yield expr
