"""The algebra of limits as a real t tends to +oo, the classical rates of growth, and the other ways to a point."""

from . import Lemma

_F, _FG = "f in partial(reals, complexes)", "f, g in partial(reals, complexes)"
_SIGNS = {"plus": "oo", "minus": "-oo"}
_OPPOSITE = {"oo": "-oo", "-oo": "oo"}
_VALUES = {"finite": ("c", "; c in complexes"), "plus": ("oo", ""), "minus": ("-oo", "")}
_SIDES = {"right": ", '+'", "left": ", '-'", "both": ""}
_SCALE = "t**a*log(t)**b"

# A function, and where it goes as its argument tends to +oo and to -oo.
_AT_INFINITY = {
    "exp": ("oo", "0"),
    "log": ("oo", None),
    "atan": ("pi/2", "-pi/2"),
    "tanh": ("1", "-1"),
    "erf": ("1", "-1"),
    "erfc": ("0", "2"),
    "Si": ("pi/2", "-pi/2"),
}


def _tends(formula: str, value: str) -> str:
    return f"Limit({formula}, t, oo) == {value}"


def _algebra() -> list[Lemma]:
    both = f"{_FG}; c, d in complexes", f"{_tends('f(t)', 'c')}; {_tends('g(t)', 'd')}"
    lemmas = [
        Lemma("constant", _tends("c", "c"), "c in complexes"),
        Lemma("sum", _tends("f(t) + g(t)", "c + d"), *both),
        Lemma("product", _tends("f(t)*g(t)", "c*d"), *both),
        Lemma(
            "composition",
            _tends("g(f(t))", "g(c)"),
            f"{_F}; g in partial(complexes, complexes); c in complexes",
            f"{_tends('f(t)', 'c')}; Analytic(g(c), c)",
        ),
        Lemma(
            "bounded_factor",
            _tends("f(t)*g(t)", "0"),
            f"{_FG}; a, m in reals",
            f"{_tends('f(t)', '0')}; ForAll(t in (a, oo), Abs(g(t)) <= m)",
            "the squeeze theorem",
        ),
        Lemma("positive_power", _tends("f(t)**a", "oo"), f"{_F}; a in (0, oo)", _tends("f(t)", "oo")),
    ]
    for name, end in _SIGNS.items():
        first = _tends("f(t)", end)
        lemmas.append(Lemma(f"negative_power_{name}", _tends("f(t)**a", "0"), f"{_F}; a in (-oo, 0)", first))
        for function, values in _AT_INFINITY.items():
            if value := values[name == "minus"]:
                lemmas.append(Lemma(f"{function}_{name}", _tends(f"{function}(f(t))", value), _F, first))
        # A finite limit says nothing of being real on the way, which an infinite one needs.
        finite = f"{first}; {_tends('g(t)', 'd')}; ForAll(t in (a, oo), Real(g(t)))"
        lemmas += [
            Lemma(f"sum_{name}_finite", _tends("f(t) + g(t)", end), f"{_FG}; a, d in reals", finite),
            Lemma(f"sum_{name}_{name}", _tends("f(t) + g(t)", end), _FG, f"{first}; {_tends('g(t)', end)}"),
        ]
        for value, other, factors in (end, "oo", "(0, oo)"), (_OPPOSITE[end], "-oo", "(-oo, 0)"):
            product, word = _tends("f(t)*g(t)", value), "plus" if other == "oo" else "minus"
            lemmas += [
                Lemma(f"product_{name}_finite_{word}", product, f"{_FG}; a in reals; d in {factors}", finite),
                Lemma(f"product_{name}_{word}", product, _FG, f"{first}; {_tends('g(t)', other)}"),
            ]
    return lemmas


def _rates() -> list[Lemma]:
    exponential, rate = f"{_SCALE}*exp(f(t))", _tends("f(t)/t**p", "c")
    powers, source = "a, b in complexes", "DLMF 4.4.13 to 4.4.16"
    return [
        Lemma("power_decay", _tends(_SCALE, "0"), powers, "re(a) < 0", source),
        Lemma("power_growth", _tends(_SCALE, "oo"), "a in (0, oo); b in reals", "", source),
        Lemma(
            "exponential_decay",
            _tends(exponential, "0"),
            f"{_F}; {powers}; c in complexes; p in (0, oo)",
            f"{rate}; re(c) < 0",
            source,
        ),
        Lemma(
            "exponential_growth",
            _tends(exponential, "oo"),
            f"{_F}; a, b in reals; c, p in (0, oo)",
            f"{rate}; {_tends('f(t)', 'oo')}",
            source,
        ),
        Lemma(
            "geometric_decay",
            _tends(f"{_SCALE}*r**(t + s)", "0"),
            f"{powers}; r in complexes; s in reals",
            "Abs(r) < 1",
        ),
    ]


def _approaches() -> list[Lemma]:
    lemmas = []
    for name, (value, c) in _VALUES.items():
        right, left, both = (f"Limit(f(t), t, a{side}) == {value}" for side in _SIDES.values())
        near = f"{_F}; a in reals{c}"
        lemmas += [
            Lemma(
                f"eventually_equal_{name}",
                _tends("f(t)", value),
                f"{_FG}; a in reals{c}",
                f"{_tends('g(t)', value)}; ForAll(t in (a, oo), Implies(Defined(g(t)), f(t) == g(t)))",
            ),
            Lemma(f"from_the_right_{name}", right, near, _tends("f(a + 1/t)", value)),
            Lemma(f"from_the_left_{name}", left, near, _tends("f(a - 1/t)", value)),
            Lemma(f"from_both_sides_{name}", both, near, f"{right}; {left}"),
            Lemma(f"to_minus_infinity_{name}", f"Limit(f(t), t, -oo) == {value}", _F + c, _tends("f(-t)", value)),
            Lemma(
                f"sequence_{name}", f"Limit(f(n), n, oo) == {value}", f"{_F}; n in integers{c}", _tends("f(t)", value)
            ),
        ]
    for name, side in _SIDES.items():
        lemmas += [
            Lemma(f"continuity_{name}", f"Limit(f(t), t, a{side}) == f(a)", f"{_F}; a in reals", "Analytic(f(a), a)"),
            Lemma(
                f"quotient_of_zeros_{name}",
                f"Limit(f(t)/g(t), t, a{side}) == Derivative(f(a), a)/Derivative(g(a), a)",
                f"{_FG}; a in reals",
                "f(a) == 0; g(a) == 0; Defined(Derivative(f(a), a)); Derivative(g(a), a) != 0",
                "l'Hôpital's rule",
            ),
        ]
    return lemmas


def _orders() -> list[Lemma]:
    conditions = {"BigO": "", "BigTheta": "; c != 0", "LittleO": "; c == 0", "Equivalent": "; c == 1"}
    return [
        Lemma(
            f"{order}_{name}",
            f"{order}(f(x), g(x), (x, oo))",
            f"f, g in partial({numbers}, complexes); x in {numbers}; c in complexes",
            f"Limit(f(x)/g(x), x, oo) == c{condition}",
        )
        for order, condition in conditions.items()
        for name, numbers in (("real", "reals"), ("integer", "integers"))
    ]


LEMMAS = [*_algebra(), *_rates(), *_approaches(), *_orders()]
