"""Schwarz's reflection principle: a function that is real on a stretch of the line commutes with conjugation."""

from collections.abc import Iterator

from ..functions import FUNCTIONS
from . import Lemma


def _lemma(name: str, call: str, parameters: str, regular: str, mirrored: str = "") -> Lemma:
    names = parameters.split()
    mirrored = mirrored or call.format(*(f"conjugate({x})" for x in names))
    call = call.format(*names)
    statement, over = f"re({call}) == ({call} + {mirrored})/2", f"{', '.join(names)} in complexes"
    return Lemma(name, statement, over, f"Defined(re({call})); {regular}", "Schwarz's reflection principle")


def _lemmas() -> Iterator[Lemma]:
    for (f, arity), entry in FUNCTIONS.items():
        if arity and f.isidentifier() and not entry.alias and entry.analytic != "False" and f != "hyper":
            call, regular = f"{f}({', '.join(['{}'] * arity)})", entry.analytic or entry.defined
            other_branch = "LambertW(conjugate(x), -k)" * ((f, arity) == ("LambertW", 2))
            yield _lemma(f"{f}_{arity}", call, " ".join(entry.parameters), regular, other_branch)
    yield _lemma("hyper_2", "hyper([], [{}], {})", "c x", "Defined(gamma(c))")
    yield _lemma("hyper_3", "hyper([{}], [{}], {})", "a c x", "Defined(gamma(c))")
    yield _lemma("hyper_4", "hyper([{}, {}], [{}], {})", "a b c x", "Defined(gamma(c)); off_cut(1 - x)")


LEMMAS = list(_lemmas())
