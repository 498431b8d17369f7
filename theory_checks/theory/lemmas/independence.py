"""Independent random variables. X, Y, Z are numbers, U, V vectors, and F, G families of each."""

from collections.abc import Iterator
from itertools import product

from . import Lemma
from ._averages import of_random

_HAS, _RANGE = "Defined(Expect({}))".format, "a, b in integers"
_REAL_VALUES = {"": "reals", "vector_": "reals^d"}


def _of_pairs(prefix: str, values: str) -> Iterator[Lemma]:
    """Of S and T, which are both numbers or both vectors."""
    two = f"S, T in partial(outcomes, {values})"
    functions = f"{two}; f, g in partial({values}, complexes)"
    yield of_random(
        f"{prefix}product",
        "Expect(X*Y) == Expect(X)*Expect(Y)",
        functions,
        f"Independent(S, T); Surely(X == f(S)); Surely(Y == g(T)); {_HAS('X')}; {_HAS('Y')}",
    )
    yield of_random(
        f"{prefix}same_law",
        "Expect(X) == Expect(Y)",
        f"{two}; f in partial({values}, complexes)",
        f"IID(S, T); Surely(X == f(S)); Surely(Y == f(T)); {_HAS('X')} or {_HAS('Y')}",
    )
    yield of_random(f"{prefix}pair", "Independent(S, T)", two, "IID(S, T)")
    for op in ("Independent", "IID"):
        name = f"{prefix}{op.lower()}"
        family = f"H in partial(integers, partial(outcomes, {values})); {_RANGE}; i, j in a..b"
        yield of_random(f"{name}_members", f"{op}(H[i], H[j])", family, f"i != j; {op}(Family(H[k], k in a..b))")


def _of_families(prefix: str, values: str) -> Iterator[Lemma]:
    family, whole = f"H in partial(integers, partial(outcomes, {values})); {_RANGE}", "Family(H[k], k in a..b)"
    yield of_random(f"{prefix}family", f"Independent({whole})", family, f"IID({whole})")
    for kind, (term, results) in zip(_REAL_VALUES, (("F", "complexes"), ("G", "reals^d")), strict=True):
        yield of_random(
            f"{prefix}functions_{kind}terms",
            f"Independent(Family({term}[k], k in l..m))",
            f"{family}; l, m in integers; f in partial(integers, partial({values}, {results}))",
            f"Independent({whole}); a <= l; m <= b; ForAll(k in l..m, Surely({term}[k] == f(k, H[k])))",
        )
    yield of_random(
        f"{prefix}same_law_as_first",
        "Expect(X) == Expect(Y)",
        f"{family}; i in a..b; f in partial({values}, complexes)",
        f"IID({whole}); Surely(X == f(H[i])); Surely(Y == f(H[a])); {_HAS('X')} or {_HAS('Y')}",
    )


def _square_of_sum(prefix: str, term: str, square: str, times: str) -> Iterator[Lemma]:
    def total(body: str) -> str:
        return f"Sum({body}, (k, a, b))"

    squared, mean = square.format, f"Expect({term}[k])"
    spread = total(f"Expect({squared(f'{term}[k]')}) - {squared(mean)}")
    statement = f"Expect({squared(total(f'{term}[k]'))}) == {squared(total(mean))} + {spread}"
    one, other = f"{term}[i]", f"{term}[j]"
    pair = f"Expect({times.format(one, other)}) == {times.format(f'Expect({one})', f'Expect({other})')}"
    reasons = {
        "independent": f"Independent(Family({term}[k], k in a..b))",
        "uncorrelated": f"ForAll(i in a..b, ForAll(j in i + 1..b, {pair}))",
    }
    for name, reason in reasons.items():
        given = f"{reason}; ForAll(k in a..b, {_HAS(squared(f'{term}[k]'))})"
        yield of_random(f"{prefix}{name}_sum", statement, _RANGE, given, "Bienaymé's identity")


LEMMAS = [
    *(lemma for make, kind in product((_of_pairs, _of_families), _REAL_VALUES.items()) for lemma in make(*kind)),
    *_square_of_sum("", "F", "{}**2", "{}*{}"),
    *_square_of_sum("vector_", "G", "norm({})**2", "dot({}, {})"),
    of_random(
        "dot", "Expect(dot(U, V)) == dot(Expect(U), Expect(V))", "", f"Independent(U, V); {_HAS('U')}; {_HAS('V')}"
    ),
    of_random("same_mean", "Expect(U) == Expect(V)", "", f"IID(U, V); {_HAS('U')} or {_HAS('V')}"),
    of_random(
        "same_mean_as_first",
        "Expect(G[i]) == Expect(G[a])",
        f"{_RANGE}; i in a..b",
        f"IID(Family(G[k], k in a..b)); {_HAS('G[i]')} or {_HAS('G[a]')}",
    ),
    of_random(
        "product_of_family",
        "Expect(Product(F[k], (k, a, b))) == Product(Expect(F[k]), (k, a, b))",
        _RANGE,
        f"Independent(Family(F[k], k in a..b)); ForAll(k in a..b, {_HAS('F[k]')})",
    ),
]
