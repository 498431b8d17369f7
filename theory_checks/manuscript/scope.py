"""Which lines of a manuscript a step may rest on, and what the words there say of its names."""

import re
from bisect import bisect_left
from functools import cached_property

from . import generality, prose
from .declarations import Regularity
from .document import Document
from .lines import Line
from .meaning.shapes import NEAR
from .meaning.translation import SIGNS
from .tex.outline import Formula

_LINES_BACK, _USES_BACK, _CLAIMS_BACK = 150, 40, 4
_APPEALS = {
    "convex": r"(?<![a-z-])[Cc]onvexity",
    "strongly": r"[Ss]trong convexity",
    "smooth": r"(?<!non)(?<!non-)[Ss]moothness",
    "lipschitz": r"Lipschitz(?:ness| cond| cont| prop)",
}
_OF_THE_OBJECTIVE = r"\s+the\s+(?:loss|objective|function)\w*\b(?!\s*\$)"


class Scope:
    """The conclusion of a claim is checked from the end of its proof, unless it is asked for ``where_it_stands``."""

    def __init__(self, document: Document, step: Line, where_it_stands: bool = False) -> None:
        self.document, self.step = document, step
        self.position, self.block = (step.start, step.formula.block) if where_it_stands else document.standpoint(step)
        self.is_from_the_end = self.position != step.start
        self.claims = [each.proves for each in self.block.ancestors if each.proves]
        self.open = {*self.block.ancestors, *self.claims}

    # The lines that it may use

    def nearby(self) -> list[Line]:
        """Its reasons, the lines before it, the nearest first, and then the hypotheses of its claim."""
        earlier = filter(self.reaches, self.document.latest(self.position, _LINES_BACK))
        found = dict.fromkeys([*self._reasons(), *earlier, *self.hypotheses])
        return [line for line in found if self.is_usable(line)]

    def standing(self, name: str) -> list[Line]:
        """The definitions and assumptions about a name that hold throughout, the latest first."""
        lines = reversed(self.document.mentions(name, 0, self.position)[-20 * _USES_BACK :])
        lasting = (line for line in lines if line.role in ("defined", "assumed"))
        return [line for line in lasting if self.reaches(line) and self.is_usable(line)]

    @cached_property
    def cited(self) -> list[Line]:
        """What it refers to, or its proof has referred to since the last case ended."""
        document, step, block = self.document, self.step, self.block
        ends = document.ends_of_cases[: bisect_left(document.ends_of_cases, self.position)]
        is_one_case = bool(ends) and ends[-1] > block.start and self.is_from_the_end
        start = max([block.start, *ends[-1:]])
        earlier = document.between(start, self.position)[::-1] if block.kind == "proof" and not is_one_case else []
        spans = dict.fromkeys(
            span for line in (step, *earlier[:_USES_BACK]) for span in document.citations(line.formula)
        )
        found = (line for span in spans for line in document.between(*span) if not _is_of_an_inner_proof(line, span[0]))
        return [line for line in dict.fromkeys(found) if self._may_be_cited(line)]

    @cached_property
    def proved(self) -> list[Line]:
        """The conclusions of the last few claims whose proofs are over. An author may use them without a word."""
        proofs = (block for block in self.document.outline.blocks if block.proves and block.end < self.position)
        proofs = (proof for proof in proofs if not prose.puts_off(self.document.text[proof.start : proof.end]))
        claims = [proof.proves for proof in proofs if proof.proves and proof.proves not in self.open][-_CLAIMS_BACK:]
        found = (line for claim in claims[::-1] for line in self.document.between(claim.start, claim.end))
        return [line for line in found if line.role == "stated" and self._may_be_cited(line)]

    def memberships(self) -> list[Line]:
        """The lines before it that put something in a set."""
        return [
            line
            for line in self.document.latest(self.position, _LINES_BACK)[::-1]
            if line.relation and line.relation.text in ("in", r"\subset", r"\subseteq")
            if prose.is_asserted(line.formula) and not prose.is_a_case(line.formula)
            if not self._is_taken_anew(line)
            if self.reaches(line) or (line.role == "assumed" and line.formula.block in self.claims)
        ]

    def is_usable(self, line: Line) -> bool:
        relation, formula = line.relation, line.formula
        if line is self.step or not relation or relation.op != "relation" or relation.text not in SIGNS:
            return False
        if any(part.is_an_order_of_growth for part in relation.walk()):
            return False
        if relation.text == "==" and (prose.is_an_end(formula) or prose.is_in_law(formula)):
            return False
        if prose.is_loose(formula) and not generality.takes_a_mean(relation):
            return False
        is_asserted = prose.is_asserted(formula) or (line.is_an_update and prose.names_a_rule(formula))
        is_sure = is_asserted and (line.role == "assumed" or not prose.is_conditional(formula))
        return formula is self.step.formula or (is_sure and not line.is_wanted) or formula is self.restated

    @cached_property
    def restated(self) -> Formula | None:
        """The formula that the step says in another way. It is a premise even if it is only a goal."""
        formula = self.step.formula
        earlier = self.document.latest(formula.start, 1) if prose.restates(formula) else []
        return next((line.formula for line in earlier if line.is_wanted or prose.is_a_goal(line.formula)), None)

    def reaches(self, line: Line) -> bool:
        """Whether a line that comes before the step is still in force there."""
        step, formula, home = self.step, line.formula, line.formula.block
        if formula is step.formula and line.is_step and line.start > step.start:
            return False
        if formula is step.formula and line.is_step:
            return line.first is not step.first or (not line.before and line.defines is not None)
        if formula.is_directive:
            return home in self.block.ancestors or (not home.parent and home is self.document.outline.blocks[0])
        if home in self.block.ancestors and self._is_of_another_case(line):
            return False
        if line.is_quantifier and formula is not step.formula and self._is_taken_anew(line):
            return False
        if line.role == "assumed" and self._is_bounded_anew(line):
            return False
        if self.is_from_the_end and line.start > step.start and _is_only_supposed(line):
            return False
        if _is_a_case(line):
            sentences = len(self.document.outline.words(formula, step.formula))
            since = self.document.between(line.end, step.start)
            is_next = not any(each.is_step and each.formula is not step.formula for each in since)
            return is_next and sentences <= 1 + (prose.is_chosen(formula) or prose.is_a_case(formula))
        if home.kind in ("section", "assumption") and line.role in ("assumed", "defined") and self._is_passed(line):
            return False
        if home in self.block.ancestors:
            return line.role != "stated" or self.block is home
        return self._outlasts_its_block(line)

    def _is_passed(self, line: Line) -> bool:
        """An "if" in the running text ends with its paragraph, and one in pseudocode with its branch."""
        formula = line.formula
        if formula.block.kind == "assumption":
            return formula.block.environment.startswith("algorithm") and prose.is_a_test(formula)
        if formula.is_directive or line.is_an_update or line.sign_text == ":=" or not prose.is_a_case(formula):
            return False
        between = self.document.outline.text[formula.end : min(self.step.start, formula.end + NEAR)]
        return self.block is not formula.block or bool(re.search(r"\n\s*\n\s*[A-Z]", between))

    @cached_property
    def _chapters(self) -> set[int]:
        """Its own, those of the claims that it proves, and what stands before the first. Others have other notation."""
        return {0, *(block.ancestors[-1].chapter for block in self.open)}

    def _outlasts_its_block(self, line: Line) -> bool:
        formula, home, relation = line.formula, line.formula.block, line.relation
        if home.ancestors[-1].chapter not in self._chapters and (home.is_a_definition or home.kind != "assumption"):
            return False
        apart = [each for each in home.ancestors if each.kind in ("proof", "remark") and each not in self.open]
        if line.is_an_update and all(each.environment.startswith("figure") for each in apart):
            return True
        if apart:
            return False
        if home.kind == "claim":
            is_a_number = bool(relation and relation.text == "==" and not all(side.free for side in relation.args))
            is_replaced = home not in self.open and any(each.subject == line.subject for each in self.hypotheses)
            if is_a_number or prose.is_a_special_case(formula) or (is_replaced and gives_a_value(line)):
                return False
        is_near = home.ancestors[-1] is self.block.ancestors[-1] or self.step.start - line.start < NEAR
        if line.defines and line.defines[0].is_bare and not line.defines[1].free and home.kind == "section":
            return False  # A value such as that of an experiment ends with its section.
        if line.role == "defined" and home.kind == "section" and prose.is_supposed(formula) and not line.is_an_update:
            return is_near
        if line.role == "defined":
            return is_near or formula.is_display or bool(relation and relation.text != "==")
        is_assumed = home.kind == "assumption" and not explains_a_term(line)
        return line.role == "assumed" and (is_assumed or (_is_a_sign(line) and (is_near or home.kind != "claim")))

    @cached_property
    def hypotheses(self) -> list[Line]:
        return [
            line
            for claim in self.claims
            for line in self.document.between(claim.start, claim.end)
            if line.role in ("assumed", "defined") and line.formula.block is claim
            if not prose.is_a_special_case(line.formula)
        ]

    def _may_be_cited(self, line: Line) -> bool:
        home = line.formula.block
        if line.formula is self.step.formula or not self.is_usable(line):
            return False
        if home.kind == "claim":
            return line.role != "stated" if home in self.open else not is_a_condition(line)
        return home.kind == "assumption" or (
            line.start < self.position and not (self.is_over(line) and line in self.suppositions(line))
        )

    def is_a_reason(self, line: Line) -> bool:
        """Whether it is asserted in passing, in the sentence of the step or in one that looks back on it."""
        is_close = line.start > self.step.start or self.document.outline.share_a_sentence(
            line.formula, self.step.formula
        )
        return line.role == "derived" and not line.is_step and is_close and not self.is_from_the_end

    def _reasons(self) -> list[Line]:
        """The conditions in its display, and those that the words after it give for it."""
        document, step, formula = self.document, self.step, self.step.formula
        found = [line for line in document.between(formula.start, formula.end) if not line.is_step]
        found += [
            line
            for line in document.between(step.end, formula.end)
            if line.role == "defined" and line.first is not step.first and line.first is line
        ]
        for line in document.between(formula.end, formula.end + NEAR // 6):
            if line.formula.block is not formula.block or (line.formula.is_display and line.role != "defined"):
                break
            if not line.formula.is_directive and prose.justifies(document.outline.words(formula, line.formula)):
                found.append(line)
        return found

    def _is_taken_anew(self, line: Line) -> bool:
        """Whether a later sentence takes the letter that it bounds, or puts in a set, for a new one."""
        letter = line.letter
        return bool(letter) and any(
            each.letter == letter and (each.is_quantifier or (prose.is_chosen(each.formula) and not each.defines))
            for each in self.document.mentions(letter, line.end, self.position)
            if not self.document.outline.share_a_sentence(each.formula, line.formula)
            if line.sign_text == "in" or each.sign_text
        )

    def _is_bounded_anew(self, line: Line) -> bool:
        """Whether a later "for all" bounds its letter from the same side, as "for all a > 0" does after a > 2."""
        later = self.document.mentions(line.letter, line.formula.end, self.position) if line.side else []
        return any(each.is_quantifier and (each.letter, each.side) == (line.letter, line.side) for each in later)

    def _is_of_another_case(self, line: Line) -> bool:
        """No one case of a proof gives the conclusion of its claim."""
        formula, block, ends = line.formula, self.block, self.document.ends_of_cases
        start, end = (block.start, block.end) if self.is_from_the_end else (line.end, self.position)
        if bisect_left(ends, start) == bisect_left(ends, end):
            return False
        if line.role != "derived":
            return prose.is_supposed(formula) or prose.is_a_case(formula)
        return prose.may_open_a_case(self.document.outline.text[formula.block.start : formula.end] + formula.after)

    def suppositions(self, line: Line) -> list[Line]:
        """Those that were made up to a line, since its case began."""
        home, ends = line.formula.block, self.document.ends_of_cases
        start = max([home.start, line.start - NEAR, *ends[: bisect_left(ends, line.start)][-1:]])
        return [
            each
            for each in self.document.between(start, line.start + 1)
            if each.sign_text and each.role in ("assumed", "defined") and not each.is_quantifier
            if prose.is_supposed(each.formula) or prose.is_a_case(each.formula)
        ]

    def is_over(self, line: Line) -> bool:
        """Whether the case or the proof that a line stands in has ended."""
        home, ends = line.formula.block, self.document.ends_of_cases
        has_ended = bisect_left(ends, line.start) < bisect_left(ends, min(self.position, home.end))
        return has_ended or (home.kind == "proof" and home not in self.open)

    # What the words say of its names

    @cached_property
    def regularities(self) -> list[Regularity]:
        """The latest of each kind that is said of a function, in the step's section, its claim or an assumption.

        Words such as "by convexity" near the step call up what was said earlier elsewhere.
        """
        formula = self.step.formula
        words = self.document.outline.text[max(self.block.start, formula.start - 300) : formula.end + 300]

        def is_called_up(function: str, kind: str, line: Line) -> bool:
            letter = function.partition("_")[0].partition(" ")[0]
            appeal = rf"{_APPEALS[kind]}\w*\b(?!\s+of\b(?!{_OF_THE_OBJECTIVE}|[^$.,]*\$[^$-]*\b{letter}(?![a-z])))"
            return (
                line.start < self.position and not line.formula.block.is_a_definition and bool(re.search(appeal, words))
            )

        def is_in_force(line: Line) -> bool:
            home = line.formula.block
            is_open = home in self.open or (home.kind == "assumption" and not home.is_a_definition)
            return is_open and line.start < max(self.position, formula.end + 100)

        said = self.document.regularities
        found = [each for each in said if is_called_up(*each[:2], each.line)]
        return list({each[:2]: each for each in (*found, *(each for each in said if is_in_force(each.line)))}.values())

    def said(self, quality: str, key: str) -> str:
        """What is said of a name before the step or in its reasons, and not within another claim or proof."""
        document, position, own = self.document, self.position, self.step.formula
        start = min([position - 2 * NEAR, *(claim.start for claim in self.claims)])
        anew = document.evidence.between(("introduced", key), start, position)
        for at, finding in document.evidence.between((quality, key), start, max(position, own.end + 300))[::-1]:
            formula = document.between(at, at + 1)[0].formula
            home, is_close = formula.block, document.outline.share_a_sentence(formula, own)
            if not is_close and (at > max(position, own.end) or not prose.is_asserted(formula)):
                continue
            if prose.is_a_case(formula) and not is_close and home.kind not in ("claim", "assumption"):
                continue
            if all(each in self.open or each.kind in ("section", "assumption") for each in home.ancestors):
                blocks = {document.between(later, later + 1)[0].formula.block for later, _ in anew if later > at}
                return "" if any(each.kind == "claim" for each in blocks & self.open - {home}) else finding
        return ""

    def minimisers(self) -> list[tuple[str, str]]:
        """Each starred point with the function that it was last said to minimise."""
        return list({point: function for at, point, function in self.document.minimisers if at < self.position}.items())


def is_a_condition(line: Line) -> bool:
    """A hypothesis of a claim, which citing the claim does not make true."""
    is_supposed = line.role == "assumed" or (line.role == "defined" and prose.is_a_case(line.formula))
    return is_supposed and line.formula.block.kind == "claim"


def _is_only_supposed(line: Line) -> bool:
    """A case, a hypothesis of induction or a value that is put in. None gives the conclusion of a claim."""
    is_supposed = line.role in ("assumed", "defined") and (
        prose.is_supposed(line.formula) or prose.is_a_case(line.formula)
    )
    return _is_a_case(line) or is_supposed or (not line.is_step and prose.is_by_hypothesis(line.formula))


def explains_a_term(line: Line) -> bool:
    is_a_condition = line.role == "assumed" and bool(line.sign_text)
    return is_a_condition and line.formula.block.is_a_definition and prose.explains_a_term(line.formula)


def _is_of_an_inner_proof(line: Line, start: int) -> bool:
    return any(each.kind == "proof" and each.start > start for each in line.formula.block.ancestors)


def gives_a_value(line: Line) -> bool:
    r"""As "with $\eta = 1/L$" does, which may be a choice for one claim alone."""
    is_plain = line.role == "defined" and line.sign_text == "==" and not line.formula.is_display
    return is_plain and bool(line.defines) and not line.is_an_update and not prose.names_it(line.formula)


def _is_a_sign(line: Line) -> bool:
    sides = line.relation.args if line.relation and line.relation.text not in ("==", "!=") else ()
    return (
        sorted(side.op for side in sides) == ["name", "number"]
        and prose.cue(line.formula) != "explains"
        and not prose.is_a_case(line.formula)
    )


def _is_a_case(line: Line) -> bool:
    """An example, a substitution or ``n = 1`` holds only for the next display. A choice lasts, if not of 0 or 1."""
    relation = line.relation
    if not relation or line.formula.is_display or relation.op != "relation" or relation.text != "==":
        return False
    name, value = relation.args
    if prose.is_a_substitution(line.formula):
        return True
    if line.defines and prose.is_an_example(line.formula) and line.formula.block.kind == "section":
        return True
    is_choice = prose.is_chosen(line.formula) and value.text not in ("0", "1")
    if not name.is_bare or is_choice or line.formula.is_directive or line.formula.block.kind in ("claim", "assumption"):
        return False
    return not value.free or prose.is_a_case(line.formula)
