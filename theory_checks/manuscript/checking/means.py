"""Laws of conditional means, and of means against probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.build import replace as replace_parts
from ...terms.logic import ORDERS, all_of, at_most, equal, negate
from ...terms.tree import TRUE, ZERO, Expr, Kind, Number, Symbol, walk
from ..meaning.linearity import variation
from ..meaning.opaque import NUMBER, Operator, form_of, is_array, name_of, operators_among, outermost, sort_of, unknown
from ..meaning.translation import AT
from .events import Chance, coefficient, formula, key
from .laws import Comparison, Law
from .probabilities import are_equal, chances

_MOST = 6
_TOWER, _TOTAL = "the tower rule", "the law of total expectation"
_OUTCOME = Symbol("outcome", Kind.INTEGER, "bound")
Means = list[tuple[Expr, Operator]]


def means_among(nodes: Sequence[Expr]) -> Means:
    return operators_among(nodes, "E")[:_MOST]


def mean_of(tree: Expr) -> Expr:
    return Operator("E", "", _OUTCOME, tree, ()).over(tree)


def among_means(nodes: Sequence[Expr]) -> Iterator[Law]:
    means = means_among(nodes)
    found = chances(nodes) if means else []
    for term, mean in means:
        yield from _tower(term, mean)
        yield from _of_a_chance(term, mean, [each for each in found if not each.is_an_indicator])
        yield from _by_its_density(term, mean, nodes)
    for (term, outer), (other, joint) in product(means, means):
        if _is_iterated(outer, joint):
            yield equal(term, other), _TOWER
    for (first, one, body), (second, two, other) in combinations(_on_events(means, found), 2):
        if body is other and are_equal(negate(first.event), second.event):
            yield equal(mean_of(body), first.term * one + second.term * two), _TOTAL
    for (chance, term, body), each in product(_on_events(means, found), found):
        if _is_a_plain_indicator(each) and are_equal(chance.event, each.event):
            yield equal(chance.term * term, mean_of(each.term * body)), "it is a conditional mean"


def _by_its_density(term: Expr, mean: Operator, nodes: Sequence[Expr]) -> Iterator[Law]:
    r"""A mean over ``z \sim q`` is the integral or the sum against ``q(z)``, over all its values."""
    if [*map(name_of, mean.ranging)] != ["# ~ #"] or is_array(term):
        return
    drawn, law = mean.ranging[0].args[1:]
    law = law.args[1] if name_of(law) == AT else law
    if name_of(law) in ("F", "G"):  # These are kept for distribution functions.
        return
    for node, total in operators_among(nodes, "sum", "int"):
        total = total.renamed(mean.index)
        variable = (
            unknown("point", sort_of(drawn), total.index, ZERO) if is_array(drawn) else total.variable(total.index)
        )
        is_over_all = total.ranging in ((), (variable,)) and name_of(drawn) == "point" and not is_array(node)
        densities = (x for x in outermost(total.body) if name_of(x) == name_of(law) and total.index in x.free)
        for density in densities if is_over_all and "?" not in total.form else ():
            own = replace_parts(law, {drawn: variable})
            is_its_density = own is density or (not law.args and density.args[1:] == (variable,))
            if is_its_density and not normal_form(total.body - density * replace_parts(mean.body, {drawn: variable})):
                yield equal(term, node), "it is the mean against its density"


def _parts(mean: Operator, sign: str) -> list[Expr]:
    return [canonical(each) for each, own in zip(mean.ranging, mean.form, strict=False) if own == sign]


def _is_a_variable(condition: Expr) -> bool:
    """And not an event, given which a mean is a mere number."""
    is_an_event = any(form_of(node) == "event" or "cap" in name_of(node) for node in walk(condition))
    return not is_an_event and name_of(condition).removesuffix("_cal").removesuffix("_bar") not in tuple("ABCDE")


def _knows_less(outer: Operator, inner: Operator) -> bool:
    """Whether all that the outer mean is conditioned on is known to the inner."""
    if not outer.form or ({*outer.form + inner.form} == {"|"} and {*_parts(outer, "|")} <= {*_parts(inner, "|")}):
        return True
    if (outer.form, inner.form) != ("|", "|") or name_of(outer.ranging[0]) not in ("F_cal", "F_scr", "F", "H_cal"):
        return False
    earlier, later = outer.ranging[0].args, inner.ranging[0].args
    is_a_filtration = len(earlier) == len(later) == 2 and earlier[0] is later[0] and form_of(outer.ranging[0]) == "_"
    return is_a_filtration and (normal_form(later[1] - earlier[1]).rational or 0) > 0


def _tower(term: Expr, mean: Operator) -> Iterator[Law]:
    """The inner mean stands as a factor, beside what is known to it."""
    parts = outermost(mean.body)
    for part, inner in means_among(parts):
        is_in_time = inner.form == "_" and {*map(name_of, outermost(inner.ranging[0]))} in ({"t"}, {"k"})
        is_conditional = is_in_time or ({*inner.form} == {"|"} and all(map(_is_a_variable, inner.ranging)))
        is_known = not any(variation(inner)(other) for other in parts if other is not part)
        is_new = mean.form or mean.body is not part  # Else linearity gives it.
        if is_conditional and is_known and is_new and _knows_less(mean, inner) and _is_linear(mean.body, part):
            yield equal(term, mean.over(replace_parts(mean.body, {part: inner.body}))), _TOWER


def _is_linear(tree: Expr, part: Expr) -> bool:
    other = Symbol("other", sort_of(part), "bound")
    return not normal_form(replace_parts(tree, {part: part + other}) - tree - replace_parts(tree, {part: other}))


def _is_iterated(outer: Operator, joint: Operator) -> bool:
    """Whether they are ``E_U E_V[f | U]`` and ``E_{U,V} f``."""
    inner = Operator.of(outer.body)
    if not inner or inner.name != "E" or {*outer.form + joint.form} != {"_"} or "|" not in inner.form:
        return False
    drawn, is_free = {*_parts(outer, "_")}, inner.index not in inner.body.free and joint.index not in joint.body.free
    is_split = drawn == {*_parts(inner, "|")} and drawn | {*_parts(inner, "_")} == {*_parts(joint, "_")}
    return is_free and is_split and canonical(inner.body) is canonical(joint.body)


def _of_a_chance(term: Expr, mean: Operator, probabilities: list[Chance]) -> Iterator[Law]:
    """The mean of an indicator, or of a conditional probability."""
    for inner in chances([mean.body]) if {*mean.form} <= {"|"} else ():
        conditions = [x.args[2] for x in mean.body.args if name_of(x) == r"# \mid #"]
        is_averaged = not mean.form and len(mean.body.args) == 2 and conditions and _is_a_variable(conditions[0])
        for each in (each for each in probabilities if not each.measure[1:] and are_equal(inner.event, each.event)):
            if key(each.condition) == key(all_of(*map(formula, mean.ranging))):
                if _is_a_plain_indicator(inner):
                    yield equal(term, each.term), "it is the mean of an indicator"
                elif is_averaged and inner.measure == each.measure:
                    yield equal(term, each.term), _TOWER


def _is_a_plain_indicator(chance: Chance) -> bool:
    return chance.is_an_indicator and chance.condition is TRUE and not chance.measure[1:]


def _plain(found: list[Chance]) -> list[Chance]:
    return [each for each in found if not each.is_an_indicator and each.condition is TRUE and not each.measure[1:]]


def _on_events(means: Means, found: list[Chance]) -> list[tuple[Chance, Expr, Expr]]:
    """Each mean given an event whose probability is written: that, the mean, and what it is the mean of."""
    return [
        (chance, term, canonical(mean.body))
        for (term, mean), chance in product(means, _plain(found))
        if {*mean.form} == {"|"} and are_equal(all_of(*map(formula, mean.ranging)), chance.event)
    ]


def by_means(goal: Expr, index: Symbol) -> Iterator[Comparison]:
    nodes, terms = list(walk(goal)), outermost(goal)
    if not (means := means_among(terms)) or is_array(goal.args[0]):
        return
    found = chances(terms)
    for chance, term, body in _on_events(means, found) if goal.op in ORDERS else ():
        if not is_array(body) and canonical(mean_of(body)) in map(canonical, terms):
            yield Comparison(at_most(chance.term * term, mean_of(body)), (at_most(0, body),), _TOTAL)
    inside = [each for each in chances(nodes) if _is_a_plain_indicator(each) and each.term not in terms]
    indicators = {x.term: mean_of(_indicator(x, inside)) for x in _plain(found) if inside and not x.term.args[2:]}
    if indicators:
        yield Comparison(goal, (replace_parts(goal, indicators),), "it is the mean of an indicator")
    for term, operator in operators_among(terms):
        yield from _of_tails(term, operator)
        yield from _fatou(term, operator, index)


def _indicator(chance: Chance, written: list[Chance]) -> Expr:
    """That of its event, as the paper writes it."""
    own = unknown(name_of(written[0].term), NUMBER, chance.term.args[1], form="(", is_fixed=False)
    return next((each.term for each in written if are_equal(chance.event, each.event)), own)


def _of_tails(term: Expr, integral: Operator) -> Iterator[Comparison]:
    is_of_all_levels = integral.form == ".." and integral.ranging[0] is ZERO and name_of(integral.ranging[1]) == "infty"
    for chance in _plain(chances([integral.body])) if integral.name == "int" and is_of_all_levels else ():
        level = integral.variable(integral.index)
        if chance.event.op in ORDERS and (slope := -coefficient(level, gap(chance.event))) > 0:
            value = canonical(gap(chance.event) / Number(slope) + level)
            if integral.index not in value.free:
                yield Comparison(equal(term, mean_of(value)), (at_most(0, value),), "it is the integral of the tails")


def _fatou(term: Expr, mean: Operator, index: Symbol) -> Iterator[Comparison]:
    limit = Operator.of(mean.body)
    if mean.name == "E" and not mean.form and limit and limit.name == "liminf" and not is_array(term):
        bound = replace(limit, body=mean_of(limit.body))
        yield Comparison(at_most(term, bound.over(bound.body)), (at_most(0, limit.at(index)),), "Fatou's lemma")
