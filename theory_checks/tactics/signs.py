"""The cheap tactics for a relation: its value, its range, linear arithmetic, and the signs of its factors."""

from flint import ctx, fmpq

from ..kernel import rules
from ..kernel.algebra import Factor, gap
from ..kernel.theorem import Theorem
from ..numerics.point import Evaluator
from ..numerics.values import Undecided, Undefined
from ..polynomial.forms import Form, Role
from ..polynomial.normal import is_never_0, normal_form
from ..semantics.definedness import is_total
from ..terms.arithmetic import multiply
from ..terms.kinds import kind
from ..terms.logic import RELATIONS, at_most, less, unequal
from ..terms.tree import FALSE, ZERO, Call, Expr, Kind, Number
from .context import Context, Stuck
from .linear import fact_rows, from_bound, lower_bound, rearranged, related, unknowns
from .logic import split
from .ranges import plain_ranges, ranges
from .rewriting import divisor_is_not_0, normalised

_PRECISIONS = (64, 256, 2048)


def by_evaluation(context: Context, goal: Expr, work: float = 20_000) -> Theorem | None:
    for bits in () if goal.free else _PRECISIONS:
        try:
            with ctx.workprec(bits), context.budget.at_most(work):
                if (truth := Evaluator({}, context.budget).truth(goal)) is not None:
                    return context.by(rules.evaluation, goal, bits) if truth else None
        except Undecided:
            continue
        except Undefined:
            return None
    return None


def by_normal_form(context: Context, goal: Expr) -> Theorem | None:
    """The sides differ by a rational."""
    difference = normal_form(gap(goal)).rational
    if difference is not None and RELATIONS[goal.op](0, difference):
        return context.by(rules.combination, goal, ())
    return None


def by_plain_ranges(context: Context, goal: Expr) -> Theorem | None:
    return plain_ranges(context).prove(goal)


def by_ranges(context: Context, goal: Expr) -> Theorem | None:
    return ranges(context).prove(goal)


def by_linear_arithmetic(context: Context, goal: Expr) -> Theorem | None:
    """An order or ``False``, from the facts, the ranges of their terms, and the lemmas on bounds."""
    return context.once((by_linear_arithmetic, goal), lambda: _linearly(context, goal))


def _linearly(context: Context, goal: Expr) -> Theorem | None:
    facts = fact_rows(context)
    if goal is FALSE:
        form, start = Form.number(0), [unknown for row in facts for unknown in unknowns(row.form)]
        facts, constant = [row for row in facts if unknowns(row.form)], [r for r in facts if not unknowns(r.form)]
    else:
        form, constant = form_of_gap(context, goal), []
        start = list(unknowns(form))
    return from_bound(context, goal, lower_bound(context, form, constant + related(start, facts, ranges(context).rows)))


def form_of_gap(context: Context, goal: Expr) -> Form:
    """For a relation that is defined. Its atoms are then known to be defined too."""
    if not is_total(difference := gap(goal)):
        normalised(context, difference)
    return normal_form(difference)


def by_given_equations(context: Context, goal: Expr) -> Theorem | None:
    """An equation as a combination of others, or as two orders."""
    if kind(goal.args[0]) > Kind.COMPLEX:
        return None
    form = form_of_gap(context, goal)
    equations = [row for row in fact_rows(context) if row.relation == "=="]
    bound = lower_bound(context, form, related(unknowns(form), equations, lambda _: [])) if equations else None
    if bound and bound.value == 0:
        return context.by(
            rules.combination, goal, tuple((Number(weight), row.factors) for weight, row in bound.weights)
        )
    left, right = goal.args
    if context.facts and context.holds(at_most(left, right)) and context.holds(at_most(right, left)):
        return context.lemma("order.antisymmetry", x=left, y=right)
    return None


