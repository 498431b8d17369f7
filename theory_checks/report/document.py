"""``results.json``: the results of a run, the same wherever and however it was run."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import Refusal
from ..suite.migrations import upgraded_results
from ..suite.results import BLANK_CLAIM, WEAK_TO_STRONG, Row
from ..suite.support import with_support

if TYPE_CHECKING:
    from ..suite.collect import Suite

VERSION = 2
RESULTS_NAME = "results.json"
_OF_THIS_RUN = ("seconds", "location", "certificate")
_MAY_BE_ABSENT: tuple[str, ...] = ("checked", "core_verdict", "step_of", "oracles", "lemmas", "assumptions", "lookup")
_MAY_BE_ABSENT += ("premises", "unproved")
"""The fields that not every file has. They are read as blank."""
_NOT_RECORDED = dict.fromkeys(("oracles", "lemmas"))  # An empty list would say that a proof needs none.


def assemble(rows: Iterable[Row], papers: dict[str, Row], shard: Row | None = None) -> Row:
    distinct = {(row["id"], row["reason"]): row for row in rows}
    ordered = sorted(distinct.values(), key=lambda row: (row["paper"], row["position"], row["id"], row["reason"] or ""))
    claims = [{key: row[key] for key in row if key not in _OF_THIS_RUN} for row in with_support(ordered)]
    present = sorted({row["paper"] for row in claims} & papers.keys())
    return {"version": VERSION, "shard": shard, "papers": {name: papers[name] for name in present}, "claims": claims}


def papers_of(suites: Iterable["Suite"]) -> dict[str, Row]:
    return {name: paper for suite in suites for name, paper in suite.papers().items()}


def merge(paths: Iterable[Path]) -> Row:
    """Join the results of every shard of one run. A single whole run passes through."""
    documents = {path: _read(path) for path in paths}
    shards = [document["shard"] or {"index": 1, "count": 1, "run": ""} for document in documents.values()]
    if len({(shard["count"], shard["run"]) for shard in shards}) > 1:
        raise Refusal("these results come from different runs. Give every shard the same claims, paths, -k and N.")
    indices, count = [shard["index"] for shard in shards], shards[0]["count"]
    if missing := [f"{index}/{count}" for index in range(1, count + 1) if index not in indices]:
        raise Refusal(f"the set of shards is incomplete: {', '.join(missing)} missing. Pass the results of each.")
    if len(indices) > count:
        raise Refusal("a shard is given twice. Pass the results of each shard once.")
    papers = {name: paper for document in documents.values() for name, paper in document["papers"].items()}
    return assemble((row for document in documents.values() for row in document["claims"]), papers)


def shard_label(index: int, count: int, identity: Iterable[bytes]) -> Row | None:
    """Mark a shard's results, so that only shards of one run are merged."""
    digest = hashlib.sha256(b"\0".join(identity)).hexdigest()[:12]
    return {"index": index, "count": count, "run": digest} if count > 1 else None


def _read(path: Path) -> Row:
    path = path / RESULTS_NAME if path.is_dir() else path
    remedy = "Pass a folder that `theory-checks run --report` wrote."
    try:
        document = json.loads(path.read_bytes())
        version = document["version"]
        sound = version not in (1, VERSION) or _is_sound(document)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refusal(f"cannot read results from {path} ({type(error).__name__}: {error}). {remedy}") from error
    if version not in (1, VERSION):
        raise Refusal(f"{path} has version {version!r}, not 1 or {VERSION}. Use the theory-checks that wrote it.")
    if not sound:
        raise Refusal(f"{path} is damaged. {remedy}")
    rows = [BLANK_CLAIM | _NOT_RECORDED | row for row in document["claims"]]
    return document | {"claims": rows if version == VERSION else upgraded_results(rows)}


def _is_sound(document: Row) -> bool:
    fields = BLANK_CLAIM.keys() - {*_OF_THIS_RUN, *_MAY_BE_ABSENT}
    return (
        all(row.keys() >= fields and row["verdict"] in WEAK_TO_STRONG for row in document["claims"])
        and all(row["paper"] in ("", *document["papers"]) for row in document["claims"])  # No page would list it.
        and all(re.fullmatch(r"[\w-]+", name) for name in document["papers"])  # They go into file names.
        and (document["shard"] is None or document["shard"].keys() == {"index", "count", "run"})
    )
