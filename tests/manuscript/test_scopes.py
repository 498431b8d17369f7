"""False steps that come near to a law or a premise. Each is a true one with a small change."""

import pytest

VECTORS = r"Let $x, y, b \in \mathbb{R}^d$ and $A, B \in \mathbb{R}^{d \times d}$. "

# A paper whose last step follows, and then pairs of a part of it and what makes it false in that part's place.
PAPERS = {
    "an integral that may run backwards": (
        r"Let $a \le b$. \[ \int_a^b |x-a| F(x) dx = \int_a^b (x-a) F(x) dx \]",
        (r"a \le b", "a > 0"),
    ),
    "a random point under a mean": (
        r"\[ \min_w \mathbb{E}[\ell(w, Z)] \le \mathbb{E}[\ell(w^*, Z)] \]",
        ("w^*", r"\hat w"),
    ),
    "a random point under a probability": (
        r"\[ \sup_u \Pr[F(u) \ge X] \ge \Pr[F(a) \ge X] \]",
        ("F(a)", "F(X)"),
    ),
    "a member by induction": (
        r"Let $x_t \in S$. Then \[ \min_{w \in S} F(w) \le F(x_{t+1}) \]",
        ("Let", "Suppose that"), ("Let", "By induction,"),
    ),
    "a part of the space": (
        r"\[ \min_{w \in \mathbb{R}} F(w) \le F(u) \]",
        ("{R}", r"{R}_{\ge 0}"), ("{R}", "{R}_{-}"), ("{R}", "{R}_{>0}^d"), ("{R}", "{R}^+"),
    ),
    "opposite events within another": (
        r"\[ \Pr(X > t) + \Pr(X \le t) = 1 \]",
        ("(X", "(Y > 0, X"),
    ),
    "a constant of hidden sign": (
        r"\[ \cos(1) \sup_u F(u) \ge \sup_u (\cos(1) F(u)) \]",
        ("(1)", "(2)"),
    ),
    "the entries of two vectors": (
        r"Let $\mathbf{x} \in \mathbb{R}^d$. \[ \|\mathbf{x} + \mathbf{x}\|^2 = 4 \sum_{i=1}^d x_i^2 \]",
        ("{x} +", "{x}_1 +", r"{x}\|", r"{x}_2\|", r"{x} \in", r"{x}_1 \in"),
    ),
    "an end that is rounded": (
        r"\[ \sum_{k=1}^{x} k^2 = x(x+1)(2x+1)/6 \]",
        ("^{x}", r"^{\lfloor x \rfloor}"),
    ),
    "an integral from minus infinity": (
        r"\[ \int_{-\infty}^0 e^x dx \le 1 \]",
        (r"\le", "<"),
    ),
    "a strict order at a vector that may be 0": (
        VECTORS + r"Let $A \succ 0$. Then \[ B^\top A B \succeq 0 \]",
        (r"\succeq", r"\succ"), (r"B^\top A B \succeq", r"x^\top A x >"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PAPERS)
def test_a_law_or_a_premise_stays_within_its_scope(read, name):
    text, *changes = PAPERS[name]
    assert read(text)[-1]["outcome"] == "follows"
    for change in changes:
        twin = text
        for old, new in zip(change[::2], change[1::2], strict=True):
            twin = twin.replace(old, new)
        assert read(twin)[-1]["outcome"] != "follows", twin
