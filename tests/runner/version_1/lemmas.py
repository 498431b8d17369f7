from hypothesis import strategies as st

from theory_checks import Paper, holds

from .helpers import LIMIT, double

demo = Paper("demo", title="Notes")

demo.claim("plain", "a*b > 0", over=["a, b in reals"], given=["a > 0", "b > 0"], where="Lemma 1")
demo.claim("rate", "(2/7)*(7/2) == 1", where="Theorem 2", scope="the exponent", uses="plain")
demo.claim("whole.true", "1 < 2", where="Theorem 3")
demo.claim("whole.case", "1 < 3", scope="one case")
demo.misprint("garbled", "A stray letter.")
demo.claim("garbled.corrected", "1 < 4", scope="another case")
demo.claim("slip", "n < 3", over="n in 0..3", scope="small n", corrected="n <= 3")


@demo.property("drawn", over={"n": st.integers(0, 3)}, scope="n up to 3")
def drawn(n):
    """Doubling keeps a number small."""
    return holds("a < b", a=double(n), b=LIMIT)


@demo.experiment("exact")
def exact():
    """Twice one is two."""
    return holds("a == 2", a=double(1))
