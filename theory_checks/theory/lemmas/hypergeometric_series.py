"""A sum whose terms have a rational ratio is a hypergeometric function (DLMF 16.2), if it converges or terminates."""

from collections.abc import Iterator

from . import Lemma

_PLAINER = {(0, 0): "exp(z)", (1, 0): "(1 - z)**-u1"}


def _lemmas(p: int, q: int) -> Iterator[Lemma]:
    upper, lower = [f"u{i + 1}" for i in range(p)], [f"v{i + 1}" for i in range(q)]
    over = f"f in partial(integers, complexes); a in integers; {', '.join([*upper, *lower, 'z'])} in complexes"
    hyper = _PLAINER.get((p, q), f"hyper([{', '.join(upper)}], [{', '.join(lower)}], z)")
    no_pole = [f"not pole({v})" for v in lower]
    margin = f"re({' + '.join(['1', *lower])} - {' - '.join(upper)})"
    inside = f"Abs(z) < 1 or (Abs(z) <= 1 and ({margin} > 1 or ({margin} > 0 and z != 1)))"
    converges = [*no_pole, *([inside + " or pole(u1)" * bool(q) if q else "Abs(z) < 1"] if p > q else [])]

    def ratio(end: str, j: str) -> str:
        below, above = ("".join(f"({j} + {c})*" for c in each) for each in (["1", *lower], upper))
        return f"ForAll(k in a..{end}, {below}f(k + 1) == z*{above}f(k))"

    def term(j: str) -> str:
        return "".join(f"rf({u}, {j})*" for u in upper) + f"z**{j}" + "".join(f"/rf({v}, {j})" for v in ["1", *lower])

    def lemma(name: str, end: str, value: str, more: str, *given: str) -> Lemma:
        statement = f"Sum(f(k), (k, a, {end})) == f(a)*{value}"
        return Lemma(f"{name}_{p}f{q}", statement, over + more, "; ".join(given), "DLMF 16.2.1")

    if p <= q + 1:
        yield lemma("whole", "oo", hyper, "", *converges, ratio("oo", "k - a"))
    if p <= q + 1 and q <= 2:
        rest = f"({hyper} - Sum({term('j')}, (j, 0, s - 1)))/({term('s')})"
        yield lemma("tail", "oo", rest, "; s in 1..oo", *converges, f"{term('s')} != 0", ratio("oo", "k - a + s"))
    if p and (p, q) not in _PLAINER:
        ends = "natural(-u1)", "a - u1 <= b", "Defined(f(a))"
        yield lemma("terminating", "b", hyper, "; b in integers", *no_pole, *ends, ratio("b - 1", "k - a"))


LEMMAS = [lemma for q in range(4) for p in range(q + 3) if p <= 4 for lemma in _lemmas(p, q)]
