"""Division with remainder."""

from . import Lemma

LEMMAS = [
    Lemma("division", "Exists(j in integers, Exists(r in 0..m - 1, n == m*j + r))", "n in integers; m in 1..oo"),
]
