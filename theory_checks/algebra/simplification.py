"""Normal forms as trees. Each result is defined, and equal to the input, wherever the facts hold and the input is."""

from collections.abc import Iterator
from contextlib import suppress
from math import prod

from flint import fmpq

from ..budget import Budget
from ..prove.facts import Facts
from ..terms.logic import unequal
from ..terms.tree import Expr, I, Symbol, walk
from . import elementary, powers, trees
from .context import Context
from .forms import Form
from .polynomials import LARGEST_DEGREE, Declined
from .reduction import reduced, residue

_FUNCTION_LENGTH = 6


def is_zero(expr: Expr, facts: Facts, budget: Budget) -> bool:
    """Whether the tree is shown to be 0 wherever it is defined."""
    context = Context(expr, facts, budget)
    with suppress(Declined):
        return not residue(context, context.form(expr))
    return False


def is_nonzero(expr: Expr, facts: Facts, budget: Budget) -> bool:
    """Whether the tree is shown not to be 0 wherever it is defined."""
    return Context(expr, facts, budget).knows(unequal(expr, 0))


def simplify(expr: Expr, facts: Facts, budget: Budget) -> Expr:
    """The shortest normal form found. It has no ``I`` unless the input has."""
    context = Context(expr, facts, budget)
    options = []
    with suppress(Declined):
        for form in _normal_forms(context):
            options.append(context.tree(form))
            if len(form.terms) > 1 or form.bottom:
                options.append(trees.product(*context.tree.factors(form)))
    return min((tree for tree in options if _looks_like(expr, tree)), key=_length, default=expr)


def factored(expr: Expr, facts: Facts, budget: Budget) -> tuple[fmpq, list[tuple[Expr, int]]]:
    """A rational, and factors with their integer powers."""
    context = Context(expr, facts, budget)
    options = []
    with suppress(Declined):
        for form in _normal_forms(context):
            options.append(context.tree.factors(form))
    real_looking = (option for option in options if all(_looks_like(expr, factor) for factor, _ in option[1]))
    return min(real_looking, key=lambda option: sum(_length(f) for f, _ in option[1]), default=(fmpq(1), [(expr, 1)]))


def as_rational_function(
    expr: Expr, variable: Symbol, facts: Facts, budget: Budget
) -> tuple[list[Expr], list[Expr]] | None:
    """The coefficients of a numerator and a denominator in the variable, the constant terms first."""
    context = Context(expr, facts, budget)
    with suppress(Declined):
        for form in _normal_forms(context):
            if (found := _coefficients(context, form, variable)) is not None:
                return found
    return None


def _coefficients(context: Context, form: Form, variable: Symbol) -> tuple[list[Expr], list[Expr]] | None:
    [unknown] = context.form(variable).atoms
    if any(variable in context.tree.atom(atom).free for atom in form.atoms if atom != unknown):
        return None
    exponents = [e for atom, e in form.powers if atom == unknown]
    if any(e.denominator != 1 or abs(e) > LARGEST_DEGREE for e in exponents):
        return None
    clearing = context.raised(unknown, -min([0, *exponents]))

    def listed(polynomial: Form) -> list[Expr]:
        cleared = polynomial * clearing
        degree = max((int(e) for atom, e in cleared.powers if atom == unknown), default=0)
        return [context.tree(cleared.coefficient(unknown, k)) for k in range(degree + 1)]

    below = prod((factor**power for factor, power in form.bottom.items()), start=context.number(1))
    return None if below.bottom else (listed(form.top), listed(below))


def _length(tree: Expr) -> int:
    """A function counts for more than a step of arithmetic."""
    return tree.size + sum(_FUNCTION_LENGTH for node in walk(tree) if node.op.isalpha() and node.args)


def _looks_like(original: Expr, tree: Expr) -> bool:
    def is_complex(expr: Expr) -> bool:
        return any(part is I or (part.op == "**" and _is_root_of_unity(part)) for part in walk(expr))

    return not is_complex(tree) or is_complex(original)


def _is_root_of_unity(power: Expr) -> bool:
    return getattr(power.args[0], "value", 0) == -1 and power.args[1].op == "number"


def _normal_forms(context: Context) -> Iterator[Form]:
    """With the functions as they are written, and then with the relations between them removed."""
    plain = context.form(context.expr).cancelled()
    yield elementary.shortest(context, plain)
    deep = reduced(context, plain, thorough=plain.is_closed).cancelled()
    if deep != plain:
        yield _with_sines(context, deep).cancelled()


def _with_sines(context: Context, form: Form) -> Form:
    """Complex exponentials as sines and cosines, with each factor of the denominator centred first."""
    top, bottom = form.top, context.number(1)
    for factor, power in form.bottom.items():
        phases = [_phase(context, term)[0] for term in factor.summands()]
        centring = context.apply("exp", -context.i * context.zero.plus(phases) / len(phases))
        top, bottom = top * centring**power, bottom * _by_euler(context, factor * centring).inverse() ** power
    return _by_euler(context, top) * bottom


def _phase(context: Context, term: Form) -> tuple[Form, Form]:
    """A term as ``exp(I*phase)*rest``. Signs such as ``(-1)**n``, and ``I`` itself, stay in the rest."""
    phase, rest = context.zero, context.number(term.leading)
    for atom, e in max(term.terms):
        if atom.op == "exp" and context.i.atoms[0] in atom.args[0].atoms and not (atom.period and e == 1):
            phase = phase + atom.args[0] * e / context.i
        elif powers.is_root_of_unity(atom) and 2 * e != 1:
            phase = phase + context.pi * e
        else:
            rest = rest * context.raised(atom, e)
    return phase, rest


def _by_euler(context: Context, form: Form) -> Form:
    pairs = (_phase(context, term) for term in form.top.summands())
    terms = (rest * (context.apply("cos", t) + context.i * context.apply("sin", t)) if t else rest for t, rest in pairs)
    return context.zero.plus(terms) * Form(form.budget, {(): fmpq(1)}, form.bottom)
