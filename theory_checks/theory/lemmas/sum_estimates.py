"""Classical estimates of finite sums and of series, and the tests of convergence."""

from collections.abc import Iterator

from . import Lemma

_CHERNOFF = "Chernoff's method: weigh term k by (t/x)**k, and add the missing terms"


def _estimates(word: str, end: str) -> Iterator[Lemma]:
    is_finite = end == "b"
    ends = "a, b in integers" if is_finite else "a in integers"
    f, fg = (f"{names} in partial(integers, complexes); {ends}" for names in ("f", "f, g"))
    total, other = (f"Sum({name}(k), (k, a, {end}))" for name in "fg")
    each = f"ForAll(k in a..{end}, {{}})".format

    def converges(*sums: str) -> str:
        return "" if is_finite else "".join(f"; Defined({series})" for series in sums)

    yield Lemma(f"{word}_term_by_term", f"{total} <= {other}", fg, each("f(k) <= g(k)") + converges(total, other))
    yield Lemma(f"{word}_one_term", f"f(c) <= {total}", f"{f}; c in a..{end}", each("0 <= f(k)") + converges(total))
    yield Lemma(
        f"{word}_triangle",
        f"Abs({total}) <= {other}",
        fg,
        each("Abs(f(k)) <= g(k)") + converges(other),
        "the triangle inequality",
    )
    yield Lemma(
        f"{word}_ratio",
        f"{total} <= f(a)/(1 - q)",
        f"{f}; q in [0, 1)",
        f"0 <= f(a); {each('0 <= f(k) and f(k + 1) <= q*f(k)')}",
        "comparison with a geometric series",
    )
    yield Lemma(
        f"{word}_alternating",
        f"Abs({total}) <= g(a) and 0 <= c*{total} <= g(a)",
        f"{fg}; c in reals",
        f"c**2 == 1; 0 <= g(a); {each('f(k) == c*(-1)**(k - a)*g(k) and 0 <= g(k + 1) <= g(k)')}{converges(total)}",
        "Leibniz",
    )
    stretch = "[{}, b]" if is_finite else "[{}, oo)"
    integral, last = f"Integral(f(t), (t, a, {end}))", " + f(b)" if is_finite else ""
    for name, order in [("decreasing", "<="), ("increasing", ">=")]:
        yield Lemma(
            f"{word}_{name}",
            f"{integral}{last} {order} {total} {order} {integral} + f(a)",
            f"f in partial(reals, complexes); {ends}",
            f"ForAll(s in {stretch.format('a')}, ForAll(t in {stretch.format('s')}, f(t) {order} f(s)))"
            + ("; a <= b" if is_finite else converges(integral)),
            "the integral test",
        )
    weights = {"poisson": ("1/gamma(k + 1)", "exp(t)"), "binomial": ("binomial(n, k)", "(1 + t)**n")}
    for name, (weight, whole) in weights.items():
        for part, edge, order in [("tail", "a", "x <= t"), *[("head", "b", "t <= x")] * is_finite]:
            yield Lemma(
                f"{word}_{name}_{part}",
                f"{total} <= c*(x/t)**{edge}*{whole}",
                f"{f}; c, x, t in (0, oo)" + "; n in 0..oo" * (name == "binomial"),
                f"0 <= a; {order}; {each(f'f(k) == c*x**k*{weight}')}",
                _CHERNOFF,
            )


_SERIES, _F = "Sum(f(k), (k, a, oo))", "f in partial(integers, complexes); a in integers"
_OF_A_REAL = "f in partial(reals, complexes)"

LEMMAS = [
    *_estimates("sums", "b"),
    *_estimates("series", "oo"),
    Lemma(
        "partial_sum",
        f"c*Sum(f(k), (k, a, b)) <= c*{_SERIES}",
        f"{_F}; b in integers; c in reals",
        f"ForAll(k in a..oo, 0 <= c*f(k)); Defined({_SERIES})",
    ),
    *(
        Lemma(
            f"{word}_exponential",
            f"0 <= Product(f(k), (k, a, {end})) <= exp(Sum(f(k) - 1, (k, a, {end})))",
            _F + "; b in integers" * (end == "b"),
            f"ForAll(k in a..{end}, 0 <= f(k))" + "; Defined(Sum(Abs(f(k) - 1), (k, a, oo)))" * (end == "oo"),
            "1 + x <= exp(x)",
        )
        for word, end in (("products", "b"), ("infinite_products", "oo"))
    ),
    *(
        Lemma(
            name,
            f"ForAll(k in a..b, f(b) {order} f(k))",
            f"{_F}; b in integers",
            f"Real(f(b)); ForAll(k in a..b - 1, f(k + 1) {order} f(k))",
            "the last term of a monotone sequence is extreme",
        )
        for name, order in (("last_is_least", "<="), ("last_is_greatest", ">="))
    ),
    Lemma(
        "power_test",
        f"Defined({_SERIES})",
        f"{_OF_A_REAL}; a in integers; p in (1, oo)",
        "ForAll(k in a..oo, Defined(f(k))); Limit(t**p*f(t), t, oo) == 0",
        "the comparison test",
    ),
    Lemma(
        "alternating_test",
        f"Defined({_SERIES})",
        f"{_F}; g in partial(reals, complexes); c in complexes",
        "ForAll(k in a..oo, f(k) == c*(-1)**(k - a)*g(k) and g(k + 1) <= g(k)); Limit(g(t), t, oo) == 0",
        "Leibniz",
    ),
    *(
        Lemma(
            name,
            f"c {order} f(x)",
            f"{_OF_A_REAL}; x, c in reals",
            f"ForAll(t in [x, oo), f(t + 1) {order} f(t)); Limit(f(t), t, oo) == c",
            "a decreasing sequence stays above its limit",
        )
        for name, order in (("descent", "<="), ("strict_descent", "<"))
    ),
]
