"""Each feature through each interface, on a small input and on a large one, as whole processes with one job.

A generator takes the size, and gives a statement or the text of a claim module.
"""

import subprocess
import sys
from itertools import pairwise
from typing import NamedTuple

import pytest

PROGRAM = [sys.executable, "-P", "-m", "theory_checks"]


def names(letter, count):
    return [f"{letter}{k}" for k in range(1, count + 1)]


def among(letters, domain):
    return f"{', '.join(letters)} in {domain}"


def joined(sign, pattern, letters):
    return sign.join(pattern.format(letter) for letter in letters)


class Case(NamedTuple):
    statement: str
    over: list
    given: list
    is_true: bool = True


def case(statement, over, given=()):
    return Case(statement, list(over), list(given))


def jensen(n):
    xs = names("x", n)
    over = ["d in 1..oo", "f in reals^d -> reals", among(xs, "reals^d")]
    return case(f"f(({' + '.join(xs)})/{n}) <= ({joined(' + ', 'f({})', xs)})/{n}", over, ["Convex(f)"])


def concave_mean(n):
    xs = names("x", n)
    left, mean = (" + ".join(text.format(k, x) for k, x in enumerate(xs, 1)) for text in ("{}*f({})", "{}*{}"))
    total = n * (n + 1) // 2
    return case(f"{left} <= {total}*f(({mean})/{total})", ["f in [0, 1] -> reals", among(xs, "[0, 1]")], ["Concave(f)"])


def lipschitz_path(n):
    xs = names("x", n)
    legs = " + ".join(f"norm({a} - {b})" for a, b in pairwise(xs))
    over = ["d in 1..oo", "f in reals^d -> reals", "G in (0, oo)", among(xs, "reals^d")]
    return case(f"f(x1) - f(x{n}) <= G*({legs})", over, ["Lipschitz(f, G)"])


def convex_sum(n):
    fs = names("f", n)
    return case(
        f"Convex(x in reals, {joined(' + ', '{}(x)', fs)})", [among(fs, "reals -> reals")], map("Convex({})".format, fs)
    )


def descent(n):
    over = ["d in 1..oo", "f in reals^d -> reals", "L in (0, oo)", "x in 0..oo -> reals^d"]
    given = ["Smooth(f, L)", "ForAll(k in 0..oo, x[k + 1] == x[k] - grad(f, x[k])/L)"]
    return case(f"f(x[{n}]) <= f(x[0])", over, given)


def unrolled(n):
    over = ["a in 0..oo -> reals", "c in reals"]
    return case(f"a[{n}] <= a[0] + {n}*c", over, ["ForAll(k in 0..oo, a[k + 1] <= a[k] + c)"])


def contraction(n):
    over = ["a in 0..oo -> reals", "q in (0, 1)"]
    return case(f"a[{n}] <= q**{n}*a[0]", over, ["ForAll(k in 0..oo, a[k + 1] <= q*a[k])"])


def sum_of_sequences(n):
    letters = names("a", n)
    left, right = joined(" + ", "{}[k]", letters), joined(" + ", "Sum({}[k], (k, 1, T))", letters)
    return case(f"Sum({left}, (k, 1, T)) == {right}", ["T in 1..oo", among(letters, "1..T -> reals")])


def inverse_of_a_product(n):
    letters = names("A", n)
    statement = f"inv({'*'.join(letters)}) == {joined('*', 'inv({})', letters[::-1])}"
    return case(statement, ["d in 1..oo", among(letters, "reals^(d, d)")], map("det({}) != 0".format, letters))


def norm_of_a_product(n):
    letters = names("A", n)
    statement = f"opnorm({'*'.join(letters)}) <= {joined('*', 'opnorm({})', letters)}"
    return case(statement, ["d in 1..oo", among(letters, "reals^(d, d)")])


def norm_of_a_sum(n):
    letters = names("A", n)
    statement = f"frobenius({' + '.join(letters)}) <= {joined(' + ', 'frobenius({})', letters)}"
    return case(statement, ["d in 1..oo", among(letters, "reals^(d, d)")])


def triangle(n):
    xs = names("x", n)
    return case(f"norm({' + '.join(xs)}) <= {joined(' + ', 'norm({})', xs)}", ["d in 1..oo", among(xs, "reals^d")])


def sum_of_congruences(n):
    cones, others = names("A", n), names("B", n)
    terms = " + ".join(f"transpose({b})*{a}*{b}" for a, b in zip(cones, others, strict=True))
    return case(f"PSD({terms})", ["d in 1..oo", among(cones, "psd(d)"), among(others, "reals^(d, d)")])


def reversed_trace(n):
    letters = names("A", n)
    statement = f"trace({'*'.join(letters)}) == trace({'*'.join(letters[::-1])})"
    return case(statement, ["d in 1..oo", among(letters, "reals^(d, d)")])._replace(is_true=False)


def variance_of_a_sum(n):
    xs = names("X", n)
    statement = f"Var({' + '.join(xs)}) == {joined(' + ', 'Var({})', xs)}"
    return case(statement, [among(xs, "random reals")], [f"Independent({', '.join(xs)})"])


def mean_of_a_product(n):
    xs = names("X", n)
    statement = f"Expect({'*'.join(xs)}) == {joined('*', 'Expect({})', xs)}"
    return case(statement, [among(xs, "random [0, 1]")], [f"Independent({', '.join(xs)})"])


def union_bound(n):
    xs = names("X", n)
    statement = f"Prob({joined(' or ', '{} > t', xs)}) <= {joined(' + ', 'Prob({} > t)', xs)}"
    return case(statement, ["t in reals", among(xs, "random reals")])


def dependent_variances(n):
    return variance_of_a_sum(n)._replace(given=[], is_true=False)


