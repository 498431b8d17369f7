"""Where a function is largest. The kernel's own rules say what a supremum is, as a lemma cannot range over sets."""

from collections.abc import Iterator

from . import Lemma

_F = "f in partial(reals, complexes)"
APPROACHES = {
    "up": ("t in (a, oo)", "oo", ""),
    "down": ("t in (-oo, a)", "-oo", ""),
    "right": ("t in (a, b)", "a, '+'", "; b in (a, oo)"),
    "left": ("t in (b, a)", "a, '-'", "; b in (-oo, a)"),
}


def _lemmas(op: str, below: str) -> Iterator[Lemma]:
    """``below.format(a, b)`` says that a is no better than b."""
    name, order = op.lower(), below.format
    for end, (near, point, over) in APPROACHES.items():
        limit = f"Limit(f(t), t, {point})"
        given = f"ForAll({near}, {order('f(t)', 'c')}); Defined({limit})"
        yield Lemma(f"{name}_limit_{end}", order(limit, "c"), f"{_F}; a, c in reals{over}", given)
    compact = "Continuous(t in [a, b], f(t)); ForAll(t in [a, b], Real(f(t)))"
    attained = f"Exists(t in [a, b], f(t) == {op}(f(s), s in [a, b]))"
    yield Lemma(f"{name}_attained", attained, f"{_F}; a in reals; b in [a, oo)", compact, "the extreme value theorem")
    yield Lemma(
        f"{name}_finite",
        f"Exists(k in a..b, f(k) == {op}(f(j), j in a..b))",
        "f in partial(integers, complexes); a in integers; b in a..oo",
        "ForAll(k in a..b, Real(f(k)))",
    )
    between = "s in [Min(t, c), Max(t, c)]"
    yield Lemma(
        f"{name}_stationary",
        order("f(t)", "f(c)"),
        f"{_F}; t, c in reals",
        f"ForAll({between}, {order('Derivative(f(s), (s, 2))', '0')}); Derivative(f(c), c) == 0; Real(f(c))",
        "Taylor's theorem",
    )


LEMMAS = [*_lemmas("Sup", "{0} <= {1}"), *_lemmas("Inf", "{1} <= {0}")]
