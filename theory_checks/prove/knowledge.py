"""The facts as ranges and linear constraints, which is how ``signs`` answers."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache

from ..numerics.ranges import REALS, Range, is_finite
from ..semantics.conditions import defined_when, real_when
from ..terms import kinds
from ..terms.logic import ORDERS, RELATIONS, at_most, branches, less, negate
from ..terms.tree import FALSE, INFINITIES, INFINITY, MINUS_INFINITY, ONE, PI, TRUE, Binder, Call, Expr, Kind, Number
from ..terms.variables import Variable
from .facts import Facts
from .images import range_of
from .linear import Constraint, Form, combine, confining, imaginary_form, linear, primitive, projected, real_form, tree

_NEVER_ZERO = ("exp", "gamma", "I")
_ZERO_WITH_ARGUMENT = ("-", "Abs", "sqrt", "sign", "conjugate", "/", "**", "atan", "asin", "asinh", "atanh")
_MOST_ELIMINATED = 40


def inside(node: Binder, facts: Facts) -> tuple[Facts, Expr] | None:
    """The facts with the variable of a sum, product, integral, bound or expectation in its range, and the body."""
    if node.op == "Expect":
        variable = Variable(node.variable)
    elif node.op in ("Sup", "Inf"):
        variable = Variable.within(node.variable, node.args[0])
    elif node.op in ("Sum", "Product"):
        variable = Variable.closed(node.variable, *node.args)
    elif node.op == "Integral":
        low, high = node.args
        if low is MINUS_INFINITY or high is INFINITY or knowledge(facts).evident(at_most(low, high)):
            variable = Variable(node.variable, low, high)
        elif low is INFINITY or high is MINUS_INFINITY or knowledge(facts).evident(at_most(high, low)):
            variable = Variable(node.variable, high, low)
        else:
            variable = Variable(node.variable, Call("Min", node.args), Call("Max", node.args))
    else:
        return None
    within, _, body = facts.under(variable, node.body)
    return within, body


@lru_cache(maxsize=1 << 11)
def knowledge(facts: Facts) -> "Knowledge":
    return Knowledge(facts)


class Knowledge:
    """The facts as linear constraints. Each fact is read in the light of those before it, so nothing is circular."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.ranges: dict[Expr, Range] = {}
        self.constraints: list[Constraint] = []
        self.nonzero: set[Expr] = set()
        self.whole: list[Form] = []
        self._bounds: dict[Expr, Range] = {}
        self._atoms: dict[Expr, Range] = {}
        self._evident: dict[Expr, bool] = {}
        if facts.conditions:
            before, news = knowledge(Facts(facts.variables, facts.conditions[:-1])), facts.conditions[-1:]
        elif facts.variables:
            before, news = knowledge(Facts(facts.variables[:-1])), facts.variables[-1].bounds
        else:
            return
        self.ranges, self.constraints = dict(before.ranges), list(before.constraints)
        self.nonzero, self.whole = set(before.nonzero), list(before.whole)
        for fact in news:
            self._learn(fact, before)

    def _learn(self, fact: Expr, before: "Knowledge") -> None:
        if fact.op not in RELATIONS or any(side in INFINITIES for side in fact.args):
            return
        left, right = fact.args
        difference = right - left
        if fact.op == "!=":
            forms = [linear(difference), *([real_form(difference)] if before.is_real(difference) else [])]
            self.nonzero.update(tree(primitive(form)[1]) for form in forms if form)
            return
        if fact.op == "==":
            zeros = [real_form(difference), imaginary_form(difference)]
            self.whole += [real_form(a) for a, b in ((left, right), (right, left)) if before.is_integer(b)]
        else:
            zeros = [imaginary_form(side) for side in fact.args if not before.is_real(side)]
            self._constrain(Constraint(real_form(difference), fact.op == "<"), before)
        for form in filter(None, zeros):
            self._constrain(Constraint(form), before)
            self._constrain(Constraint(combine((-1, form))), before)

    def _constrain(self, constraint: Constraint, before: "Knowledge") -> None:
        constraint = constraint.tightened()
        atoms = [atom for atom in constraint.form if atom is not ONE]
        for atom in atoms:
            if atom not in self.ranges:
                self.ranges[atom] = before.atom_range(atom)
                for implied in before.implied(atom):
                    self._constrain(implied, before)
        if len(atoms) == 1:
            self.ranges[atoms[0]] = self.ranges[atoms[0]].meet(projected({atoms[0]: Fraction(1)}, [constraint]))
        else:
            self.constraints.append(constraint)

    def assuming(self, *conditions: Expr) -> "Knowledge":
        return knowledge(self.facts.assume(*conditions))

    def inside(self, node: Binder) -> tuple["Knowledge", Expr] | None:
        entered = inside(node, self.facts)
        return entered and (knowledge(entered[0]), entered[1])

    def branches(self, piecewise: Expr) -> Iterator[tuple["Knowledge", Expr]]:
        """Each value that may be selected, with what is known where it is."""
        remaining = self
        for value, condition in branches(piecewise):
            if not remaining.evident(negate(condition)):
                yield remaining.assuming(condition), value
            if remaining.evident(condition):
                return
            remaining = remaining.assuming(negate(condition))

    def implied(self, atom: Expr) -> list[Constraint]:
        """What ties an atom to its own arguments."""
        match atom:
            case Call("Abs", (inner,)):
                parts = [tree(form) for form in (real_form(inner), imaginary_form(inner)) if form]
                relations = [at_most(sign * part, atom) for part in parts for sign in (1, -1)]
                if self.is_real(inner):
                    values = self.bounds(inner)
                    relations += [at_most(atom, inner)] * values.is_nonnegative
                    relations += [at_most(atom, -inner)] * values.is_nonpositive
            case Call("floor", (inner,)):
                relations = [at_most(atom, inner), less(inner, atom + 1)]
            case Call("**", (base, Number(power))) if power == 2:
                relations = [at_most(sign * 2 * base, atom + 1) for sign in (1, -1)]
            case Call("Max", args):
                relations = [at_most(arg, atom) for arg in args]
            case Call("Min", args):
                relations = [at_most(atom, arg) for arg in args]
            case Call("Mod", (_, modulus)) if self.bounds(modulus).is_positive:
                relations = [less(atom, modulus)]
            case Call("atan") | Call("re", (Call("asin", _),)):
                order = less if atom.op == "atan" else at_most
                relations = [order(sign * 2 * atom, PI) for sign in (1, -1)]
            case Call("arg" | "atan2") | Call("im", (Call("log", _),)):
                relations = [less(-PI, atom), at_most(atom, PI)]
            case Call("re", (Call("acos", _),)):
                relations = [at_most(atom, PI)]
            case _:
                return []
        return [Constraint(real_form(r.args[1] - r.args[0]), r.op == "<").tightened() for r in relations]

    def atom_range(self, atom: Expr) -> Range:
        found = self._atoms.get(atom)
        if found is None:
            found = self.ranges.get(atom, REALS)
            if atom.op != "symbol":
                found = found.meet(range_of(atom, self))
            if kinds.kind(atom) is Kind.INTEGER:
                found = found.integers()
            self._atoms[atom] = found = self._without_excluded({atom: Fraction(1)}, found)
        return found

    def bounds(self, expr: Expr) -> Range:
        found = self._bounds.get(expr)
        if found is None:
            found = REALS if expr in INFINITIES else self._form_range(real_form(expr))
            # An empty range means that there is no point to speak of, so any answer is right.
            self._bounds[expr] = found = Range.point(Fraction(0)) if found.is_empty else found
        return found

    def _form_range(self, form: Form) -> Range:
        atoms = [atom for atom in form if atom is not ONE]
        rows: list[Constraint] = []
        waiting = self.constraints
        for position, atom in enumerate(atoms):  # The list grows as constraints bring in more atoms.
            joined = [row for row in waiting if atom in row.form]
            waiting = [row for row in waiting if atom not in row.form]
            if len(form) - (ONE in form) > 1 and atom not in self.ranges and position < 12:
                joined += self.implied(atom)
            rows += joined
            atoms += dict.fromkeys(a for row in joined for a in row.form if a is not ONE and a not in atoms)
        found = Range.point(form.get(ONE, Fraction(0)))
        for atom in form.keys() - {ONE}:
            found = found.plus(self.atom_range(atom).scaled(form[atom]))
        if rows and len(form) <= _MOST_ELIMINATED:
            # An atom that only the facts bring in keeps the range that it had when it was met.
            for atom in atoms:
                rows += confining(atom, self.atom_range(atom) if atom in form else self._recorded(atom))
            found = found.meet(projected(form, rows))
        if all(c.denominator == 1 and kinds.kind(atom) is Kind.INTEGER for atom, c in form.items()):
            found = found.integers()
        return self._without_excluded(form, found)

    def _recorded(self, atom: Expr) -> Range:
        return self.ranges[atom] if atom in self.ranges and atom.op != "symbol" else self.atom_range(atom)

    def _without_excluded(self, form: Form, values: Range) -> Range:
        """Open an end that a fact excludes."""
        if not self.nonzero or values.is_empty:
            return values
        opened = [
            is_open or (is_finite(end) and self._is_excluded(combine((1, form), (-1, {ONE: Fraction(end)}))))
            for end, is_open in ((values.low, values.low_open), (values.high, values.high_open))
        ]
        narrower = Range(values.low, values.high, *opened)
        if narrower != values and kinds.kind(tree(form)) is Kind.INTEGER:
            return self._without_excluded(form, narrower.integers())
        return narrower

    def _is_excluded(self, form: Form) -> bool:
        return bool(form) and tree(primitive(form)[1]) in self.nonzero

    def is_real(self, expr: Expr) -> bool:
        if kinds.is_real(expr) or self.is_real_by_form(expr):
            return True
        form = imaginary_form(expr) if kinds.kind(expr) is Kind.COMPLEX else None
        if form is None or not all(atom in self.ranges for atom in form):
            return False
        return self._form_range(form).is_zero

    def is_real_by_form(self, expr: Expr) -> bool:
        """Whether the node is real because its arguments are."""
        match expr:
            case Call("Piecewise"):
                return all(known.is_real(value) for known, value in self.branches(expr))
            case Call("hyper", (upper, lower, x)):
                return all(map(self.is_real, (*upper.args, *lower.args, x))) and self.evident(real_when(expr))
            case Call(_, args) if kinds.kind(expr) <= Kind.COMPLEX:
                return all(map(self.is_real, args)) and self.evident(real_when(expr))
            case Binder() if entered := self.inside(expr):
                return entered[0].is_real(entered[1])
        return kinds.is_real(expr)

    def is_integer(self, expr: Expr) -> bool:
        if kinds.kind(expr) is Kind.INTEGER:
            return True
        if expr in INFINITIES or not self.is_real(expr):
            return False
        form = real_form(expr)
        multiples = [(form[a] / known[a], known) for known in self.whole for a in known if a in form and a is not ONE]
        if form and self.ranges.keys() & form.keys() and (values := self.bounds(expr)).low == values.high:
            return values.low == int(values.low)
        rests = [form, *(combine((1, form), (-k, known)) for k, known in multiples if k.denominator == 1)]

        def is_whole(atom: Expr) -> bool:  # One that a fact brings in may hold this very tree, so only its kind counts.
            return self._is_whole(atom) if atom in form else kinds.kind(atom) is Kind.INTEGER

        return any(all(c.denominator == 1 and is_whole(a) for a, c in rest.items()) for rest in rests)

    def _is_whole(self, atom: Expr) -> bool:
        match atom:
            case _ if kinds.kind(atom) is Kind.INTEGER:
                return True
            case Call("*", factors):
                return all(map(self.is_integer, factors))
            case Call("**", (base, exponent)):
                return self.is_integer(base) and self.is_integer(exponent) and self.bounds(exponent).is_nonnegative
        return False

    def is_nonzero(self, expr: Expr) -> bool:
        form = linear(expr)
        if self._is_excluded(form):
            return True
        if len(form) == 1:
            [atom] = form
            if atom.op in _NEVER_ZERO or (atom.op == "*" and all(map(self.is_nonzero, atom.args))):
                return True
            if atom.op in _ZERO_WITH_ARGUMENT and self.is_nonzero(atom.args[0]):
                return True
            if atom.op == "rgamma" and self.evident(defined_when(Call("gamma", atom.args))):
                return True
            if atom.op == "log" and self.is_nonzero(atom.args[0] - 1):
                return True
        for part in filter(None, (real_form(expr), imaginary_form(expr))):
            values = self.bounds(tree(part))
            if values.is_positive or values.is_negative or self._is_excluded(part) or self._is_fractional(part):
                return True
        return False

    def _is_fractional(self, form: Form) -> bool:
        """Whether the form is a multiple of an integer plus a constant that cannot cancel it."""
        moving = {atom: c for atom, c in form.items() if atom is not ONE}
        if not moving or not all(map(self._is_whole, moving)):
            return False
        return (form.get(ONE, 0) / primitive(moving)[0]).denominator != 1

    def evident(self, condition: Expr) -> bool:
        found = self._evident.get(condition)
        if found is None:
            found = self._evident[condition] = condition in self.facts.conditions or self._decide(condition)
        return found

    def _decide(self, condition: Expr) -> bool:
        match condition:
            case Call("and", parts):
                return all(self.evident(part) or self.evident_after(parts[:i], part) for i, part in enumerate(parts))
            case Call("or", parts):
                return self._one_of(parts)
            case Call(op, (left, right)) if op in RELATIONS and not {left, right} & {*INFINITIES}:
                return self._relation(op, left, right)
        return condition is TRUE

    def evident_after(self, earlier: tuple[Expr, ...], part: Expr) -> bool:
        return not self.orders_are_real(part) and bool(earlier) and self.assuming(*earlier).evident(part)

    def _relation(self, op: str, left: Expr, right: Expr) -> bool:
        difference = right - left
        if op in ORDERS:
            if not (self.is_real(left) and self.is_real(right)):
                return False
            values = self.bounds(difference)
            return values.is_positive or (values.is_nonnegative and (op == "<=" or self.is_nonzero(difference)))
        if op == "!=":
            return self.is_nonzero(difference)
        if any(b.op == "floor" and b.args[0] is a and self.is_integer(a) for a, b in ((left, right), (right, left))):
            return True
        return not linear(difference) or (self.is_real(difference) and self.bounds(difference).is_zero)

    def _one_of(self, parts: tuple[Expr, ...]) -> bool:
        for part in parts:
            if self.evident(part):
                return True
            if not self.orders_are_real(part):
                break
        return False

    def orders_are_real(self, formula: Expr) -> bool:
        if formula.op in ("and", "or"):
            return all(map(self.orders_are_real, formula.args))
        return formula.op not in ORDERS or all(map(self.is_real, formula.args))

    @cached_property
    def is_contradictory(self) -> bool:
        if any(values.is_empty for values in self.ranges.values()):
            return True
        rows = [row for atom in self.ranges for row in confining(atom, self._recorded(atom))]
        if projected({}, [*self.constraints, *rows]).is_empty:
            return True
        return any(self._refutes(fact) for fact in self.facts.conditions if fact.op in ("or", "!=", "False"))

    def _refutes(self, formula: Expr) -> bool:
        if formula.op in ("or", "and"):
            return (all if formula.op == "or" else any)(map(self._refutes, formula.args))
        return formula is FALSE or (isinstance(formula, Call) and self.evident(negate(formula)))
