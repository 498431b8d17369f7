"""The order of a hypergeometric function's parameters."""

from ...kernel.theorem import Theorem
from ...polynomial.normal import normal_form
from ...terms.tree import Call, Expr
from ...theory.lemmas.hypergeometric import LOWER, SHAPES, UPPER
from ..context import Context
from .equations import right_side


def in_order(node: Expr) -> Expr:
    """In an order that shifts by integers seldom change."""

    def rank(parameter: Expr) -> tuple[int, object]:
        form = normal_form(parameter)
        return hash(form - int(form.constant_term.floor())), -form.constant_term

    if lemma_stem(node) is None:
        return node
    return Call("hyper", (*(Call("list", tuple(sorted(each.args, key=rank))) for each in node.args[:2]), node.args[2]))


def lemma_stem(node: Expr) -> str | None:
    """The start of the names of the lemmas on a hypergeometric function with this many parameters."""
    shape = tuple(len(each.args) for each in node.args[:2])
    return "hypergeometric.{}f{}".format(*shape) if node.op == "hyper" and shape in SHAPES else None


def named(node: Expr) -> dict[str, Expr]:
    """The operands, by the names that those lemmas give them."""
    upper, lower, x = node.args
    return dict(zip(UPPER, upper.args, strict=False)) | dict(zip(LOWER, lower.args, strict=False)) | {"x": x}


def reordered(context: Context, node: Expr, other: Expr) -> list[Theorem]:
    """Swaps of neighbours, which bring the parameters into the order that they have in another call."""
    steps = []
    for side, letters in enumerate((UPPER, LOWER)):
        for place, wanted in enumerate(map(normal_form, other.args[side].args)):
            waiting = enumerate(node.args[side].args[place:], place)
            found = next((position for position, each in waiting if not normal_form(each) - wanted), place)
            for position in range(found, place, -1):
                swap = f"{lemma_stem(node)}_swap_{letters[position - 1 : position + 1]}"
                steps.append(context.lemma(swap, **named(node)))
                node = right_side(steps[-1])
    return steps
