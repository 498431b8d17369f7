"""Checks the steps of a manuscript in worker processes, and gives one plain row for each."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from flint import fmpq_mat

from ..suite.results import Row
from ..suite.workers.pool import Workers
from ..suite.workers.settings import job_count
from ..terms.sorts import IllSorted
from ..terms.text import to_text
from ..terms.tree import Expr, Kind, Symbol
from .checking.explicit import WRITTEN_OUT
from .checking.outcome import Finding, check
from .checking.premises import Premise, Setting
from .document import Document
from .lines import Line
from .meaning.notation import Notation
from .meaning.opaque import DIMENSION
from .meaning.terms import Unread
from .provisos import Provisos
from .roles import settle_roles
from .tex.remarks import on_one_line, without_remarks

STEP_TIMEOUT, _STEPS_A_WORKER = 30.0, 200
_DOMAINS = {Kind.INTEGER: "integers", Kind.REAL: "reals", Kind.VECTOR: "reals^dim", Kind.MATRIX: "reals^(dim, dim)"}
_BLANK: Row = {
    "outcome": "unread", "statement": None, "for": [], "premises": [], "premises_latex": [], "sources": [],
    "symbols": {}, "needs": None, "needs_latex": None, "repair": None, "witness": None, "reason": "", "uses": [],
}  # fmt: skip


class Manuscript:
    def __init__(self, root: Path, only: Path | None = None) -> None:
        self.root, self.only, self.document = root, only, Document(root)
        settle_roles(self.document)
        self.messages = list(self.document.source.messages)
        path = self.document.source.files.named(only) if only else None
        self.steps = [step for step in self.document.steps if path in (None, self.document.place(*step.sign).file.path)]
        self._accepted = dict(self._acceptances())
        self._numbers = {step: number for number, step in enumerate(self.steps)}

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker that is not forked reads the source for itself."""
        return Manuscript, (self.root, self.only)

    def rows(self, jobs: int | None = None, timeout: float = STEP_TIMEOUT) -> Iterator[Row]:
        """The workers are renewed now and then, as their caches grow by about a megabyte a step."""
        size = _STEPS_A_WORKER * job_count(jobs)
        for start in range(0, len(self.steps), size):
            numbers = range(len(self.steps))[start : start + size]
            with Workers(self._work, tuple, jobs=jobs, timeout=timeout, blank=_BLANK) as workers:
                for number, row in zip(numbers, workers.map(numbers), strict=True):
                    yield self.located(self.steps[number]) | {key: row[key] for key in _BLANK}

    def _work(self, number: int) -> Iterator[Row]:
        yield self.checked(self.steps[number])

    def located(self, step: Line) -> Row:
        sign, whole = self.document.place(*step.sign), self.document.place(step.start, step.end)
        return {"file": sign.file.name, "lines": list((whole if whole.file is sign.file else sign).lines)}

    def parts(self, step: Line) -> tuple[str, str, str]:
        """Its left side if that is written with it, its sign and its right side, with the macros expanded."""
        formula = step.formula
        text = without_remarks(self.document.outline.text[formula.start : formula.end])[0]
        cuts = [position - formula.start for position in (step.start, *step.sign, step.end)]
        left, sign, right = (on_one_line(text[start:end]) for start, end in pairwise(cuts))
        return left, sign, right

    def checked(self, step: Line) -> Row:
        if step in self._accepted:
            return _BLANK | {
                "outcome": "definition",
                "reason": f"accepted in the source: {self._accepted[step]}".rstrip(": "),
            }
        if not step.relation:
            return _BLANK | {"reason": step.reason}
        try:
            setting = Setting(self.document, step)
            return _BLANK | self._worded(setting, check(setting))
        except Unread as cause:
            return _BLANK | {"reason": str(cause)}
        except (IllSorted, ArithmeticError):
            return _BLANK | {"reason": "its shapes do not fit together, or its arithmetic is too large"}

    def _acceptances(self) -> Iterator[tuple[Line, str]]:
        """A comment accepts the steps on its own line, or else those of the next line that has any."""
        steps = self.document.steps
        for position, reason in self.document.outline.accepted:
            place = self.document.place(position, position + 1)
            spans = [
                (step, span.lines)
                for step in steps
                if abs(step.start - position) < 5000
                and (span := self.document.place(step.start, step.end)).file is place.file
            ]
            own = place.lines[0]
            line = min((max(first, own) for _, (first, last) in spans if own <= last), default=None)
            found = [step for step, (first, last) in spans if line and first <= line <= last]
            if not found:
                self.messages.append(f"{place}: warning: there is no step here to accept")
            yield from ((step, reason) for step in found)

    def _worded(self, setting: Setting, finding: Finding) -> Row:
        goal, terms = setting.abstraction(setting.goal), setting.abstraction.terms
        trees = [goal, *(premise.formula for premise in finding.premises), *filter(None, [finding.needs])]
        symbols = sorted(frozenset().union(*(tree.free for tree in trees)), key=lambda x: (x is not DIMENSION, x.name))
        notation = Notation(terms)
        return {
            "outcome": finding.outcome,
            "statement": _plain(goal),
            "for": [f"{x.name} in {'1..oo' if x is DIMENSION else _DOMAINS[x.kind]}" for x in symbols],
            "premises": [_plain(premise.formula) for premise in finding.premises],
            "premises_latex": [
                _plain(premise.formula) if premise.law == WRITTEN_OUT else notation(premise.formula)
                for premise in finding.premises
            ],
            "sources": [self._source(premise, setting) for premise in finding.premises],
            "uses": sorted({self._numbers[line] for line in _lines_behind(finding.premises) if line in self._numbers}),
            "symbols": {x.name: text for x in symbols if x in terms and (text := notation(x)) != x.name},
            "needs": finding.needs and _plain(finding.needs),
            "needs_latex": finding.needs and notation(finding.needs),
            "repair": self._repair(finding),
            "witness": self._witness(finding, symbols),
            "reason": "; ".join(filter(None, [finding.reason, *setting.step.doubts])),
        }

    def _source(self, premise: Premise, setting: Setting) -> str:
        places = dict.fromkeys(str(self.document.place(line.start, line.end)) for line in premise.lines)
        unchecked = " and ".join(dict.fromkeys(_granted(premise, Provisos(setting.scope))))
        return ", ".join([*places, *filter(None, [premise.law, unchecked and f"taking for granted that {unchecked}"])])

    def _repair(self, finding: Finding) -> str | None:
        if not (edit := finding.edit):
            return None
        place = self.document.place(edit.old.start, edit.old.end)
        return f"line {place.lines[0]}: {place.source} should be {edit.text}" + " all through this side" * bool(
            edit.others
        )

    def _witness(self, finding: Finding, symbols: list[Symbol]) -> dict[str, str] | None:
        """A symbol that an equation fixes has no entry of its own."""
        if not (point := finding.witness):
            return None
        for x in symbols:
            point.value(x)
        return {x.name: _exact(point.values[x]) for x in symbols if x in point.values}


def _granted(premise: Premise, provisos: Provisos) -> list[str]:
    found = [each for line in premise.lines for each in provisos.of_a_line(line)]
    found += [each if isinstance(each, str) else Notation()(each) for each in premise.granted]
    return found + min((_granted(each, provisos) for each in premise.written_in), key=len, default=[])


def _lines_behind(premises: Iterable[Premise]) -> Iterator[Line]:
    """A link may stand for its chain so far, so the links before it count too."""
    for premise in premises:
        yield from _lines_behind(premise.basis)
        for line in premise.lines:
            link: Line | None = line
            while link:
                yield link
                link = link.before


def _exact(value: Any) -> str:
    if not isinstance(value, fmpq_mat):
        return str(value)
    return str(value.entries() if value.ncols() == 1 else value.tolist())


def _plain(formula: Expr) -> str:
    if formula.op == "Implies":
        return "not ({}) or ({})".format(*map(_plain, formula.args))
    return f"im({to_text(formula.args[0])}) == 0" if formula.op == "Real" else to_text(formula)
