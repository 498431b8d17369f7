"""Bounds on the n-th point of an iteration. One step is proved by interpolation, and induction carries it on."""

from collections.abc import Iterator
from functools import partial

from ...kernel import rules
from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, total
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.build import body_at, call, replace, substitute
from ...terms.kinds import kind
from ...terms.logic import ORDERS, at_most, for_all, implies
from ...terms.sets import constraints, integer_range
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Call, Expr, Kind, Number, Symbol, walk
from ..context import Context, Stuck
from ..instances import last_indices
from ..rewriting import chained, left_side, rewritten, rewritten_back, right_side
from ..sums.induction import Scheme, generalised, induction, new_index
from ..sums.operators import Operator, operators_in, whole_number
from ..sums.sequences import on_sequences
from ..univariate import divisor
from .goals import speaks_of_functions
from .inequalities import is_condition
from .interpolation import by_interpolation
from .quadratic import is_length, is_vector, linear, quadratic
from .setting import Setting

_DEPTH = 3


class _Iteration:
    """A fact that gives each term of a sequence from the one before."""

    def __init__(self, context: Context, goal: Expr) -> None:
        self.context, self.goal, self.unknowns = context, goal, Setting(context, goal).unknowns
        facts = [fact.conclusion for fact in context.facts]
        self.steps = [f for f in facts if isinstance(f, Binder) and f.op == "ForAll" and self._later(f)]
        if not self.steps or goal.op not in ORDERS:
            raise Stuck
        self.step = next((each for each in self.steps if self._later(each)[0] in goal.free), self.steps[0])
        self.x, self.first = self._later(self.step)[0], self.step.args[0].args[0]
        if all(
            canonical(self.step.variable + 1) is not canonical(node.args[1]) for node in self._terms(self.step.body)
        ):
            self.first = canonical(self.first - 1)
        self.conditions = [f for f in facts if isinstance(f, Binder) and is_condition(f)]
        symbols = {x for tree in (goal, *facts) for x in tree.free if x.sort == self.x.sort._replace(parameters=())}
        self.centres = sorted(
            (
                x
                for x in symbols
                if is_vector(x)
                or any(x is node.args[-1] for node in walk(goal, *facts) if node.op in ("apply", "grad"))
            ),
            key=lambda x: (x not in goal.free, x.name),
        )

    def _later(self, fact: Binder) -> list[Symbol]:
        """The sequences that it has at two indices."""
        nodes = [node for node in walk(fact.body) if node.op == "apply" and len(node.args) == 2]
        moving = [node.args[0] for node in nodes if fact.variable in node.free and node.args[1].is_plain]
        is_a_range = fact.args[0].op == ".."
        return [
            x for x in moving if is_a_range and isinstance(x, Symbol) and x in self.unknowns and moving.count(x) > 1
        ]

    def _terms(self, tree: Expr) -> list[Expr]:
        return [node for node in walk(tree) if node.op == "apply" and node.args[0] is self.x]

    def at(self, index: Expr) -> Expr:
        return Call("apply", (self.x, index))

    def invariants(self, n: Symbol) -> Iterator[Expr]:
        """Claims from which the goal may follow, and which may carry over from n to n + 1."""
        start = self.at(self.first)
        given = (fact.conclusion for fact in self.context.facts if fact.conclusion.op == "<=")
        radii = {right: left for left, right in (fact.args for fact in given) if start in walk(left) and right.free}
        form = normal_form(replace(gap(self.goal), {r: v for r, v in radii.items() if r not in self.step.free}))
        rates = [
            atom
            for atom in form.atoms
            if n in atom.tree.free and self.unknowns.isdisjoint(atom.tree.free) and atom.tree is not n
        ]
        if not (operators_in(self.goal) and start in walk(self.goal)):
            yield self.goal
        for rate in (Form.term(tuple(p for p in term if p[0] in rates)).tree for term in form.terms):
            for measure in self._measures() if rate is not ONE else ():
                yield at_most(replace(measure, {start: self.at(n)}), rate * measure)
        if n in (scale := divisor(form)).tree.free:
            form = (form * scale).cancelled()
        if potential := self._potential(form, n):
            ends = [canonical(node.args[1] + 1) for node in operators_in(self.goal) if n in node.args[1].free]
            for last in dict.fromkeys([*ends[:1], n]):
                yield at_most(replace(potential.tree, {start: self.at(last)}), form.tree)
        if not _ranging(self.goal) and (move := self._move(n)) and n not in move[0].free:
            distance, *gaps = [*self._measures()] or [ZERO]
            for each in gaps[:1]:  # The potential of gradient descent on a convex function.
                later = distance + 2 * move[0] * (n - self.first) * each
                yield at_most(replace(later, {start: self.at(n)}), distance)

    def _move(self, k: Symbol) -> tuple[Expr, Expr] | None:
        """The size of the step from the k-th point, and the vector that it multiplies."""
        step = body_at(self.step, k)
        if step.op != "==" or step.args[0] is not self.at(k + 1):
            return None
        moved = step.args[1].args[1] if step.args[1].op == "proj" else step.args[1]
        if len(move := linear(self.at(k) - moved, self.unknowns) or {}) != 1:
            return None
        [(direction, size)] = move.items()
        return size.tree, next((node for node in walk(moved) if canonical(node) is direction), direction)

    def _measures(self) -> Iterator[Expr]:
        """Of how far the first point is from being optimal."""
        start = self.at(self.first)
        for z in self.centres[:1]:
            yield _square(start - z)
            yield from dict.fromkeys(
                body_at(each, start) - body_at(each, z) for each in self.conditions if each.variable.sort == z.sort
            )

    def _potential(self, form: Form, n: Symbol) -> Form:
        """What the bound has of the first point, such as ``norm(x[0] - z)**2/(2*eta)`` or ``f(x[0]) - f(z)``."""
        start = self.at(self.first)
        fixed = total(part for part in form.summands() if n not in part.tree.free).cancelled()
        entries = quadratic(fixed.tree, self.unknowns)
        row = {b if a is start else a: c for (a, b), c in entries.items() if start in (a, b)}
        found = Form.number(0)
        if start in row:
            offset = call(
                "+", start, *((c / row[start] / 2).cancelled().tree * y for y, c in row.items() if y is not start)
            )
            found += row[start] * normal_form(_square(offset))
        values = {b: c for (a, b), c in entries.items() if a is ONE}
        if any(start in walk(b) for b in values):
            found += total(c * normal_form(b) for b, c in values.items())
        return found.cancelled()

    def one_step_bounds(self, k: Symbol) -> Iterator[list[Expr]]:
        """The classical estimates of a gradient step. Each comes in forms from the most to the least direct."""
        now, later = self.at(k), self.at(k + 1)
        if not (move := self._move(k)):
            return
        (eta, g), nodes = move, walk(*(body_at(each, k) for each in _ranging(self.goal)))
        values = [node for node in nodes if node.op == "apply" and node.args[-1] is now]
        facts = [body_at(f, k) if f.op == "ForAll" and f.variable.kind is Kind.INTEGER else f for f in self._binders()]
        parts = [part for fact in facts for part in walk(fact)]
        bounds = [
            p.args[1]
            for p in parts
            if p.op == "Lipschitz" or (p.op == "<=" and is_length(p.args[0]) and p.args[0].args[0].op == g.op)
        ]
        for smooth in (each for each in self.conditions if each.op == "Smooth" and not values):
            gain = eta * (1 - smooth.args[1] * eta / 2) * _square(g)
            yield [at_most(body_at(smooth, later), body_at(smooth, now) - gain)]
        for z in self.centres[:1]:
            regret = (
                values[0] - replace(values[0], {now: z})
                if values
                else call("dot", g, now - z)
                if shape(g)
                else g * (now - z)
            )
            squares = [*(bound**2 for bound in bounds[:1]), _square(g)]
            rates = [1 - eta * p.args[1] for p in parts if p.op == "StronglyConvex" and values][:1]
            for rate in *rates, ONE:
                distance = rate * _square(now - z) - 2 * eta * regret
                yield [at_most(_square(later - z), distance + eta**2 * each) for each in squares]

    def _binders(self) -> list[Binder]:
        return [fact.conclusion for fact in self.context.facts if isinstance(fact.conclusion, Binder)]


