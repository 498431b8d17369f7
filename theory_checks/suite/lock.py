"""The lock file: what each claim said, and how well it stood, when the author last accepted it."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli_w

from ..errors import Refusal
from ..verdict import Verdict
from .collect import Suite
from .files import write_atomically
from .layout import module_files
from .migrations import OLD_CODE, OLD_SPELLING, ORACLES_UNRECORDED, in_old_spelling, upgraded_lock
from .results import WEAK_TO_STRONG, Row, strength, within_scope

VERSION = 2
Lock = dict[str, Row]
_HEADER = "# Written by `theory-checks lock`. Commit it, and review its changes as you would a proof's.\n"
_STATED = {
    "kind": "kind",
    "statement": "statement",
    "for": "domain",
    "given": "conditions",
    "exists": "constants",
    "definitions": "definitions",
    "core": "declared scope",
    "step": "status as a step",
    "parts": "parts",
    "consequence": "consequence",
    "code": "code",
}
"""What must stay as it was locked, with its name in a message. A key that is absent counts as empty."""


def read_lock(path: Path) -> Lock | None:
    remedy = "Restore it from version control, or replace it with `theory-checks lock --force`."
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, RecursionError) as error:
        raise Refusal(f"the lock file {path} is damaged: {error}. {remedy}") from error
    version, claims = content.get("version"), content.get("claims")
    if isinstance(version, int) and version > VERSION:
        raise Refusal(f"the lock file {path} has version {version}, newer than {VERSION}. Upgrade theory-checks.")
    if version not in (1, VERSION) or not isinstance(claims, dict):
        raise Refusal(f"the lock file {path} is damaged: it needs `version = {VERSION}` and its claims. {remedy}")
    for name, locked in claims.items():
        if not _is_entry(locked):
            raise Refusal(f"the lock file {path} is damaged at the claim {name!r}. {remedy}")
    return claims if version == VERSION else upgraded_lock(claims)


def _is_entry(locked: Any) -> bool:
    if not isinstance(locked, dict) or locked.get("verdict") not in WEAK_TO_STRONG:
        return False
    ranges, parts, oracles = locked.get("ranges", {}), locked.get("parts", []), locked.get("oracles", [])
    if within_scope(locked)["verdict"] not in WEAK_TO_STRONG or not type(parts) is type(oracles) is list:
        return False
    if type(locked.get("premises", {})) is not dict or type(unproved := locked.get("unproved", [])) is not list:
        return False
    if not all(isinstance(text, str) for text in [locked.get("file", ""), *parts, *oracles, *unproved]):
        return False
    return isinstance(ranges, dict) and all(
        isinstance(ends, list) and list(map(type, ends)) == [int, int] for ends in ranges.values()
    )


def write_lock(path: Path, lock: Lock) -> None:
    write_atomically(path, _HEADER + tomli_w.dumps({"version": VERSION, "claims": dict(sorted(lock.items()))}))


def entry(row: Row) -> Row:
    """What is kept of a result. Witnesses, sample counts and methods may change freely."""
    fields = row | {"step": bool(row.get("step_of")), "oracles": _has_proof(row) and row.get("oracles")}
    fields["unproved"] = sorted(row.get("unproved", ()))
    kept = ("file", *_STATED, "verdict", "core_verdict", "ranges", "oracles", "premises", "unproved")
    return {key: fields[key] for key in kept if fields.get(key)}


def _has_proof(row: Row) -> bool:
    return within_scope(row)["verdict"] in (Verdict.PROVED, Verdict.CERTIFIED)


def vanished(suite: Suite, lock: Lock) -> dict[str, Path | None]:
    """The locked claims that are gone, each with its module if that is known and still there."""
    modules = {suite.relative(file): file for file in module_files(suite.root)}
    gone = {name: modules.get(locked.get("file", "")) for name, locked in lock.items() if name not in suite.claims}
    # A module that cannot be imported may still hold its claims.
    return {name: file for name, file in gone.items() if (file not in suite.broken if file else not suite.broken)}


def regressions(row: Row, locked: Row) -> Iterator[str]:
    """Say how a result falls short of its entry."""
    now = entry(row)
    if OLD_CODE in locked:
        now, locked = now | {"code": row.get(OLD_CODE)}, locked | {"code": locked[OLD_CODE]}
    if OLD_SPELLING in locked:
        now = {key: in_old_spelling(value) for key, value in now.items()}
    for key, label in _STATED.items():
        if _in_any_order(now.get(key)) != _in_any_order(locked.get(key)):
            before, after = _show(locked.get(key)), _show(now.get(key))
            yield f"its {label} changed since the lock\n  locked: {before}\n  now:    {after}"
    for name, digest in locked.get("premises", {}).items():
        if now.get("premises", {}).get(name, digest) != digest:
            yield f"its proof rests on {name}, whose statement changed since the lock"
    new_unproved = [name for name in now.get("unproved", ()) if name not in locked.get("unproved", ())]
    if new_unproved and within_scope(locked)["verdict"] == Verdict.PROVED:
        yield f"its proof now rests on what is not proved, and the lock does not allow that: {', '.join(new_unproved)}"
    new_oracles = [name for name in now.get("oracles", ()) if name not in locked.get("oracles", ())]
    if new_oracles and _has_proof(locked) and not locked.get(ORACLES_UNRECORDED):
        yield f"its proof now trusts an oracle that the lock does not name: {', '.join(new_oracles)}"
    if strength(now) >= strength(locked):
        now, locked = within_scope(now), within_scope(locked)
    if strength(now) < strength(locked):
        subject = "the verdict within its scope" if "core_verdict" in now.keys() & locked.keys() else "its verdict"
        yield f"{subject} is weaker than in the lock: it was {locked['verdict']}, and is now {now['verdict']}"
    elif locked["verdict"] == Verdict.REFUTED != now["verdict"]:
        yield f"it is refuted in the lock, but is now {now['verdict']}"
    elif now["verdict"] == locked["verdict"] == Verdict.CERTIFIED:
        for variable, (low, high) in now.get("ranges", {}).items():
            before = locked.get("ranges", {}).get(variable)
            if before is None or low > before[0] or high < before[1]:
                was = f"{before[0]}..{before[1]}" if before else "its whole domain"
                yield f"its scope is smaller than in the lock: {variable} covered {was}, and now {low}..{high}"


def _in_any_order(value: Any) -> Any:
    return (sorted(value, key=str) if isinstance(value, list | tuple) else value) or None


def _show(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str) if value else "none"
