"""Proves that a tree has a value, a real one, or derivatives, at every point of the facts."""

from collections.abc import Iterable, Iterator

from flint import acb

from ..budget import Budget
from ..oracles.enclosures import Undecided, Undefined
from ..semantics.calculus import NoDerivative, partial
from ..semantics.conditions import analytic_when, defined_when, real_when, smooth_when
from ..syntax.settling import template
from ..terms.build import call, substitute
from ..terms.kinds import is_real, kind
from ..terms.logic import ORDERS, RELATIONS, all_of, any_of, at_most, branches, equal, negate
from ..terms.tree import FALSE, INFINITIES, TRUE, Binder, Call, Expr, Kind, Symbol, walk
from ..terms.variables import Variable
from ..theory.functions import function
from . import signs
from .advising import enclosure
from .convergence import convergent
from .facts import Facts
from .inequalities.rewriting import OF_COMPLEX_ARGUMENTS
from .proof import Proof
from .scope import PLAIN, Scope, deepening, distinct, first, remembered, resting_on

_CONTINUOUS_KINKS = ("Abs", "Max", "Min", "re", "im", "conjugate")


def prove_defined(expr: Expr, facts: Facts, budget: Budget, real: bool = False) -> Proof | None:
    """A proof that a value or a formula is defined, and if asked real, wherever the facts hold."""
    proof = deepening(facts, budget, lambda scope: (real_valued if real else defined)(scope, expr))
    return Proof("definedness", "{} is defined, by its form", (expr,)) if proof is PLAIN else proof


def prove_real_throughout(expr: Expr, facts: Facts, budget: Budget) -> Proof | None:
    return deepening(facts, budget, lambda scope: real_throughout(scope, expr))


def defined(scope: Scope, expr: Expr) -> Proof | None:
    return _gathered("{} is defined", expr, [valued(scope, expr, False)])


def real_throughout(scope: Scope, expr: Expr) -> Proof | None:
    """Every part is defined and real, though the arguments of ``Abs``, ``re``, ``im`` and ``arg`` need not be real."""
    return _gathered("{} is defined and real", expr, [valued(scope, expr, True)])


def real_valued(scope: Scope, expr: Expr) -> Proof | None:
    if proof := real_throughout(scope, expr):
        return proof
    if proof := defined(scope, expr):
        vanishing = PLAIN if signs.is_real(expr, scope.facts) else scope.prove(equal(call("im", expr), 0))
        return _gathered("{} is defined and real", expr, [proof, vanishing])
    return None


def _gathered(text: str, expr: Expr, premises: Iterable[Proof | None]) -> Proof | None:
    """One step for all the side conditions that were not plain."""
    proof = resting_on(premises, "definedness", text, expr)
    if proof is None or not proof.premises:
        return proof and PLAIN
    flat = (part for step in proof.premises for part in (step.premises if step.method == "definedness" else (step,)))
    return Proof("definedness", text, (expr,), distinct(flat))


def holds(scope: Scope, condition: Expr) -> Proof | None:
    """A side condition about parts that are known to be defined."""
    if condition is TRUE or scope.evident(condition):
        return PLAIN
    return None if condition is FALSE else scope.prove(condition)


def valued(scope: Scope, expr: Expr, real: bool) -> Proof | None:
    if not expr.args and not isinstance(expr, Binder):
        is_value = expr not in INFINITIES and kind(expr) is not Kind.VECTOR
        return (
            PLAIN if is_value and (not real or kind(expr) > Kind.COMPLEX or signs.is_real(expr, scope.facts)) else None
        )
    return _compound(scope, expr, real)


@remembered
def _compound(scope: Scope, expr: Expr, real: bool) -> Proof | None:
    if isinstance(expr, Binder):
        return _operator(scope, expr, real)
    return _gathered("{} is defined", expr, _obligations(scope, expr, real))


