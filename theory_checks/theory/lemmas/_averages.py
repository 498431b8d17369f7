"""Writes a lemma once for an expectation, and for a sum with weights that add up to 1."""

import re
from collections.abc import Iterator

from . import Lemma

_VARIABLES = re.compile(r"\b[XYZ]\b")


def of_random(name: str, statement: str, over: str = "", given: str = "", source: str = "") -> Lemma:
    """X, Y and Z are any random numbers, U and V any random vectors, and F and G any families of them."""
    values = {"XYZ": "partial(outcomes, complexes)", "UV": "partial(outcomes, reals^d)"}
    values |= {"F": f"partial(integers, {values['XYZ']})", "G": f"partial(integers, {values['UV']})"}
    text = f"{statement} {given}"
    used = [f"{x} in {kind}" for names, kind in values.items() for x in names if re.search(rf"\b{x}\b", text)]
    has_vectors = any("^d" in domain for domain in (*used, over))
    return Lemma(name, statement, "; ".join(filter(None, ["d in 1..oo" * has_vectors, *used, over])), given, source)


def of_averages(name: str, statement: str, over: str = "", given: str = "", source: str = "") -> Iterator[Lemma]:
    """``E{...}`` is the average, and ``All{...}`` says that something holds at each point."""

    def written(text: str, average: str, everywhere: str) -> str:
        return re.sub(r"All\{(.*?)\}", everywhere, re.sub(r"E\{(.*?)\}", average, text))

    random = (written(text, r"Expect(\1)", r"Surely(\1)") for text in (statement, given))
    yield of_random(f"mean_{name}", next(random), over, next(random), source)
    functions = ", ".join([*sorted(set(_VARIABLES.findall(statement + given))), "w"])
    has_weights = "ForAll(k in l..m, 0 <= w(k)); Sum(w(k), (k, l, m)) == 1"
    formula, conditions = (
        written(_VARIABLES.sub(r"\g<0>(k)", text), r"Sum(w(k)*(\1), (k, l, m))", r"ForAll(k in l..m, \1)")
        for text in (statement, given)
    )
    domains = "; ".join(filter(None, [f"{functions} in partial(integers, complexes); l, m in integers", over]))
    yield Lemma(f"sum_{name}", formula, domains, f"{has_weights}; {conditions}", source)
