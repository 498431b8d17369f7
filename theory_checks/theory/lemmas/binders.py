"""A sum, a product or an integral depends only on the values of its body within its range."""

from . import Lemma


def _same_values(op: str, low: str, high: str) -> Lemma:
    kind, inside = ("reals", f"({low}, {high})") if op == "Integral" else ("integers", f"{low}..{high}")
    ends = [end for end in (low, high) if "oo" not in end]
    old, new = (f"{op}({name}(t), (t, {low}, {high}))" for name in "fg")
    return Lemma(
        f"{op.lower()}_{low}_{high}".replace("-", ""),
        f"{old} == {new}",
        "; ".join([f"f, g in partial({kind}, complexes)", *(f"{end} in {kind}" for end in ends)]),
        "a <= b; " * (op == "Integral" and len(ends) == 2)
        + f"Defined({old}); ForAll(t in {inside}, Implies(Defined(f(t)), f(t) == g(t)))",
    )


LEMMAS = [
    *(_same_values(op, "a", high) for op in ("Sum", "Product", "Integral") for high in ("b", "oo")),
    *(_same_values("Integral", "-oo", high) for high in ("b", "oo")),
]
