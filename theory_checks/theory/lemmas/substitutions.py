"""Changes of variable in an integral. Each map is smooth and one to one between the ends."""

from . import Lemma


def _change(name: str, old: str, new: str, over: str = "", given: str = "") -> Lemma:
    """Each side is a body and its two ends."""
    left, right = ("Integral({}, (t, {}, {}))".format(*side.split("; ")) for side in (old, new))
    variables = "; ".join(filter(None, ["f in partial(reals, complexes)", over]))
    conditions = "; ".join(filter(None, [given, f"Defined({right})"]))
    return Lemma(name, f"{left} == {right}", variables, conditions, "change of variable")


def _between(low: str, high: str, brackets: str = "[]") -> str:
    return f"a in {brackets[0]}{low}, {high}{brackets[1]}; b in [a, {high}{brackets[1]}"


_LINE = "a, b, p, q in reals"
_TANGENT = "f(tan(t/n))/(n*cos(t/n)**2)"
_SCALE = "n in (0, oo)"

LEMMAS = [
    _change("affine", "f(t); p + q*a; p + q*b", "q*f(p + q*t); a; b", _LINE),
    _change("reflection", "f(t); p - q*b; p - q*a", "q*f(p - q*t); a; b", _LINE),
    _change("shift", "f(t); p; oo", "f(p + t); 0; oo", "p in reals"),
    _change("shift_and_reflection", "f(t); -oo; p", "f(p - t); 0; oo", "p in reals"),
    _change("cosine", "f(t); a; b", "f(cos(t))*sin(t); re(acos(b)); re(acos(a))", _between("-1", "1")),
    _change("sine", "f(t); a; b", "f(sin(t))*cos(t); re(asin(a)); re(asin(b))", _between("-1", "1")),
    _change("tangent", "f(t); 0; 1", "f(tan(t))/cos(t)**2; 0; pi/4"),
    _change("tangent_up", "f(t); 0; oo", "f(tan(t))/cos(t)**2; 0; pi/2"),
    _change("reciprocal", "f(t); a; oo", "f(a/t)*a/t**2; 0; 1", "a in (0, oo)"),
    _change("decay", "f(t); 0; 1", "f(exp(-t))*exp(-t); 0; oo"),
    _change("exponential", "f(t); 1; oo", "f(exp(t))*exp(t); 0; oo"),
    _change("exponential_on_reals", "f(t); 0; oo", "f(exp(t))*exp(t); -oo; oo"),
    _change("logarithm", "f(t); 0; oo", "f(-log(t))/t; 0; 1"),
    _change("logarithm_on_reals", "f(t); -oo; oo", "f(-log(t))/t; 0; oo"),
    _change("power", "f(t); 0; 1", "f(t**p)*p*t**(p - 1); 0; 1", "p in (0, oo)"),
    _change("power_up", "f(t); 0; oo", "f(t**p)*p*t**(p - 1); 0; oo", "p in (0, oo)"),
    _change(
        "of_cosine", "f(cos(t/n))*sin(t/n)/n; a; b", "f(t); cos(b/n); cos(a/n)", f"{_SCALE}; {_between('0', 'n*pi')}"
    ),
    _change(
        "of_tangent",
        f"{_TANGENT}; a; b",
        "f(t); tan(a/n); tan(b/n)",
        f"{_SCALE}; {_between('-n*pi/2', 'n*pi/2', '()')}",
    ),
    _change("of_tangent_up", f"{_TANGENT}; a; n*pi/2", "f(t); tan(a/n); oo", f"{_SCALE}; a in (-n*pi/2, n*pi/2)"),
    _change("of_tangent_on_reals", f"{_TANGENT}; -n*pi/2; n*pi/2", "f(t); -oo; oo", _SCALE),
    *(
        Lemma(
            name,
            f"Integral(f(t), (t, {ends})) == Integral((f(t) + f({mirrored}))/2, (t, {ends}))",
            f"f in partial(reals, complexes){over}",
            f"Defined(Integral(f(t), (t, {ends})))",
            "symmetry",
        )
        for name, ends, mirrored, over in (
            ("mirror", "a, b", "a + b - t", "; a, b in reals"),
            ("mirror_on_reals", "-oo, oo", "-t", ""),
        )
    ),
]
