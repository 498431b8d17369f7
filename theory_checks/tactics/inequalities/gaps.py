"""The gap of an inequality in the plainest real terms, which is what most methods want."""

from collections.abc import Callable

from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role
from ...polynomial.normal import canonical
from ...polynomial.sparse import Exponent, Monomial, Terms, exponent
from ...semantics.definedness import evaluated_parts
from ...terms.kinds import kind
from ...terms.logic import at_most, less
from ...terms.tree import Expr, Kind, Symbol
from ..context import Context, Stuck
from ..matching import lemmas_about
from ..pieces import open_condition
from ..rewriting import left_side, rewritten_back, right_side
from ..rewriting.families import towards_each_other
from ..rewriting.simplifier import simplified_as_it_stands
from ..signs import form_of_gap, has_a_plain_factor

ORTHANT = "orthant"
"""The origin of the symbols in what a search of the orthant leaves to other methods."""
_SHIFTED = ("loggamma", "digamma", "polygamma")


def by_definitions(context: Context, goal: Expr) -> Theorem | None:
    """With exponentials for hyperbolic functions, the gamma function for its kin, and so on."""
    if not (equations := _definitions(context, goal)):
        return None
    context.postpone(goal)
    return rewritten_back(context.at_depth(context.depth + 1), goal, equations)


def _definitions(context: Context, goal: Expr) -> list[Theorem]:
    def find() -> list[Theorem]:
        calls = [node for node in evaluated_parts(goal) if node.free and node.op not in ("+", "*", "-", "/", "**")]
        found = (
            next(filter(None, (context.try_lemma(*each) for each in lemmas_about("real_forms", node))), None)
            for node in calls
            if node.args
        )
        shifted = [node for node in calls if node.op in _SHIFTED]
        return [*filter(None, found)] or (
            next(towards_each_other(context, shifted, "recurrence"), []) if shifted[1:] else []
        )

    return context.once((by_definitions, goal), find)


def plain_gap(context: Context, goal: Expr, may_factor: bool = False, keeping: str = "") -> Form:
    """Raises ``Stuck`` if a routine step would change the goal. That step passes a plainer one on.

    The function named by ``keeping`` may stay although it has a definition.
    """

    def is_plain() -> bool:
        if kind(goal.args[0]) > Kind.COMPLEX or any(left_side(e).op != keeping for e in _definitions(context, goal)):
            return False
        sides = (simplified_as_it_stands(context, side) for side in goal.args)
        is_simple = all(right_side(each) is canonical(left_side(each)) for each in sides)
        return is_simple and open_condition(context, evaluated_parts(goal)) is None

    if not context.once((plain_gap, goal, keeping), is_plain) or (not may_factor and has_a_plain_factor(context, goal)):
        raise Stuck
    scale, core = (form := form_of_gap(context, goal)).primitive
    spellings = context.once((plain_gap, goal.op, scale > 0, core), dict[Expr, None])
    if any(other is not goal and context.has_failed(other, context.depth + 1) for other in spellings):
        context.search.cutoffs += 1
        raise Stuck
    spellings[goal] = None
    return form


def grouped(form: Form, part_of: Callable[[Atom, Exponent], Exponent]) -> dict[Monomial, Form]:
    """The form as a sum of monomials times forms. ``part_of`` says how much of each power goes to the monomial."""
    found: dict[Monomial, Terms] = {}
    for monomial, c in form.terms.items():
        parts = [(atom, part_of(atom, e), e) for atom, e in monomial]
        key = tuple((atom, part) for atom, part, _ in parts if part)
        found.setdefault(key, {})[tuple((atom, exponent(e - part)) for atom, part, e in parts if e != part)] = c
    return {key: Form(terms, form.bottom).cancelled() for key, terms in sorted(found.items())}


def variables_of(goal: Expr) -> list[Symbol]:
    return sorted(goal.free, key=lambda x: x.name)


def is_algebraic(atom: Atom) -> bool:
    """Whether it is a constant, a variable, or a root of such things."""
    if atom.period and atom.role is Role.ROOT:
        return all(map(is_algebraic, atom.period[1].atoms))
    return not atom.tree.free or (atom.role is Role.PLAIN and atom.tree.op == "symbol")


def before(side: int, first: Expr, second: Expr, strict: bool = True) -> Expr:
    """``first < second``, or the other way round if the side is -1."""
    return (less if strict else at_most)(*(first, second)[::side])
