"""Proofs about vectors that hold in every dimension."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from ..prove.facts import Facts
from ..prove.proof import Proof
from ..prove.scope import first, resting_on
from ..semantics.calculus import NoDerivative, derivative
from ..terms.build import call, replace, substitute
from ..terms.logic import ORDERS, at_most, conjuncts, less
from ..terms.statement import Statement
from ..terms.tree import INFINITY, MINUS_INFINITY, ONE, ZERO, Binder, Expr, Kind, Symbol, walk
from ..terms.variables import Variable
from .events import is_threshold, solved
from .expectations import expectation_rule
from .instances import Reduction, scalar_form
from .knowledge import assuming, is_real, restated, shown
from .norms import Fact, facts_about
from .projections import projected
from .proving import proved
from .shapes import Dimensions
from .terms import Unsuited, monomials
from .vectors import (
    TWO,
    changed,
    combination,
    coordinate,
    coordinates_in,
    dimensions_of,
    gathered,
    multiplied_out,
    norm,
    order_of,
    total,
    vectors_in,
)

_MOST_SUBSETS = 24


def prove_statement(reduction: Reduction, work: float) -> Proof | None:
    known = dimensions_of(reduction.original)
    statement = reduction.guarded.map(lambda tree: changed(projected(tree, known, signed_sums=True), known, gathered))
    if not known:
        return prove_scalar(statement, work)
    parts = conjuncts(statement.formula)
    each = (Statement(part, statement.variables, (*statement.conditions, *reduction.membership)) for part in parts)
    proofs = (first(_attempts(part, reduction, work)) for part in each)
    return first(proofs) if len(parts) == 1 else resting_on(proofs, "conjunction", "each part holds")


def prove_scalar(statement: Statement, work: float) -> Proof | None:
    return proved(statement.formula, _facts(statement), work)


def _facts(statement: Statement) -> Facts:
    scalar = restated(statement, expectation_rule, with_formula=False)
    return assuming(Facts(scalar.variables), *scalar.conditions)


def _attempts(statement: Statement, reduction: Reduction, work: float) -> Iterator[Proof | None]:
    with suppress(Unsuited):
        yield from _Scalars(statement, dimensions_of(reduction.original)).proofs(work / 4)
    nodes = list(walk(*statement.trees))
    if not any(n.op == "index" or (n.op == "norm" and n.args[1:]) or n.op == "RademacherVector" for n in nodes):
        with suppress(Unsuited):
            proof = prove_scalar(scalar_form(statement, {}, reduction.triangular(), []), work)
            text = "{} depends only on inner products, so a rotation leaves a few coordinates"
            yield resting_on([proof], "Gram form", text, reduction.original.formula)


class _Scalars:
    """The statement with a scalar for each norm, inner product, coordinate, and sum over coordinates."""

    def __init__(self, statement: Statement, known: Dimensions) -> None:
        self.known = known
        opened = statement.map(lambda tree: changed(tree, known, lambda node, _: multiplied_out(node)))
        opened = opened.map(lambda tree: changed(tree, known, _product_as_sum))
        atoms = dict.fromkeys(atom for tree in opened.trees for atom in self._atoms(tree))
        for atom in list(atoms):
            if atom.op == "dot" or (atom.op == "norm" and atom.args[0].op != "symbol" and len(atoms) < 3):
                named = (x for part in atom.args[: 2 - (atom.op == "norm")] for x in combination(part))
                atoms |= {norm(x, TWO if atom.op == "dot" else order_of(atom)): None for x in named}
        if any(not atom.free <= {*statement.symbols} for atom in atoms):
            raise Unsuited
        self.names: dict[Expr, Symbol] = {atom: Symbol(str(atom), origin=repr(atom)) for atom in atoms}
        self.entries = {x: Symbol(f"{x.name}[i]'") for x in known}
        scalar = opened.map(self._named)
        if any(map(vectors_in, scalar.trees)):
            raise Unsuited
        rest = tuple(variable for variable in scalar.variables if not variable.dimension)
        self.formula = scalar.formula
        self.facts = _facts(Statement(self.formula, (*map(self._range, atoms), *rest), scalar.conditions))
        self._check_parts()

    def _atoms(self, expr: Expr) -> Iterator[Expr]:
        is_sum = isinstance(expr, Binder) and expr.op == "Sum" and {*vectors_in(expr)} <= self.known.keys()
        if expr.op in ("dot", "norm", "index") or (is_sum and coordinates_in(expr, self.known)):  # type: ignore[arg-type]
            yield expr
        elif vectors_in(expr):
            for child in expr.children:
                yield from self._atoms(child)

    def _named(self, tree: Expr) -> Expr:
        return replace(tree, self.names)

    def _range(self, atom: Expr) -> Variable:
        return Variable.closed(self.names[atom], ZERO if atom.op == "norm" else MINUS_INFINITY, INFINITY)

    def _term(self, atom: Binder) -> Expr:
        return self._named(replace(atom.body, {coordinate(x, atom.variable): e for x, e in self.entries.items()}))

    @property
    def _with_entries(self) -> Facts:
        """With one coordinate of each vector, the same one for all."""
        facts = Facts((*self.facts.variables, *map(Variable, self.entries.values())), self.facts.conditions)
        sizes = (atom for atom in self.names if atom.op == "norm" and atom.args[0] in self.entries)
        return facts.assume(*(at_most(call("Abs", self.entries[a.args[0]]), self.names[a]) for a in sizes))  # type: ignore[index]

    def _check_parts(self) -> None:
        """A scalar may stand only for what is defined. A sum keeps the sign of its terms."""
        for atom, name in self.names.items():
            parts = [] if isinstance(atom, Binder) else [*combination(atom.args[0]).values()]
            parts += [self._term(atom)] if isinstance(atom, Binder) else []
            if any(vectors_in(self._named(p)) or not is_real(self._named(p), self._with_entries) for p in parts):
                raise Unsuited
            for sign in (less, at_most) if isinstance(atom, Binder) else ():
                if shown(sign(0, parts[0]), self._with_entries):
                    self.facts = self.facts.assume(sign(0, name))
                    break

    def proofs(self, work: float) -> Iterator[Proof | None]:
        found = facts_about(list(self.names), self.known, lambda condition: shown(self._named(condition), self.facts))
        named = (Fact(self._named(fact.formula), fact.name) for fact in found)
        usable = [fact for fact in dict.fromkeys(named) if not vectors_in(fact.formula)]
        subsets = [(), tuple(usable), *combinations(usable, 1), *combinations(usable, 2)]
        for used in list(dict.fromkeys(subsets))[:_MOST_SUBSETS]:
            if proof := proved(self.formula, self.facts.assume(*(fact.formula for fact in used)), work):
                premises = (*(Proof("norms", "{}: {}", fact) for fact in used), proof)
                yield Proof("norms" if used else proof.method, "{}", (self.formula,), premises) if used else proof
        for goal in self._rearranged():
            with suppress(NoDerivative):
                yield from self._term_by_term(goal, work)

    def _rearranged(self) -> Iterator[Expr]:
        """The relation as it stands, and solved for each of its sums."""
        goal = self.formula
        if goal.op not in (*ORDERS, "==") or len({*self.known.values()}) > 1 or not is_real(goal, self.facts):
            return
        yield goal
        for atom, name in self.names.items():
            if goal.op in ORDERS and isinstance(atom, Binder) and name in goal.free:
                with suppress(Unsuited):
                    if is_threshold(relation := solved(goal, name, self.facts), name):
                        yield relation

    def _term_by_term(self, goal: Expr, work: float) -> Iterator[Proof | None]:
        """A relation that is linear in some sums is the mean of one relation for each coordinate.

        A tangent at the mean coordinate may be taken off, as its own mean is 0. That is Jensen's inequality.
        """
        gap = self._scattered(goal.args[1] - goal.args[0])
        tangents: list[Expr] = [ZERO]
        for x, entry in self.entries.items():
            if total(x, self.known) in self.names and entry in gap.free:
                mean = self.names[total(x, self.known)] / self.known[x]
                tangents.append(substitute(derivative(gap, entry), {entry: mean}) * (entry - mean))
        for tangent in tangents if not gap.free.isdisjoint(self.entries.values()) else ():
            if tangent.free.isdisjoint(self.entries.values()) or len(tangent.free & {*self.entries.values()}) == 1:
                proof = proved(call(goal.op, tangent, gap), self._with_entries, 4 * work)
                yield resting_on([proof], "term by term", "{}, as the mean over the coordinates", self.formula)

    def _scattered(self, gap: Expr) -> Expr:
        """Each sum that the tree is linear in gives way to the dimension times one of its terms."""
        (size,) = {*self.known.values()}
        chosen: dict[Symbol, Expr] = {}
        for whole, term in self._sums():
            name = Symbol(f"{whole}'")
            trial = replace(gap, {whole: name})
            with suppress(Unsuited):
                is_linear = all(sum(degrees) <= 1 for degrees in monomials(trial, [*chosen, name]))
                if is_linear and name in trial.free:
                    gap, chosen[name] = trial, size * term
        return substitute(gap, chosen)

    def _sums(self) -> Iterator[tuple[Expr, Expr]]:
        for atom, name in sorted(self.names.items(), key=lambda item: -item[0].size):
            if isinstance(atom, Binder):
                yield name, self._term(atom)
            elif atom.op == "dot":
                yield name, self.entries[atom.args[0]] * self.entries[atom.args[1]]  # type: ignore[index]
            elif atom.op == "norm" and atom.args[0] in self.entries and (order := order_of(atom)) is not INFINITY:
                entry = self.entries[atom.args[0]]
                yield name**order, entry**2 if order is TWO else call("Abs", entry) ** order


def _product_as_sum(node: Expr, known: Dimensions) -> Expr:
    if isinstance(node, Binder) and node.op == "Product" and (read := coordinates_in(node, known)):
        entries = {coordinate(x, node.variable): Symbol(f"{x.name}[i]'") for x in read}
        factor = replace(node.body, entries)
        free = sorted(factor.free, key=str)
        if all(x.kind <= Kind.REAL for x in free) and shown(less(0, factor), Facts(tuple(map(Variable, free)))):
            return call("exp", Binder("Sum", node.variable, call("log", node.body), (ONE, node.args[1])))
    return node
