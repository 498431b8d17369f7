"""The paper's own order: its places, its numbered results, and its errata."""

import re

import pytest

from theory_checks import Paper
from theory_checks.report.markdown import errata_page, report_page
from theory_checks.report.outline import Outline
from theory_checks.report.places import opening, places
from theory_checks.report.reading import Reading
from theory_checks.report.web import web_page
from theory_checks.suite.results import BLANK_CLAIM

PAPER = dict.fromkeys(("title", "authors", "version", "summary"), "") | {"causes": {"sign": "A lost sign."}}


def read(*claims, **paper):
    blank = BLANK_CLAIM | {
        "paper": "p",
        "kind": "relation",
        "verdict": "proved",
        "support": "supported",
        "rests_on": [],
    }
    rows = [blank | {"id": f"p.c{index}", "position": index} | claim for index, claim in enumerate(claims)]
    return Reading(Outline({"papers": {"p": PAPER | paper}, "claims": rows}), "p")


def erratum(rank="", **row):
    return {"verdict": "refuted", "erratum": {"cause": "sign", "effect": "", "misprint": False, "rank": rank}} | row


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thms. 2.6, 2.7 and 3.1", "Theorem 2.6; Theorem 2.7; Theorem 3.1"),
        ("Lemmas 5.9-5.11", "Lemma 5.9; Lemma 5.10; Lemma 5.11"),
        ("Appendices C.1 and D", "Appendix C.1; Appendix D"),
        ("proof of Prop.~3, eq. (4)", "Proposition 3; Equation (4)"),
        ("Lemma A.2, Second part", "Lemma A.2"),
        ("Corollary 4a; §2.1", "Corollary 4a; Section 2.1"),
        ("the main theorem, a claim about Approximation", ""),
    ],
)
def test_places_as_people_write_them(text, expected):
    assert "; ".join(map(str, places(text))) == expected


@pytest.mark.parametrize(
    ("text", "part"),
    [("Claim 1, in Section 6", ""), ("Lemma 2, page 4", ""), ("Lemma 2(b)", "(b)"), ("Lemma 2, eq. (3)", "eq. (3)")],
)
def test_what_narrows_a_place(text, part):
    assert opening(text)[1] == part


def test_results_come_as_declared_and_then_by_number():
    claims = [{"where": where} for where in ("Lemma A.1", "Lemma 2.10", "Thm 2.9", "Main theorem, (i)", "Section 1")]
    names = read(*claims, results=["Main theorem", "Cor. 7"]).contents.results
    assert list(names) == ["Main theorem", "Corollary 7", "Theorem 2.9", "Lemma 2.10", "Lemma A.1"]


@pytest.mark.parametrize(
    ("claims", "verdict"),
    [
        ([{"where": "Lemma 1"}], "proved"),
        ([{"where": "Lemma 1"}, {"where": "Lemma 1", "verdict": "tested"}], "tested"),
        ([{"where": "Lemma 1, part 2"}], "partial"),
        ([{"where": "Proof of Lemma 1"}], "partial"),
        ([{"where": "Lemma 1, proof"}], "partial"),
        ([{"where": "Remark after Lemma 1"}], "partial"),
        ([{"step_of": ["Lemma 1"], "verdict": "refuted"}], "unchecked"),
        ([{"where": "Lemma 1"}, {"where": "Lemma 1", "kind": "experiment", "verdict": "partial"}], "proved"),
        ([{"where": "Lemma 1"}, {"where": "Lemma 1", "kind": "experiment", "verdict": "refuted"}], "refuted"),
        ([{"where": "Lemma 1", "verdict": "refuted"}, {"id": "p.c0.corrected", "where": "Lemma 1"}], "refuted"),
        ([{"where": "Lemma 12"}], "unchecked"),
    ],
)
def test_a_result_is_no_stronger_than_what_states_it(claims, verdict):
    assert read(*claims, results=["Lemma 1"]).contents.results["Lemma 1"].verdict == verdict


def test_a_proof_that_rests_on_something_unproved_is_counted_apart():
    reading = read({"where": "Lemma 1", "unproved": {"p.john": "John's lemma"}}, {"where": "Lemma 2"})
    assert (reading.verdicts, reading.conditional) == ({"proved": 2}, "1 holds only given a claim that is not proved.")


def test_errata_are_numbered_by_rank_and_then_by_place():
    ranks = {
        "Section 1": "misprint",
        "Section 10": "changes",
        "Section 9": "changes",
        "Section 3": "",
        "App. A": "breaks",
    }
    errata = read(*(erratum(rank, where=where) for where, rank in ranks.items())).errata
    assert [each.place for each in errata.all] == ["App. A", "Section 9", "Section 10", "Section 3", "Section 1"]
    assert errata.tally.startswith(
        "5 errata: 1 breaks a result or an algorithm, 2 change a constant or a range, 1 is not"
    )


def test_an_unknown_rank_is_refused():
    with pytest.raises(ValueError, match="'grave' is not a rank"):
        Paper("p").claim("a", "1 < 0").erratum(rank="grave")


def test_one_fault_counts_once():
    reading = read(erratum(kind="implication", consequence="p.c0.case"), erratum(id="p.c0.case"))
    assert list(reading.errata.by_id) == ["p.c0"]
    assert reading.refutations == "The errata are the 2 refuted claims, less 1 that only repeats the fault of another."


def test_a_long_table_folds_what_follows_and_leaves_out_no_erratum():
    followers = [erratum("changes", rests_on=["p.c0"])] * 10
    errata = read(erratum("changes"), *followers, *[erratum("misprint")] * 10).errata
    [(first, others)] = errata.tabled("changes")
    assert [first, *others, *errata.left_out] == errata.all


def test_only_what_is_printed_is_called_so(document):
    page = errata_page(document, "book")
    table, derived, literal = re.split(r"### Erratum \d", page)
    assert "| 1 | Lemmas 5.2 and 5.20 | Two is small | Two is large | Fatal. |" in table.partition("\n## ")[0]
    assert "**The paper says:** Two is small." in derived and "**Our consequence of it**" in derived
    assert "As printed" not in derived and "**As printed**" in literal


def test_every_page_gives_the_same_counts_in_plain_words(document):
    pages = [report_page(document), errata_page(document, "book"), web_page(document)]
    assert all("2 errata: 1 breaks a result or an algorithm, 1 is a misprint" in page for page in pages)
    assert "4 numbered results: 1 partial, 2 refuted, 1 unchecked." in pages[0]
    for page in pages:
        assert "relies on an erratum that has a correction" in page
        assert "restored" not in re.sub(r"<style>.*?</style>|<[^>]*>", "", page, flags=re.DOTALL).lower()
