"""An expectation is linear and monotone. X, Y are random numbers, U, V random vectors, and F, G families of each."""

from collections.abc import Iterator

from . import Lemma
from ._averages import of_random

_RANGE = "a, b in integers"


def _linear(prefix: str, x: str, y: str, family: str, values: str, scalars: str) -> Iterator[Lemma]:
    both = f"Defined(Expect({x})); Defined(Expect({y}))"
    yield of_random(f"{prefix}constant", f"Expect({x}) == c", f"c in {values}", f"Surely({x} == c)")
    yield of_random(
        f"{prefix}congruence", f"Expect({x}) == Expect({y})", "", f"Surely({x} == {y}); Defined(Expect({y}))"
    )
    yield of_random(
        f"{prefix}linearity", f"Expect(c*{x} + {y}) == c*Expect({x}) + Expect({y})", f"c in {scalars}", both
    )
    yield of_random(
        f"{prefix}sum",
        f"Expect(Sum({family}[k], (k, a, b))) == Sum(Expect({family}[k]), (k, a, b))",
        _RANGE,
        f"ForAll(k in a..b, Defined(Expect({family}[k])))",
    )


_X, _U = "Defined(Expect(X))", "Defined(Expect(U))"

LEMMAS = [
    *_linear("", "X", "Y", "F", "complexes", "complexes"),
    *_linear("vector_", "U", "V", "G", "reals^d", "reals"),
    of_random("dot", "Expect(dot(U, v)) == dot(Expect(U), v)", "v in reals^d", _U),
    of_random("real", "Real(Expect(X))", "", f"Surely(Real(X)); {_X}"),
    of_random("nonnegative", "0 <= Expect(X)", "", f"Surely(0 <= X); {_X}"),
    of_random("positive", "0 < Expect(X)", "", f"Surely(0 < X); {_X}"),
    of_random("triangle", "norm(Expect(U)) <= Expect(norm(U))", "", _U, "Jensen's inequality"),
]
