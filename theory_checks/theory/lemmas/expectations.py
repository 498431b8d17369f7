"""What holds of an expectation whatever the law, and what each record says. Every function is taken to be measurable.

Markov's inequality, Jensen's and their kin are all ``majorant`` or ``monotonicity``, with a bound from ``majorants``.
"""

import re
from collections.abc import Iterator

from ..laws import RECORDS, Law
from . import Lemma


def beyond(body: str, condition: str = "t < x") -> str:
    return f"Piecewise(({body}, {condition}), (0, True))"


def lemma(law: Law, name: str, statement: str, over: str = "", given: str = "", source: str = "") -> Lemma:
    """The law's own parameters come first. ``f`` and ``g`` are functions of what it draws."""
    functions = ", ".join(sorted(set(re.findall(r"\b([fg])\(", statement))))
    domains = [law.over, functions and f"{functions} in partial({law.carrier}, complexes)", over]
    return Lemma(f"{law.name.lower()}_{name}", statement, "; ".join(filter(None, domains)), given, source)


def _of_any_law(law: Law) -> Iterator[Lemma]:
    f, g, surely = law.mean("f(x)"), law.mean("g(x)"), law.surely
    both = f"Defined({f}); Defined({g})"
    yield lemma(law, "constant", f"{law.mean('c')} == c", "c in complexes")
    yield lemma(law, "congruence", f"{f} == {g}", "", f"{surely('f(x) == g(x)')}; Defined({g})")
    yield lemma(law, "linearity", f"{law.mean('c*f(x) + g(x)')} == c*{f} + {g}", "c in complexes", both)
    yield lemma(law, "real", f"Real({f})", "", f"{surely('Real(f(x))')}; Defined({f})")
    yield lemma(law, "monotonicity", f"{f} <= {g}", "", f"{surely('f(x) <= g(x)')}; {both}")
    yield lemma(law, "strictness", f"{f} < {g}", "", f"{surely('f(x) < g(x)')}; {both}")
    yield lemma(law, "majorant", f"0 <= {f} <= {g}", "", f"{surely('0 <= f(x) <= g(x)')}; Defined({g})")
    yield lemma(law, "domination", f"Abs({f}) <= {g}", "", f"{surely('Abs(f(x)) <= g(x)')}; Defined({g})")
    term = law.mean("h(j, x)")
    yield lemma(
        law,
        "sum",
        f"{law.mean('Sum(h(j, x), (j, l, m))')} == Sum({term}, (j, l, m))",
        f"h in partial(integers, partial({law.carrier}, complexes)); l, m in integers",
        f"ForAll(j in l..m, Defined({term}))",
    )


def _of_masses(law: Law) -> Iterator[Lemma]:
    (low, high), f = law.support.split(".."), law.mean("f(x)")
    top, cut = ("floor(t)", "t in reals") if high == "oo" else (high, "")
    total = f"Sum(f(x)*({law.weight}), (x, {low}, {top}))"
    if high == "oo":
        yield lemma(law, "below", f"{law.mean(beyond('f(x)', 'x <= t'))} == {total}", cut, f"Defined({total})")
        total = f"Sum(f(x)*({law.weight}), (x, {low}, oo))"
        yield lemma(law, "definition", f"{f} == {total}", "", f"Defined({f}); {law.surely('Defined(f(x))')}")
        yield lemma(law, "positive", f"{f} == {total}", "", f"{law.surely('0 <= f(x)')}; Defined({total})")
    elif not law.within:
        yield lemma(law, "definition", f"{f} == {total}", "", law.surely("Defined(f(x))"))


def _of_a_density(law: Law) -> Iterator[Lemma]:
    low, high = ("-oo", "oo") if law.support == "reals" else law.support[1:-1].split(", ")
    f, tail = law.mean("f(x)"), law.mean(beyond("f(x)"))
    whole, part = (f"Integral(f(x)*({law.weight}), (x, {start}, {high}))" for start in (low, "t"))
    has_values = f"ForAll(x in (t, {high}), Defined(f(x)))"
    level, smooth = f"t in {'reals' if low == '-oo' else f'[{low}, {high}]'}", law.weighted_if or "True"
    yield lemma(law, "definition", f"{f} == {whole}", "", f"{smooth}; {law.surely('Defined(f(x))')}; Defined({f})")
    yield lemma(law, "positive", f"{f} == {whole}", "", f"{smooth}; {law.surely('0 <= f(x)')}; Defined({whole})")
    yield lemma(law, "above", f"{tail} == {part}", level, f"{smooth}; {has_values}; Defined({tail})")
    no_atom = f"{smooth} or t**2 != 1" if law.name == "Coordinate" else smooth
    weak = law.mean(beyond("f(x)", "t <= x"))
    yield lemma(law, "no_atom", f"{weak} == {tail}", "t in reals", f"{no_atom}; Defined({tail})")
    if high != "oo":
        yield lemma(law, "continuous", f"Defined({f})", "", f"Continuous(x in [{low}, {high}], f(x))")


def _lemmas(law: Law) -> Iterator[Lemma]:
    yield from _of_any_law(law)
    if law.weight:
        yield from _of_masses(law) if law.is_discrete else _of_a_density(law)
    if law.is_finite:
        yield lemma(law, "finite", f"Defined({law.mean('f(x)')})", "", law.surely("Defined(f(x))"))


def _on_atoms(name: str, case: str, value: str, given: str = "True") -> Lemma:
    law = RECORDS[name]
    return lemma(law, case, f"{law.mean('f(x)')} == {value}", "", f"{given}; Defined({value})")


def _reflection(law: Law) -> Lemma:
    return lemma(law, "symmetry", f"{law.mean('f(x)')} == {law.mean('f(-x)')}", "", f"Defined({law.mean('f(-x)')})")


_NORMAL = RECORDS["Normal"]
STANDARD = _NORMAL._replace(call="Normal(0, 1)", over="")
_STANDARDISED, _TILTED = STANDARD.mean("f(mean + sd*x)"), STANDARD.mean("f(s/(1 - 2*q) + x/sqrt(1 - 2*q))")

LEMMAS = [
    *(each for law in RECORDS.values() for each in _lemmas(law)),
    *map(_reflection, (STANDARD, RECORDS["Coordinate"], RECORDS["SignedSum"])),
    _on_atoms("Rademacher", "atoms", "(f(-1) + f(1))/2"),
    _on_atoms("Bernoulli", "atoms", "(1 - p)*f(0) + p*f(1)"),
    _on_atoms("Bernoulli", "never", "f(0)", "p == 0"),
    _on_atoms("Bernoulli", "always", "f(1)", "p == 1"),
    _on_atoms("Binomial", "never", "f(0)", "p == 0"),
    _on_atoms("Binomial", "always", "f(n)", "p == 1"),
    _on_atoms("Poisson", "never", "f(0)", "rate == 0"),
    _on_atoms("Coordinate", "atoms", "(f(-1) + f(1))/2", "d == 1"),
    lemma(_NORMAL, "standard", f"{_NORMAL.mean('f(x)')} == {_STANDARDISED}", "", f"Defined({_STANDARDISED})"),
    lemma(
        STANDARD,
        "tilt",
        f"{STANDARD.mean('exp(s*x + q*x**2)*f(x)')} == exp(s**2/(2 - 4*q))/sqrt(1 - 2*q)*{_TILTED}",
        "s in reals; q in (-oo, 1/2)",
        f"Defined({_TILTED})",
        "completing the square",
    ),
]
