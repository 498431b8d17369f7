import pytest

import theory_checks

BODIES = {
    "return holds('a + b == 1', a=Fraction(1, 3), b=fmpq(2, 3))": "certified",
    "return holds('a < b', a=[1, 2], b=arb(3).log() + 1)": "certified",
    "return holds('a < b', a=np.array([1, 2]), b=2)": "refuted",
    "return holds('a == 1', a=1 + Fraction(1, 10**30))": "refuted",
    "return holds('1/a > 0', a=0)": "refuted",
    "return holds('a**2 == 2', a=arb(2).sqrt())": "tested",
    "return holds('a**2 < 2', a=arb(2).sqrt())": "unknown",
    "return holds('a == 1', a=arb(1, 0.5))": "unknown",
    "return holds('a**0 == 1', a=arb('nan'))": "unknown",
    "return holds('z*conjugate(z) == 2', z=1 + 1j)": "tested",
    "return holds('a < 1', a=0.5)": "tested",
    "return holds('a == 0.3', a=0.1 + 0.2)": "tested",
    "return holds('a < 1', a=1.0)": "unknown",
    "return holds('a <= 1', a=1.000001)": "unknown",
    "return holds('a <= 1', a=float('nan'))": "unknown",
    "return holds('a < 1', a=[])": "unknown",
    "return holds('a < 1', a=0), holds('b < 1', b=arb(1, 1))": "unknown",
    "return holds('a < 1', a=2.0), holds('b < 1', b=2)": "refuted",
    "return figures(a=1)": "unknown",
    "assert 1 < 2": "tested",
    "assert 2 < 1": "unknown",
    "if True: return\n    assert 1 < 2": "unknown",
    "return True": "tested",
    "return False": "unknown",
    "return 'proved'": "error",
    "assert holds('a < 1', a=2)": "error",
    "return holds('a < b', a=[1, 2], b=[1, 2, 3])": "error",
    "return holds('a < c', a=1)": "error",
    "return 1 / 0": "error",
}


@pytest.mark.parametrize("kind", ["experiment", "property"])
def test_code_never_awards_itself_a_verdict(project, kind):
    functions = [f"@demo.{kind}('n{number}')\ndef f():\n    {body}\n" for number, body in enumerate(BODIES)]
    project.claims("import numpy as np\nfrom flint import arb, fmpq\n" + "".join(functions))
    found = dict(zip(BODIES, (result.verdict for result in theory_checks.run(jobs=1).values()), strict=True))
    best = {"certified": "tested"} if kind == "property" else {}
    assert found == {body: best.get(verdict, verdict) for body, verdict in BODIES.items()}


def test_properties(project):
    project.claims("""
        @demo.property("shrunk", over={"xs": st.lists(st.integers(0, 100))})
        def shrunk(xs):
            return holds("total < 50", total=sum(xs))

        @demo.property("needle", over={"x": st.just(0)}, examples={"x": Fraction(37, 101)})
        def needle(x):
            return holds("101*x != 37", x=x)

        @demo.property("vacuous", over={"n": st.integers(0, 9)})
        def vacuous(n):
            assume(n > 9)
            return holds("n > 9", n=n)

        @demo.property("half", over={"n": st.integers(0, 9)})
        def half(n):
            if n % 2:
                yield holds("n > 0", n=n)
    """)
    results = theory_checks.run(jobs=1)
    assert results["demo.shrunk"].witness == {"xs": "[50]"}
    assert results["demo.needle"].witness == {"x": "37/101"}
    assert results["demo.vacuous"].verdict == "unknown"
    assert (results["demo.half"].verdict, results["demo.half"].scope) == ("tested", "5 examples")


def test_an_experiment_keeps_its_figures_and_plots(project):
    project.claims("""
        @demo.experiment("seeded", seed=3)
        def seeded(rng):
            yield holds("x < 1", x=rng.random())
            yield figures(share=Fraction(1, 3))
            yield plot("Decay", [1, 2], {"error": [0.5, float("inf")]}, log="y")
    """)
    result = theory_checks.run(report="out")["demo.seeded"]
    assert (result.figures, result.plots[0]["series"]) == ({"share": "1/3"}, {"error": [0.5, None]})
