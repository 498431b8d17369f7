"""The verdict ``partial``: a step, a special case or a finite core was checked, and the result itself was not."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..verdict import Verdict
from .results import WEAK_TO_STRONG, Row, stands, strength, within_scope

_INTENDED = "the intended reading only"


def scoped(row: Row, needed: Sequence[Row]) -> Row:
    """Say what a verdict covers, and lower it to that. ``needed`` are the results that it was derived from."""
    declared = [step_text(row["step_of"]), row["core"]]
    texts = {key: _joined([*declared, _found(row, needed, key)]) for key in ("scope", "checked")}
    return capped(row, needed) | {"scope": texts["scope"] or None, "checked": texts["checked"]}


def capped(row: Row, needed: Sequence[Row]) -> Row:
    """``partial`` in place of a verdict that the author limited, which becomes the ``core_verdict``."""
    is_limited = row.get("core") or row.get("step_of") or any(each["verdict"] == Verdict.PARTIAL for each in needed)
    if not is_limited or strength(row) < WEAK_TO_STRONG.index(Verdict.PARTIAL):
        return row
    weakest = min(map(within_scope, needed), key=strength, default=row)
    return row | {"verdict": Verdict.PARTIAL.value, "core_verdict": weakest["verdict"]}


def step_text(results: Sequence[str]) -> str:
    if len(results) > 1:
        return f"a step in the proofs of {', '.join(results[:-1])} and {results[-1]}"
    return f"a step in the proof of {results[0]}" if results else ""


def _found(row: Row, needed: Sequence[Row], key: str) -> str:
    """What the check adds to the declared scope. ``checked`` leaves out counts of samples, which may vary."""
    if row["kind"] == "misprint":
        return _joined([_INTENDED, *(_beyond(row, reading, key) for reading in needed)])
    if row["kind"] == "parts":
        return _of_parts(row, needed, key) if stands(row) else ""
    counts_samples = row["verdict"] == Verdict.TESTED or row["kind"] != "relation"
    return "" if key == "checked" and counts_samples else row["scope"] or ""


def _of_parts(whole: Row, parts: Sequence[Row], key: str) -> str:
    """As in ``lower, upper: proved; tail: d <= 5``. Parts with no scope are named only if the whole has none."""
    texts = {part["id"]: _beyond(whole, part, key) for part in parts}
    if not any(texts.values()):
        return ""
    groups = defaultdict(list)
    for part in parts:
        text = texts[part["id"]] or ("" if whole["core"] or whole["step_of"] else part["verdict"])
        groups[text].append(part["id"].rpartition(".")[2])
    return _joined(f"{', '.join(names)}: {text}" for text, names in groups.items() if text)


def _beyond(outer: Row, inner: Row, key: str) -> str:
    """The inner claim's text, without repeating that both are steps of one proof."""
    text: str = inner[key] or ""
    is_same_step = step_text(inner["step_of"]) == step_text(outer["step_of"])
    return text.removeprefix(step_text(outer["step_of"])).removeprefix("; ") if is_same_step else text


def _joined(texts: Iterable[str]) -> str:
    return "; ".join(filter(None, texts))