def _ranging(goal: Expr) -> list[Binder]:
    return [node for node in evaluated_parts(goal) if isinstance(node, Binder) and node.op in ("Sum", "Inf", "Sup")]


def _square(term: Expr) -> Expr:
    return call("norm", term) ** 2 if shape(term) else term**2


def by_a_potential(context: Context, goal: Expr) -> Theorem | None:
    iteration, m = _Iteration(context, goal), new_index(context, goal)
    for n, low in _counts(context, goal):
        for claim in dict.fromkeys(iteration.invariants(n)):
            with context.trying(1 / 2):
                if claim is not goal and not by_interpolation(context.assuming(claim), goal):
                    continue
                found = induction(context.at_depth(0), m, generalised(claim, n, m), low, n, Scheme(), partial(_step, m))
                if claim is goal:
                    return found
                context.by(rules.implication, implies(claim, goal))
                return context.by(rules.modus_ponens, implies(claim, goal))
    return None


def for_any_number_of_steps(context: Context, goal: Expr) -> Theorem | None:
    """Too many steps for one combination: the goal may hold with any n in place of their number."""
    before, last = last_indices(goal)
    n = context.fresh("n", Kind.INTEGER, goal)
    claim, domain = replace(goal, {Number(last): n}), integer_range(before + 1, last)
    if not by_a_potential(context.assuming(*constraints(n, domain)), claim):
        return None
    general = context.by(rules.generalisation, for_all(n, domain, claim), n)
    return context.by(rules.instance, general.conclusion, Number(last))