def latex_sum(n):
    terms = [rf"\frac{{{k}}}{{{k + 1}}} \left( x + {k} \right)^{{2}}" for k in range(1, n + 1)]
    return case(rf"{' + '.join(terms)} \ge 0", ["x in reals"])


def latex_chain(n):
    return case(r" \le ".join(rf"\sqrt{{x^2 + {k}}}" for k in range(1, n + 1)), ["x in reals"])


def module(*lines):
    return "\n".join(["from theory_checks import *", "paper = Paper('paper')", *lines, ""])


def claim(name, statement, over=(), given=(), **options):
    more = "".join(f", {key}={value!r}" for key, value in options.items())
    return f"paper.claim({name!r}, {statement!r}, {over!r}, {given!r}{more})"


def of_cases(*makers):
    def suite(n):
        cases = {make.__name__: make(n) for make in makers}
        return module(*(claim(name, *each[:3]) + ".erratum()" * (not each.is_true) for name, each in cases.items()))

    return suite


def many_claims(n):
    """Quick to prove, so that what surrounds the proofs is timed. Five make up a lemma of the paper."""
    shapes = [
        ("{k}*x/(1 + {k}*x) < 1", "x in [0, 3]"),
        ("(x + {k})**2 - (x - {k})**2 == 4*{k}*x", "x in reals"),
        ("atan(x) <= x + 1/{k}", "x in [0, 2]"),
    ]
    chosen = ((k, *shapes[k % len(shapes)]) for k in range(1, n + 1))
    return module(*(claim(f"c{k}", text.format(k=k), over, where=f"Lemma {k // 5 + 1}") for k, text, over in chosen))


def many_properties(n):
    """Each calls a helper of its own, which the lock must guard."""
    code = """
def twice_{k}(x):
    return 2 * x + {k}
@paper.property("p{k}", "Doubling.", examples=[{{"x": 3}}, {{"x": {k}}}])
def _(x):
    return holds("y == 2*x + {k}", x=x, y=twice_{k}(x))"""
    return module(*(code.format(k=k) for k in range(n)))


def long_proof(n):
    """One claim, guided by a chain of n links."""
    steps = [f"a[{n}] <= q*a[{n - 1}]", *(f"<= q**{k}*a[{n - k}]" for k in range(2, n + 1))]
    over, given = ["q in (0, 1)", "a in 0..oo -> reals"], "ForAll(k in 0..oo, a[k + 1] <= q*a[k])"
    return module(claim("decay", f"a[{n}] <= q**{n}*a[0]", over, given, proof=steps))


def tower_of_lemmas(n):
    """Each lemma needs the one before, and the first is only assumed."""
    first = (
        "paper.notion('cost(x)', 'a cost')",
        "paper.assumed('c0', statement='cost(x) <= x', over='x in reals', where='Theorem 1')",
    )
    others = (claim(f"c{k}", f"cost(x) <= x + {k}", "x in reals", uses=f"c{k - 1}") for k in range(1, n))
    return module(*first, *others)


FEATURES = {
    "functions": (of_cases(jensen, concave_mean, lipschitz_path, convex_sum, descent), (3, 30)),
    "sequences": (of_cases(unrolled, contraction, sum_of_sequences), (3, 30)),
    "matrices": (
        of_cases(inverse_of_a_product, norm_of_a_product, norm_of_a_sum, triangle, sum_of_congruences, reversed_trace),
        (3, 30),
    ),
    "random variables": (of_cases(mean_of_a_product, union_bound, dependent_variances), (3, 30)),
    "variance": (of_cases(variance_of_a_sum), (3, 30)),
    "LaTeX": (of_cases(latex_sum, latex_chain), (5, 500)),
    "guided proof": (long_proof, (9, 90)),
    "lemmas": (tower_of_lemmas, (10, 200)),
    "lock": (many_properties, (10, 400)),
    "proofs": (many_claims, (20, 400)),
    "report": (many_claims, (20, 400)),
}


def command(interface, feature):
    writes = [feature] * (feature in ("proofs", "report"))
    if interface == "run":
        return [*PROGRAM, "run", "--jobs=1", *(f"--{each}=out" for each in writes)]
    if interface == "pytest":
        return [sys.executable, "-m", "pytest", "claims", *(f"--claims-{each}=out" for each in writes)]
    options = "".join(f", {each}='out'" for each in writes)
    script = f"import theory_checks; assert (results := theory_checks.run(jobs=1{options}))"
    if feature not in ("variance", "lock"):
        script += "; assert all(each.verdict in ('proved', 'refuted', 'cited') for each in results.values())"
    return [sys.executable, "-c", script]


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "claims").mkdir()
        (tmp_path / "claims" / "generated.py").write_text(text)

    return write


@pytest.mark.parametrize("interface", ["run", "pytest", "python"])
@pytest.mark.parametrize(("feature", "size"), [(name, n) for name, (_, sizes) in FEATURES.items() for n in sizes])
def test_a_feature(measure, write, tmp_path, feature, size, interface):
    write(FEATURES[feature][0](size))
    if feature == "lock":
        subprocess.run([*PROGRAM, "lock"], cwd=tmp_path, check=True)
    measure(feature, command(interface, feature))


@pytest.mark.parametrize("size", [20, 400])
def test_verify(measure, write, tmp_path, size):
    write(many_claims(size))
    subprocess.run(command("run", "proofs"), cwd=tmp_path, check=True)
    measure("verify", [*PROGRAM, "verify", "out", "--jobs=1"])


@pytest.mark.parametrize("size", [3, 30])
def test_audit(measure, write, size):
    write(many_claims(size))
    measure("audit", [*PROGRAM, "audit", "--jobs=1"])
