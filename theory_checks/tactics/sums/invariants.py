"""Stronger claims to prove by induction, where the goal drops a term that the step needs."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from ...kernel import rules
from ...kernel.algebra import gap
from ...polynomial.forms import Form, total
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import defined, evaluated_parts
from ...terms.arithmetic import add
from ...terms.binding import bind
from ...terms.build import body_at, call, replace, substitute
from ...terms.logic import at_most, less
from ...terms.tree import INFINITY, ZERO, Binder, Call, Expr, Kind, Symbol, walk
from ..closed_forms import closed_form
from ..context import FAILURES, Context
from ..instances import instances, opaque_terms
from ..linear import Row, rows_of
from ..rewriting import right_side
from ..univariate import coefficient, value_at
from .linearity import lined_up, plain
from .operators import Operator, among_numbers, operators_in, whole_number
from .recurrences import integer_facts
from .termwise import Sums, by_range


def invariants(context: Context, goal: Expr, n: Symbol, low: Expr) -> Iterator[Expr]:
    """For an order. Each is still about n."""
    form = normal_form(gap(goal))
    yield from _with_one_branch(context, goal, n)
    for sums in by_range(form)[0]:
        first = Operator(context, next(iter(sums)), goal)
        if n in first.high.free and first.high is not INFINITY:
            term = total(c * normal_form(body_at(node, first.high)) for node, c in sums.items()).cancelled()
            slacks = chain(
                _moved_starts(goal, first.high - first.low + 1),
                _for_the_delay(first, goal),
                _by_parts(context, term, n),
                _still_to_come(first, form, n),
                _carried_over(context, term, n),
            )
            yield from (Call(goal.op, (canonical(slack), form.tree)) for slack in slacks)
            yield from _by_an_integral(first, sums, goal)
    if not operators_in(goal) and any(node.op in ("norm", "Abs") for node in walk(goal.args[0])):
        moved = _moved_starts(goal, n - low) if len(_first_values(goal.args[1])) > 1 else ()
        yield from (Call(goal.op, (canonical(slack), form.tree)) for slack in moved)
    for fact in instances(context, opaque_terms(goal)):
        yield from _with_the_whole_potential(context, goal, fact.conclusion, n)
        # As in Gronwall's lemma, it is the bound on the latest term that has the recurrence.
        if operators_in(fact.conclusion):
            for _, rest in cancellations(context, form, fact.conclusion):
                yield at_most(0, rest.tree)
            smaller, *larger = fact.conclusion.args
            if fact.conclusion.op == "<=" and smaller is goal.args[0] ** 2:
                yield Call(goal.op, (call("sqrt", *larger), goal.args[1]))


def _with_one_branch(context: Context, goal: Expr, n: Symbol) -> Iterator[Expr]:
    """While ``Max(1, S)`` stays at 1, a bound that rests on it does not grow. One that rests on S does."""
    for node in evaluated_parts(goal.args[1]):
        if node.op == "Max" and len(moving := [arg for arg in node.args if n in arg.free]) == 1 and operators_in(node):
            stronger = Call(goal.op, (goal.args[0], replace(goal.args[1], {node: moving[0]})))
            yield from [stronger] * bool(context.holds(defined(stronger)))


def _for_the_delay(operator: Operator, goal: Expr) -> Iterator[Expr]:
    """In a sum of ``a[k]*f(S)``, S may stop one term early. A constant in the bound pays for that, as f falls."""
    larger = goal.args[1]
    constants = [part for part in larger.args if larger.op == "+" and part.is_plain and not operators_in(part)]
    for partial in (node for node in operators_in(operator.body) if whole_number(operator.k - node.args[1]) == 1):
        states = operator.at(operator.high + 1, partial), ZERO
        last, first = (canonical(replace(operator.body, {partial: s}) / body_at(partial, operator.k)) for s in states)
        if constants and operator.k not in last.free and operator.context.holds(defined(last / first)):
            yield add(*constants) * last / first


def _by_parts(context: Context, term: Form, n: Symbol) -> Iterator[Expr]:
    """Abel's summation: the slack in a hypothesis on the partial sums, times the last weight."""
    for fact in (fact for fact in integer_facts(context) if operators_in(fact.body)):
        for row in _rows_at(context, fact, n):
            for sums in by_range(row.form)[0]:
                last = total(c * normal_form(body_at(node, node.args[1])) for node, c in sums.items())
                atom = next((atom for atom in last.atoms if atom.tree.op in ("apply", "index")), None)
                if atom and (mine := coefficient(term, atom)) and (its := coefficient(last, atom)):
                    weight = (mine / its).cancelled()
                    yield from [(weight * row.form).tree] * (n in weight.tree.free and not operators_in(weight.tree))


def _rows_at(context: Context, fact: Binder, n: Symbol) -> list[Row]:
    with suppress(*FAILURES):
        return rows_of(context, context.at_depth(0).by(rules.instance, fact, n).conclusion)
    return []