def _obligations(scope: Scope, expr: Expr, real: bool) -> Iterator[Proof | None]:
    match expr:
        case Call("and" | "or" as op, parts):
            for part in parts:
                yield valued(scope, part, False)
                scope = scope.assuming(part if op == "and" else negate(part))
                if signs.is_contradictory(scope.facts):
                    return
        case Call(op, sides) if op in RELATIONS:
            yield from ((real_valued if op in ORDERS else defined)(scope, s) for s in sides if s not in INFINITIES)
        case Call("Piecewise"):
            for value, condition in branches(expr):
                yield valued(scope, condition, False)
                if not signs.is_contradictory((selected := scope.assuming(condition)).facts):
                    yield valued(selected, value, real)
                if signs.is_contradictory((scope := scope.assuming(negate(condition))).facts):
                    return
            yield scope.prove(any_of(*expr.args[1::2]))
        case Call("+" | "*" | "-" | "list", parts):
            yield from (valued(scope, part, real) for part in parts)
        case Call(op, args) if function(op, len(args)):
            yield from (valued(scope, arg, real and op not in OF_COMPLEX_ARGUMENTS) for arg in args)
            yield holds(scope, defined_when(expr))
            if real and not is_real(expr):
                yield holds(scope, real_when(expr))
        case _:
            yield None


def _operator(scope: Scope, node: Binder, real: bool) -> Proof | None:
    from .goals import closed_form

    def methods() -> Iterator[Proof | None]:
        yield _gathered("{} is defined", node, _operator_obligations(scope, node, real))
        if node.op in ("Sum", "Integral"):
            yield _gathered("{} converges", node, convergent(scope, node, real))
        if not node.free and kind(node) <= Kind.COMPLEX:
            value = scope.lend(scope.budget.left / 3, _enclosed, node)
            if value is not None and not (real and isinstance(value, acb)):
                yield Proof("evaluation", "{} has a finite value, by rigorous evaluation", (node,))
        if kind(node) <= Kind.COMPLEX and (found := closed_form(scope, node)):
            yield resting_on([found[1], valued(scope, found[0], real)], "closed form", "{} is defined", node)

    return first(methods())


def _enclosed(node: Expr, facts: Facts, budget: Budget) -> object:
    try:
        return enclosure(node, {}, budget)
    except (Undecided, Undefined):
        return None


def _operator_obligations(scope: Scope, node: Binder, real: bool) -> Iterator[Proof | None]:
    if node.op in ("Sup", "Inf"):
        node = Binder(node.op, node.variable, node.body, node.args[0].args if node.args[0].op == "[]" else INFINITIES)
    if node.op not in ("Sum", "Product", "Integral", "Sup", "Inf", "Derivative") or {*node.args} & {*INFINITIES}:
        yield None
        return
    yield from (valued(scope, arg, real or node.op != "Derivative") for arg in node.args)
    if node.op == "Derivative":
        yield PLAIN if not real or is_real(node) else None
        yield analytic_at_the_point(scope, node)
        return
    low, high = node.args
    if node.op in ("Sup", "Inf"):
        yield holds(scope, at_most(low, high))
    elif node.op == "Integral" and not scope.evident(at_most(low, high)):
        low, high = (high, low) if scope.evident(at_most(high, low)) else (Call(op, node.args) for op in ("Min", "Max"))
    facts, variable, body = scope.facts.under(Variable.closed(node.variable, low, high), node.body)
    if not signs.is_contradictory(facts):
        yield valued(scope.within(facts), body, real or node.op in ("Sup", "Inf"))
        if node.op not in ("Sum", "Product"):
            yield holds(scope.within(facts), continuous_where(body, variable, facts))


