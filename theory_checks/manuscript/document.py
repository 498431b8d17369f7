"""A manuscript, read: its lines in order, and what its words and its notation declare."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ..syntax.from_latex.syntax import Chain as Parsed
from . import prose
from .citations import Citations
from .declarations import implied, minimisers, note_declarations, regularities
from .lines import Line, lines_of, named
from .meaning.conventions import note_conventions, note_plain_norm, note_words
from .meaning.fitting import note_fits
from .meaning.randomness import note_randomness
from .meaning.shapes import Shapes
from .meaning.usage import Evidence, note_roles
from .namings import namings
from .tex.chains import Chain, chains_of
from .tex.expander import Expander
from .tex.outline import Block, Formula, Outline
from .tex.pieces import Place


class Document:
    def __init__(self, root: Path) -> None:
        self.source = Expander(root)
        self.outline, self.evidence = Outline(self.source), Evidence()
        self.shapes, self.text = Shapes(self.evidence), self.source.output.text
        self.ends_of_cases = prose.ends_of_cases(self.outline.text)
        note_words(self.evidence, self.outline.text)
        parsed = list(self._parsed())
        for formula, chains in parsed:
            for chain in chains:
                note_roles(self.evidence, Parsed(tuple(chain.sides), tuple(chain.signs)), formula.start)
        written = [line for formula, chains in parsed for line in lines_of(formula, chains, self.evidence)]
        self._infer([*written, *(worded := list(namings(written)))])
        implicit = (each for line in written for each in (line, *implied(line)))
        self.lines = sorted([*implicit, *worded], key=lambda line: line.start)
        self._starts = [line.start for line in self.lines]
        self._uses: dict[str, list[Line]] = {}
        self.citations = Citations(self.outline)
        for line in self.lines:
            for name in line.relation.free if line.relation else ():
                self._uses.setdefault(name, []).append(line)
        self.regularities = [each for _, run in groupby(written, self._sentence) for each in regularities(list(run))]
        self.minimisers = list(minimisers(written))
        self.steps = [line for line in self.lines if line.is_step]

    def place(self, start: int, end: int) -> Place:
        return self.source.output.place(start, end)

    def _sentence(self, line: Line) -> int:
        return line.formula.offset - len(line.formula.before)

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
        for root in roots:
            note_fits(self.shapes, root)
        for term in (term for root in roots for term in root.walk()):
            note_randomness(self.evidence, term)
        for root in roots:
            note_conventions(self.shapes, root)
        for formula in self.outline.formulas:
            note_plain_norm(self.shapes, formula, self.outline.text[formula.start : formula.end])

    def between(self, start: int, end: int) -> list[Line]:
        return self.lines[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def latest(self, position: int, count: int) -> list[Line]:
        """The last lines before a position, the nearest first."""
        at = bisect_left(self._starts, position)
        return self.lines[max(0, at - count) : at][::-1]

    def mentions(self, name: str, start: int, end: int) -> list[Line]:
        uses = self._uses.get(name, [])
        return uses[slice(*(bisect_left(uses, at, key=lambda line: line.start) for at in (start, end)))]

    def writes(self, letter: str, start: int, end: int) -> list[Line]:
        """The lines that have the letter alone, and not only with an index or an argument."""
        lines = self.mentions(letter, start, end)
        return [
            line
            for line in lines
            if line.relation and any(t.is_bare and t.text == letter for t in line.relation.walk())
        ]

    def standpoint(self, step: Line) -> tuple[int, Block]:
        """The conclusion of a claim is checked from the end of its proof, and so is a goal that the proof sets."""
        home = step.formula.block
        is_set = home.kind == "proof" and step.is_wanted and not prose.restates(step.formula)
        proof = home.proof if step.role == "stated" else home if is_set else None
        return (proof.end, proof) if proof else (step.start, step.formula.block)