def _counts(context: Context, goal: Expr) -> list[tuple[Symbol, Expr]]:
    """The integers that may be the number of steps, each with its least value."""
    sizes = {x for each in goal.free for sort in (each.sort, *each.sort.parameters) for x in sort.sizes}
    bounds = (fact.conclusion.args for fact in context.facts if fact.conclusion.op == "<=")
    lows = {n: low for low, n in bounds if isinstance(n, Symbol) and kind(low) is kind(n) is Kind.INTEGER}
    return [(n, low) for n, low in lows.items() if n in goal.free - sizes]


def _step(m: Symbol, context: Context, goal: Expr) -> Theorem:
    """With the last term of each sum, and the last factor of each power, set apart."""
    setting = Setting(context, goal)
    setting.require_values(depth=1)
    equations = [each for node in evaluated_parts(goal) if (each := _last_apart(setting, node, m))]
    plainer = replace(goal, {left_side(each): right_side(each) for each in equations})
    if not (theorem := by_interpolation(context, plainer)):
        raise Stuck
    return rewritten_back(context, goal, equations) if equations else theorem


def _last_apart(setting: Setting, node: Expr, m: Symbol) -> Theorem | None:
    if node.op == "**" and m in node.args[1].free and m not in node.args[0].free:
        base, power = node.args
        earlier = substitute(power, {m: m - 1})
        if (steps := whole_number(power - earlier)) is None:
            return None
        found = setting.bare.lemma("powers.sum_in_exponent", x=base, a=canonical(earlier), b=steps)
        return setting.bare.by(rules.restatement, found.conclusion, call("==", node, right_side(found)))
    if node.op not in ("Sum", "Product"):
        return None
    operator = Operator(setting.context, node)
    if operator.count == 0:
        return operator.law("empty")
    if operator.count:
        return setting.context.by(rules.written_out, node)
    if m not in operator.high.free:
        return None
    cut = operator.law("split", c=canonical(operator.high - 1))
    last = setting.context.by(rules.written_out, right_side(cut).args[1])
    return chained(setting.context, cut, rewritten(setting.context, right_side(cut), [last]))


def by_summing_the_steps(context: Context, goal: Expr) -> Theorem | None:
    """The bound on one step becomes a recurrence, which the methods for sequences sum."""
    iteration, k = _Iteration(context, goal), context.fresh("k", Kind.INTEGER, goal)
    if not _ranging(goal):
        return None
    domain = iteration.step.args[0]
    inside = context.assuming(*constraints(k, domain))
    for bounds in iteration.one_step_bounds(k):
        with context.trying(3 / 4):
            if bound := next((each for each in bounds if by_interpolation(inside, each)), None):
                recurrence = context.by(rules.generalisation, for_all(k, domain, bound), k)
                used = {f.conclusion for f in context.facts if speaks_of_functions(f.conclusion)}
                there = context.without({*used, *iteration.steps}).knowing(recurrence)
                if theorem := on_sequences(there.at_depth(_DEPTH), goal):
                    return theorem
    return None