def by_factors(context: Context, goal: Expr) -> Theorem | None:
    """An order or ``!=``, by the sign of each factor of its gap."""
    if kind(goal.args[0]) > Kind.COMPLEX:
        return None
    form = form_of_gap(context, goal)
    coefficient, powers = factors_of(form)
    if not coefficient or not powers or (len(powers) == 1 and powers[0][1] == 1):
        return None
    powers.sort(key=lambda each: (each[1] == 1, each[0].size))
    factors: list[Factor] = []
    doubtful: list[tuple[Expr, int]] = []
    for base, power in powers:
        if power < 0:
            divisor_is_not_0(context, form.tree, base)
        strict = goal.op == "<" or power < 0
        if goal.op == "!=":
            factors.append((context.prove(unequal(ZERO, base)).conclusion, power))
        elif power % 2 == 0 and not strict:
            factors.append((Call("Real", (base,)), power))
        elif power % 2 == 0 and context.attempt(unequal(base, ZERO)):
            factors.append((context.lemma("order.positive_square", x=base).conclusion, power // 2))
        elif (
            power % 2 and (doubtful or (base, power) != (powers[-1][0], 1)) and (signed := _sign(context, base, strict))
        ):
            coefficient *= signed[0]
            factors.append((signed[1].conclusion, power))
        else:
            doubtful.append((base, power))
    if doubtful:
        rest = _with_sign(coefficient, doubtful)
        if not factors or (doubtful[1:] and not context.depth):
            return None
        factors.append((context.prove_instead(goal, Call(goal.op, (ZERO, rest))).conclusion, 1))
    return context.by(
        rules.combination, goal, ((Number(abs(coefficient) if doubtful else coefficient), tuple(factors)),)
    )


def _with_sign(coefficient: fmpq, powers: list[tuple[Expr, int]]) -> Expr:
    if powers[1:] or powers[0][1] != 1:
        return multiply(Number(1 if coefficient > 0 else -1), *(base**power for base, power in powers))
    return powers[0][0] if coefficient > 0 else (-normal_form(powers[0][0])).tree


def has_a_plain_factor(context: Context, goal: Expr) -> bool:
    """Then ``by_factors`` has passed the rest of the gap on, and a method for polynomials need not try this one."""
    _, powers = factors_of(form_of_gap(context, goal))
    return len(powers) > 1 and any(
        context.holds(less(ZERO, base)) or context.holds(less(base, ZERO)) for base, _ in powers
    )


def by_the_sign_of_a_factor(context: Context, goal: Expr) -> Theorem | None:
    """For factors that change sign together."""
    _, powers = factors_of(form_of_gap(context, goal))
    changing = [base for base, n in powers if powers[1:] and n % 2 and len(context.samples.signs(base)) != 1]
    if len(changing) < 2 or has_a_plain_factor(context, goal):
        return None
    return split(context.at_depth(context.depth + 1), at_most(ZERO, min(changing, key=lambda base: base.size)), goal)


def factors_of(form: Form) -> tuple[fmpq, list[tuple[Expr, int]]]:
    """A rational, and trees with their integer powers."""
    coefficient, monomial, factors = form.factored
    powers = [
        (atom.tree, e)
        if type(e) is int and atom.role is Role.PLAIN
        else (Form.term(((atom, e if is_never_0(atom) else abs(e)),)).tree, 1 if e > 0 or is_never_0(atom) else -1)
        for atom, e in monomial
    ]
    return coefficient, powers + [(factor.tree, power) for factor, power in factors]


def sign_of(context: Context, term: Expr, strict: bool) -> tuple[int, Theorem]:
    """1 with ``0 < term``, or -1 with ``term < 0``; with ``<=`` unless it is strict. The depth is the context's."""
    if signed := _sign(context, term, strict):
        return signed
    raise Stuck


def _sign(context: Context, term: Expr, strict: bool) -> tuple[int, Theorem] | None:
    order = less if strict else at_most
    options = [(1, order(ZERO, term)), (-1, order(term, ZERO))]
    values = plain_ranges(context).range(term)
    for ask in (context.holds, context.attempt) if context.depth else (context.holds,):
        for sign, goal in options[::-1] if values and values.is_nonpositive else options:
            if (ask == context.holds or not context.samples.refute(goal)) and (theorem := ask(goal)):
                return sign, theorem
    return None


def between_integers(context: Context, goal: Expr) -> Theorem | None:
    """With rounding in it, a whole gap need only be shown to exceed -1."""
    form = normal_form(gap(goal))
    if not any(atom.tree.op in ("floor", "ceiling") for atom in form.atoms) or kind(form.tree) is not Kind.INTEGER:
        return None
    whole = context.at_depth(context.depth + 1).lemma("order.previous_integer", m=0, n=form.tree)
    return rearranged(context, goal, whole.conclusion)


def by_strictness(context: Context, goal: Expr) -> Theorem | None:
    """``<`` from ``<=``, where the sides are known to differ."""
    left, right = goal.args
    core = form_of_gap(context, goal).primitive[1].tree
    has_reason = (
        core.op == "Abs"
        or context.recall(unequal(core, ZERO))
        or any(fact.conclusion.op == "!=" and not goal.free.isdisjoint(fact.conclusion.free) for fact in context.facts)
    )
    if has_reason and context.holds(at_most(left, right)) and context.holds(unequal(left, right)):
        return context.lemma("order.strictness", x=left, y=right)
    return None
