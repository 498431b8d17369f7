"""Writes out the names that a paper defines."""

from collections.abc import Callable, Collection, Iterable

from ...polynomial.normal import canonical
from ...terms.build import rebuild, substitute
from ...terms.signatures import SIZED
from ...terms.tree import Expr, Symbol, walk
from ..meaning.opaque import Operator, head_of, name_of, sort_of, with_one_index
from .instances import Fact, match
from .ranges import at_ends

Unfolded = tuple[Expr, tuple[Fact, ...]]
_DEEPEST, _LARGEST = 4, 400


def _is_at_a_point(fact: Fact) -> bool:
    """Whether it gives a function a value at one argument only, which says nothing of how that changes."""
    name, general = fact.line.defines and fact.line.defines[0], {x.name for x in fact.general}
    arguments = zip(name.args, name.form, strict=False) if name else ()
    return any(sign == "(" and general.isdisjoint(arg.free) for arg, sign in arguments)


class Definitions:
    """Equations with a name on the left. Of two for the same name, the first is the one in force."""

    def __init__(self, facts: Iterable[Fact], present: Collection[Expr], unmet: Callable[[Fact], Fact | None]) -> None:
        self._unmet = unmet
        self.by_head: dict[Symbol | None, list[Fact]] = {}
        for fact in facts:
            self.by_head.setdefault(head_of(fact.tree.args[0]), []).append(fact)
        self.present = {canonical(with_one_index(term)) for term in present}
        self._done: dict[Unfolded, Unfolded] = {}

    def unfolded(self, tree: Expr, within: tuple[Fact, ...] = ()) -> Unfolded:
        """The tree with names written out, and the definitions that this took."""
        if tree.free.isdisjoint(self.by_head) or tree.op in SIZED:
            return tree, ()
        if (tree, within) not in self._done:
            self._done[tree, within] = self._by_definition(tree, within) or self._by_parts(tree, within)
        return self._done[tree, within]

    def _by_definition(self, tree: Expr, within: tuple[Fact, ...]) -> Unfolded | None:
        head = head_of(tree)
        for fact in self.by_head.get(head, ()) if head and len(within) < _DEEPEST else ():
            name, value = fact.tree.args
            if (values := match(name, tree, fact.general, {})) is None or sort_of(name) != sort_of(tree):
                continue
            value, recurs = substitute(value, values), head in value.free
            if (fact in within and not recurs) or (recurs and not self._leads_back(value, head, tree is name)):
                continue
            if instance := self._unmet(fact.at(values)):
                value, used = self.unfolded(value, (*within, fact))
                return (value, (instance, *used)) if value.size < _LARGEST else None
        return None

    def _leads_back(self, value: Expr, head: Symbol | None, is_as_written: bool) -> bool:
        """A recurrence is followed only to terms that the step speaks of."""
        earlier = [node for node in walk(value) if node.op == "apply" and node.args[0] is head]
        return bool(earlier) and (
            is_as_written or all(canonical(with_one_index(node)) in self.present for node in earlier)
        )

    def _by_parts(self, tree: Expr, within: tuple[Fact, ...]) -> Unfolded:
        if isinstance(tree, Symbol):
            return tree, ()
        is_applied = tree.op == "apply"
        parts = [
            (part, ()) if is_applied and not k else self.unfolded(part, within) for k, part in enumerate(tree.children)
        ]
        used = tuple(dict.fromkeys(fact for _, facts in parts for fact in facts))
        operator = Operator.of(tree)
        if (operator.name if operator else name_of(tree)) in ("derivative", "Delta") and any(map(_is_at_a_point, used)):
            return tree, ()
        if operator and any(fact.conditions for fact in used):
            checked = [self._unmet(at_ends(fact, operator)) for fact in used]
            if not all(checked):
                return tree, ()
            used = tuple(filter(None, checked))
        return rebuild(tree, [part for part, _ in parts]), used
