"""Conditional expectations, given one variable S or a family H. X, Z are random numbers, and U, V random vectors."""

from collections.abc import Iterator

from . import Lemma
from ._averages import of_random

_HAS, _TOWER = "Defined(Expect({}))".format, "the tower rule"


def _lemmas(prefix: str, values: str, is_a_family: bool) -> Iterator[Lemma]:
    """What is known is a function of S, or of one member of the family."""
    if is_a_family:
        over = f"H in partial(integers, partial(outcomes, {values})); a, b in integers"
        given, member, place = "Family(H[k], k in a..b)", "H[i]", "; i in a..b"
        has_values = "ForAll(k in a..b, Surely(Defined(H[k])))"
    else:
        over, given, member, place, has_values = f"S in partial(outcomes, {values})", "S", "S", "", "Surely(Defined(S))"

    def lemma(name: str, statement: str, conditions: str, more: str = "", source: str = "") -> Lemma:
        return of_random(prefix + name, statement, over + more, f"{has_values}; {conditions}", source)

    x, u = f"Expect(X | {given})", f"Expect(U | {given})"
    known, is_known = f"{place}; f in partial({values}, {{}})".format, f"Surely({{}} == f({member}))".format
    has_means = f"{is_known('Z')}; {_HAS('X')}; {_HAS('Z*X')}"
    for name, variable, node in ("", "X", x), ("_of_vector", "U", u):
        yield lemma(f"defined{name}", f"Surely(Defined({node}))", _HAS(variable))
        yield lemma(f"tower{name}", f"Expect({node}) == Expect({variable})", _HAS(variable), source=_TOWER)
    yield lemma("projection", f"Expect(X*{x}) == Expect({x}**2)", _HAS("X**2"), source=_TOWER)
    yield lemma("factor", f"Expect(Z*{x}) == Expect(Z*X)", has_means, known("complexes"), _TOWER)
    yield lemma(
        "factor_of_vector",
        f"Expect(dot(V, {u})) == Expect(dot(V, U))",
        f"{is_known('V')}; {_HAS('U')}; {_HAS('dot(V, U)')}",
        known("reals^d"),
        _TOWER,
    )
    yield lemma("known", f"Expect(Z*X | {given}) == Z*{x}", has_means, known("complexes"), "taking out what is known")
    if not is_a_family:
        yield lemma("independent", f"{x} == Expect(X)", f"Independent(X, S); {_HAS('X')}")


LEMMAS = [
    lemma
    for prefix, values in (("", "reals"), ("vector_", "reals^d"))
    for is_a_family in (False, True)
    for lemma in _lemmas(prefix + "family_" * is_a_family, values, is_a_family)
]