def _still_to_come(operator: Operator, form: Form, n: Symbol) -> Iterator[Expr]:
    """The term may hold a sum or a product that decays by a factor. The later terms add a multiple of it."""
    for inner in (node for node in operators_in(operator.body) if operator.k in node.args[1].free):
        state = operator.at(operator.high + operator.k - inner.args[1], inner)
        if operator.k in (state := canonical(state)).free or not (before := canonical(substitute(state, {n: n - 1}))):
            continue
        with suppress(*FAILURES):
            trees = [form.tree, canonical(substitute(form.tree, {n: n - 1})), state, before]
            there = operator.context.assuming(less(operator.low, operator.high))
            now, then, late, early = (normal_form(right_side(each)) for each in lined_up(there, trees, plain))
            for atom in (atom for atom in early.atoms if atom.tree.op == inner.op):
                loss, decay = coefficient(now - then, atom), coefficient(late - early, atom)
                if loss and decay and n not in (multiple := (loss / decay).cancelled().tree).free:
                    yield multiple * state


def _carried_over(context: Context, term: Form, n: Symbol) -> Iterator[Expr]:
    """What the hypothesis on the last term takes from the next value of a potential."""
    for fact in instances(context, opaque_terms(term.tree)):
        for _, rest in cancellations(context, term, fact.conclusion):
            if (later := latest_parts(rest, n)) and operators_in(
                *(each.conclusion for each in instances(context, opaque_terms(later.tree)))
            ):
                yield later.tree


def latest_parts(form: Form, k: Symbol) -> Form:
    """Where a sequence occurs at two indices that move with k, the summands that have the later one."""
    values = [node for node in opaque_terms(form.tree) if node.op == "apply" and k in node.free]
    leads = {v: [whole_number(v.args[1] - w.args[1]) for w in values if w.args[0] is v.args[0]] for v in values}
    latest = {v for v, each in leads.items() if any(each) and all(n is not None and n >= 0 for n in each)}
    return total(part for part in form.summands() if latest.intersection(opaque_terms(part.tree))).cancelled()


def _with_the_whole_potential(context: Context, goal: Expr, fact: Expr, n: Symbol) -> Iterator[Expr]:
    """A hypothesis may bound the next value of a Lyapunov function, of which the goal keeps only a part."""
    form, known = normal_form(gap(goal)), {*map(canonical, opaque_terms(goal))}
    for row in rows_of(context, fact):
        later = latest_parts(row.form, n)
        for potential in later, value_at(later, n, n - 1):
            kept = total(part for part in potential.summands() if known.issuperset(opaque_terms(part.tree)))
            atom = next((atom for atom in kept.atoms if atom.tree.op == "apply"), None)
            if atom and potential - kept and (mine := coefficient(form, atom)) and (its := coefficient(kept, atom)):
                yield Call(goal.op, (((kept - potential) * mine / its).cancelled().tree, form.tree))


def _by_an_integral(operator: Operator, sums: Sums, goal: Expr) -> Iterator[Expr]:
    """A sum of ``a[k]*f(S)``, where S is the sum of a up to k, is near the integral of f. The goal may say less."""
    context, t = operator.context, operator.context.fresh("t", Kind.REAL, goal)
    for partial in (node for node in operators_in(operator.body) if node.args[1] is operator.k and len(sums) == 1):
        integrand = canonical(replace(operator.body, {partial: t}) / body_at(partial, operator.k))
        whole, is_above = operator.at(operator.high, partial), context.holds(less(sums[operator.node].tree, 0))
        if integrand.is_plain and operator.k not in integrand.free and len(operators_in(goal)) == 1:
            end = context.fresh("s", Kind.REAL, goal)
            integral = closed_form(
                among_numbers(context).assuming(less(0, end)), bind("Integral", t, integrand, ZERO, end)
            )
            if integral:
                yield at_most(
                    *(operator.node, substitute(right_side(integral), {end: whole}))[:: 1 if is_above else -1]
                )


def cancellations(context: Context, form: Form, fact: Expr) -> Iterator[tuple[Form, Form]]:
    """Each multiple of a fact's gap that takes a term of a sequence out of a form, and what it leaves."""
    for row in rows_of(context, fact):
        for atom in (atom for atom in form.atoms if atom.tree.op in ("apply", "Sum") and len(row.form.atoms) > 1):
            if (mine := coefficient(form, atom)) and (its := coefficient(row.form, atom)):
                ratio = (mine / its).cancelled()
                if row.relation == "==" or context.holds(at_most(0, ratio.tree)):
                    yield ratio, (form - ratio * row.form).cancelled()


def _moved_starts(goal: Expr, steps: Expr) -> Iterator[Expr]:
    """A part of the bound that speaks of the first value of a sequence is a potential, to be taken after the last."""
    larger = goal.args[1]
    for part in larger.args if larger.op == "+" else [larger]:
        if (firsts := _first_values(part)) and not operators_in(part):
            yield replace(
                part, {v: Call("apply", (v.args[0], canonical(v.args[1] + steps), *v.args[2:])) for v in firsts}
            )


def _first_values(tree: Expr) -> list[Expr]:
    return [node for node in opaque_terms(tree) if node.op == "apply" and not node.args[1].free]
