"""A function is not negative if it moves upwards from a value or a limit that is not: the mean value theorem."""

from . import Lemma

_STARTS = {  # The interval with and without x, the start, where x lies, and the slope that leads up to x.
    "from_the_left": ("[a, x]", "(a, x)", "f(a)", "a in reals; x in [a, oo)", "0 {} Derivative(f(t), t)"),
    "from_the_right": ("[x, a]", "(x, a)", "f(a)", "a in reals; x in (-oo, a]", "Derivative(f(t), t) {} 0"),
    "from_a_limit_on_the_left": (
        "(a, x]", "(a, x)", "Limit(f(t), t, a, '+')", "a in reals; x in (a, oo)", "0 {} Derivative(f(t), t)",
    ),
    "from_a_limit_on_the_right": (
        "[x, a)", "(x, a)", "Limit(f(t), t, a, '-')", "a in reals; x in (-oo, a)", "Derivative(f(t), t) {} 0",
    ),
    "from_minus_infinity": ("(-oo, x]", "(-oo, x)", "Limit(f(t), t, -oo)", "x in reals", "0 {} Derivative(f(t), t)"),
    "from_infinity": ("[x, oo)", "(x, oo)", "Limit(f(t), t, oo)", "x in reals", "Derivative(f(t), t) {} 0"),
}  # fmt: skip
_STRICTNESS = {"": ("<=", "<=", "<="), "_strict_start": ("<", "<", "<="), "_strict_slope": ("<", "<=", "<")}

LEMMAS = [
    Lemma(
        name + suffix,
        f"0 {whole} f(x)",
        f"f in partial(reals, complexes); {over}",
        f"{'a != x; ' * (steep == '<' and start == 'f(a)')}0 {first} {start}; "
        f"ForAll(t in {inside}, {slope.format(steep)}); Continuous(t in {closed}, f(t))",
        "the mean value theorem",
    )
    for name, (closed, inside, start, over, slope) in _STARTS.items()
    for suffix, (whole, first, steep) in _STRICTNESS.items()
]
