"""Finite sums of numbers. ``common_laws`` also serves products, series and sums of vectors."""

from collections.abc import Iterator

from . import Lemma


def common_laws(op: str, end: str = "b", values: str = "complexes", sizes: str = "") -> Iterator[Lemma]:
    """The laws of ``Sum`` or ``Product`` from a to the end, which is ``b`` or ``oo``, for terms with these values."""
    join, is_finite = " + " if op == "Sum" else "*", end == "b"
    ends = "a, b" if is_finite else "a"
    one, two = (f"{sizes}{names} in partial(integers, {values}); {ends} in integers" for names in ("f", "f, g"))

    def over(term: str = "f(k)", low: str = "a", high: str = end) -> str:
        return f"{op}({term}, (k, {low}, {high}))"

    def each(claim: str) -> str:
        return f"ForAll(k in a..{end}, {claim})"

    def equation(name: str, other: str, variables: str, *given: str) -> Lemma:
        has_value = each("Defined(f(k))") if is_finite else f"Defined({over()}) or Defined({other})"
        return Lemma(name, f"{over()} == {other}", variables, "; ".join([*given, has_value]))

    with_c = f"{one}; c in integers"
    yield Lemma("terms_defined", each("Defined(f(k))"), one, f"Defined({over()})")
    yield equation("congruence", over("g(k)"), two, each("f(k) == g(k)"))
    yield equation("shift", over("f(k + c)", "a - c", "b - c" if is_finite else end), with_c)
    yield equation("split", over(high="c") + join + over(low="c + 1"), with_c, "a <= c + 1", *["c <= b"] * is_finite)
    if op == "Sum":
        f, g = (each(f"Defined({t})") if is_finite else f"Defined({over(t)})" for t in ("f(k)", "g(k)"))
        scalar = f"c in {'reals' if sizes else 'complexes'}"
        halves = (over(f"f(a + 2*k + {r})", "0", f"floor((b - a - {r})/2)" if is_finite else end) for r in (0, 1))
        both = " + ".join(halves)
        yield Lemma("parity", f"{over()} == {both}", one, f"Defined({both})")
        yield Lemma("factor", f"{over('c*f(k)')} == c*{over()}", f"{one}; {scalar}", f)
        yield Lemma(
            "linearity", f"{over('c*f(k) + g(k)')} == c*{over()} + {over('g(k)')}", f"{two}; {scalar}", f"{f}; {g}"
        )
    if not is_finite:
        return
    for claim in ["Defined"] if sizes else ["Defined", "Real", "Integer"]:
        yield Lemma(claim.lower(), f"{claim}({over()})", one, each(f"{claim}(f(k))"))
    yield Lemma("empty", f"{over()} == {int(op == 'Product')}", one, "b < a")
    yield equation("reversal", over("f(c - k)", "c - b", "c - a"), with_c)
    if op == "Sum":
        yield Lemma(
            "constant", f"{over('c')} == (b - a + 1)*c", f"{sizes}c in {values}; a, b in integers", "a <= b + 1"
        )
        yield Lemma("zero", f"{over()} == 0", one, each("f(k) == 0"))


_RANGE = "a, b in integers"
_F, _FG, _FUV = (f"{names} in partial(integers, complexes); {_RANGE}" for names in ("f", "f, g", "f, u, v"))
_DOUBLE = f"f in partial(integers, partial(integers, complexes)); {_RANGE}"
_SUM = "Sum(f(k), (k, a, b))"

LEMMAS = [
    *common_laws("Sum"),
    Lemma(
        "telescoping",
        f"{_SUM} == u(b) - v(a)",
        _FUV,
        "a <= b; ForAll(k in a..b, f(k) == u(k) - v(k)); ForAll(k in a..b - 1, u(k) == v(k + 1))",
    ),
    Lemma(
        "differences",
        f"{_SUM} == g(b + 1) - g(a)",
        _FG,
        "a <= b + 1; Defined(g(a)); ForAll(k in a..b, f(k) == g(k + 1) - g(k))",
        "telescoping",
    ),
    Lemma(
        "one_term",
        f"{_SUM} == f(c)",
        f"{_F}; c in a..b",
        "Defined(f(c)); ForAll(k in a..b, Implies(k != c, f(k) == 0))",
    ),
    Lemma(
        "swap",
        "Sum(Sum(f(k, j), (j, c, d)), (k, a, b)) == Sum(Sum(f(k, j), (k, a, b)), (j, c, d))",
        f"{_DOUBLE}; c, d in integers",
        "ForAll(k in a..b, ForAll(j in c..d, Defined(f(k, j))))",
    ),
    Lemma(
        "triangular_swap",
        "Sum(Sum(f(k, j), (j, k + c, b + c)), (k, a, b)) == Sum(Sum(f(k, j), (k, a, j - c)), (j, a + c, b + c))",
        f"{_DOUBLE}; c in integers",
        "ForAll(k in a..b, ForAll(j in k + c..b + c, Defined(f(k, j))))",
    ),
]
