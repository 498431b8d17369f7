"""Chooses, among the facts that a step may use and their instances, those that speak of its terms."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ...kernel.algebra import gap
from ...polynomial.normal import canonical, normal_form
from ...terms.build import substitute
from ...terms.logic import ORDERS, at_most
from ...terms.tree import ZERO, Call, Expr, Symbol, walk
from ..meaning.arrays import ANY
from ..meaning.opaque import NUMBER, Operator, is_array, is_closed, name_of, outermost, sort_of
from . import laws
from .instances import Fact, at_vectors, instances, parts
from .ranges import Ranges, at_ends, typical_bounds

_MOST_FACTS, _MOST_PARTIAL, _LEAST_SCORE = 14, 4, 0.5


@dataclass
class Choice:
    facts: list[Fact]
    goal: Expr
    ranges: Ranges
    expanded: Callable[[Expr], Expr]

    def chosen(self, trees: list[Expr]) -> list[Fact]:
        """Those that speak only of the terms at hand, and the few that fit best among those that bring in others."""
        chosen: dict[Expr, Fact] = {}
        bounds = typical_bounds(trees[2:])
        for allowed in (_MOST_PARTIAL, 0):
            terms = {canonical(term) for tree in trees for term in outermost(tree)}
            nodes, partial = parts(trees), list[tuple[float, Fact]]()
            for place, fact in enumerate(self.facts):
                for fit, each in self._best(fact, nodes, terms, bounds):
                    if fit == 1 and sum(ZERO not in tree.args for tree in chosen) < _MOST_FACTS:
                        chosen.setdefault(each.tree, each)
                    elif allowed and fit < 1 and (each.tree is fact.tree or _is_meant_at_any_value(fact)):
                        partial.append((fit + (0.3 if fact.is_cited else 0.5 / (1 + place / 4)), each))
            ranked = [each for score, each in sorted(partial, key=lambda each: -each[0]) if score >= _LEAST_SCORE]
            chosen |= {each.tree: each for each in ranked[:allowed]}
            chosen |= {each.tree: each for each in self._covering(trees[1], ranked, chosen)}
            trees = [*trees, *chosen, *map(self.expanded, chosen)]
        return list(chosen.values())

    def _covering(self, goal: Expr, ranked: list[Fact], chosen: Iterable[Expr]) -> list[Fact]:
        """For each large term of the goal that no chosen fact speaks of, the best one that does."""
        covered = set[Expr]().union(*map(self._terms, chosen)) if ranked else set()
        left = (term for term in map(canonical, outermost(goal)) if _weight([term]) > 1 and term not in covered)
        best = (next((each for each in ranked if term in self._terms(each.tree)), None) for term in left)
        return list(filter(None, best))[:_MOST_PARTIAL]

    def _terms(self, tree: Expr) -> set[Expr]:
        return {canonical(term) for term in outermost(self.expanded(tree))}

    def _best(self, fact: Fact, nodes: list[Expr], terms: set[Expr], bounds: list[Expr]) -> list[tuple[float, Fact]]:
        """Its instances in range that share most with the terms. A mere constant counts for less than a larger term."""
        found: dict[Expr, tuple[float, int, Fact]] = {}
        for each in self._candidates(fact, nodes, terms):
            if each.tree not in found and each.unwritten.isdisjoint(each.tree.free):
                own = self._terms(each.tree)
                is_idle = each is not fact and normal_form(gap(each.tree)).rational is not None
                if (
                    (shared := _weight({term for term in own if _is_at_hand(term, terms)}))
                    and not is_idle
                    and (met := self.ranges.unmet(each, bounds))
                ):
                    is_a_guess = (
                        met.conditions and each is not fact and not fact.is_cited and not _shows_its_points(fact)
                    )
                    found |= {} if is_a_guess else {each.tree: (shared / _weight(own), shared, met)}
        return [(fit, each) for fit, _, each in sorted(found.values(), key=lambda each: each[:2], reverse=True)[:3]]

    def _candidates(self, fact: Fact, nodes: list[Expr], terms: set[Expr]) -> Iterator[Fact]:
        yield fact
        yield from map(fact.at, instances(fact, nodes) if fact.general else ())
        shifted = (fact.at({x: x + k}) for x in fact.shiftable for k in (1, -1))
        yield from (each for each in shifted if not self._overlap(each.tree, terms)[0])
        if ANY in fact.tree.free:
            yield from (replace(fact, tree=tree) for tree in at_vectors(fact.tree, self.goal))
        if fact.tree.op in ORDERS and fact.tree.args[0].free and laws.is_not_negative(fact.tree.args[0]):
            bound = fact.tree.args[1]
            if len(outermost(bound)) <= 2 and bound.op != "+" and all(term.size < 4 for term in outermost(bound)):
                conditions = [*fact.conditions] * (not bound.free.isdisjoint(fact.general))
                conditions += laws.prerequisites(fact.tree, law="")
                yield replace(fact, tree=Call(fact.tree.op, (ZERO, bound)), conditions=tuple(conditions))
        if summed := fact.summed - fact.general:
            typical = [node for node in nodes if any(x.origin == "typical" for x in node.free)]
            yield from map(fact.at, instances(replace(fact, general=summed), typical) if typical else ())

    def _overlap(self, tree: Expr, terms: set[Expr]) -> tuple[int, int]:
        own = self._terms(tree)
        return len(own - terms), len(own & terms)

    def lifted(self, whole: Expr) -> tuple[list[Fact], list[Expr]]:
        """The nearest lines, summed or averaged as the step's own terms are, and the terms at their ends."""
        operators = {
            each.kind: each
            for term in outermost(whole)
            if (each := Operator.of(term)) and each.name in ("sum", "E", "int")
        }
        terms, found, ends = {canonical(term) for term in outermost(whole)}, list[Fact](), list[Expr]()
        nearest = [fact for fact in self.facts if fact.line.formula.is_display and fact.tree.op in (*ORDERS, "==")][:4]
        for fact, operator in ((fact, operator) for fact in nearest for operator in list(operators.values())[:3]):
            indices = [x for x in fact.summed if sort_of(x) == NUMBER] if operator.name == "sum" else []
            if (operator.name == "E" or len(indices) == 1) and (total := self._over(fact, indices, operator)):
                missing, shared = self._overlap(total.tree, terms)
                is_new = canonical(self.expanded(total.tree)) is not canonical(self.expanded(fact.tree))
                if shared and missing <= 2 * shared and is_new:
                    found.append(total)
                    ends += _ends(fact.tree, indices, operator) * (len(found) == 1)
        return found[:3], ends

    def _over(self, fact: Fact, indices: list[Symbol], operator: Operator) -> Fact | None:
        low, high = operator.ranging if operator.form == ".." else (laws.TYPICAL, laws.TYPICAL)
        bounds = [at_most(low, laws.TYPICAL), at_most(laws.TYPICAL, high)]
        if not self.ranges.unmet(fact.at(dict.fromkeys(indices, laws.TYPICAL)), bounds):
            return None
        inner = fact.at(dict.fromkeys(indices, operator.index))
        tree = Call("==" if fact.tree.op == "==" else "<=", tuple(map(operator.over, inner.tree.args)))
        return self.ranges.unmet(at_ends(replace(inner, tree=tree), operator))


