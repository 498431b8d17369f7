"""An expectation over a random vector as one over scalars, or as an integral, in every dimension."""

from collections.abc import Iterator

from ..laws import RECORDS, Law
from . import Lemma
from .expectations import beyond

_GAUSSIAN, _SPHERE, _SIGNS = (RECORDS[name] for name in ("StandardNormal", "Sphere", "RademacherVector"))
_F, _PLANAR = "f in partial(reals, complexes)", "f in partial(reals, partial(reals, complexes)); v, w in reals^d"
_WEIGHTS = "m in 1..d; c in partial(integers, reals)"
_WEIGHTED, _SQUARES = "Sum(c(i)*x[i], (i, 1, m))", "Sum(x[i]**2, (i, 1, m))"
_LENGTH, _NONZERO = "sqrt(Sum(c(i)**2, (i, 1, m)))", "0 < norm(v); 0 < norm(w)"


def _lemma(law: Law, name: str, body: str, value: str, over: str, given: str = "", source: str = "") -> Lemma:
    conditions = "; ".join(filter(None, [given, f"Defined({value})"]))
    return Lemma(
        f"{law.name.lower()}_{name}", f"{law.mean(body)} == {value}", f"{law.over}; {over}", conditions, source
    )


def _statistic(law: Law, name: str, statistic: str, value: str, scalar: str, over: str = "", given: str = "") -> Lemma:
    """The statistic is distributed as the value, in which t has the scalar law."""
    domains, needs = (
        "; ".join(filter(None, [_F, over])),
        [given, "ForAll(i in 1..m, Defined(c(i)))" * ("c(i)" in statistic)],
    )
    mean = f"Expect(f({value}), (t, {scalar}))"
    return _lemma(law, name, f"f({statistic})", mean, domains, "; ".join(filter(None, needs)))


def _pairings(names: list[str]) -> str:
    if not names:
        return "1"
    first, *rest = names
    return " + ".join(f"dot({first}, {v})*({_pairings([w for w in rest if w != v])})" for v in rest)


def _products(law: Law, count: int) -> Lemma:
    names = [f"v{k}" for k in range(count)]
    value = "0" if count % 2 else f"({_pairings(names)})"
    if law is _SPHERE:
        value += "".join(f"/(d + {k})" for k in range(0, count - 1, 2))
    if law is _SIGNS and count == 4:
        value += " - 2*Sum(v0[i]*v1[i]*v2[i]*v3[i], (i, 1, d))"
    body = "*".join(f"dot(x, {name})" for name in names)
    return _lemma(law, f"product_{count}", body, value, f"{', '.join(names)} in reals^d", source="Isserlis's theorem")


def _in_a_plane(law: Law, radial: str) -> Iterator[Lemma]:
    """In the plane of v and w the vector has a uniform angle and an independent radius. On a line the same holds."""
    angle = "acos(dot(v, w)/(norm(v)*norm(w)))"
    corner = "0 < dot(x, {}v) and 0 < dot(x, {}w)".format
    quadrants = (beyond("f(dot(x, v), dot(x, w))", corner(a, b)) for a in ("", "-") for b in ("", "-"))
    yield _lemma(law, "quadrants", "f(dot(x, v), dot(x, w))", " + ".join(map(law.mean, quadrants)), _PLANAR, _NONZERO)
    yield _lemma(
        law,
        "arc",
        beyond("dot(x, v)**a*dot(x, w)**b", corner("", "")),
        f"{radial}*norm(v)**a*norm(w)**b/(2*pi)*Integral(cos(t)**a*cos(t - angle)**b, (t, angle - pi/2, pi/2))",
        "v, w in reals^d; a, b in [0, oo); angle in reals",
        f"{_NONZERO}; angle == {angle}",
        "polar coordinates",
    )


_PAIR = "f(norm(v)*s, dot(v, w)/norm(v)*s + sqrt(Abs(norm(w)**2 - dot(v, w)**2/norm(v)**2))*t)"
_HOMOGENEOUS = "ForAll(t in (0, oo), ForAll(x in reals^d, f(t*x) == t**n*f(x)))"

LEMMAS = [
    _statistic(_GAUSSIAN, "direction", "dot(x, v)", "norm(v)*t", "Normal(0, 1)", "v in reals^d"),
    _statistic(_SPHERE, "direction", "dot(x, v)", "norm(v)*t", "Coordinate(d)", "v in reals^d"),
    _statistic(_SIGNS, "direction", "dot(x, v)", "t", "SignedSum(v)", "v in reals^d"),
    _statistic(_SIGNS, "coordinate", "x[m]", "t", "Rademacher()", "m in 1..d"),
    _statistic(_GAUSSIAN, "weighted", _WEIGHTED, f"{_LENGTH}*t", "Normal(0, 1)", _WEIGHTS),
    _statistic(_SPHERE, "weighted", _WEIGHTED, f"{_LENGTH}*t", "Coordinate(d)", _WEIGHTS),
    _statistic(_SIGNS, "weighted", _WEIGHTED, "t", "SignedSum(Vector(c(i), (i, 1, m)))", _WEIGHTS),
    _statistic(_SIGNS, "total", "Sum(x[i], (i, 1, m))", "2*t - m", "Binomial(m, 1/2)", "m in 1..d"),
    _statistic(_GAUSSIAN, "length", "norm(x)", "sqrt(t)", "ChiSquared(d)"),
    _statistic(_GAUSSIAN, "squares", _SQUARES, "t", "ChiSquared(m)", "m in 1..d"),
    _statistic(_SPHERE, "squares", _SQUARES, "t", "BetaLaw(m/2, (d - m)/2)", "m in 1..d", "m < d"),
    _lemma(_SPHERE, "all_squares", f"f({_SQUARES})", "f(1)", f"{_F}; m in d..d"),
    _statistic(_GAUSSIAN, "maximum", "norm(x, oo)", "t", "GaussianMaximum(d)"),
    *(_products(law, n) for law in (_GAUSSIAN, _SPHERE, _SIGNS) for n in range(2, 6 if law is _SIGNS else 7)),
    *_in_a_plane(_GAUSSIAN, "2**((a + b)/2)*gamma(1 + (a + b)/2)"),
    *_in_a_plane(_SPHERE, "gamma(1 + (a + b)/2)*gamma(d/2)/gamma((d + a + b)/2)"),
    _lemma(
        _GAUSSIAN,
        "plane",
        "f(dot(x, v), dot(x, w))",
        f"Expect({_PAIR}, (t, Normal(0, 1)), (s, Normal(0, 1)))",
        _PLANAR,
        "0 < norm(v)",
        "Gram and Schmidt",
    ),
    _lemma(
        _GAUSSIAN,
        "radial",
        "norm(x)**r*f(x)",
        f"2**(r/2)*gamma((d + n + r)/2)/gamma((d + n)/2)*{_GAUSSIAN.mean('f(x)')}",
        "f in partial(reals^d, complexes); n in [0, oo); r in (-d - n, oo)",
        _HOMOGENEOUS,
        "polar coordinates",
    ),
]
