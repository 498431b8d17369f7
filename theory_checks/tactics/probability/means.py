"""Works an expectation out: by linearity, down to terms that the table of moments has, or to its definition."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...polynomial.normal import canonical, normal_form, standardised
from ...semantics.definedness import defined, evaluated_parts
from ...semantics.laws import has_weight, support
from ...terms.binding import is_joint
from ...terms.build import call, replace, substitute
from ...terms.logic import at_most, equal, less, negate
from ...terms.sets import ends
from ...terms.tree import INFINITIES, ONE, TRUE, ZERO, Call, Expr, Kind, Number, Operand, as_integer, walk
from ..closed_forms import as_stated, decide, has_operators, with_closed_forms
from ..context import FAILURES, Context, Method, Stuck
from ..matching import statement_of
from ..rewriting import (
    chained,
    flipped,
    left_side,
    reflexive,
    rewritten_back,
    rewritten_throughout,
    right_side,
    simplified,
)
from ..sums.linearity import separated
from ..vectors.coordinates import gathered
from .cuts import Cutting, has_kinks
from .directions import reduced
from .draws import Draw, on_event
from .growth import dominated
from .tables import fitting, shape_of, split_event

_STANDARD = Call("Normal", (ZERO, ONE))


def mean_value(context: Context, node: Expr) -> Theorem:
    return as_stated(context, found := Means(is_exact=True).of(context, node), equal(node, right_side(found)))


def by_domination(context: Context, goal: Expr) -> Theorem | None:
    """An expectation is defined if the size of its body is below what has one, and real if its body is."""
    if goal.args[0].op != "Expect":
        return None
    draw, body = Draw.of(context.at_depth(context.depth + 1), goal.args[0])
    found = exists(draw, body) if goal.op == "Defined" else draw.lemma("real", f=body)
    return as_stated(context, found, goal)


def by_fubini(context: Context, goal: Expr) -> Theorem | None:
    """A joint expectation is the iterated one, once that of its size is shown to exist."""
    if not (nodes := _joint_means(context.at_depth(context.depth + 1), goal)):
        return None
    context.at_depth(context.depth + 1).prove(replace(goal, {node: node.args[0] for node in nodes}))
    return rewritten_back(context, goal, [context.by(rules.selected_branch, node, 0, node.args[0]) for node in nodes])


def _joint_means(context: Context, tree: Expr) -> list[Expr]:
    nodes = [node for node in evaluated_parts(tree) if is_joint(node)]
    return [node for node in nodes if node.args[0].op == "Expect" and context.prove(node.args[1])]


def with_plain_means(context: Context, formula: Expr) -> Iterator[Theorem]:
    """Where the formula holds: ``an expectation with closed forms in its body == a nested one of the formula``."""
    joint = [node for node in evaluated_parts(formula) if is_joint(node)]
    sizes = [context.by(rules.some_branch, node).conclusion.args[0] for node in joint]
    for node in (node for node in (*evaluated_parts(formula), *sizes) if node.op == "Expect"):
        draw, body = Draw.of(context, node)
        if any(part.op == "Expect" for part in walk(body)) and (plain := with_closed_forms(draw.inside, body)):
            draw.remembering(flipped(draw.inside, plain))
            as_stated(context, context.prove(defined(node)), standardised(defined(node)))
            yield draw.lemma("congruence", f=right_side(plain), g=body)


def exists(draw: Draw, body: Expr) -> Theorem:
    """That the mean is defined."""
    claim, is_smooth = defined(draw.mean(body)), not has_kinks(body, draw.x)
    for name in ["finite", *["continuous"] * is_smooth]:
        with suppress(*FAILURES):
            return draw.context.recall(claim) or draw.lemma(name, f=body)
    shape = shape_of(body, draw.x) if is_smooth else None
    for name, values in fitting("tails", draw, shape):
        with suppress(*FAILURES):
            draw.as_another(body, reflexive(draw.context, left_side(draw.lemma(name, **values))))
            return draw.context.prove(claim)
    if shape and not shape.is_of_size and (as_integer(shape.r) or 0) >= (shape.r is not ZERO):
        raise Stuck  # A majorant is made of such terms, so it would be no easier.
    draw.inside.prove(defined(body))
    dominated(draw, body)
    return draw.context.prove(claim)


class Means:
    """Each method gives ``draw.mean(body) == value``.

    Unless it ``is_exact``, the value keeps tails, and whatever else the table of moments lacks, to be bounded.
    """

    def __init__(self, is_exact: bool) -> None:
        self.is_exact = is_exact

    def of(self, context: Context, node: Expr) -> Theorem:
        """What one round of the search has found serves the deeper ones too."""
        found: dict[bool, Theorem] = context.once((Means, standardised(node)), dict)
        if self.is_exact not in found:
            found[self.is_exact] = equation = self.of_body(*Draw.of(context.at_depth(max(context.depth, 1)), node))
            if not has_operators(right_side(equation)):
                found.setdefault(True, equation)
        return found[self.is_exact]

    def of_body(self, draw: Draw, body: Expr) -> Theorem:
        if draw.x not in body.free:
            return draw.lemma("constant", c=body)
        if draw.law.op == "Normal" and draw.law is not _STANDARD:
            return self.through(draw, body, "standard", f=body)
        if found := self._on_atoms(draw, body):
            return found
        plain = right_side(self._pointwise(draw, body))
        parts = separated(normal_form(plain), draw.x)
        try:
            values = [(c, self.of_term(draw, term)) for c, term in parts]
        except FAILURES:
            if len(parts) == 1:
                raise
            values = [(ONE, self.as_it_is(draw, plain))]
        whole = values[0][1] if len(values) == 1 and values[0][0] is ONE else draw.as_a_sum(plain, values)
        return draw.as_another(body, draw.as_another(plain, whole))

    def _on_atoms(self, draw: Draw, body: Expr) -> Theorem | None:
        """The body need not be defined at an atom that has no mass."""
        for name in filter(draw.has, ("never", "always", "atoms")):
            condition = statement_of(draw.full_name(name)).conditions[0]
            values = dict(zip(statement_of(draw.full_name(name)).symbols, draw.values(name, {"f": body}), strict=True))
            if draw.context.holds(substitute(condition, values)):
                return self.through(draw, body, name, f=body)
        return None

    def _pointwise(self, draw: Draw, body: Expr) -> Theorem:
        """``body == a plainer one``, with no inner operator that has a closed form, and no hyperbolic function."""
        inside = draw.inside
        steps = [with_closed_forms(inside, body) if any(n.op == "Expect" for n in walk(body)) else None]
        current = right_side(steps[0]) if steps[0] else body
        steps.append(rewritten_throughout(inside, current, _for_a_mean))
        return draw.remembering(chained(inside, *filter(None, steps)))

    def of_term(self, draw: Draw, term: Expr) -> Theorem:
        if draw.x not in term.free:
            return draw.lemma("constant", c=term)
        if draw.x.kind is Kind.VECTOR:
            with suppress(*FAILURES):
                return reduced(self, draw, term)
            return self.as_it_is(draw, term)
        if found := self._by_the_table(draw, term):
            return found
        if has_kinks(term, draw.x) and not (self.is_exact and draw.law.op == "Binomial"):
            with suppress(*FAILURES):
                return self._in_pieces(draw, term)
        return self.as_it_is(draw, term)

    def _in_pieces(self, draw: Draw, term: Expr) -> Theorem:
        cutting = Cutting(draw, term)
        draw, coefficients = draw.knowing(*cutting.known), dict[tuple[Expr, Expr], Expr]()
        for value, event in cutting.parts():
            for c, part in separated(normal_form(value), draw.x):
                coefficients[part, event] = canonical(coefficients.get((part, event), ZERO) + c)
        values = [(c, self.on_a_half_line(draw, *key)) for key, c in coefficients.items() if c is not ZERO]
        return draw.as_a_sum(term, values, lambda _, goal: cutting.agrees(goal))

    def on_a_half_line(self, draw: Draw, term: Expr, event: Expr) -> Theorem:
        if event is TRUE:
            return self.of_term(draw, term)
        body, x = on_event(term, event), draw.x
        is_upper, level = event.args[1] is x, event.args[event.args[0] is x]
        if self.is_exact and not draw.record.is_discrete:
            low, high = ends(support(draw.law))
            needs = [at_most(low, level)] * (low not in INFINITIES) + [at_most(level, high)] * (high not in INFINITIES)
            draw = draw.knowing(*(draw.context.prove(c if decide(draw.context, c) else negate(c)) for c in needs))
        if draw.inside.holds(event) or draw.inside.holds(negate(event)):
            return draw.as_another(body, self.of_term(draw, term if draw.inside.holds(event) else ZERO))
        if not self.is_exact and term is ONE:
            return self.as_it_is(draw, body)
        if draw.has("below") and not is_upper:
            last = level if event.op == "<=" else call("ceiling", level) - 1
            return self.through(draw, body, "below", f=term, t=last)
        if not is_upper and draw.has("symmetry"):
            mirrored, other = substitute(term, {x: -x}), Call(event.op, (canonical(-level), x))
            return self._mirrored(draw, body, on_event(mirrored, other))
        if not is_upper or draw.has("below"):
            return draw.as_a_sum(
                body, [(ONE, self.of_term(draw, term)), (-ONE, self.on_a_half_line(draw, term, negate(event)))]
            )
        if event.op == "<=" and draw.has("no_atom"):
            if level is not ZERO and not decide(draw.context, has_weight(draw.law)):
                return self.through(draw, body, "atoms", f=body)
            strictly = lambda *_: self.on_a_half_line(draw, term, less(level, x))  # noqa: E731
            return self.through(draw, body, "no_atom", None, strictly, f=term, t=level)
        return self._by_the_table(draw, body) or self.as_it_is(draw, body)

    def _mirrored(self, draw: Draw, body: Expr, mirrored: Expr) -> Theorem:
        term, event = split_event(mirrored, draw.x)
        plain = right_side(simplified(draw.inside.assuming(event).at_depth(0), term))
        parts = [(c, self.on_a_half_line(draw, part, event)) for c, part in separated(normal_form(plain), draw.x)]
        return self.through(draw, body, "symmetry", None, lambda _, node: draw.as_a_sum(draw.body(node), parts), f=body)

    def _by_the_table(self, draw: Draw, body: Expr) -> Theorem | None:
        shape = shape_of(body, draw.x)
        if shape and draw.has("tilt") and (shape.s, shape.q) != (ZERO, ZERO):
            term, event = split_event(body, draw.x)
            rest = canonical(term / call("exp", shape.s * draw.x + shape.q * draw.x**2))
            rest = on_event(rest, event) if shape.side else rest
            with suppress(*FAILURES):
                return self.through(draw, body, "tilt", f=rest, s=shape.s, q=shape.q)
        if shape and not self.is_exact and shape.side and shape.r is ZERO:
            return None
        for name, values in fitting("moments", draw, shape):
            with suppress(*FAILURES):
                if name != "moments.by_parts" or isinstance(values["r"], Number):
                    return self.through(draw, body, name, **values)
        return None

    def as_it_is(self, draw: Draw, body: Expr) -> Theorem:
        """For a body that cannot be taken apart."""
        if self.is_exact:
            return self.by_definition(draw, body)
        exists(draw, body)
        return reflexive(draw.context, draw.mean(body))

    def by_definition(self, draw: Draw, body: Expr) -> Theorem:
        if draw.has("atoms") and (draw.record.is_discrete or not decide(draw.context, has_weight(draw.law))):
            return self.through(draw, body, "atoms", f=body)
        term, event = split_event(body, draw.x)
        if not draw.has("positive"):
            return self.through(draw, body, "definition", f=body)
        with suppress(*FAILURES):
            exists(draw, body)
            if event.op == "<" and event.args[1] is draw.x and draw.has("above"):
                return self.through(draw, body, "above", f=term, t=event.args[0])
            return self.through(draw, body, "definition", f=body)
        draw.inside.prove(at_most(0, body))
        return self.through(draw, body, "positive", f=body)

    def through(
        self,
        draw: Draw,
        body: Expr,
        name: str,
        each: Method | None = None,
        inner: Method | None = None,
        /,
        **values: Operand,
    ) -> Theorem:
        """By a lemma whose left side has the body's values. The right side is worked out first, so it is defined.

        ``inner`` does the expectations on that side. An integral that defines the mean exists because the mean does.
        """
        context, right = draw.context, draw.statement(name, **values).args[1]
        is_given = name in ("definition", "above") and draw.has("positive")
        nodes = [node for node in evaluated_parts(right) if node.op == "Expect"]
        _joint_means(context, right)
        equations = [found for node in nodes if (found := (inner or self.of)(context, node))]
        value = replace(right, {left_side(each): right_side(each) for each in equations})
        if not is_given and not nodes and (closed := with_closed_forms(context, right)):
            equations, value = [closed], right_side(closed)
        if not is_given:
            reflexive(context, value)
        changed = [each for each in equations if left_side(each) is not right_side(each)]
        further = [rewritten_back(context, equal(right, value), changed)] if changed else []
        return draw.as_another(body, chained(context, draw.lemma(name, each, **values), *further))


def _for_a_mean(context: Context, node: Expr) -> Theorem | None:
    if node.op in ("cosh", "sinh"):
        return context.lemma(f"circular.{node.op}", x=node.args[0])
    return gathered(context, node)
