"""The rules of integration, for each kind of range.

The integral is the gauge integral, of a function that may be undefined at countably many points. It is the improper
Riemann integral wherever that converges. See Bartle, A Modern Theory of Integration.
"""

from collections.abc import Iterator

from . import Lemma

_F, _FG = "f in partial(reals, complexes)", "f, g in partial(reals, complexes)"
RANGES = {
    "": ("a", "b", "; a in reals; b in [a, oo)"),
    "_up": ("a", "oo", "; a in reals"),
    "_down": ("-oo", "b", "; b in reals"),
    "_on_reals": ("-oo", "oo", ""),
}


def _on(suffix: str, a: str, b: str, ends: str) -> Iterator[Lemma]:
    def integral(body: str, low: str = a, high: str = b) -> str:
        return f"Integral({body}, (t, {low}, {high}))"

    f, g, left, right = integral("f(t)"), integral("g(t)"), integral("f(t)", high="c"), integral("f(t)", low="c")
    each = f"ForAll(t in ({a}, {b}), {{}})".format
    one, two, scalar = f"{_F}{ends}", f"{_FG}{ends}", "; c in complexes"
    for name, statement, over, given in (
        ("same", f"{f} == {g}", two, f"{each('f(t) == g(t)')}; Defined({g})"),
        ("zero", f"{f} == 0", one, each("f(t) == 0")),
        ("multiple", f"{integral('c*f(t)')} == c*{f}", one + scalar, f"Defined({f})"),
        ("linear", f"{integral('f(t) + c*g(t)')} == {f} + c*{g}", two + scalar, f"Defined({f}); Defined({g})"),
        ("adjacent", f"{f} == {left} + {right}", f"{one}; c in reals", f"Defined({left}); Defined({right})"),
        ("reversed", f"{integral('f(t)', b, a)} == -{f}", one, f"Defined({f})"),
        ("real", f"Real({f})", one, f"{each('Real(f(t))')}; Defined({f})"),
    ):
        yield Lemma(name + suffix, statement, over, given)


def _fundamental(low: str, high: str) -> Lemma:
    """An end is closed if the antiderivative is continuous up to it. At any other it must have a limit."""
    a, b = ("-oo" if low == "infinite" else "a"), ("oo" if high == "infinite" else "b")
    start = "f(a)" if low == "closed" else f"Limit(f(t), t, {a}, '+')"
    end = "f(b)" if high == "closed" else f"Limit(f(t), t, {b}, '-')"
    interval = f"{'[' if low == 'closed' else '('}{a}, {b}{']' if high == 'closed' else ')'}"
    given = [f"Continuous(t in {interval}, f(t))", f"Defined({start})", f"Defined({end})"]
    if (a, b) == ("a", "b"):
        given.insert(0, "a <= b" if low == high == "closed" else "a < b")
    return Lemma(
        f"fundamental_{low}_{high}",
        f"Integral(Derivative(f(t), t), (t, {a}, {b})) == {end} - {start}",
        "; ".join([_F, *(f"{name} in reals" for name in (a, b) if "oo" not in name)]),
        "; ".join([*given, f"ForAll(t in ({a}, {b}), Defined(Derivative(f(t), t)))"]),
        "the fundamental theorem of calculus",
    )


_ENDS = ("closed", "open", "infinite")

LEMMAS = [
    *(lemma for suffix, ends in RANGES.items() for lemma in _on(suffix, *ends)),
    *(_fundamental(low, high) for low in _ENDS for high in _ENDS),
    Lemma("empty", "Integral(f(t), (t, a, b)) == 0", f"{_F}; a, b in reals", "a == b"),
    Lemma("constant", "Integral(c, (t, a, b)) == c*(b - a)", "c in complexes; a, b in reals"),
    Lemma(
        "finite_sum",
        "Integral(Sum(f(k, t), (k, m, n)), (t, a, b)) == Sum(Integral(f(k, t), (t, a, b)), (k, m, n))",
        "f in partial(integers, partial(reals, complexes)); m, n in integers; a in reals; b in [a, oo)",
        "ForAll(k in m..n, Defined(Integral(f(k, t), (t, a, b))))",
    ),
    Lemma(
        "periodic",
        "Integral(f(t), (t, a, a + n*p)) == n*Integral(f(t), (t, a, a + p))",
        f"{_F}; a in reals; p in (0, oo); n in 0..oo",
        "ForAll(t in [a, oo), Implies(Defined(f(t)), f(t + p) == f(t))); Defined(Integral(f(t), (t, a, a + p)))",
    ),
    Lemma(
        "continuous",
        "Defined(Integral(f(t), (t, a, b)))",
        f"{_F}; a in reals; b in [a, oo)",
        "Continuous(t in [a, b], f(t))",
    ),
    Lemma(
        "parts_against_a_power",
        "Integral(f(t)/t**(s + 1), (t, 0, oo)) == Integral(Derivative(f(t), t)/t**s, (t, 0, oo))/s",
        f"{_F}; s in (0, oo)",
        "f(0) == 0; Continuous(t in [0, oo), f(t)); ForAll(t in (0, oo), Defined(Derivative(f(t), t)));"
        " Defined(Integral(Derivative(f(t), t)/t**s, (t, 0, oo)))",
        "integration by parts; the ends give nothing, by Kronecker's lemma",
    ),
]
