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


ROUNDING = {
    "holds('a <= 1e-20', a=1e-14)": "unknown",
    "holds('a <= b + 1e-15', a=1 + 1e-12, b=1.0)": "unknown",
    "holds('a + 1 == a', a=1e12)": "unknown",
    "holds('a == b + 1/10', a=0.1 + 0.2, b=0.2)": "tested",
    "holds('a == 0', a=1e-300)": "unknown",
    "holds('a == 0', a=arb(0, 1e-60))": "unknown",
    "holds('a == 3e-200', a=1e-200 + 2e-200)": "tested",
    "holds('a == b + t', a=10**12 + 1, b=10**12, t=0.0)": "unknown",
    "holds('a <= b + t', a=10**12 + 1, b=10**12, t=0.25)": "unknown",
    "holds('t > 0 and a <= b', a=10**12 + 1, b=10**12, t=0.5)": "refuted",
    "holds('t < 0 or a == b', a=10**12 + 1, b=10**12, t=0.5)": "unknown",
    "holds('n < 0 or a == 0.3', n=1, a=0.1 + 0.2)": "tested",
    "holds('1/n > 0 or a == 0.3', n=0, a=0.3)": "unknown",
    "holds('cos(exp(-n)) >= 1', n=10**6)": "unknown",
    "holds('a <= 2', a=1 + 0j)": "tested",
    "holds('a <= a', a=1 + 1e-20j)": "unknown",
    "holds('a <= b', a=acb(1, 1), b=acb(1, 1))": "refuted",
    "holds('a <= b', a=acb(1, arb(0, 1e-40)), b=1)": "unknown",
    "holds('v < 1', v=[arb(0), arb(2, 5)])": "unknown",
    "holds('v < 1', v=[0, arb(-1).sqrt()])": "unknown",
    "holds('a <= b', a=math.inf, b=math.inf)": "unknown",
}
TYPES = {
    "holds('a == b', a=[10**20 + 1, 0.5], b=[10**20, 0.5])": "refuted",
    "holds('a == b', a=[[1, 2], np.array([3, 4])], b=np.arange(1, 5).reshape(2, 2))": "certified",
    "holds('a == 1', a=np.array([True, True]))": "certified",
    "holds('a == 2**64 - 1', a=np.array([2**64 - 1], dtype=np.uint64))": "certified",
    "holds('a < 3', a=(k for k in range(4)))": "refuted",
    "holds('a < 3', a={'x': 1, 'y': 2}.values())": "certified",
    "holds('a <= b', a=fmpq_mat([[1, 2]]), b=sympy.Matrix([[1, sympy.Rational(5, 2)]]))": "certified",
    "holds('a < 2', a=mpmath.matrix([[1, 3]]))": "unknown",
    "holds('a == 1', a=np.float16(1.001))": "unknown",
    "holds('a == 1/2', a=np.array([0.5], dtype=np.float32))": "tested",
    "holds('a == 1', a=np.complex64(1 + 1e-3j))": "unknown",
    "holds('a > 0', a=np.finfo(np.longdouble).smallest_normal)": "tested",
    "holds('a <= 0', a=np.finfo(np.longdouble).smallest_normal)": "unknown",
    "holds('a > 0', a=np.longdouble('inf'))": "unknown",
    "holds('3*a == 1', a=Decimal(1)/3)": "tested",
    "holds('a == 1', a=Decimal('1.000000000001'))": "unknown",
    "holds('a <= 0', a=Decimal('1e-400'))": "unknown",
    "holds('a != 0', a=Decimal('nan'))": "unknown",
    "holds('a < 0', a=-mpmath.mpf(10)**-400)": "tested",
    "holds('a == 0', a=mpmath.mpc(0, 1)*mpmath.mpf(10)**-400)": "unknown",
    "holds('a >= 0', a=mpmath.mpf('nan'))": "unknown",
    "holds('a == b', a=mpmath.fadd(1, 1e-15, dps=50), b=mpmath.mpf(1))": "unknown",
    "holds('a == b', a=mpmath.fdiv(1, 3, dps=50), b=1/3)": "tested",
    "holds('a == pi', a=sympy.pi.evalf(60))": "tested",
    "holds('a == 1', a=sympy.Float('1.00000000000000000001', 60))": "unknown",
    "holds('a < 2', a=sympy.sqrt(2))": "error",
    "holds('a < 2', a=sympy.nan)": "error",
    "holds('a < 2', a={0: 5})": "error",
    "holds('a < 2', a='1')": "error",
    "holds('a < 2', a=np.array(['1']))": "error",
    "holds('a < 2', a=[1, None])": "error",
    "holds('a < 2', a=[[1], [1, 1]])": "error",
    "holds(1 < 2)": "error",
    "holds('a > 0', a=[np.ma.masked_less([1, -1], 0), [np.ma.masked, 2]])": "certified",
    "holds('a > 1', a=np.ma.masked_less([1, -1], 0))": "refuted",
    "holds('a > 0', a=np.ma.masked_less([-1], 0))": "unknown",
    "holds('a > 0', a=1), holds('b < 0', b=np.empty((0, 3)))": "unknown",
    "[holds('a > 0', a=range(1, n)) for n in range(3)]": "certified",
    "holds('pi < 4', pi=5)": "refuted",
}
CHANGED_LATER = {
    "x = [[5]]; found = holds('x < 1', x=x); x[0][0] = 0; return found": "refuted",
    "x = np.zeros(4, int); found = holds('x == 0', x=x[::2]); x += 1; return found": "certified",
    "x = fmpq_mat([[5]]); found = holds('x < 1', x=x); x[0, 0] = 0; return found": "refuted",
    "x = np.ma.array([0, 5]); found = holds('x < 1', x=x); x[1] = np.ma.masked; return found": "refuted",
    "k = 5; found = holds('x < 1', x=(k for _ in 'a')); k = 0; return found": "refuted",
}
LOST = {
    "holds('1 < 0'); return TRUE": "error",
    "holds('1 < 0'); assert True": "error",
    "yield TRUE; return holds('1 < 0')": "error",
    "one(); return TRUE": "error",
    "several(); yield TRUE": "error",
    "assert several()": "error",
    "found = several(); return TRUE": "error",
    "found = several(); return found": "refuted",
    "return several() and TRUE": "error",
    "map(lambda _: one(), 'a'); return TRUE": "error",
    "Helper.several(); yield TRUE": "error",
    "yield from forgetful()": "error",
    "def inner(): yield one()\n    inner(); yield TRUE": "error",
    "(one() for _ in 'a'); yield TRUE": "error",
    "for n in (1, 0): last = holds('n < 1', n=n)\n    return last": "error",
    "return one() and TRUE": "error",
    "return TRUE or one()": "error",
    "return all(one() for _ in 'ab')": "error",
    "assert [one()]": "error",
    "return one() is not None": "error",
    "with suppress(TypeError): assert one()\n    return TRUE": "error",
    "ThreadPoolExecutor().submit(one).result(); return TRUE": "error",
    "return {'first': one()}": "error",
    "yield from several()": "refuted",
    "yield several()": "refuted",
    "yield one(); assert False": "refuted",
    "several = print; several(); return TRUE": "certified",
}
PRELUDE = """
import math, mpmath, numpy as np, sympy
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from flint import acb, arb, fmpq, fmpq_mat
TRUE = holds("0 < 1")
def one(): return holds("1 < 0")
def several(): yield one()
def forgetful(): yield TRUE; several()
class Helper:
    def several(): yield one()
"""


