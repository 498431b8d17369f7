"""Loading a suite: its claims, how they refer to each other, and what is wrong with their declarations."""

import difflib
import graphlib
import os
import sys
import traceback
import weakref
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .declarations import CORRECTED, Implication, Misprint, Parts, Property, as_tuple
from .importing import import_file, open_package
from .layout import bundled_papers, module_files
from .own_code import Guard, guarded
from .paper import Claim, declared_in
from .python_claims.findings import Relation, recorded
from .results import Row


@dataclass(frozen=True)
class Fault:
    """A mistake in a module that belongs to no one verdict."""

    file: Path
    line: int
    message: str


class Suite:
    """The claims under ``root``, a folder or a single module."""

    def __init__(self, root: Path, guard: Guard | None = None) -> None:
        self.guard = guard or Guard()
        self.shares_hypothesis = "hypothesis" in sys.modules
        """Whether other code in this process may have run Hypothesis."""
        self.root = root
        self.folder = root.parent if root.is_file() else root
        self.claims: dict[str, Claim] = {}
        self.files: dict[str, Path] = {}
        self.faults: list[Fault] = []
        self.parts: dict[str, list[str]] = defaultdict(list)
        self.broken: set[Path] = set()
        """The modules that could not be imported."""
        self._import_modules()
        self._gather_parts()
        self.uses = {name: self._resolve_all(claim, claim.uses) for name, claim in self.claims.items()}
        self.needs = {name: self._needs(claim) for name, claim in self.claims.items()}
        """The claims from whose verdicts each claim's own verdict is derived."""
        self._break_cycles(self.needs)
        self._break_cycles(self.uses)

    def __reduce__(self) -> tuple[Any, ...]:
        return Suite, (self.root, self.guard)  # A spawned worker imports the modules for itself.

    @property
    def needs_fresh_workers(self) -> bool:
        """Hypothesis keeps the literals that it has met, and a fork would draw them."""
        bodies = (claim.body for claim in self.claims.values())
        return self.shares_hypothesis and any(isinstance(body, Property) and body.strategies for body in bodies)

    def correction(self, name: str) -> str | None:
        return corrected if (corrected := f"{name}.{CORRECTED}") in self.claims else None

    def is_erratum(self, name: str) -> bool:
        return bool(self.claims[name].fault or self.correction(name))

    def named(self, claim: Claim, name: str) -> str | None:
        """The id that a name stands for, where this claim gives it."""
        return next((each for each in (f"{claim.paper.name}.{name}", name) if each in self.claims), None)

    def relative(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()

    def papers(self) -> dict[str, Row]:
        """What is said of each paper. Several modules may each make a ``Paper`` of one name."""
        papers: dict[str, Row] = {}
        suite = "--papers" if self.root == bundled_papers().resolve() else self.root.name
        for paper in dict.fromkeys(claim.paper for claim in self.claims.values()):
            known = papers.setdefault(paper.name, {"causes": {}, "suite": suite})
            known["causes"] |= paper.causes
            known["symbols"] = known.get("symbols", {}) | {name: str(latex) for name, latex in paper.symbols.items()}
            known["results"] = known.get("results") or list(map(str, as_tuple(paper.results)))
            for key in ("title", "authors", "version", "summary"):
                known[key] = known.get(key) or getattr(paper, key)
        return papers

    def explain(self, error: BaseException, file: Path) -> Fault:
        """Say what went wrong at the author's own line, without our stack."""
        line, message = 1, f"{type(error).__name__}: {error}"
        for frame, number in traceback.walk_tb(error.__traceback__):
            if Path(frame.f_code.co_filename).is_relative_to(self.folder):
                file, line = Path(frame.f_code.co_filename), number
        if isinstance(error, SyntaxError) and Path(error.filename or "").is_relative_to(self.folder):
            file, line, message = Path(error.filename or ""), error.lineno or 1, f"SyntaxError: {error.msg}"
        return Fault(file, line, message)

    def _import_modules(self) -> None:
        open_package(self.folder)
        for file in module_files(self.root):
            try:
                with _output_to_stderr(), guarded(self.guard), recorded() as made:
                    module = import_file(self.folder, file)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # pytest's skips are no Exception, and must not skip the whole suite.
                self.broken.add(file)
                cause = self.explain(error, file)
                inner = "" if cause.file == file else f" ({self.relative(cause.file)}, line {cause.line})"
                message = f"this module cannot be imported, so its claims were not checked{inner}.\n{cause.message}"
                self.faults.append(Fault(file, 1 if inner else cause.line, message))
            else:
                self.faults += _dropped(made, file)
                for claim in declared_in(module):
                    self._add(claim, file)

    def _add(self, claim: Claim, file: Path) -> None:
        if first := self.claims.get(claim.id):
            place = f"{self.relative(self.files[claim.id])}:{first.line}"
            message = f"duplicate id: {claim.id!r} is already declared at {place}. Give one of them another name."
            self.faults.append(Fault(file, claim.line, message))
            return
        self.claims[claim.id], self.files[claim.id] = claim, file

    def _gather_parts(self) -> None:
        """Put each claim after the whole that it is a part of, and declare the wholes that the author left out."""
        declared, self.claims = self.claims, {}

        def place(claim: Claim, file: Path) -> None:
            if claim.id in self.claims:
                return
            whole_name, _, last = claim.name.rpartition(".")
            if whole_name:
                implied = Claim(claim.paper, whole_name, Parts(), line=claim.line, where=claim.where)
                whole = declared.get(implied.id, implied)
                place(whole, file)
                _inherit(claim, whole)
                if last != CORRECTED and isinstance(whole.body, Parts):
                    self.parts[whole.id].append(claim.id)
            self.claims[claim.id] = claim
            self.files.setdefault(claim.id, file)

        for claim in declared.values():
            place(claim, self.files[claim.id])

    def _needs(self, claim: Claim) -> list[str]:
        match claim.body:
            case Implication(consequence):
                return self._resolve_all(claim, (consequence,))
            case Misprint():
                return [correction] if (correction := self.correction(claim.id)) else []
        return self.parts.get(claim.id, [])

    def _resolve_all(self, claim: Claim, names: tuple[str, ...]) -> list[str]:
        return list(dict.fromkeys(found for name in names if (found := self._resolve(claim, name))))

    def _resolve(self, claim: Claim, name: str) -> str | None:
        if found := self.named(claim, name):
            return found
        remedy = self.nearest(f"{claim.paper.name}.{name}") or "Declare it, or remove the reference."
        self._fault(claim.id, f"claim {claim.id!r} refers to {name!r}, which is not declared. {remedy}")
        return None

    def nearest(self, name: str) -> str:
        spellings = {full.partition(".")[2]: full for full in self.claims} | {full: full for full in self.claims}
        close = difflib.get_close_matches(name, spellings, n=1, cutoff=0.8)
        return f"Did you mean {spellings[close[0]]!r}?" if close else ""

    def _break_cycles(self, graph: dict[str, list[str]]) -> None:
        while True:
            try:
                return graphlib.TopologicalSorter(graph).prepare()
            except graphlib.CycleError as error:
                cycle = error.args[1][::-1]
                self._fault(cycle[0], f"circular references: {' -> '.join(cycle)}. Remove one of them.")
                graph[cycle[0]] = [name for name in graph[cycle[0]] if name != cycle[1]]

    def _fault(self, name: str, message: str) -> None:
        self.faults.append(Fault(self.files[name], self.claims[name].line, message))


def _dropped(made: list[Relation], file: Path) -> list[Fault]:
    """The relations that a module made and did not keep, so that no claim can return them."""
    lines = [(weakref.ref(relation), relation.place[1] if relation.place[0] == str(file) else 1) for relation in made]
    made.clear()
    message = "holds(...) outside a claim is never checked. Return it from a property or an experiment."
    return [Fault(file, line, message) for line in dict.fromkeys(line for kept, line in lines if kept() is None)]


def _inherit(claim: Claim, whole: Claim) -> None:
    """What belongs to a step is a step. A piece of a finite core must not pass for the result, by taking its name."""
    claim.step_of = claim.step_of or whole.step_of
    is_step_of_whole = claim.step_of and not whole.step_of
    looks_whole = whole.scope and not (claim.scope or claim.step_of or claim.name.endswith(f".{CORRECTED}"))
    if not (is_step_of_whole or looks_whole):
        claim.where = claim.where or whole.where


@contextmanager
def _output_to_stderr() -> Iterator[None]:
    """Standard output holds results only, whatever a module or a program that it starts prints."""
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(results, 1)
        os.close(results)


def location(file: Path, line: int) -> str:
    """A place that an editor can open from here."""
    here = Path(os.getcwd())
    return f"{file.relative_to(here) if file.is_relative_to(here) else file}:{line}"
