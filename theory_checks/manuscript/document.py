"""A manuscript, read: its lines in order, and which of them a step may rest on."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ..syntax.from_latex.syntax import Chain as Parsed
from . import prose
from .declarations import Regularity, implied, minimisers, note_declarations, regularities
from .lines import Line, can_be_defined, lines_of, named
from .meaning.conventions import note_conventions, note_plain_norm
from .meaning.randomness import note_randomness
from .meaning.shapes import NEAR, Shapes
from .meaning.terms import Term
from .meaning.translation import SIGNS
from .meaning.usage import Evidence, note_roles
from .tex.chains import Chain, chains_of
from .tex.expander import Expander
from .tex.outline import LABEL, Block, Formula, Outline
from .tex.pieces import Place

_LINES_BACK, _USES_BACK = 150, 40
_APPEALS = {
    "convex": r"(?<![a-z-])[Cc]onvexity",
    "strongly": r"[Ss]trong convexity",
    "smooth": r"(?<!non)(?<!non-)[Ss]moothness",
    "lipschitz": r"Lipschitz(?:ness| cond| cont| prop)",
}
_OF_THE_OBJECTIVE = r"\s+the\s+(?:loss|objective|function)\w*\b(?!\s*\$)"


class Document:
    def __init__(self, root: Path) -> None:
        self.source = Expander(root)
        self.outline, self.evidence = Outline(self.source), Evidence()
        self.shapes, self.text = Shapes(self.evidence), self.source.output.text
        self._ends_of_cases = prose.ends_of_cases(self.outline.text)
        parsed = list(self._parsed())
        for formula, chains in parsed:
            for chain in chains:
                note_roles(self.evidence, Parsed(tuple(chain.sides), tuple(chain.signs)), formula.start)
        written = [line for formula, chains in parsed for line in lines_of(formula, chains, self.evidence)]
        self._infer(written)
        self.lines = sorted((each for line in written for each in (line, *implied(line))), key=lambda line: line.start)
        self._starts = [line.start for line in self.lines]
        self._uses: dict[str, list[Line]] = {}
        self._labelled = self._labels()
        for line in self.lines:
            self._settle_role(line)
            for name in line.relation.free if line.relation else ():
                self._uses.setdefault(name, []).append(line)
        self._regularities = [each for _, run in groupby(written, self._sentence) for each in regularities(list(run))]
        self._minimisers = list(minimisers(written))
        self.steps = [line for line in self.lines if line.is_step]

    def place(self, start: int, end: int) -> Place:
        return self.source.output.place(start, end)

    def _sentence(self, line: Line) -> int:
        return line.formula.offset - len(line.formula.before)

    def regularities(self, step: Line) -> list[Regularity]:
        """The latest of each kind that is said of a function, in the step's section, its claim or an assumption.

        Words such as "by convexity" near the step call up what was said earlier elsewhere.
        """
        position, block = self.standpoint(step)
        claims = [each.proves for each in block.ancestors]

        words = self.outline.text[max(block.start, step.formula.start - 300) : step.formula.end + 300]

        def applies(function: str, kind: str, line: Line) -> bool:
            home, letter = line.formula.block, function.partition("_")[0].partition(" ")[0]
            appeal = rf"{_APPEALS[kind]}\w*\b(?!\s+of\b(?!{_OF_THE_OBJECTIVE}|[^$.,]*\$[^$-]*\b{letter}(?![a-z])))"
            if line.start < position and not home.is_a_definition and re.search(appeal, words):
                return True
            is_open = (
                home in block.ancestors or home in claims or (home.kind == "assumption" and not home.is_a_definition)
            )
            return is_open and line.start < max(position, step.formula.end + 100)

        return list({each[:2]: each for each in self._regularities if applies(*each[:2], each.line)}.values())

    def said(self, quality: str, key: str, step: Line) -> str:
        """What is said of a name in the text before a step or in its reasons, and not within another claim or proof."""
        position, block = self.standpoint(step)
        is_open = {claim for each in block.ancestors for claim in (each, each.proves) if claim}.__contains__
        starts = (each.proves.start for each in block.ancestors if each.proves)
        start = min([position - 2 * NEAR, *starts])
        anew = self.evidence.between(("introduced", key), start, position)
        for at, finding in self.evidence.between((quality, key), start, max(position, step.formula.end + 300))[::-1]:
            line, *_ = self.between(at, at + 1)
            formula, home = line.formula, line.formula.block
            is_close = self.outline.share_a_sentence(formula, step.formula)
            if (at > max(position, step.formula.end) and not is_close) or not (is_close or prose.is_asserted(formula)):
                continue
            if prose.is_a_case(formula) and not is_close and home.kind not in ("claim", "assumption"):
                continue
            if not all(is_open(each) or each.kind in ("section", "assumption") for each in home.ancestors):
                continue
            blocks = (self.between(later, later + 1)[0].formula.block for later, _ in anew if later > at)
            return (
                "" if any(is_open(each) and each is not home and each.kind == "claim" for each in blocks) else finding
            )
        return ""

    def _parsed(self) -> Iterator[tuple[Formula, list[Chain]]]:
        for formula in self.outline.formulas:
            chains, remarks = chains_of(
                self.outline.text[formula.start : formula.end]
                if not formula.is_directive
                else self.text[formula.start : formula.end]
            )
            yield formula, chains
            for start, end in remarks:
                remark = replace(
                    formula,
                    start=formula.start + start,
                    end=formula.start + end,
                    is_display=False,
                    before="since ",
                    after="",
                )
                yield remark, chains_of(self.outline.text[remark.start : remark.end])[0]

    def _infer(self, lines: list[Line]) -> None:
        roots = [line.relation for line in lines if line.relation]
        for line in lines:
            note_declarations(self.shapes, line)
            if definition := line.defines:
                name, value = definition
                for hidden in value.free - name.free:
                    self.evidence.note(("hides", named(name).text, hidden), line.start)
        self.shapes.infer(roots)
        for term in (term for root in roots for term in root.walk()):
            note_randomness(self.evidence, term)
        for root in roots:
            note_conventions(self.shapes, root)
        for formula in self.outline.formulas:
            note_plain_norm(self.shapes, formula, self.outline.text[formula.start : formula.end])

    def _labels(self) -> dict[str, tuple[int, int]]:
        spans = {
            label: (block.start, block.end)
            for label, block in self.outline.labels.items()
            if block.kind in ("claim", "assumption")
        }
        for formula in self.outline.formulas:
            spans |= dict.fromkeys(LABEL.findall(self.text, formula.start, formula.end), (formula.start, formula.end))
        return spans

    def _settle_role(self, line: Line) -> None:
        """An equation for a name that no earlier one speaks of can only define it."""
        relation = line.relation
        if line.is_step and not line.before and not line.has_next:
            line.role = "assumed" if prose.poses_a_problem(self.text[line.formula.start : line.end]) else line.role
        if not relation or relation.op != "relation" or relation.text not in ("==", ":=", "=:"):
            return
        left, right = relation.args
        if relation.text != "==":
            line.role = "defined"
        elif can_be_defined(left, right) and not line.before:
            if (
                self._is_new(named(left), line, ever=line.role == "stated" and bool(line.formula.block.proof))
                or line.role == "assumed"
            ):
                line.role = "defined"
            line.may_define = prose.cue(line.formula) == "defines"
        elif left.op == "name" and not line.before and prose.cue(line.formula) == "defines" and line.is_step:
            line.may_define = left.text not in self._uses and not left.text.startswith(("grad", "partial"))
        elif (
            line.formula.is_display
            and can_be_defined(right, left)
            and named(right).text not in left.free | _bound(left) | {"e", "I", "I_bf", "I_bm", "pi"}
            and self._is_new(named(right), line, ever=True)
        ):
            line.role = "defined"

    def _is_new(self, name: Term, line: Line, ever: bool = False) -> bool:
        def speaks_of_it(earlier: Line) -> bool:
            assert earlier.relation
            is_equation = earlier.relation.text in ("==", ":=", "=:") and self._is_in_reach(
                earlier, line, line.formula.block
            )
            return (ever or is_equation) and any(part.key == name.key for part in earlier.relation.walk())

        return not any(map(speaks_of_it, self._uses.get(name.text, [])[-_USES_BACK:]))

    # Premises

    def between(self, start: int, end: int) -> list[Line]:
        return self.lines[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def mentions(self, name: str, start: int, end: int) -> list[Line]:
        uses = self._uses.get(name, [])
        return uses[slice(*(bisect_left(uses, at, key=lambda line: line.start) for at in (start, end)))]

    def quantifiers(self, line: Line) -> list[Line]:
        """Those of its formula and of its sentence."""
        formula = line.formula
        found = self.between(formula.start - NEAR // 20, formula.end + NEAR // 60)
        return [each for each in found if each.is_quantifier and self.outline.share_a_sentence(each.formula, formula)]

    def _round(self, line: Line, name: str) -> list[Line]:
        """The other lines about a name in its sentence, and those that fix the name just before it."""
        formula = line.formula
        return [
            each
            for each in self.mentions(name, formula.start - NEAR // 10, formula.end + NEAR // 60)
            if each is not line and not each.is_step and each.formula.block is formula.block
            if self.outline.share_a_sentence(each.formula, formula)
            or (each.start < line.start and each.subject == name and prose.is_chosen(each.formula))
        ]

    def restrictions(self, line: Line, index: str) -> list[Term]:
        """The bounds and the sets that it is said for."""
        return [
            each.relation
            for each in self._round(line, index)
            if each.relation and each.relation.text in ("<", "<=", ">", ">=", "!=", "in")
            if any(side.is_bare and side.text == index for side in each.relation.args)
        ]

    def is_singled_out(self, name: str, line: Line) -> bool:
        """Whether the words round a line pick one value of an index or a point, or some special ones."""
        is_derived = line.role == "derived" and not prose.is_for_all(line.formula)
        for each in self._round(line, name):
            formula, relation = each.formula, each.relation
            if relation and relation.op == "relation" and not any(side.text == name for side in relation.args):
                if is_derived and each.start < line.start and prose.is_a_proviso(formula):
                    return True
            elif each.subject == name and not formula.is_display and not prose.is_an_end(formula):
                is_a_value = each.defines and self.outline.share_a_sentence(formula, line.formula)
                if prose.narrows(formula) or (not each.is_quantifier and (is_a_value or prose.picks(formula))):
                    return True
        return False

    def is_by_chance(self, line: Line) -> bool:
        """Whether it holds only on some event, or was derived, with no mean in it, after a like line that does."""
        if line.role == "defined" or not line.relation:
            return False
        is_sure = line.role != "derived" or takes_a_mean(line.relation)
        earlier = [] if is_sure else self.between(max(line.formula.block.start, line.start - NEAR // 4), line.start)
        alike = (each for each in earlier if each.is_step and each.relation and each.relation.free & line.relation.free)
        return any(prose.holds_by_chance(each.formula) for each in (line, *alike))

    def standpoint(self, step: Line) -> tuple[int, Block]:
        """The conclusion of a claim is checked from the end of its proof."""
        proof = step.formula.block.proof if step.role == "stated" and not step.before else None
        return (proof.end, proof) if proof else (step.start, step.formula.block)

    def cited(self, step: Line) -> list[Line]:
        position, block = self.standpoint(step)
        open_claims = [claim for each in block.ancestors for claim in (each, each.proves) if claim]
        ends = self._ends_of_cases[: bisect_left(self._ends_of_cases, position)]
        is_one_case = bool(ends) and ends[-1] > block.start and block is not step.formula.block
        start = max([block.start, *ends[-1:]])
        earlier = self.between(start, position)[::-1] if block.kind == "proof" and not is_one_case else []
        labels = dict.fromkeys(label for line in (step, *earlier[:_USES_BACK]) for label in line.formula.cites)
        found = (line for label in labels for line in self.between(*self._labelled.get(label, (0, 0))))
        return [
            line
            for line in dict.fromkeys(found)
            if line.formula is not step.formula
            and (line.start < position or line.formula.block.kind in ("claim", "assumption"))
            and not (line.role == "stated" and line.formula.block in open_claims)
            and not (_is_a_condition(line) and line.formula.block not in open_claims)
        ]

    def conditions(self, line: Line, step: Line) -> list[Line]:
        """Those of the claim that states a line, unless the step stands under them too."""
        claim = line.formula.block
        is_open = any(claim in (each, each.proves) for each in step.formula.block.ancestors)
        if claim.kind != "claim" or line.role != "stated" or is_open:
            return []
        return list(filter(_is_a_condition, self.between(claim.start, claim.end)))

    def nearby(self, step: Line) -> list[Line]:
        """The lines round a step that it may use, the nearest first, and then the hypotheses of its claim."""
        position, block = self.standpoint(step)
        at = bisect_left(self._starts, position)
        earlier = [
            line for line in reversed(self.lines[max(0, at - _LINES_BACK) : at]) if self._is_in_reach(line, step, block)
        ]
        claims = [each.proves for each in block.ancestors if each.proves]
        hypotheses = [
            line
            for claim in claims
            for line in self.between(claim.start, claim.end)
            if line.role in ("assumed", "defined") and line.formula.block is claim
            if not prose.is_a_special_case(line.formula)
        ]
        return [
            line
            for line in dict.fromkeys([*self._reasons(step), *earlier, *hypotheses])
            if line is not step and is_usable(line, step)
        ]

    def memberships(self, step: Line) -> list[Line]:
        """The lines before a step that put something in a set."""
        position, block = self.standpoint(step)
        claims, at = [each.proves for each in block.ancestors], bisect_left(self._starts, position)
        return [
            line
            for line in self.lines[max(0, at - _LINES_BACK) : at]
            if line.relation and line.relation.text in ("in", r"\subset", r"\subseteq")
            if prose.is_asserted(line.formula) and not prose.is_a_case(line.formula)
            if not self._is_taken_anew(line, position)
            if self._is_in_reach(line, step, block) or (line.role == "assumed" and line.formula.block in claims)
        ]

    def _is_taken_anew(self, line: Line, position: int) -> bool:
        """Whether a later sentence takes its subject for a new point."""
        assert line.relation
        return line.relation.args[0].is_bare and any(
            each.subject == line.subject and (each.is_quantifier or prose.is_chosen(each.formula))
            for each in self.mentions(line.subject, line.end, position)
            if not self.outline.share_a_sentence(each.formula, line.formula)
        )

    def is_arbitrary(self, index: str, step: Line) -> bool:
        """Whether nothing before a step, in its proof, singles out a value of an index or supposes something of it."""
        position, block = self.standpoint(step)
        start = max(block.start, position - NEAR)
        return "induct" not in self.outline.text[start : position + NEAR // 6].lower() and not any(
            prose.is_supposed(line.formula) or prose.is_inductive(line.formula) or line.subject == index
            for line in self.mentions(index, start, position)
            if not line.is_quantifier
        )

    def is_any_point(self, name: str, line: Line, step: Line) -> bool:
        """Whether a line was derived with nothing said of a letter, but for the space that it lies in."""

        def singles_it_out(each: Line) -> bool:
            formula, relation = each.formula, each.relation
            if prose.is_inductive(formula) or (relation and relation.text in SIGNS and each.role == "assumed"):
                return True
            if each.defines and each.subject != name:
                return not (each.is_a_rule and name in each.defines[0].free)
            is_declared = re.search(r"\\in\s*\{?\\mathbb\s*\{?R\}*\^[^,]*$", self.text[formula.start : formula.end])
            is_free = each.is_quantifier or (is_declared and not formula.after.strip())
            return bool(each.defines) or prose.narrows(formula) or not (is_free or each.is_step)

        section = line.formula.block.ancestors[-1]
        return not any(map(singles_it_out, self.mentions(name, min(section.start, line.start - NEAR), step.start)))

    def minimisers(self, step: Line) -> list[tuple[str, str]]:
        """Each starred point with the function that it was last said to minimise."""
        found = {point: function for at, point, function in self._minimisers if at < self.standpoint(step)[0]}
        return list(found.items())

    def standing(self, step: Line, name: str) -> list[Line]:
        """The definitions and assumptions about a name that hold throughout, the latest first."""
        position, block = self.standpoint(step)
        lasting = (
            line
            for line in reversed(self.mentions(name, 0, position)[-20 * _USES_BACK :])
            if line.role in ("defined", "assumed")
        )
        return [
            line
            for line in lasting
            if line is not step and self._is_in_reach(line, step, block) and is_usable(line, step)
        ]

    def _is_in_reach(self, line: Line, step: Line, block: Block) -> bool:
        formula, home = line.formula, line.formula.block
        if formula is step.formula and line.is_step:
            is_of_its_chain = line.first is step.first
            return not is_of_its_chain or (not line.before and line.defines is not None)
        if formula.is_directive:
            return home in block.ancestors or (not home.parent and home is self.outline.blocks[0])
        if home in block.ancestors and self._is_of_another_case(line, step, block):
            return False
        if _is_a_case(line):
            sentences = len(self.outline.words(formula, step.formula))
            is_next = not any(
                each.is_step and each.formula is not step.formula for each in self.between(line.end, step.start)
            )
            return is_next and sentences <= 1 + (prose.is_chosen(formula) or prose.is_a_case(formula))
        if home in block.ancestors:
            return line.role != "stated" or block is home
        apart = [each for each in home.ancestors if each.kind in ("proof", "remark") and each not in block.ancestors]
        if line.is_an_update and all(each.environment.startswith("figure") for each in apart):
            return True
        if apart:
            return False
        if (
            home.kind == "claim"
            and line.relation
            and not all(side.free for side in line.relation.args)
            and line.relation.text == "=="
        ):
            return False
        if home.kind == "claim" and prose.is_a_special_case(formula):
            return False
        is_near = home.ancestors[-1] is block.ancestors[-1] or step.start - line.start < NEAR
        if line.defines and line.defines[0].is_bare and not line.defines[1].free and home.kind == "section":
            return False  # A value such as that of an experiment ends with its section.
        if line.role == "defined":
            return is_near or formula.is_display or bool(line.relation and line.relation.text != "==")
        is_assumed = home.kind == "assumption" and not (home.is_a_definition and prose.is_a_case(formula))
        return line.role == "assumed" and (is_assumed or (_is_a_sign(line) and (is_near or home.kind != "claim")))

    def _is_of_another_case(self, line: Line, step: Line, block: Block) -> bool:
        """No one case of a proof gives the conclusion of its claim."""
        start, end = (line.end, step.start) if block is step.formula.block else (block.start, block.end)
        return bisect_left(self._ends_of_cases, start) < bisect_left(self._ends_of_cases, end) and (
            line.role == "derived" or prose.is_supposed(line.formula) or prose.is_a_case(line.formula)
        )

    def _reasons(self, step: Line) -> list[Line]:
        """The conditions in its display, and those that the words after it give for it."""
        formula = step.formula
        found = [line for line in self.between(formula.start, formula.end) if not line.is_step]
        found += [
            line
            for line in self.between(step.end, formula.end)
            if line.role == "defined" and line.first is not step.first and line.first is line
        ]
        for line in self.between(formula.end, formula.end + NEAR // 6):
            if line.formula.block is not formula.block or (line.formula.is_display and line.role != "defined"):
                break
            words = self.outline.words(formula, line.formula)
            if not line.formula.is_directive and prose.justifies(words):
                found.append(line)
        return found


def takes_a_mean(relation: Term) -> bool:
    """Or speaks of an event."""
    return any(
        (term.op == "operator" and term.text == "E") or (term.op == "relation" and term is not relation)
        for term in relation.walk()
    )


def _bound(term: Term) -> set[str]:
    return {variable.text for part in term.walk() for variable in part.bound}


def is_usable(line: Line, step: Line) -> bool:
    if not line.relation or line.relation.op != "relation" or line.relation.text not in SIGNS:
        return False
    if any(part.is_an_order_of_growth for part in line.relation.walk()):
        return False
    formula = line.formula
    if line.relation.text == "==" and prose.is_an_end(formula):
        return False
    is_asserted = prose.is_asserted(formula) or (line.is_an_update and prose.names_a_rule(formula))
    return formula is step.formula or (is_asserted and (line.role == "assumed" or not prose.is_conditional(formula)))


def _is_a_condition(line: Line) -> bool:
    """A hypothesis of a claim, which citing the claim does not make true."""
    is_supposed = line.role == "assumed" or (line.role == "defined" and prose.is_a_case(line.formula))
    return is_supposed and line.formula.block.kind == "claim"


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
