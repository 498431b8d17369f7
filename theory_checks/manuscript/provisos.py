"""What a step takes for granted when it rests on a line from a place whose conditions may be over."""

import re

from . import generality, prose
from .lines import Line
from .meaning.shapes import NEAR
from .meaning.translation import SIGNS
from .scope import Scope, explains_a_term, gives_a_value, is_a_condition
from .tex.remarks import on_one_line

_ADJECTIVES = {"strongly": "strongly convex", "lipschitz": "Lipschitz"}
_IMPLIES = re.compile(r"\\(?:implies|iff|(?:R|Longr|Leftr|Longleftr)ightarrow)(?![a-z])")
_OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", ">=": "<", ">": "<=", "!=": "=="}


def _said(line: Line) -> tuple[str, tuple[object, ...]] | None:
    """The sign and the sides of a relation in the running text."""
    is_plain = line.relation and line.relation.text in _OPPOSITES and not line.formula.is_display
    return (line.relation.text, line.relation.outline[3:]) if line.relation and is_plain else None


class Provisos:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.document = scope, scope.document

    def of_a_line(self, line: Line) -> list[str]:
        """The conditions under which a line was said, and under which the step does not stand, in LaTeX."""
        home, is_cited = line.formula.block, line in self.scope.cited
        is_closed = home.kind == "claim" and home not in self.scope.open
        is_its_own_condition = (
            (is_closed and (is_a_condition(line) or gives_a_value(line)))
            or explains_a_term(line)
            or self._is_an_earlier_case(line)
            or line.formula is self.scope.restated
        )
        found = [self._written(each) for each in self._conditions(line)]
        if is_its_own_condition and line.relation and line.relation.op == "relation":
            found.append(self._written(line) + " has this sign" * (not line.sign_text))
        if is_closed and line.role == "stated":
            found += self._descriptions(line) if is_cited else ["its claim applies here"]
            is_one_of_some = "are equivalent" in self.document.text[home.start : line.start]
            found += ["one of the equivalent statements holds"] * is_one_of_some
        if not self.document.outline.share_a_sentence(line.formula, self.scope.step.formula) and line.role == "derived":
            found += filter(None, [prose.condition_in_words(line.formula)])
        if line.formula is not self.scope.step.formula and generality.is_by_chance(self.document, line):
            found.append("it holds here, and not only with some probability")
        if line.formula is not self.scope.step.formula:
            found += [*self._antecedent(line), *self._opposed_case(line)]
        if not self.document.outline.share_a_sentence(line.formula, self.scope.step.formula):
            is_partial = prose.has_a_condition(line.formula, self._written(line))
            found += ["the condition that goes with it holds"] * (is_partial or prose.is_for_some_values(line.formula))
        is_elsewhere = home.ancestors[-1] is not self.scope.block.ancestors[-1] and home not in self.scope.open
        return found + ["this update is the one in use"] * (line.is_an_update and is_elsewhere and not is_cited)

    def _written(self, line: Line) -> str:
        return on_one_line(self.document.text[line.formula.start : line.formula.end])

    def _antecedent(self, line: Line) -> list[str]:
        """What a display only supposes, before its sign of implication."""
        formula = line.formula
        cut = _IMPLIES.search(self.document.text, formula.start, formula.end) if formula.is_display else None
        before = self.document.between(formula.start, cut.start()) if cut else []
        supposed = (each for each in before if each.is_step and not each.before and each.role == "assumed")
        return [on_one_line(self.document.text[each.start : each.end]) for each in supposed]

    def _opposed_case(self, line: Line) -> list[str]:
        """A relation that came before a line, and whose opposite is written between the line and the step."""
        home, start = line.formula.block, max(line.formula.block.start, line.start - NEAR // 4)
        if line.role != "derived" or home not in self.scope.block.ancestors:
            return []
        later = {_said(each) for each in self.document.between(line.end, self.scope.position)}
        earlier = ((each, said) for each in self.document.between(start, line.start) if (said := _said(each)))
        opposed = [each for each, (sign, sides) in earlier if (_OPPOSITES[sign], sides) in later]
        return [self._written(each) for each in opposed[-1:]]

    def _descriptions(self, conclusion: Line) -> list[str]:
        """What its claim says of names in words, as in "let f be convex"."""
        names = self.document.between(conclusion.formula.block.start, conclusion.formula.start)
        said = ((line, prose.description(line.formula)) for line in names if line.role == "mentioned")
        return [f"{self._written(line)} is {words}" for line, words in said if words]

    def _conditions(self, line: Line) -> list[Line]:
        """Those of the claim that states a line or that it proves, and those of its case, if that is over."""
        homes = line.formula.block.ancestors
        claims = homes[:1] if line.role == "stated" else [each.proves for each in homes] * (line.role == "derived")
        closed = (claim for claim in claims if claim and claim.kind == "claim" and claim not in self.scope.open)
        found = [each for claim in closed for each in self.document.between(claim.start, claim.end)]
        found = [each for each in found if each.sign_text in (*SIGNS, "in") and not each.is_quantifier]
        return [*filter(is_a_condition, found), *(self._case(line) if line.role == "derived" else ())]

    def _is_an_earlier_case(self, line: Line) -> bool:
        """Whether an "if" in an earlier sentence supposed it. No words may have ended that case."""
        formula = line.formula
        is_supposed = line.role in ("assumed", "defined") and formula.block.kind in ("proof", "section", "remark")
        is_apart = not self.document.outline.share_a_sentence(formula, self.scope.step.formula)
        return is_supposed and is_apart and bool(line.sign_text) and prose.is_a_case(formula)

    def of_a_regularity(self, function: str, kind: str, line: Line) -> tuple[str, ...]:
        """That a function has a property which only another claim, another proof or an earlier "if" supposed."""
        is_closed = any(
            each.kind in ("claim", "proof", "remark") and each not in self.scope.open
            for each in line.formula.block.ancestors
        )
        is_closed |= (
            line.formula.block.kind in ("section", "proof")
            and prose.is_a_case(line.formula)
            and not self.document.outline.share_a_sentence(line.formula, self.scope.step.formula)
        )
        return (f"{function.split()[0]} is {_ADJECTIVES.get(kind, kind)}",) * is_closed

    def _case(self, line: Line) -> list[Line]:
        """The suppositions of a case that is over, or else the "if" of the line's own sentence."""
        supposed, share_a_sentence = self.scope.suppositions(line), self.document.outline.share_a_sentence
        own = (each for each in supposed if each is not line and share_a_sentence(each.formula, line.formula))
        is_over = self.scope.is_over(line) or self.scope.is_from_the_end
        return supposed if is_over else list(filter(self._is_an_earlier_case, own))
