"""Classical inequalities, as statements of the language. ``patterns.py`` finds their instances in a step.

A law of sums holds for an integral or a mean too, where n is the measure of the range, unless it is ``only`` for sums.
A law of ``Sup`` and ``Inf`` alone holds over any range. A law is tried only if the step has one of the operations that
it is ``near``, outside its opaque terms.
"""

from ...theory.lemmas import Lemma
from .laws import CAUCHY_SCHWARZ, HOLDER, JENSEN, TERMWISE

_SEQUENCES = "n in 1..oo; a, b, h, u, v, w in 1..n -> reals; c, p, q in reals"
_VARIABLES = "X in random reals; a, b, c in reals"


def _sum(term: str) -> str:
    return f"Sum({term}, (i, 1, n))"


def _sup(term: str) -> str:
    return f"Sup({term}, i in 1..n)"


def _inf(term: str) -> str:
    return f"Inf({term}, i in 1..n)"


def _of_sums(name: str, statement: str, each: str = "", given: str = "", near: str = "", only: str = "") -> Lemma:
    """``each`` has the conditions on every term."""
    conditions = [*filter(None, given.split("; ")), *(f"ForAll(i in 1..n, {c})" for c in each.split("; ") if c)]
    return Lemma(name, statement, _SEQUENCES, "; ".join(conditions), near=near, only=only)


_H, _U, _V, _W = (_sum(f"{letter}[i]") for letter in "huvw")
_POWERS = "sqrt **"
_BOUNDS, _INCREASES = "an extremum bounds each value", "an increasing function keeps an extremum"

LAWS = [
    _of_sums(CAUCHY_SCHWARZ, f"{_H}**2 <= {_U}*{_V}", "h[i]**2 <= u[i]*v[i]; 0 <= u[i]; 0 <= v[i]", near=_POWERS),
    _of_sums(CAUCHY_SCHWARZ, f"{_H}**2 <= n*{_U}", "h[i]**2 <= u[i]", near=_POWERS),
    _of_sums(CAUCHY_SCHWARZ, f"n**2 <= {_sum('1/a[i]')}*{_U}", "a[i] <= u[i]; 0 < a[i]"),
    _of_sums(
        HOLDER,
        f"Abs({_H}) <= {_sum('a[i]**p')}**(1/p)*{_sum('b[i]**q')}**(1/q)",
        "Abs(h[i]) <= a[i]*b[i]; 0 <= a[i]; 0 <= b[i]",
        "1 <= p; 1 <= q; 1/p + 1/q == 1",
        near="**",
    ),
    _of_sums(
        JENSEN,
        f"Abs({_H}) <= n*({_sum('a[i]**p')}/n)**(1/p)",
        "Abs(h[i]) <= a[i]",
        "1 <= p; 0 < n",
        near="**",
    ),
    _of_sums(
        JENSEN, f"{_sum('a[i]**p')} <= n*({_U}/n)**p", "a[i] <= u[i]; 0 <= a[i]", "0 < p; p <= 1; 0 < n", near="**"
    ),
    _of_sums(
        JENSEN,
        f"{_sum('w[i]*log(a[i])')} <= log({_U})",
        "w[i]*a[i] <= u[i]; 0 <= w[i]; 0 < a[i]",
        f"{_W} == 1",
        near="log",
    ),
    _of_sums(
        "Minkowski's inequality",
        f"{_sum('h[i]**p')}**(1/p) <= {_sum('a[i]**p')}**(1/p) + {_sum('b[i]**p')}**(1/p)",
        "h[i] <= a[i] + b[i]; 0 <= h[i]; 0 <= a[i]; 0 <= b[i]",
        "1 <= p",
        near="**",
    ),
    _of_sums("the norms are ordered", f"{_U} <= {_V}**2", "u[i] <= v[i]**2; 0 <= v[i]", near=_POWERS, only="sum"),
    _of_sums(_BOUNDS, f"{_H} <= {_sup('a[i]')}*{_W}", "h[i] <= a[i]*w[i]; 0 <= w[i]"),
    _of_sums(_BOUNDS, f"{_inf('a[i]')}*{_W} <= {_H}", "a[i]*w[i] <= h[i]; 0 <= w[i]"),
    _of_sums(TERMWISE, f"{_sum('w[i]*a[i]')} <= c*{_W}", "a[i] <= c; 0 <= w[i]", only="sum"),
    _of_sums("it is one term", f"{_sup('a[i]')} <= {_U}", "a[i] <= u[i]; 0 <= u[i]"),
    _of_sums("it is one term", f"c*{_sup('a[i]')} <= log({_sum('exp(c*a[i])')})", near="log exp"),
    _of_sums(_INCREASES, f"exp(c*{_sup('a[i]')}) == {_sup('exp(c*a[i])')}", given="0 <= c", near="log exp"),
    _of_sums(_INCREASES, f"{_sup('a[i]')}**p == {_sup('a[i]**p')}", "0 <= a[i]", "0 < p", near=_POWERS),
    _of_sums(_INCREASES, f"{_inf('a[i]')}**p == {_inf('a[i]**p')}", "0 <= a[i]", "0 < p", near=_POWERS),
    Lemma(
        "Hoeffding's lemma",
        "Expect(exp(c*X)) <= exp(c*Expect(X) + c**2*(b - a)**2/8)",
        _VARIABLES,
        "a <= X; X <= b",
        near="exp log",
    ),
    Lemma("Popoviciu's inequality", "Expect(X**2) - Expect(X)**2 <= (b - a)**2/4", _VARIABLES, "a <= X; X <= b"),
]
