"""An extremum bounds the value at each point of its range, and grows with the range."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from ...kernel.algebra import gap
from ...polynomial.forms import total
from ...polynomial.normal import normal_form
from ...terms.build import replace
from ...terms.logic import at_most, equal, less
from ...terms.tree import Expr, Kind, Symbol, as_integer, walk
from ..meaning.opaque import Operator, form_of, is_array, is_closed, is_fixed, is_opaque, name_of, outermost, sort_of
from .instances import match
from .laws import Comparison, is_a_probability
from .members import Members
from .parts import signed_terms
from .termwise import EXTREMA, between, conditions, events_of, ranges_over, relation, taken_apart, under, within

_BOUNDS, WIDER = "an extremum bounds each value", "the range is wider"
_GRANTED = f"{_BOUNDS}, taking for granted that a point with the letter of its variable is in its set"
_MOST_POINTS = 2
Points = dict[Expr, Expr]
Goals = tuple[Expr, ...]


def attained(goal: Expr, members: Members) -> Iterator[Comparison]:
    """At the points that the goal writes."""
    nodes = [node for node in walk(goal) if node.op in ("apply", "norm", "dot", "Abs")]
    values: list[Expr] = []
    for term, sign in dict.fromkeys(signed_terms(gap(goal), 1)):
        for value, goals, law in _values(term, sign, nodes, members):
            values.append(value)
            yield Comparison(at_most(*(value, term)[::sign]), goals, law)
    nodes += [node for node in walk(*values) if node.op == "apply"]
    for best in (node for node in walk(goal) if is_closed(node)):
        if (operator := Operator.of(best)) and operator.name in ("argmin", "argmax") and "?" not in operator.form:
            for points in _points(operator, nodes):
                [(point, value), *more] = points.items()
                if not more and value is not best and not _captures(operator.body, point, best):
                    sides = [replace(operator.body, {point: each}) for each in (value, best)]
                    for goals, law in _in_range(operator, points, members):
                        yield Comparison(at_most(*sides[:: EXTREMA[operator.name[3:]]]), goals, law)


def one_term(term: Expr, goal: Expr, index: Symbol, members: Members) -> Iterator[Comparison]:
    """A sum of terms that are not negative bounds each of them, as a supremum would."""
    operator = Operator.of(term)
    if operator and operator.name == "sum" and "?" not in operator.form and not is_array(term):
        sign = under(within(operator, index), at_most(0, operator.at(index)))
        for points in _points(operator, [node for node in walk(goal) if node.op == "apply"]):
            for goals, law in _in_range(operator, points, members) if [*points] == [operator.index] else ():
                if law == _BOUNDS and (operator.form == ".." or events_of(operator, index)):
                    yield Comparison(at_most(replace(operator.body, points), term), (*goals, sign), "it is one term")


def _values(term: Expr, sign: int, nodes: Sequence[Expr], members: Members) -> Iterator[tuple[Expr, Goals, str]]:
    """What it bounds, with what puts the points in range. That may be an extremum again."""
    operator = Operator.of(term)
    if operator and EXTREMA.get(operator.name) == sign and not is_array(term) and "?" not in operator.form:
        for points in _points(operator, nodes):
            for goals, law in _in_range(operator, points, members):
                yield (value := replace(operator.body, points)), goals, law
                for inner, more, other in _values(value, sign, nodes, members):
                    yield inner, goals + more, _GRANTED if _GRANTED in (law, other) else law


def _points(operator: Operator, nodes: Sequence[Expr]) -> Iterator[Points]:
    """Values of its variables that make terms of its body ones that are written."""
    points = [node for node in walk(operator.body, *operator.ranging) if _is_its_point(node, operator)]
    points += [operator.index] * (operator.name == "sum")
    holes = {point: Symbol(f"point{k}", sort_of(point), "hole") for k, point in enumerate(points)}
    options: dict[Symbol, dict[Expr, None]] = {x: {} for x in holes.values()}
    parts = [part for part in walk(replace(operator.body, holes)) if part.args and not part.free.isdisjoint(options)]
    for part, node in product(reversed(parts), nodes):
        if part.op == node.op:
            values = match(part, node, [*options, *(y for y in part.free if y.origin == "bound")], {}) or {}
            for x in (x for x in options if x in values and is_closed(values[x])):
                options[x][values[x]] = None
    for choice in islice(product(*options.values()), _MOST_POINTS * len(points) * (not is_array(operator.body))):
        chosen = dict(zip(points, choice, strict=True))
        if not any(_captures(operator.body, *pair) for pair in chosen.items()):
            yield chosen


def _captures(body: Expr, point: Expr, value: Expr) -> bool:
    """Whether a mean, a probability or a derivative that holds the point still would act on the value in its place."""
    for node in (node for node in walk(body) if is_opaque(node) and point in walk(node)):
        name = operator.name if (operator := Operator.of(node)) else name_of(node)
        is_a_mean = name in ("E", "var", "Var", "Cov") or is_a_probability(node)
        if name == "derivative" or (is_a_mean and not is_fixed(value)):
            return True
    return False


def _is_its_point(node: Expr, operator: Operator) -> bool:
    return node.op == "apply" and name_of(node) == "point" and node.args[1] is operator.index


def _in_range(operator: Operator, points: Points, members: Members) -> Iterator[tuple[Goals, str]]:
    """What is left to show of that, if anything can be, with the law to cite."""
    [value, *more] = points.values()
    if operator.form == "..":
        if not more and (_is_whole(value) or members.holds(ranges_over(operator, value))):
            yield tuple(between(operator, value)), _BOUNDS
        return
    events = [replace(each, points) for each in conditions(operator, operator.index) if each not in points]
    if (best := Operator.of(value)) and best.name in ("argmin", "argmax"):
        own = {node: value for node in walk(*best.ranging) if _is_its_point(node, best)}
        members = members.knowing([replace(each, own) for each in conditions(best, best.index)] * (len(own) == 1))
    if (goals := _left_to_show(events, members)) is not None:
        yield goals, _BOUNDS
    elif len(events) == 1 and not more and _is_customary(events[0], operator, members):
        yield (), _GRANTED


def _is_whole(value: Expr) -> bool:
    is_of_counts = all(
        isinstance(x, Symbol) and (x.kind is Kind.INTEGER or x.name in "ijkmnstKNT") for x in outermost(value)
    )
    return is_of_counts and all(node.op in ("+", "-", "symbol") or as_integer(node) is not None for node in walk(value))


def _is_customary(event: Expr, operator: Operator, members: Members) -> bool:
    r"""As ``\hat h \in H`` is for a supremum over ``h \in H``, if nothing is said of where that point lies."""
    if name_of(event) != "# in #":
        return False
    point, space = event.args[1:]
    is_placed = any(
        name_of(each) == "# in #" and name_of(each.args[1]) == name_of(point)
        for each in members.events
        if each.args[2:] != (space,)
    )
    is_a_name = name_of(space)[:1].isalpha() and not space.args and not name_of(space).endswith("_bb")
    return is_a_name and not is_placed and name_of(point).partition("_")[0] == operator.index.name.partition("_")[0]


def _left_to_show(events: list[Expr], members: Members) -> tuple[Expr, ...] | None:
    """The relations among the events, if the others are known."""
    parts = (part for each in events if not members.holds(each) for part in taken_apart(each))
    relations = [relation(each) for each in parts if not members.holds(each)]
    return tuple(each for each in relations if each) if all(relations) else None


def wider(first: Expr, second: Expr, index: Symbol, members: Members) -> Iterator[Comparison]:
    """Two suprema or two infima, over different ranges."""
    one, other = Operator.of(first), Operator.of(second)
    if one and other and one.kind is not other.kind and EXTREMA.get(one.name, 0) == EXTREMA.get(other.name):
        narrow, wide = (one, other)[:: EXTREMA[one.name]]
        if not is_array(first) and (inclusion := _inclusion(narrow, wide, index, members)) is not None:
            goals = (
                under(within(narrow, index), each) for each in (at_most(one.at(index), other.at(index)), *inclusion)
            )
            yield Comparison(at_most(first, second), tuple(goals), WIDER, events_of(narrow, index))


def _inclusion(narrow: Operator, wide: Operator, index: Symbol, members: Members) -> tuple[Expr, ...] | None:
    """What puts the one range within the other."""
    if narrow.form == wide.form == "..":
        return tuple(between(wide, wide.variable(index)))
    if {*narrow.form, *wide.form} != {"_"}:
        return None
    given, wanted = conditions(narrow, index), conditions(wide, index)
    points = [
        {node for node in walk(*each) if node.op == "apply" and name_of(node) == "point"} for each in (given, wanted)
    ]
    if points[0] != points[1] or not any(form_of(each) == "event" for each in wanted):
        return None
    return _left_to_show([each for each in wanted if each not in points[1]], members.knowing(events_of(narrow, index)))


def rescaled(first: Expr, second: Expr, index: Symbol) -> Iterator[Comparison]:
    """Two objectives that differ by a positive factor, and by terms that are free of the variable."""
    one, other = Operator.of(first), Operator.of(second)
    if one and other and one.kind is other.kind and one.name in ("argmin", "argmax") and not is_array(one.body):
        top, bottom = (
            total(term for term in normal_form(each.at(index)).summands() if index in term.tree.free)
            for each in (one, other)
        )
        if top and bottom and index not in (scale := (top / bottom).cancelled().tree).free:
            yield Comparison(equal(first, second), (less(0, scale),), "a positive multiple has the same extremum")
