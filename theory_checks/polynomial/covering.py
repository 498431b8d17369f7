"""Sees that a tree is defined wherever another is, when it is made of the same atoms and divides by nothing new."""

from collections.abc import Hashable
from functools import cached_property, lru_cache

from ..semantics.definedness import evaluated_parts, is_total, operands
from ..terms.build import body_at
from ..terms.kinds import is_real, kind
from ..terms.signatures import LINEAR_ALGEBRA
from ..terms.sorts import shape
from ..terms.tree import INFINITY, Binder, Call, Expr, Kind, Number, fresh
from .forms import Atom, Form, Role
from .normal import canonical, is_never_0, normal_form, with_parts


def covers(old: Expr, new: Expr) -> bool:
    """Whether the term ``new`` is seen to be defined wherever the term ``old`` is."""
    return old is new or _Cover(old).reaches(new)


class _Cover:
    def __init__(self, old: Expr) -> None:
        self.parts = evaluated_parts(old)
        self.reached = set(self.parts)

    @cached_property
    def nonzero(self) -> set[Atom | Form]:
        divisors = (divisor for node in self.parts if (divisor := _divisor(node)))
        return {factor for divisor in divisors for factor in _factors(divisor)} - {Form.number(0)}

    @cached_property
    def twins(self) -> dict[Expr, Expr]:
        """Nodes by their operands' normal forms. Twins have operands of equal value."""
        nodes = (node for node in self.parts if kind(node) <= Kind.MATRIX and node.children)
        return {twin: node for node in nodes if (twin := with_parts(node, canonical)).op == node.op}

    @cached_property
    def met(self) -> set[Hashable]:
        return {demand for node in self.parts for demand in _demands(node) or ()}

    def reaches(self, node: Expr) -> bool:
        if node not in self.reached and (is_total(node) or self._reaches(node)):
            self.reached.add(node)
        return node in self.reached

    def _reaches(self, node: Expr) -> bool:
        if node.op in ("Piecewise", "notion") or isinstance(node, Binder):
            twin = self.twins.get(with_parts(node, canonical))
            return twin is not None and twin.op == node.op and all(covers(*pair) for pair in _paired(twin, node))
        if not all(map(self.reaches, operands(node)[node.op == "apply" :])):
            return False
        if (demands := _demands(node)) is not None:
            return demands <= self.met
        if kind(node) > Kind.COMPLEX and not all(is_real(arg) or kind(arg) > Kind.COMPLEX for arg in node.args):
            return with_parts(node, canonical) in self.twins
        if divisor := _divisor(node):
            return _factors(divisor) <= self.nonzero
        is_arithmetic = node.op in ("+", "-", "*", "exp", "sqrt", "vector") or (
            node.op == "**" and _is_literal_power(node)
        )
        return is_arithmetic or with_parts(node, canonical) in self.twins


def _demands(node: Expr) -> set[Hashable] | None:
    """For an operation on arrays, just what it needs beyond defined operands."""
    match node:
        case Call("index", (array, *positions)):
            return {("position", canonical(i), size) for i, size in zip(positions, shape(array), strict=True)}
        case Call("unit", (i, size)):
            return {("position", canonical(i), size)}
        case Call("norm", (_, order)) if order is not INFINITY and not (isinstance(order, Number) and order.value > 0):
            return {("order", canonical(order))}
        case Call("**", (matrix, Number(power))) if kind(matrix) is Kind.MATRIX and power.q == 1:
            return set() if power >= 0 else _demands(Call("inv", (matrix,)))
        case Call("inv", (matrix,)):
            return {("invertible", frozenset(map(canonical, (matrix, Call("transpose", (matrix,))))))}
    return set() if node.op in LINEAR_ALGEBRA else None


def _paired(old: Expr, new: Expr) -> list[tuple[Expr, Expr]]:
    """The corresponding terms in two twins. Their conditions and laws are equivalent already."""
    pairs = list(zip(old.args, new.args, strict=True))
    if isinstance(old, Binder) and isinstance(new, Binder):
        x = fresh(old.variable.name, old.variable.sort, old, new)
        pairs.append((body_at(old, x), body_at(new, x)))
    pairs += [inner for pair in pairs if pair[1].op == "Family" for inner in _paired(*pair)]
    return [pair for pair in pairs if kind(pair[1]) <= Kind.MATRIX]


def _is_literal_power(node: Expr) -> bool:
    return kind(node.args[0]) <= Kind.COMPLEX and isinstance(node.args[1], Number)


def _divisor(node: Expr) -> Expr | None:
    """For a node that is defined just where one of its operands is not 0, that operand."""
    match node:
        case Call("/", (_, divisor)) | Call("log", (divisor,)):
            return divisor
        case Call("**", (base, Number(power))) if power < 0 and _is_literal_power(node):
            return base
    return None


@lru_cache(maxsize=1 << 12)
def _factors(expr: Expr) -> frozenset[Atom | Form]:
    """Where the tree is defined, it is 0 just where one of these is."""
    match expr:
        case Call("*" | "-" | "sqrt", parts):
            return frozenset().union(*map(_factors, parts))
        case Call("/", (part, _)):
            return _factors(part)
        case Call("**", (base, Number(power))):
            return _factors(base) if power > 0 else frozenset()
    if not (form := normal_form(expr)):
        return frozenset([form])
    _, monomial, factors = form.top.factored
    atoms = [atom for atom, e in monomial if e > 0 and not is_never_0(atom)]
    return frozenset(factor for factor, _ in factors).union(*map(_factors_of_an_atom, atoms))


def _factors_of_an_atom(atom: Atom) -> frozenset[Atom | Form]:
    if atom.role is Role.ROOT:
        return _factors(atom.tree)
    return _factors(atom.period[1].tree) if atom.period else frozenset([atom])  # A norm is 0 where its square is.
