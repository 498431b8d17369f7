"""A goal as a rational function of its parts. Unlike a normal form, this keeps each part as its author wrote it."""

from collections.abc import Callable, Iterator

from ...polynomial.forms import Atom, Form, total
from ...polynomial.normal import canonical, normal_form
from ...terms.build import replace, substitute
from ...terms.logic import ORDERS
from ...terms.tree import Call, Expr, Kind, Number, Symbol, as_integer, walk
from ..meaning.opaque import Operator, is_array, is_opaque

_HIGHEST_POWER = 8


class Parts:
    """``gap`` is the right side less the left, over a symbol for each part that is more than arithmetic."""

    def __init__(self, goal: Expr) -> None:
        self.op = goal.op
        self.written: dict[Expr, Expr] = {}
        self.brackets: list[Form] = []
        """The sums that are written as factors."""
        self._symbols: dict[Expr, Symbol] = {}
        left, right = map(self._frozen, goal.args)
        self.gap = normal_form(right - left)

    def _frozen(self, tree: Expr, is_kept_whole: bool = False) -> Expr:
        """A sum that divides, or that has a power, is one part. So the gap has no sum below its line."""
        if isinstance(tree, Number):
            return tree
        if tree.op == "**" and 0 < abs(as_integer(tree.args[1]) or 0) <= _HIGHEST_POWER:
            return self._frozen(tree.args[0], True) ** tree.args[1]
        if tree.op not in ("+", "-", "*", "/") or (tree.op == "+" and is_kept_whole):
            return self._symbol(tree)
        args = [self._frozen(arg, is_kept_whole or (tree.op, k) == ("/", 1)) for k, arg in enumerate(tree.args)]
        self.brackets += [normal_form(arg) for arg in args if arg.op == "+" and tree.op in ("*", "/")]
        return tree.with_children(args)

    def _symbol(self, part: Expr) -> Symbol:
        if (key := canonical(part)) not in self._symbols:
            self._symbols[key] = Symbol(f"p{len(self._symbols):03}", Kind.REAL, "part")
            self.written[self._symbols[key]] = part
        return self._symbols[key]

    def tree(self, form: Form) -> Expr:
        roots = {x**2: part.args[0] for x, part in self.written.items() if part.op == "sqrt"}
        return substitute(replace(form.tree, roots), {x: self.written[x] for x in self._symbols.values()})

    def sides(self, form: Form) -> tuple[Form, Form]:
        """Its negative terms, with their signs changed, and its positive ones."""
        terms = [(term.primitive[0] > 0, term) for term in form.summands()]
        low, high = (total([Form.number(0), *(t for is_high, t in terms if is_high == side)]) for side in (False, True))
        return -low, high

    def goal(self, form: Form) -> Expr:
        """The goal whose gap this is, with each term on the side where it is added."""
        return Call(self.op, tuple(map(self.tree, self.sides(form))))

    def holds_an_operator(self, atom: Atom) -> bool:
        return any(map(Operator.of, walk(self.written[atom.tree])))

    def signed(self) -> list[tuple[Expr, int]]:
        """The parts that do not cancel, each with the way in which the gap seems to move with it."""
        found = dict.fromkeys(signed_terms(self.gap.tree, 1, is_a_part=lambda tree: tree in self.written))
        return [(self.written[x], sign) for x, sign in found]


def has_parts(goal: Expr) -> bool:
    return goal.op in (*ORDERS, "==") and not is_array(goal.args[0])


def signed_terms(tree: Expr, sign: int, is_a_part: Callable[[Expr], bool] = is_opaque) -> Iterator[tuple[Expr, int]]:
    """Each opaque term, with the way in which the whole seems to move with it. This only steers the search."""
    if is_a_part(tree):
        yield tree, sign
    else:
        for arg, direction in zip(tree.args, directions(tree), strict=True):
            yield from signed_terms(arg, sign * direction, is_a_part)


def directions(tree: Expr) -> list[int]:
    """How it moves with each of its arguments, if the other factors are positive."""
    if tree.op == "/":
        return [1, -1]
    if tree.op == "**":
        return [-1 if _is_negative(tree.args[1]) else 1, 1]
    if tree.op == "*":
        negated = [arg.op == "-" or _is_negative(arg) for arg in tree.args]
        return [(-1) ** (sum(negated) - own) for own in negated]
    return [-1 if tree.op == "-" else 1] * len(tree.args)


def _is_negative(tree: Expr) -> bool:
    return isinstance(tree, Number) and tree.value < 0
