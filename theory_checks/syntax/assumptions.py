"""What a statement about arbitrary functions and random variables leaves unsaid, made explicit.

A random relation gets its quantifier over outcomes. Each gradient, derivative, integral and expectation of something
arbitrary is assumed to exist, but only where what it is taken of is defined: ``Expect(X/t)`` does not hide ``t == 0``.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..errors import InputError
from ..terms.build import body_at, call
from ..terms.general import OUTCOME, is_outcome, mean, without_outcome
from ..terms.general_text import event_of
from ..terms.kinds import is_real, kind
from ..terms.logic import all_of, branches, equal, for_all, implies, negate
from ..terms.sets import OUTCOMES, carrier, constraints, integer_range, interval
from ..terms.signatures import QUANTIFIERS, SET_OPS
from ..terms.statement import Statement
from ..terms.text import abridged
from ..terms.tree import INFINITIES, TRUE, Binder, Call, Expr, Kind, Number, Symbol, walk
from ..theory.functions import function

_WHOLE_SPACES = ("reals", "complexes", "integers", "outcomes")


class _Assumption(NamedTuple):
    formula: Expr
    text: str


def with_outcomes_bound(statement: Statement) -> Statement:
    for variable in statement.constants + statement.variables:
        if OUTCOME in variable.domain.free:
            raise InputError(
                "A domain cannot depend on a random variable", "State the bound as a given.", str(variable)
            )
    conditions = tuple(without_outcome(condition, is_given=True) for condition in statement.conditions)
    return replace(statement, formula=without_outcome(statement.formula, is_given=False), conditions=conditions)


def with_assumptions(statement: Statement) -> Statement:
    """They follow the author's own conditions."""
    for formula in statement.formula, *statement.conditions:
        _refuse_two_readings(formula)
    statement = with_outcomes_bound(statement)
    finder = _Finder({variable.symbol: variable.domain for variable in statement.variables})
    trees = (*(variable.domain for variable in statement.variables), *statement.conditions, statement.formula)
    found = [assumption for tree in trees for assumption in finder.within(tree)]
    added = dict.fromkeys(each.formula for each in found if each.formula is not TRUE)
    return replace(
        statement,
        formula=finder.restricted(statement.formula),
        conditions=(
            *map(finder.restricted, statement.conditions),
            *(c for c in added if c not in statement.conditions),
        ),
        assumptions=tuple(dict.fromkeys(each.text for each in found)),
    )


def _refuse_two_readings(formula: Expr, is_pointwise: bool = False) -> None:
    """Beside a random condition, the rest is read at each outcome. That is seldom meant of a mean or of a constant."""
    if OUTCOME not in formula.free or formula.op not in ("and", "or", "Implies", *QUANTIFIERS):
        return
    remedy = "For a statement about each outcome, put Prob(...) == 1 round the whole. Otherwise, put it round {}."
    if formula.op == "Exists" and is_pointwise:
        cause = "What exists here may or may not depend on the outcome"
        raise InputError(cause, remedy.format("each random relation"), abridged(formula))
    if formula.op == "Implies" and OUTCOME in formula.args[0].free:
        conclusion = formula.args[1]
        averages = (node for node in walk(conclusion) if isinstance(node, Binder) and is_outcome(node.variable))
        if OUTCOME not in conclusion.free or any(averages):
            cause = "This condition is random, and its conclusion speaks of all the outcomes"
            raise InputError(cause, remedy.format("the condition"), abridged(formula))
    parts = [formula.body] if isinstance(formula, Binder) else formula.args
    is_pointwise |= formula.op in ("or", "Implies") and any(OUTCOME in part.free for part in parts[:-1])
    for part in parts[formula.op == "Implies" :]:
        _refuse_two_readings(part, is_pointwise)


def _is_arbitrary(node: Binder) -> bool:
    return any(part.op in ("apply", "notion") and node.variable in part.free for part in walk(node.body))


def _ranges(node: Binder) -> list[Expr]:
    """The sets through which its variable runs. A limit, a derivative and a named law have none."""
    if node.variable.kind is Kind.OUTCOME:
        return [OUTCOMES]
    if node.op in ("Sum", "Product", "Vector", "Matrix"):
        return [integer_range(*node.args)]
    if node.op == "Integral":
        low, high = node.args
        numbers = [end.value for end in node.args if isinstance(end, Number)]
        is_in_order = low is INFINITIES[1] or high is INFINITIES[0] or (numbers[1:] and numbers[0] <= numbers[1])
        return [interval(*ends, True, True) for ends in [(low, high), (high, low)][: 1 if is_in_order else 2]]
    return [arg for arg in node.args[:1] if arg.op in SET_OPS]


