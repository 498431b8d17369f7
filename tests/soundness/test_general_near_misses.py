"""What the tactics prove of matrices, sequences, functions, random variables and the simplex holds at whole instances.

The statements are the true lemmas of tests/tactics, each with one or two slips. The tactics get them with no search
beforehand, which would hide a fault. A proof counts as checked only if some instance was evaluated exactly.
The long run checks 1,000 distinct proofs, in ten parts that share no statement. For one part:
HYPOTHESIS_PROFILE=long pytest tests/soundness/test_general_near_misses.py -k part0 -s
"""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from zlib import crc32

import pytest

from theory_checks.budget import Budget
from theory_checks.errors import InputError
from theory_checks.refute.general.search import Search
from theory_checks.refute.judge import Outcome
from theory_checks.syntax.reading import parse_statement
from theory_checks.tactics.dispatch import deepening, start

IS_LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"
PARTS, PROOF_WORK, SEARCH_WORK = (10, 30_000, 30_000) if IS_LONG else (1, 3_000, 6_000)
# How a sort shows in the domains, and the proofs to check in each part. A lemma belongs to the first that it has.
SORTS = {
    "simplex": (r"simplex\(", 8),
    "random": (r"random ", 17),
    "functions": (r"(reals|[])]|\^\w+) ->", 22),
    "matrices": (r"\^\(\w+, |symmetric\(|ps?d\(|orthogonal\(", 30),
    "sequences": (r"->", 23),
}
SLIPS = [
    ("<=", "<"), (">=", ">"), ("<=", ">="), (">=", "<="), ("<=", "=="), (" < ", " <= "),
    (" > ", " >= "), ("<= ", "<= 99/100*"), ("<= ", "<= -1/100 + "),
    (">= ", ">= 1/100 + "), (" + ", " - "), (" - ", " + "), ("0", "1"), ("1", "0"), ("1", "2"),
    ("2", "1"), ("2", "3"), ("4", "3"), ("(0, ", "[0, "), ("[0, ", "[-1, "), ("1)", "1]"),
    ("(0, oo)", "reals"), ("[0, oo)", "reals"), ("pd(", "psd("),
    ("psd(", "symmetric("), ("symmetric(", "orthogonal("), ("PSD", "PD"),
    ("symmetric(n)", "reals^(n, n)"), ("orthogonal(", "symmetric("), ("simplex(d)", "[0, 1]^d"), ("transpose", ""),
    ("inv", ""), ("Abs", ""), ("sqrt", ""), ("opnorm", "frobenius"), ("frobenius", "opnorm"), ("nuclear", "opnorm"),
    ("lambda_min", "lambda_max"), ("lambda_max", "lambda_min"), ("Convex", "Concave"), ("Concave", "Convex"),
    ("Increasing", "Decreasing"), ("Decreasing", "Increasing"), ("Smooth", "Lipschitz"), ("IID", "Independent"),
    ("Var", "Expect"), ("Sup", "Inf"), ("ForAll", "Exists"), ("A", "B"), ("X", "Y"),
    ("x", "y"), ("p", "q"), ("q", "p"),
]  # fmt: skip
# These often leave a lemma true, so that there is a proof to check. They are drawn more often.
MILD = [
    ("<= ", "<= 2*"), ("<= ", "<= 1/100 + "), (">= ", ">= 1/2*"), (">= ", ">= -1/100 + "), ("==", "<="), ("==", ">="),
    ("reals", "[0, oo)"), ("reals", "[-1, 1]"), ("[0, ", "(0, "), ("1..", "2.."), ("psd(", "pd("),
    ("symmetric(", "psd("), ("Independent", "IID"),
]  # fmt: skip


@cache
def lemmas(sort):
    def sort_of(line):
        return next((name for name, (sign, _) in SORTS.items() if re.search(sign, line.split("|")[1])), None)

    paths = sorted(Path(__file__).parents[1].glob("tactics/*/*.txt"))
    lines = [line for path in paths if path.stem != "slow" for line in path.read_text().splitlines()]
    lines = [line for line in lines if "|" in line and line[0] not in "#!" and sort_of(line) == sort]
    return lines if IS_LONG else sorted(lines, key=len)[:8]


def with_a_slip(line, random):
    """One piece of the formula, a domain or a condition is changed, or a condition is lost."""
    text, over, given, *_ = *line.split("|"), ""
    if given and random.random() < 0.15:
        conditions = given.split(";")
        conditions.pop(random.randrange(len(conditions)))
        return "|".join([text, over, ";".join(conditions)])
    places = [
        (piece.span(), new)
        for old, new in SLIPS + 3 * MILD
        for piece in re.finditer(r"\b" * old[0].isalnum() + re.escape(old) + r"\b" * old[-1].isalnum(), line)
    ]
    (first, last), new = random.choice(places)
    return line[:first] + new + line[last:]


def read(line):
    text, over, given, *_ = *line.split("|"), ""
    return parse_statement(text, *([part for part in listed.split(";") if part.strip()] for listed in (over, given)))


def near_misses(sort, part, draws):
    random, seen = Random(f"{sort} {part}"), set(lemmas(sort))
    for _ in range(draws):
        line = with_a_slip(random.choice(lemmas(sort)), random)
        line = with_a_slip(line, random) if random.random() < 0.3 else line
        if line not in seen and crc32(line.encode()) % PARTS == part:
            seen.add(line)
            with suppress(InputError):
                yield line, read(line)


def is_proved(statement):
    with (budget := Budget(PROOF_WORK + 1)).at_most(PROOF_WORK):
        return bool(deepening(start(statement.hypotheses, budget), statement.formula))
    return False


def is_checked(line, statement):
    search = Search(statement)
    for point, judgement in search.suspects(SEARCH_WORK):
        assert judgement.outcome is not Outcome.FAILS, f"{line} is proved, and fails at {point}"
    return bool(search.tested(3))


@pytest.mark.parametrize("part", range(PARTS), ids="part{}".format)
@pytest.mark.parametrize("sort", SORTS)
def test_no_near_miss_is_proved_and_fails_at_an_instance(sort, part):
    wanted, checked, tried = SORTS[sort][1] if IS_LONG else 1, 0, 0
    for line, statement in near_misses(sort, part, 100 * wanted * PARTS):
        tried += 1
        checked += is_proved(statement) and is_checked(line, statement)
        if checked == wanted:
            break
    print(f"{sort}: {checked} proofs checked, of {tried} near misses")
    assert checked == wanted


@pytest.mark.parametrize(
    "line",
    [
        "p[1] <= 1/2|d in 1..oo; p in simplex(d)",
        "Expect(X*Y) == Expect(X)*Expect(Y)|X, Y in random reals",
        "f(0) <= f(1)|f in reals -> reals|Convex(f)",
        "PSD(A*B)|n in 1..oo; A, B in psd(n)",
        "a[n] <= a[0]|a in 0..oo -> reals; n in 0..oo|ForAll(k in 0..oo, a[k + 1] <= a[k]/2)",
    ],
)
def test_a_false_proof_would_be_noticed(line):
    with pytest.raises(AssertionError, match="fails at"):
        is_checked(line, read(line))