def verdicts(project, bodies, kind="experiment"):
    functions = [f"@demo.{kind}('n{number}')\ndef f():\n    {body}\n" for number, body in enumerate(bodies)]
    project.claims(PRELUDE + "".join(functions))
    return dict(zip(bodies, (result.verdict for result in theory_checks.run(jobs=1).values()), strict=True))


@pytest.mark.parametrize("relations", [ROUNDING, TYPES], ids=["rounding", "types"])
def test_each_value_counts_for_what_it_is(project, relations):
    bodies = {f"return {relation}": verdict for relation, verdict in relations.items()}
    assert verdicts(project, bodies) == bodies


def test_values_are_copied_when_they_are_passed(project):
    assert verdicts(project, CHANGED_LATER) == CHANGED_LATER


def test_a_relation_cannot_be_lost(project):
    assert verdicts(project, LOST) == LOST


def test_what_is_lost_or_left_out_is_named(project):
    project.claims("""
        import numpy as np

        @demo.property("lost", over={"n": st.integers(0, 9)})
        def lost(n):
            if n == 7:
                holds("n < 7", n=n)
            return holds("n >= 0", n=n)

        demo.experiment("masked")(lambda: holds("v > 0", v=np.ma.masked_less([1, -1, -2], 0)))
    """)
    results = theory_checks.run(jobs=1)
    assert results["demo.lost"].reason.startswith("at lemmas.py:12, holds('n < 7', ...) is never checked")
    assert results["demo.masked"].scope == "1 computed instance; 2 masked entries left out"


@pytest.mark.parametrize("kind", ["experiment", "property"])
def test_code_never_awards_itself_a_verdict(project, kind):
    found = verdicts(project, BODIES, kind)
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
            shares = [Fraction(1, 3)]
            yield figures(share=shares)
            shares.clear()
            yield plot("Decay", [1, 2], {"error": [0.5, float("inf")]}, log="y")
    """)
    result = theory_checks.run(report="out")["demo.seeded"]
    assert (result.figures, result.plots[0]["series"]) == ({"share": "[1/3]"}, {"error": [0.5, None]})
