"""Works a matrix in two by two blocks out, which leaves statements about the blocks."""

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel import rules
from ...kernel.theorem import Theorem
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add, multiply
from ...terms.build import body_at
from ...terms.general import rows
from ...terms.logic import equal
from ...terms.sorts import shape, sort_of
from ...terms.tree import Binder, Call, Expr
from ..context import Context
from ..rewriting import rewritten_back
from .squares import by_squares
from .steps import first_of, identity_like, law, maybe, needed

Attempt = Callable[[], Theorem]


def _parts(tree: Expr, names: tuple[str, str] = ("ABCD", "xy")) -> dict[str, Expr]:
    """Those of a matrix in four blocks or of a vector in two, by the names that the lemmas give them."""
    if tree.op == "block" and [*map(len, rows(tree))] == [2, 2]:
        return dict(zip(names[0], tree.args[1:], strict=True))
    return dict(zip(names[1], tree.args, strict=True)) if tree.op == "stack" and len(tree.args) == 2 else {}


def _both(first: Expr, second: Expr) -> dict[str, Expr]:
    return _parts(first) | _parts(second, ("PQRS", "uv"))


def by_blocks(context: Context, goal: Expr) -> Theorem | None:
    context = context.at_depth(context.depth + 1)
    if step := first_of(context, (each for node in evaluated_parts(goal) for each in _steps(context, node, goal))):
        return rewritten_back(context, goal, [step])
    first, last = goal.args[0], goal.args[-1]
    if goal.op == "PSD" and _parts(first):
        return law(context, "blocks.is_psd", _by_the_form, **_parts(first))
    if goal.op == "==" and first.op == "inv":
        context.prove(equal(first.args[0] * last, identity_like(last)))
        return law(context, "blocks.inverse", A=first.args[0], B=last)
    if goal.op == "==" and _parts(first) and _parts(last):
        return law(context, f"blocks.{_prefix(first)}equal", Context.prove, **_both(first, last))
    return None


def _prefix(tree: Expr) -> str:
    return "stack_" * (tree.op == "stack")


def _by_the_form(context: Context, goal: Expr) -> Theorem:
    if not isinstance(goal, Binder):
        return context.prove(goal)
    x = context.fresh(goal.variable, goal.variable.sort, goal)
    claim = body_at(goal, x)
    _by_the_form(context, claim) if isinstance(claim, Binder) else needed(by_squares(context, claim.args[1]))
    return context.by(rules.generalisation, goal, x)


def _steps(context: Context, node: Expr, goal: Expr) -> Iterator[Attempt]:
    def lemma(name: str, **values: Expr) -> Attempt:
        return partial(law, context, f"blocks.{name}", **values)

    if node.op == "eye" and (size := node.args[0]).op == "+" and len(size.args) == 2:
        yield lemma("eye", m=size.args[0], n=size.args[1])
    elif node.op in ("+", "*"):
        for k, (first, second) in enumerate(zip(node.args, node.args[1:], strict=False)):
            if _parts(second) and (_parts(first) or not shape(first)):
                yield partial(_within, context, node, k, _joined(lemma, node.op, first, second))
    elif node.args and (parts := _parts(node.args[0])) and not isinstance(node, Binder):
        if node.op == "det":
            yield from (lemma(f"det_{way}", **parts) for way in ("without_b", "without_c"))
            ways = sorted(
                zip("AD", ("first", "last"), strict=True), key=lambda way: not _is_inverted(parts[way[0]], goal)
            )
            yield from (lemma(f"det_by_{way}", **parts) for _, way in ways)
        elif node.op == "dot" and _parts(node.args[1]):
            yield lemma("dot", **_both(*node.args))
        elif node.op in ("transpose", "trace", "norm", "-") and not node.args[1:]:
            yield lemma(f"{_prefix(node.args[0])}negative" if node.op == "-" else node.op, **parts)


def _is_inverted(matrix: Expr, goal: Expr) -> bool:
    return Call("inv", (matrix,)) in evaluated_parts(goal)


def _joined(lemma: Callable[..., Attempt], op: str, first: Expr, second: Expr) -> Attempt:
    if op == "+":
        return lemma(f"{_prefix(first)}sum", **_both(first, second))
    if not shape(first):
        return lemma(f"{_prefix(second)}multiple", c=first, **_parts(second))
    if second.op == "stack":
        return lemma("image", **_parts(first), **_parts(second))
    return lemma("product", **_both(first, second))


def _within(context: Context, node: Expr, k: int, step: Attempt) -> Theorem:
    """The step is about two neighbours among the operands."""
    equation = step().conclusion
    hole = context.fresh("hole", sort_of(equation.args[0]), node)
    pattern = (add if node.op == "+" else multiply)(*node.args[:k], hole, *node.args[k + 2 :])
    return context.by(rules.congruence, pattern, ((hole, equation),))


def with_complements(context: Context, goal: Expr) -> Theorem | None:
    """What a semidefinite matrix in blocks says of its corners and their Schur complements."""
    given = [fact.conclusion for fact in context.facts if fact.conclusion.op == "PSD"]
    if not (given := [fact for fact in given if _parts(fact.args[0])]):
        return None
    there, names = context.without(given), ("corners", "complement_of_first", "complement_of_last")
    found = (
        each for fact in given for name in names for each in maybe(there, f"blocks.{name}", **_parts(fact.args[0]))
    )
    return there.knowing(*found).attempt(goal)
