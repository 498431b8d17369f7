"""Finds instances of the laws of ``textbook.py`` among the sums, means and extrema of a goal.

Matching only proposes values. An instance is made by putting them into the law, whose conditions are then shown.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...syntax.reading import parse_lemma
from ...terms.arithmetic import multiply
from ...terms.build import rebuild, substitute
from ...terms.logic import ORDERS, all_of
from ...terms.tree import HALF, ONE, ZERO, Binder, Expr, Symbol, walk
from ...theory.lemmas import Lemma
from ..meaning.linearity import measure, variation
from ..meaning.opaque import Operator, head_of, is_array, is_opaque, name_of, outermost
from .abstraction import written_conditions
from .families import is_finite, over_the_same_range
from .instances import Fact, match
from .laws import Comparison, is_not_negative
from .parts import signed_terms
from .termwise import under, within
from .textbook import LAWS

_NAMES = {"Sum": ("sum", "int", "E"), "Mean": ("E",), "Sup": ("sup", "max"), "Inf": ("inf", "min")}
_MOST_TERMS, _MOST_INSTANCES = 8, 2
Signed = list[tuple[Expr, int]]


@dataclass(frozen=True)
class Pattern:
    lemma: Lemma
    conclusion: Expr
    conditions: tuple[Expr, ...]
    terms: Signed
    """Its sums, means and extrema, the most telling first, with the way in which its slack moves with each."""


@cache
def patterns() -> list[Pattern]:
    found = []
    for law in LAWS:
        statement = parse_lemma(law.statement, law.over.split(";"), law.given.split(";") if law.given else [])
        conditions = tuple(each for each in statement.conditions if each.op != "Defined")
        formula = statement.formula.body if isinstance(statement.formula, Binder) else statement.formula
        terms = [each for each in dict.fromkeys(signed_terms(gap(formula), 1)) if isinstance(each[0], Binder)]
        found.append(Pattern(law, formula, conditions, sorted(terms, key=lambda each: -each[0].size)))
    return found


@dataclass(frozen=True)
class Instance:
    """The values of a law's letters hold the index of the ``frame``, over whose range all its operators run."""

    frame: Operator | None = None
    operators: dict[str, Operator] = field(default_factory=dict)
    values: dict[Expr, Expr] = field(default_factory=dict)
    terms: tuple[Expr, ...] = ()

    def __call__(self, tree: Expr) -> Expr:
        assert self.frame
        if isinstance(tree, Binder):
            framed = replace(self.frame, body=self(tree.body))
            name = self.operators[tree.op].name
            if name == framed.name:
                return framed.over(framed.body)
            return self.operators[tree.op].over(over_the_same_range(framed, name).body)
        if letter := head_of(tree):
            return measure(self.frame) if letter.name == "n" else self.values[letter]
        return rebuild(tree, [self(arg) for arg in tree.args]) if tree.args else tree

    def varies(self, tree: Expr) -> bool:
        return any(variation(each)(tree) for each in self.operators.values())


def _letters(tree: Expr) -> set[Symbol]:
    return {x for x in tree.free if x.name not in ("n", "i", "omega")}


def from_the_textbook(
    goal: Expr, index: Symbol, facts: Sequence[Fact], may_hold: Callable[[Expr], bool]
) -> Iterator[Comparison]:
    signed = [each for each in dict.fromkeys(signed_terms(gap(goal), 1)) if Operator.of(each[0])][:_MOST_TERMS]
    signed, operations = [each for each in signed if not is_array(each[0])], set(_operations(gap(goal)))
    for pattern in patterns() if signed else ():
        is_near = not pattern.lemma.near or not operations.isdisjoint(pattern.lemma.near.split())
        if is_near and (goal.op != "==" or pattern.conclusion.op == "=="):
            found = (_completed(pattern, each, facts) for each in _matches(pattern, pattern.terms, signed, Instance()))
            related = {
                normal_form(gap(each(pattern.conclusion))): each for each in found if each and _are_related(each)
            }
            comparisons = filter(None, (_comparison(pattern, each, index) for each in related.values()))
            yield from islice((each for each in comparisons if all(map(may_hold, each.goals))), _MOST_INSTANCES)


def _operations(tree: Expr) -> Iterator[str]:
    if not is_opaque(tree) and (tree.op == "exp" or any(map(Operator.of, outermost(tree)))):
        yield tree.op
        yield from (op for arg in tree.args for op in _operations(arg))


def _matches(pattern: Pattern, wanted: Signed, signed: Signed, so_far: Instance) -> Iterator[Instance]:
    """A term of the law whose letters have their values need not be written, unless it names a new operator."""
    if not wanted:
        yield so_far
        return
    (part, sign), is_an_equation = wanted[0], pattern.conclusion.op == "=="
    assert isinstance(part, Binder)
    if _letters(part) <= so_far.values.keys() and part.op in so_far.operators:
        yield from _matches(pattern, wanted[1:], signed, so_far)
        return
    for term, side in signed:
        operator = Operator.of(term)
        assert operator
        is_allowed = operator.name in _NAMES[part.op] and pattern.lemma.only in ("", operator.name)
        if is_allowed and (side == sign or is_an_equation) and term not in so_far.terms and "?" not in operator.form:
            for body, framed in _framed(pattern, part.op, operator, so_far):
                for values in _values(part.body, body, framed):
                    each = replace(framed, values=values, terms=(*so_far.terms, term))
                    yield from _matches(pattern, wanted[1:], signed, each)