def _is_meant_at_any_value(fact: Fact) -> bool:
    return fact.is_cited or fact.line.role != "derived" or not fact.line.is_step or bool(fact.summed)


def _shows_its_points(fact: Fact) -> bool:
    """Whether each general letter is an index or an argument of a name, so that a match is no accident."""
    names = [
        node
        for node in walk(fact.tree)
        if node.op == "apply" and name_of(node).isidentifier() and name_of(node) != "norm"
    ]
    return all(any(x in name.free for name in names) for x in fact.general)


def _is_at_hand(term: Expr, terms: set[Expr]) -> bool:
    """A norm of what is at hand may bound a product of it."""
    return term in terms or (laws.is_a_norm(term) and is_array(term.args[1]) and {*outermost(term.args[1])} <= terms)


def _weight(terms: Iterable[Expr]) -> int:
    return sum(1 if isinstance(term, Symbol) and not is_array(term) else 3 for term in terms)


def _ends(line: Expr, indices: Iterable[Symbol], operator: Operator) -> list[Expr]:
    """The means that are not negative at the ends of a sum of a line. Linearity would hide their signs."""
    means = [
        term for term in outermost(line) if Operator.of(term) and not is_array(term) and laws.is_not_negative(term)
    ]
    limits = operator.ranging if operator.form == ".." else ()
    return [substitute(term, {x: limit}) for x in indices for term in means[:3] for limit in limits if x in term.free]


def applications(trees: list[Expr]) -> list[Expr]:
    return [node for node in walk(*trees) if node.op == "apply" and is_closed(node)]
