import re
from pathlib import Path

import theory_checks
from theory_checks.suite.collect import Suite
from theory_checks.suite.layout import bundled_papers, lock_path
from theory_checks.suite.lock import read_lock

REPORTS = Path(__file__).parents[2] / "reports"
DERIVED = ("bach.lambda_k_closed_form.corrected", "bach.circle_lambda_is_lambda_k")
REMEDY = "stale: run `theory-checks lock && theory-checks run --report reports`"


def pages(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.md")}


def test_the_papers_are_as_locked_and_as_reported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = theory_checks.run(papers=True, report=tmp_path)
    assert results, results
    assert set(read_lock(lock_path(bundled_papers())) or ()) == set(results), REMEDY
    assert pages(REPORTS) == pages(tmp_path), REMEDY
    looked_up = {lemma for name in DERIVED for lemma in results[name].lemmas if re.search("half_moment|cauchy$", lemma)}
    assert not looked_up, "the multipliers must be derived"
    assert (tmp_path / "index.html").stat().st_size < 5_000_000


def test_no_step_or_special_case_passes_for_its_result():
    suite = Suite(bundled_papers().resolve())
    numbered = re.compile(r"(Theorem|Lemma|Proposition|Corollary|Claim)s? \d")
    for claim in suite.claims.values():
        assert "proof" not in claim.where.lower(), f"{claim.id} is a step: say so with step_of"
        if claim.kind in ("property", "experiment") and numbered.search(claim.where):
            assert claim.scope or claim.step_of, f"{claim.id} checks instances: name them in its scope"
