"""What is said to lie in which set. A set is only a name, so this is looked up, and not proved."""

from collections.abc import Iterable

from ...polynomial.normal import canonical
from ...terms.tree import Expr, Symbol, walk
from ..meaning.opaque import form_of, looks_whole, name_of

_IN, _SUBSETS = "# in #", (r"# \subset #", r"# \subseteq #")


class Members:
    """What the ``general`` events say of ``x_t``, they say of each term of the sequence."""

    def __init__(self, events: Iterable[Expr] = (), general: Iterable[Expr] = ()) -> None:
        self.events, self.general = frozenset(map(canonical, events)), frozenset(map(canonical, general))

    def knowing(self, events: Iterable[Expr]) -> "Members":
        return Members([*self.events, *events], self.general)

    def holds(self, event: Expr) -> bool:
        if (event := canonical(event)) in self.events or name_of(event) != _IN:
            return event in self.events
        member, space = event.args[1:]
        parts = [each.args[1] for each in self.events if name_of(each) in _SUBSETS and each.args[2] is space]
        if name_of(space) == "Z_bb" and not space.args and looks_whole(member):
            return True
        return _is_everything(space) or any(
            each.args[1] is member or (each in self.general and _covers(each.args[1], each.args[2], member))
            for each in self.events
            if name_of(each) == _IN and each.args[2] in (space, *parts)
        )

    def has_a_set(self, member: Expr) -> bool:
        """Other than the whole space."""
        return any(member_of(each) is member and not _is_everything(each.args[2]) for each in self.events)


def member_of(event: Expr) -> Expr | None:
    return event.args[1] if name_of(event) == _IN else None


def _is_everything(space: Expr) -> bool:
    """The real numbers, or a power of them."""
    base = space.args[0] if space.op == "**" else space
    marks = (node for node in walk(*space.args[1:]) if node.op == "apply" or name_of(node).startswith(("+", "-")))
    return name_of(base) == "R_bb" and "_" not in form_of(base) and not any(marks)


def _covers(said: Expr, space: Expr, member: Expr) -> bool:
    is_general = said.op == "apply" and all(isinstance(x, Symbol) and x.name in "ijknst" for x in said.args[1:])
    return (
        is_general and space.free.isdisjoint(said.args[1:]) and member.op == "apply" and said.args[0] is member.args[0]
    )