def analytic_at_the_point(scope: Scope, node: Binder) -> Proof | None:
    """Enough for a derivative to exist, and for the table's rules to give it: they miss that of x*sign(x)**2 at 0."""
    order, at = node.args[1], {node.variable: node.args[0]}

    def obligations() -> Iterator[Proof | None]:
        yield from (valued(scope, arg, False) for arg in node.args)
        yield holds(scope, template("natural(n)", n=order))
        for part in (node.body, *_integrands_at_moving_ends(node.body, node.variable)):
            yield valued(scope, substitute(part, at), False)
        yield holds(scope, substitute(smooth_where(node.body, node.variable), at))

    return _gathered("{} is defined", node, obligations())


def _integrands_at_moving_ends(expr: Expr, x: Symbol) -> Iterator[Expr]:
    """An integral between equal ends is 0 whatever its integrand, but needs it to be defined once an end moves."""
    for node in _moving_parts(expr, x):
        if isinstance(node, Binder) and node.op == "Integral":
            parts = node.body, *_integrands_at_moving_ends(node.body, node.variable)
            yield from (substitute(part, {node.variable: end}) for end in node.args if x in end.free for part in parts)


def smooth_where(expr: Expr, x: Symbol, all_real: bool = False) -> Expr:
    """Enough for a tree to be analytic in x at a point where it is defined; along the real line if x is real.

    ``all_real`` says that it is ``real_throughout`` all around the point.
    """
    maybe_complex = {*walk(*(node.args[0] for node in walk(expr) if node.op in OF_COMPLEX_ARGUMENTS))}
    return _all(_smooth_node(node, x, all_real and node not in maybe_complex) for node in _moving_parts(expr, x))


def _all(conditions: Iterable[Expr]) -> Expr:
    found = list(conditions)
    return FALSE if FALSE in found else all_of(*found)


def _moving_parts(expr: Expr, x: Symbol) -> Iterator[Expr]:
    return (node for node in walk(expr) if x in node.free and node.op not in ("symbol", "+", "*", "-", "list"))


def _smooth_node(node: Expr, x: Symbol, all_real: bool) -> Expr:
    if isinstance(node, Binder) and node.op == "Integral" and x not in node.body.free and x.kind is Kind.REAL:
        at_an_end = smooth_where(node.body, node.variable)
        return _all(substitute(at_an_end, {node.variable: end}) for end in node.args if x in end.free)
    if isinstance(node, Binder) or not function(node.op, len(node.args)):
        return FALSE
    try:
        for position, arg in enumerate(node.args):
            if x in arg.free and (node.op, len(node.args)) != ("zeta", 1):
                partial(node, position)
    except NoDerivative:
        return FALSE
    if x.kind is Kind.COMPLEX or (node.op == "**" and x in node.args[1].free):
        return analytic_when(node)
    if node.op in ("re", "im", "conjugate", "Abs"):
        return smooth_when(node)
    has_real_arguments = all(map(is_real, node.args)) or (all_real and node.op != "arg")
    return smooth_when(node) if has_real_arguments else analytic_when(node)


def continuous_where(expr: Expr, x: Symbol, facts: Facts) -> Expr:
    """Enough for a tree to be continuous in a real x on the facts, if it is defined on them."""
    needs = (node for node in _moving_parts(expr, x) if not _is_continuous_on_its_domain(node, x, facts))
    return _all(_smooth_node(node, x, False) for node in needs)


def _is_continuous_on_its_domain(node: Expr, x: Symbol, facts: Facts) -> bool:
    """Along the real line, a function of the table that is analytic somewhere has no jump where it is finite."""
    if node.op in (*_CONTINUOUS_KINKS, "/"):
        return True
    entry = function(node.op, len(node.args)) if isinstance(node, Call) else None
    if entry is None or entry.analytic == "False":
        return False
    position = {"**": 0, "lowergamma": 1, "uppergamma": 1}.get(node.op, 0 if len(node.args) == 1 else None)
    moves_only_there = all((x in arg.free) == (index == position) for index, arg in enumerate(node.args))
    return position is not None and moves_only_there and signs.is_real(node.args[position], facts)
