"""Each way of stripping what two sides share, in a little paper where it gives the last step, and in false twins."""

from random import Random

import pytest
from flint import fmpq

from theory_checks.manuscript.checking.abstraction import Abstraction
from theory_checks.manuscript.checking.congruence import by_signs, inversions, without_factors
from theory_checks.manuscript.checking.parts import Parts
from theory_checks.manuscript.checking.points import Point
from theory_checks.manuscript.checking.premises import Setting
from theory_checks.manuscript.checking.search import Search
from theory_checks.manuscript.meaning.notation import Notation

VECTORS = r"Let $x, y, z, g \in \mathbb{R}^d$. "
MATRICES = r"Let $A, B, C \in \mathbb{R}^{d \times d}$. "
TERMS = r"Let $a_i \le b_i$ for all $i$. "

WAYS = {
    "a factor and a logarithm": (
        TERMS + r"Let $c > 0$. \[ c \log \sum_{i=1}^n e^{2a_i} \le c \log \sum_{i=1}^n e^{2b_i} \]",
        ("c > 0", "c < 0"), ("{2", "{-2"),
    ),
    "a root on one side": (
        r"Let $|X_i| \le C$ for all $i$. \[ \frac1n \mathbb{E}\sqrt{\sum_{i=1}^n X_i^2} \le \frac{C}{\sqrt{n}} \]",
        (r"{\sqrt{n}}", "{n}"),
    ),
    "two places": (
        TERMS + r"\[ \sqrt{\sum_i a_i} + \log \sum_i a_i \le \sqrt{\sum_i b_i} + \log \sum_i b_i \]",
        ("+", "-"),
    ),
    "a point with the letter of the variable": (
        r"\[ F(\hat h) + 1 \le 1 + \sup_{h \in H} F(h) \]",
        (r"\hat h", r"\hat g"), (r"\[", r"Let $\hat h \in G$. \["), (r"\in H", r"\in H, h \ne 0"),
    ),
    "two extrema in either order": (
        r"\[ \sup_{u \in S} \inf_{v \in U} F(u, v) \le \inf_{v \in U} \sup_{u \in S} F(u, v) \]",
        (r"\le", r"\ge"),
    ),
    "a supremum and a mean": (
        r"\[ \sup_{u \in S} \mathbb{E}[F(u, X)] \le \mathbb{E}[\sup_{u \in S} F(u, X)] \]",
        (r"\le", r"\ge"),
    ),
    "a set that is built": (
        r"Let $U := S \cap \{u : |u| \le 1\}$. \[ \sup_{w \in U} (F(w) + w) \le 1 + \sup_{w \in S} F(w) \]",
        (r"\cap", r"\cup"), (r"\le 1\}", r"\le 2\}"),
    ),
    "an equation inside a norm": (
        VECTORS + r"We have \[ x - y = g + z. \] So \[ \|x - y\|_1 \le \|g\|_1 + \|z\|_1 \]",
        ("g + z", "g + 2z"),
    ),
    "a bound on a divisor": (
        r"Let $c \le a_i$ for all $i$, and $c > 0$. \[ \sum_{i=1}^n \frac{1}{a_i} \le \frac{n}{c} \]",
        ("c > 0", r"c \ne 0"),
    ),
    "a product of norms": (
        MATRICES + r"\[ \|A^{-1} - B^{-1}\|_2 \le \|A^{-1}\|_2 \|B - A\|_2 \|B^{-1}\|_2 \]",
        (r"\|_2 \le", r"\|_F \le"),
    ),
    "an inner product of bounded vectors": (
        VECTORS + r"\[ \sup_{\|x\| \le R} \mathbb{E}|\langle x, g \rangle| \le R\, \mathbb{E}\|g\| \]",
        (r"\|g\|", r"\|g\|_\infty"),
    ),
    "one term of a sum": (
        r"Let $1 \le j \le n$. \[ a_j \le \log \sum_{i=1}^n e^{a_i} \]",
        ("a_j", "a_{j+1}"), (r"\log \sum_{i=1}^n e^{a_i}", r"\sum_{i=1}^n a_i"),
    ),
    "the order of matrices in a trace": (
        MATRICES + r"Let $A \preceq B$. \[ \mathrm{tr}(C^\top A C) \le \mathrm{tr}(C^\top B C) \]",
        (r"C^\top", ""),
    ),
    "the order of matrices in an exponential": (
        MATRICES + r"Let $A \preceq B$. \[ \mathrm{tr}(\exp(C + \log A)) \le \mathrm{tr}(\exp(C + \log B)) \]",
        (r"\log", r"\exp"), ("C +", "C -"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("way", WAYS)
def test_a_way_gives_a_step_and_none_of_its_false_twins(follows_unlike_its_twins, way):
    follows_unlike_its_twins(*WAYS[way])


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\eta > 0$ and $t \le T$. \[ (1 - \eta)^{T - t} \le 1 \]",
        r"\[ |u|^{1/p} > 0 \]",
        r"Note that $u \overset d = -u$. So \[ 2u + v \le v \]",
        r"\[ \mathbb{I}(X; Y) \le 1 \]",
        r"\[ \prod_{i=1}^\infty (u_i^2 + 1/2) + v^2 > 0 \]",
        r"\[ \sup_{0 \le t \le 2} f(t) \le \sup_{0 \le t \le \|x\|_\infty} f(t) \]",
        VECTORS + MATRICES + r"Take $\|g\|_*$. \[ \|A x\| \le \|A\|_2 \|x\| \]",
        r"Let $c \ge 0$, and $c |a_i| \le c$ for all $i$. \[ \sum_{i=1}^n |a_i| \le n \]",
    ],
)
def test_what_is_only_usual_is_not_taken_for_granted(read, text):
    assert read(text)[-1]["outcome"] != "follows"


def setting_of(manuscript, text):
    paper = manuscript(text)
    setting = Setting(paper.document, paper.steps[-1])
    setting.gather()
    return setting


def test_the_shortfall_is_the_one_place_that_changes(manuscript):
    setting = setting_of(manuscript, r"\[ 1 + c \log \sum_{t=1}^T e^{a_t} \le c \log \sum_{t=1}^T e^{b_t} + 1 \]")
    search = Search(setting)
    assert search.proof(setting.goal) is None
    needs = search.shortfall(setting.goal).needs
    assert Notation(setting.abstraction.terms)(needs) == r"a_{t} \le b_{t} \text{ and } 0 \le c"


CONTEXTS = [
    "c (#)", r"\frac{c}{#}", r"\frac{#}{1 - c}", r"\sqrt{#}", r"e^{#}", r"\log(#)", "(#)^2", "(#)^3", "(#)^{1/c}",
    "c^{#}", r"\max(#, c)", "c - (#)", "(c - 1) (#)", "c^2 (#)",
]  # fmt: skip


def test_a_stripped_goal_holds_wherever_its_smaller_goals_do(manuscript):
    random, checked = Random(0), 0

    def nested(contexts, text):
        for context in contexts:
            text = context.replace("#", text)
        return text

    displays = []
    for _ in range(80):
        contexts = random.choices(CONTEXTS, k=2)
        sides = nested(contexts, "f(u)"), nested(contexts[random.randrange(2) :], "g(u)")
        displays.append(r"\[ %s \]".replace("%s", random.choice([" < ", r" \le ", " = "]).join(sides)))
    paper = manuscript("Let $c$ be a constant. " + " ".join(displays))
    for step in paper.steps:
        goal, flat = Setting(paper.document, step).goal, Abstraction()
        parts = Parts(goal)
        for descent in filter(None, [without_factors(parts), *inversions(goal, parts), *by_signs(parts)]):
            for seed in range(8):
                point = Point({}, flat, seed, is_usual=False)
                for x in sorted(flat(goal).free, key=repr):
                    point.move(x, fmpq(random.randint(-4, 6), 2))
                if all(point.truth(flat(each)) for each in descent.goals):
                    checked += 1
                    assert point.truth(flat(goal)) is not False, (goal, descent, point.values)
    assert checked > 50
