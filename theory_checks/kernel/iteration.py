"""Induction along ``Iterate``. It is apart from ``general``, which is loaded for every proof."""

from ..polynomial.normal import canonical
from ..semantics.definedness import has
from ..terms.build import body_at, replace, substitute
from ..terms.logic import all_of, for_all, implies
from ..terms.sets import REALS
from ..terms.sorts import check_formula
from ..terms.tree import INFINITY, Binder, Call, Expr, Kind, Number, Symbol, as_integer, walk
from .theorem import Rejected, require

_MOST_STEPS = 4


def premises_of_invariance(formula: Expr, s: Symbol, invariant: Expr) -> list[Expr]:
    """The first state has the invariant; each step keeps it; and the claim holds from any state that has it."""
    match formula:
        case Binder("ForAll", k, claim, (Call("..", (first, last)) as domain,)) if (
            last is INFINITY and not formula.free
        ):
            nodes = [
                node for node in walk(claim) if isinstance(node, Binder) and node.op == "Iterate" and node.free == {k}
            ]
        case _:
            raise Rejected("this is not a closed claim about the integers from some one on")
    require(nodes, "no state depends on the variable")
    step, low, _, start = nodes[0].children

    def until(high: Expr) -> Expr:
        return nodes[0].with_children([step, low, high, start])

    require(not until(low).free and all(node is until(node.args[1]) for node in nodes), "these are not one iteration")
    offsets = {node: _whole(canonical(node.args[1] - k)) for node in nodes}
    least, most = min(offsets.values()), max(offsets.values())
    require(_whole(first) + least >= _whole(low) - 1 and most - least <= _MOST_STEPS, "these states are out of reach")
    assert isinstance(step, Binder)
    check_formula(invariant)
    require(s.sort == step.variable.sort and invariant.free <= {s}, "the invariant is not one of the state alone")

    def after(state: Expr, offset: int) -> Expr:
        following = body_at(nodes[0], k + offset)
        assert isinstance(following, Binder)
        return body_at(following, state)

    def holds_of(state: Expr) -> Expr:
        return all_of(has(state, Kind.COMPLEX if s.sort.shape else Kind.REAL), substitute(invariant, {s: state}))

    def always(conclusion: Expr) -> Expr:
        space = Call("vectors", (REALS, *s.sort.shape)) if s.sort.shape else REALS
        return for_all(k, domain, for_all(s, space, implies(invariant, conclusion)))

    states: dict[int, Expr] = {least: s}
    for offset in range(least + 1, most + 2):
        states[offset] = after(states[offset - 1], offset)
    unrolled = replace(claim, {node: states[offset] for node, offset in offsets.items()})
    return [holds_of(until(Number(_whole(first) + least))), always(holds_of(states[least + 1])), always(unrolled)]


def _whole(tree: Expr) -> int:
    if (found := as_integer(tree)) is None:
        raise Rejected("an end is not an integer, or the variable plus one")
    return found
