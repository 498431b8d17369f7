"""What a check can conclude, and the evidence that it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    CERTIFIED = "certified"
    TESTED = "tested"
    PARTIAL = "partial"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    CITED = "cited"
    ERROR = "error"


@dataclass(frozen=True)
class Evidence:
    """A verdict with its grounds. Plain text and numbers only, so that it crosses processes and goes into JSON."""

    verdict: Verdict
    method: str | None = None
    scope: str | None = None
    reason: str | None = None
    witness: Mapping[str, str] | None = None
    """Exact values, in the statement language, at which a refuted statement fails."""
    values: Mapping[str, str] = field(default_factory=dict)
    """What the sides come to at the witness, or the constants found for ``exists``."""
    steps: tuple[str, ...] = ()
    """The proof, a line a step, indented by two spaces under the step that it supports."""
    ranges: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """For ``certified``: the range to which each integer variable was cut. Other variables keep their domain."""
    points: int = 0
    """How many points were evaluated rigorously."""
    oracles: tuple[str, ...] = ()
    """The trusted procedures outside the kernel that the verdict rests on."""
    lemmas: tuple[str, ...] = ()
    """The lemmas of the table that it rests on."""
    assumptions: tuple[str, ...] = ()
    """The gradients, integrals and expectations of arbitrary objects that the statement takes to exist."""
    lookup: str | None = None
    """The lemma of which the statement is just an instance, if the proof does no more than look it up."""