class _Finder:
    def __init__(self, domains: dict[Symbol, Expr]) -> None:
        self.domains, self.found = domains, dict[Expr, list[_Assumption]]()

    def _inside(self, node: Binder) -> "_Finder":
        x, ranges = node.variable, _ranges(node)
        known = self.domains | {x: ranges[0] if len(ranges) == 1 else x}
        return _Finder({symbol: domain for symbol, domain in known.items() if x not in domain.free})

    def restricted(self, node: Expr) -> Expr:
        """Not every function has a gradient, so a quantifier over functions runs over those that have one."""
        if node.is_plain or not node.children:
            return node
        if not isinstance(node, Binder):
            return node.with_children([*map(self.restricted, node.args)])
        x, inside = node.variable, self._inside(node)
        body = inside.restricted(node.body)
        if x.kind is Kind.FUNCTION and node.op in QUANTIFIERS:
            regular = all_of(*(each.formula for each in inside.within(node.body) if x in each.formula.free))
            if regular is not TRUE:
                body = implies(regular, body) if node.op == "ForAll" else all_of(regular, body)
        whole = node.with_children([body, *map(self.restricted, node.args)])
        return all_of(*self._real_ends(node.args[0]), whole) if node.op in QUANTIFIERS else whole

    def _real_ends(self, domain: Expr) -> Iterator[Expr]:
        """To the kernel a range with an undefined end is empty. To an author it is undefined, as these are."""
        for part in domain.args:
            if part.op in SET_OPS:
                yield from self._real_ends(part)
            elif part not in INFINITIES and not (is_real(part) and self._is_plainly_defined(part)):
                yield call("<=", part, part)

    def within(self, node: Expr) -> list[_Assumption]:
        if node not in self.found:
            self.found[node] = [] if node.is_plain else list(dict.fromkeys(self._within(node)))
        return self.found[node]

    def _within(self, node: Expr) -> Iterator[_Assumption]:
        for part, reached in _parts(node):
            for formula, text in self.within(part):
                if TRUE not in (reached, formula):
                    formula, text = implies(reached, formula), f"{text}, if {abridged(reached)}"
                yield _Assumption(formula, text)
        if isinstance(node, Binder):
            x = node.variable
            for formula, text in self._inside(node).within(node.body):
                if x not in formula.free:
                    yield _Assumption(formula, text)
                elif x.kind is Kind.FUNCTION and node.op in QUANTIFIERS:  # See ``restricted``.
                    yield _Assumption(TRUE, f"{text}, for each {x} that is meant")
                for domain in _ranges(node) if x in formula.free and x.kind is not Kind.FUNCTION else ():
                    where = "almost surely" if domain is OUTCOMES else f"for each {x} in {abridged(domain)}"
                    yield _Assumption(for_all(x, domain, formula), f"{text}, {where}")
            yield from self._own(mean(node.body, x) if node.op == "Conditional" else node)

    def _own(self, node: Binder) -> Iterator[_Assumption]:
        if node.op not in ("Mean", "Expect", "Integral", "Derivative", "grad") or not _is_arbitrary(node):
            return
        if node.op in ("Mean", "Expect") and event_of(node.body):
            return
        needed, claim = all_of(*self._needs(node)), Call("Defined", (node,))
        yield _Assumption(claim if needed is TRUE else implies(needed, claim), f"{abridged(node)} exists")

    def _needs(self, node: Binder) -> Iterator[Expr]:
        """What is not assumed, and so must be shown."""
        x, has_value = node.variable, self._inside(node)._has(node.body)
        if node.op == "grad":
            domain, point = node.args
            yield self._has(point, carrier(domain).kind)
            yield from () if self._is_in(point, domain) else constraints(point, domain)
            yield self._has(body_at(node, point))
        elif node.op == "Derivative":
            yield from (self._has(node.args[0]), self._has(body_at(node, node.args[0])))
            if not isinstance(order := node.args[1], Number) or order.value < 0 or order.value.q != 1:
                yield from (self._has(order, Kind.INTEGER), call("<=", 0, order))
        elif node.op == "Expect":
            yield equal(Binder("Expect", x, call("Indicator", has_value), node.args), 1)
        else:
            yield from (self._has(end, Kind.REAL) for end in node.args if end not in INFINITIES)
            if has_value is not TRUE:
                yield from (for_all(x, domain, has_value) for domain in _ranges(node))

    def _has(self, term: Expr, wanted: Kind = Kind.COMPLEX) -> Expr:
        if wanted < Kind.COMPLEX and kind(term) > wanted:
            return Call("Real" if wanted is Kind.REAL else "Integer", (term,))
        return TRUE if self._is_plainly_defined(term) else Call("Defined", (term,))

    def _is_in(self, term: Expr, domain: Expr) -> bool:
        entries = domain.args[0] if domain.op in ("vectors", "matrices") else domain
        if entries.op in _WHOLE_SPACES:
            return kind(term) <= carrier(domain).kind
        return isinstance(term, Symbol) and self.domains.get(term) is domain

    def _is_plainly_defined(self, term: Expr) -> bool:
        """By its form, the domains and the other assumptions. This only spares a proof some steps."""
        match term:
            case Number() | Symbol() | Call("zeros"):
                return True
            case Binder("Mean" | "grad"):
                return any(each.formula.op == "Defined" for each in self._own(term))
            case Call("apply", (Symbol() as head, *args)) if head in self.domains:
                space = self.domains[head]
                for arg in args:
                    source, space = space.args
                    if not (self._is_plainly_defined(arg) and self._is_in(arg, source)):
                        return False
                return True
            case Call("**", (base, Number(power))) if power.q == 1 and power >= 0:
                return self._is_plainly_defined(base)
            case Call(op, args):
                entry = function(op, len(args))
                is_total = op in ("+", "-", "*", "dot") or (op, len(args)) == ("norm", 1)
                return bool(is_total or (entry and entry.defined == "True" and op != "hyper")) and all(
                    (is_real(arg) or kind(arg) > Kind.COMPLEX) and self._is_plainly_defined(arg) for arg in args
                )
        return False


def _parts(node: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each operand, with the condition under which the reading reaches it."""
    if node.op == "Piecewise":
        passed: Expr = TRUE
        for value, condition in branches(node):
            yield from ((condition, passed), (value, all_of(passed, condition)))
            passed = all_of(passed, negate(condition))
    elif node.op == "Implies":
        yield from zip(node.args, (TRUE, node.args[0]), strict=True)
    else:
        for place, part in enumerate(node.args):
            yield part, all_of(*map(negate, node.args[:place])) if node.op == "or" else TRUE
