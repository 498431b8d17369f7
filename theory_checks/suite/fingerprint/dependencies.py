"""The statements that a claim needs: those that it uses, those that may change what these made, and so on."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..collect import Suite
from ..declarations import Experiment, Property
from ..paper import Claim
from .effects import Effects, sets_attributes
from .sources import Module, Node, Sources, Statement
from .views import View, view_of


@dataclass(frozen=True)
class Needed:
    views: list[View]
    changers: set[Node]
    """Those among them that may change what another made."""


class Dependencies:
    def __init__(self, suite: Suite, sources: Sources) -> None:
        self.sources, self._files = sources, suite.files
        self._effects = effects = Effects(sources, suite.claims.values())
        self._view = cache(
            lambda statement, own=frozenset(), prose=frozenset(): view_of(statement, own, prose, effects)
        )
        self._used = cache(lambda view: set(sources.used(view.statement, view.node)))
        self._contents = cache(self._undeclared)
        statements = {each for module in sources.modules.values() for each in module.statements}
        self._acting = {
            each
            for each in statements
            if each.node not in effects.declarations and effects.may_act(each.module, self._view(each).node)
        }
        # The graph of all that an acting statement can reach, with its arrows turned round.
        self._users: dict[Node, list[Node]] = defaultdict(list)
        self._data: set[Node] = set()
        self._setters: dict[Node, list[Node]] = defaultdict(list)
        reached = _reach(self._acting, lambda node: self._uses(node, self._view), set())
        for node in reached:
            for used in self._uses(node, self._view):
                self._users[used].append(node)
        views = [self._view(node) for node in reached if isinstance(node, Statement)]
        for view in views:
            if effects.holds_data(view.statement.module, view.node):
                self._data.add(view.statement)
            for library in effects.libraries_set(view.statement.module, view.node):
                self._setters[library].append(view.statement)
        setting = (view.statement for view in views if sets_attributes(view.node))
        self._setting_attributes = self._acting.intersection(_reach(setting, self._users_of, set()))

    def of(self, claim: Claim) -> Needed:
        trail = frozenset(node for node, _ in self._effects.trail(claim))
        prose = frozenset((claim.title, claim.where, claim.note))
        changers: set[Node] = set()
        near_data: set[Node] = set()
        near_code: set[Node] = set()

        def view(statement: Statement) -> View:
            own = trail & self._effects.declarations_in(statement)
            return self._view(statement, own, prose) if own else self._view(statement)

        def needs(node: Node) -> list[Node]:
            """An acting statement may change any data that it reaches, and any code too if it sets attributes."""
            found = self._acting.intersection(_reach(self._next_to_data(node), self._users_of, near_data))
            if isinstance(node, Statement) and not view(node).is_import:
                found |= self._setting_attributes.intersection(_reach(self._users_of(node), self._users_of, near_code))
            changers.update(found)
            return [*self._uses(node, view), *found]

        needed = _reach(self._roots(claim), needs, set())
        return Needed([view(node) for node in needed if isinstance(node, Statement)], changers)

    def _roots(self, claim: Claim) -> list[Node]:
        assert isinstance(claim.body, Property | Experiment)
        function = inspect.unwrap(getattr(claim.body.function, "func", claim.body.function))
        code = getattr(function, "__code__", None)
        places = [*claim.trail, *([(code.co_filename, code.co_firstlineno)] if code else [])]
        modules = self.sources.modules
        roots: list[Node] = [
            each for file, line in places if Path(file) in modules for each in modules[Path(file)].lines.get(line, ())
        ]
        # A claim that is declared by generated code depends on the whole of its module.
        return roots if Path(claim.file) in modules else [*roots, *modules[self._files[claim.id]].statements]

    def _uses(self, node: Node, view: Callable[[Statement], View]) -> Iterable[Node]:
        if isinstance(node, Statement):
            return self._used(view(node))
        return self._contents(node) if isinstance(node, Module) else ()

    def _undeclared(self, module: Module) -> list[Node]:
        inside = self.sources.contents(module)
        return [each for each in inside if getattr(each, "node", None) not in self._effects.declarations]

    def _users_of(self, node: Node) -> list[Node]:
        return self._users.get(node, [])

    def _next_to_data(self, node: Node) -> Iterator[Node]:
        """What directly touches a node's state: its data, its module's names or a library's settings."""
        if isinstance(node, str):
            yield from self._setters.get(node, ())
        elif isinstance(node, Module):
            yield node
        else:
            yield node.module
            yield from self._users_of(node) if node in self._data else ()


def _reach(starts: Iterable[Node], following: Callable[[Node], Iterable[Node]], seen: set[Node]) -> list[Node]:
    """All that can be reached and was not yet ``seen``, which then is."""
    reached, pending = [], list(starts)
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            reached.append(node)
            pending += following(node)
    return reached
