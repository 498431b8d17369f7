"""Puts values for the indices of a general line, and definitions for the names that they define."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from ...polynomial.normal import canonical, normal_form
from ...terms.build import rebuild, substitute
from ...terms.signatures import SIZED
from ...terms.tree import Binder, Expr, Kind, Symbol, walk
from ..lines import Line
from ..meaning.opaque import head_of, is_array, sort_of

Values = dict[Symbol, Expr]
_RUNNING = Symbol("index", Kind.INTEGER, "bound")
_DEEPEST, _LARGEST, _MOST_VALUES = 4, 400, 4


@dataclass(frozen=True, eq=False)
class Fact:
    """It holds for every value of the ``general`` symbols."""

    tree: Expr
    line: Line
    general: frozenset[Symbol] = frozenset()


def match(pattern: Expr, tree: Expr, general: Collection[Symbol], values: Values) -> Values | None:
    """Values that make the pattern the tree. ``t + 1`` matches any number."""
    waiting = [x for x in pattern.free if x in general and x not in values]
    if isinstance(tree, Symbol) and tree.sort.parameters:
        return None
    if not waiting:
        pattern = substitute(pattern, values)
        return (
            values
            if pattern is tree or (sort_of(pattern) == sort_of(tree) and canonical(pattern) is canonical(tree))
            else None
        )
    x = waiting[0]
    if pattern is x:
        return values | {x: tree} if sort_of(x) == sort_of(tree) else None
    if (
        pattern.op == "+"
        and x in pattern.args
        and not is_array(pattern)
        and not is_array(tree)
        and normal_form(pattern - x).rational is not None
    ):
        return values | {x: canonical(tree - (pattern - x))}
    if pattern.op != tree.op or len(pattern.args) != len(tree.args) or isinstance(pattern, Binder | Symbol):
        return None
    if pattern.op == "apply" and pattern.args[0] is not tree.args[0]:
        return None
    found: Values | None = values
    for part, other in list(zip(pattern.args, tree.args, strict=True))[pattern.op == "apply" :]:
        found = None if found is None else match(part, other, general, found)
    return found


def instances(fact: Fact, terms: Collection[Expr]) -> Iterator[Values]:
    """The values at which it speaks of some of the terms."""
    options: dict[Symbol, dict[Expr, None]] = {x: {} for x in sorted(fact.general, key=lambda x: x.name)}
    for pattern in (node for node in walk(fact.tree) if node.op == "apply" and node.free & fact.general):
        for term in (term for term in terms if term.op == "apply" and term.args[0] is pattern.args[0]):
            for x, value in (match(pattern, term, fact.general, {}) or {}).items():
                options[x][value] = None
    choices = [list(values)[:_MOST_VALUES] or [x] for x, values in options.items()]
    for values in list(product(*choices[:3], *(each[:1] for each in choices[3:]))):
        yield dict(zip(options, values, strict=True))


def _unbound(term: Expr) -> Expr:
    """With one name for every index that an operator runs over."""
    return canonical(substitute(term, {x: _RUNNING for x in term.free if x.origin in ("bound", "typical")}))


class Definitions:
    """Equations with a name on the left. Of two for the same name, the first is the one in force."""

    def __init__(self, facts: Iterable[Fact], present: Collection[Expr]) -> None:
        self.by_head: dict[Symbol | None, list[Fact]] = {}
        for fact in facts:
            self.by_head.setdefault(head_of(fact.tree.args[0]), []).append(fact)
        self.present = {_unbound(term) for term in present}
        self._done: dict[tuple[Expr, tuple[Fact, ...]], tuple[Expr, tuple[Fact, ...]]] = {}

    def unfolded(self, tree: Expr, within: tuple[Fact, ...] = ()) -> tuple[Expr, tuple[Fact, ...]]:
        """The tree with names written out, and the definitions that this took."""
        if tree.free.isdisjoint(self.by_head) or tree.op in SIZED:
            return tree, ()
        if (tree, within) not in self._done:
            self._done[tree, within] = self._by_definition(tree, within) or self._by_parts(tree, within)
        return self._done[tree, within]

    def _by_definition(self, tree: Expr, within: tuple[Fact, ...]) -> tuple[Expr, tuple[Fact, ...]] | None:
        head = head_of(tree)
        for fact in self.by_head.get(head, ()) if head and len(within) < _DEEPEST else ():
            name, value = fact.tree.args
            if (values := match(name, tree, fact.general, {})) is None or sort_of(name) != sort_of(tree):
                continue
            value, recurs = substitute(value, values), head in value.free
            if (fact in within and not recurs) or (recurs and not self._leads_back(value, head, tree is name)):
                continue
            value, used = self.unfolded(value, (*within, fact))
            return (value, (fact, *used)) if value.size < _LARGEST else None
        return None

    def _leads_back(self, value: Expr, head: Symbol | None, is_as_written: bool) -> bool:
        """A recurrence is followed only to terms that the step speaks of."""
        earlier = [node for node in walk(value) if node.op == "apply" and node.args[0] is head]
        return bool(earlier) and (is_as_written or all(_unbound(node) in self.present for node in earlier))

    def _by_parts(self, tree: Expr, within: tuple[Fact, ...]) -> tuple[Expr, tuple[Fact, ...]]:
        if isinstance(tree, Symbol):
            return tree, ()
        is_applied = tree.op == "apply"
        parts = [
            (part, ()) if is_applied and not k else self.unfolded(part, within) for k, part in enumerate(tree.children)
        ]
        used = tuple(dict.fromkeys(fact for _, facts in parts for fact in facts))
        return rebuild(tree, [part for part, _ in parts]), used