def _framed(pattern: Pattern, op: str, operator: Operator, so_far: Instance) -> Iterator[tuple[Expr, Instance]]:
    """Its body, if it has the range of the others. An extremum that stands beside a sum is taken as a sum is."""
    operator = framed = operator.renamed(so_far.frame.index) if so_far.frame else operator
    if op in ("Sup", "Inf") and any(part.op == "Sum" for part, _ in pattern.terms):
        if operator.form == ".." and not is_finite(operator):
            return
        framed = over_the_same_range(operator, "sum")
    frame = so_far.frame or framed
    if frame.kind is framed.kind:
        yield framed.body, replace(so_far, frame=frame, operators={op: operator} | so_far.operators)


def _values(part: Expr, tree: Expr, so_far: Instance) -> Iterator[dict[Expr, Expr]]:
    """A letter with no index stands for what does not vary."""
    values = so_far.values
    if is_array(tree):
        return
    if _letters(part) <= values.keys():
        yield from [values] * (not normal_form(so_far(part) - tree))
    elif letter := head_of(part):
        yield from [values | {letter: tree}] * (part is not letter or not so_far.varies(tree))
    else:
        for first, *second in _as(part.op, tree, so_far):
            for found in _values(part.args[0], first, so_far):
                yield from _values(part.args[1], second[0], replace(so_far, values=found)) if second else [found]


def _as(op: str, tree: Expr, so_far: Instance) -> Iterator[Sequence[Expr]]:
    """The operands of which it may be taken to be the product, the power or the like."""
    if op == "*":
        factors = tree.args if tree.op == "*" else (tree,)
        steady = [each for each in factors if not so_far.varies(each)]
        yield multiply(ONE, *steady), multiply(ONE, *(each for each in factors if each not in steady))
        lasts = (k for k, x in enumerate(factors) if x.op == "log" or (factors[1:] and is_opaque(x)))
        yield from ((multiply(ONE, *factors[:k], *factors[k + 1 :]), factors[k]) for k in lasts)
    elif op == "**" and tree.op == "sqrt":
        yield tree.args[0], HALF
    elif op == "/" and (tree.op == "/" or (tree.op == "**" and tree.args[1] is -ONE)):
        yield ONE, canonical(1 / tree)
    elif op == tree.op:
        yield tree.args


def _completed(pattern: Pattern, instance: Instance, facts: Sequence[Fact]) -> Instance | None:
    """A letter that stands only in the conditions takes its value from a line that has the shape of one."""
    for condition in pattern.conditions:
        inner = condition.body if isinstance(condition, Binder) else condition
        for side, (known, missing) in enumerate([inner.args, inner.args[::-1]]):
            if _letters(missing) <= instance.values.keys() or not _letters(known) <= instance.values.keys():
                continue
            letter = min(_letters(missing) - instance.values.keys(), key=repr)
            value = next(_bounds(missing, instance(known), side, instance, facts), None)
            if value is None:
                return None
            instance = replace(instance, values=instance.values | {letter: value})
    return instance


def _bounds(part: Expr, known: Expr, side: int, instance: Instance, facts: Sequence[Fact]) -> Iterator[Expr]:
    for fact in (fact for fact in facts if fact.tree.op in ORDERS and isinstance(part, Symbol)):
        if (values := match(fact.tree.args[side], known, fact.general, {})) is not None:
            value = substitute(fact.tree.args[1 - side], values)
            yield from [value] * (not instance.varies(value) and not is_array(value))


def _are_related(instance: Instance) -> bool:
    """Whether each term speaks only of what the others do. Else its conditions are seldom worth trying."""
    names = [
        {name_of(node) for node in walk(each.body) if variation(each)(node) and "#" not in name_of(node)}
        - {each.index.name, "point", ""}
        for term in instance.terms
        if (each := Operator.of(term))
    ]
    return not names[1:] or all(own <= set().union(*names[:k], *names[k + 1 :]) for k, own in enumerate(names))


def _comparison(pattern: Pattern, instance: Instance, index: Symbol) -> Comparison | None:
    """Equations and conditions on each term are goals. Others stay in the law, as a division may show them."""
    frame, goals, given = instance.frame, list[Expr](), list[Expr]()
    assert frame
    bodies = (each.at(frame.index) for each in map(Operator.of, instance.terms) if each)
    written = {condition for body in bodies for condition in written_conditions(body)}
    for condition in pattern.conditions:
        goal = instance(condition.body if isinstance(condition, Binder) else condition)
        slack = normal_form(gap(goal)).rational
        if slack is not None and not {"<": slack > 0, "<=": slack >= 0, "==": slack == 0}[goal.op]:
            return None
        is_a_sign = goal.op == "<=" and goal.args[0] is ZERO and is_not_negative(goal.args[1])
        if slack is not None or is_a_sign or goal in written:
            continue
        if isinstance(condition, Binder):
            goals.append(under(within(frame, index), substitute(goal, {frame.index: index})))
        else:
            (goals if goal.op == "==" else given).append(goal)
    return Comparison(under(all_of(*given), instance(pattern.conclusion)), tuple(goals), pattern.lemma.name)
