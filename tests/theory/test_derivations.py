"""The classical inequalities of the table that the tool derives, each without itself or any that is listed after it."""

import os

import pytest

from theory_checks import apply, have, let, use
from theory_checks.engine.guided import showing
from theory_checks.engine.guided.following import Follower
from theory_checks.engine.guided.scope import Scope
from theory_checks.guidance import as_guidance
from theory_checks.kernel import rules
from theory_checks.kernel.certificates import trusted
from theory_checks.semantics.lemmas import lemma_statement
from theory_checks.syntax.steps import Vocabulary
from theory_checks.tactics.context import Context, Stuck

WEIGHTED = {"f": "Lambda(k, w(k)*Z(k))", "g": "Lambda(k, w(k)*X(k))", "h": "Lambda(k, w(k)*Y(k))", "a": "l", "b": "m"}
HOEFFDING = "Expect(exp(s*X)) <= exp(s*Expect(X) + s**2*(b - a)**2/8)"
SLOW = ("_power", "interpolation", "mean_cauchy_schwarz", "hoeffding")
SAME = {"d": "d", "x": "x"}


DERIVATIONS = {
    **dict.fromkeys(f"majorants.{name}" for name in ("markov", "chebyshev", "cantelli", "chernoff", "paley_zygmund")),
    **dict.fromkeys(f"majorants.{name}" for name in ("concave_power", "convex_power", "interpolation")),
    **dict.fromkeys(f"norms.{name}" for name in ("cauchy_schwarz", "gram", "total_largest")),
    "norms.wide_orders": [
        apply("norms.any_orders", **SAME, p="p", q="q"),
        "d**Max(0, 1/p - 1/q) <= d**(1 - 1/q)",
        "d**Max(0, 1/p - 1/q)*norm(x, q) <= d**(1 - 1/q)*norm(x, q)",
    ],
    "norms.wide_orders_largest": [
        apply("norms.orders_largest", **SAME, p="p"),
        "d**(1/p) <= d",
        "d**(1/p)*norm(x, oo) <= d*norm(x, oo)",
    ],
    "averages.mean_cauchy_schwarz": [
        have("Abs(z) <= x**(1/2)*y**(1/2)", over=["x, y in [0, oo)", "z in reals"], given="z**2 <= x*y"),
        apply("averages.mean_holder", X="X", Y="Y", Z="Z", r="1/2", s="1/2"),
        have("z**2 <= x*y", over=["x, y in [0, oo)", "z in reals"], given="Abs(z) <= x**(1/2)*y**(1/2)"),
        "0 <= Expect(X)",
        "0 <= Expect(Y)",
    ],
    "averages.sum_cauchy_schwarz": [
        have("(w(k)*Z(k))**2 <= w(k)*X(k)*(w(k)*Y(k))", over="k in l..m", proof=["Z(k)**2 <= X(k)*Y(k)", "0 <= w(k)"]),
        apply("sum_inequalities.cauchy_schwarz", **WEIGHTED),
    ],
    "averages.mean_hoeffding": [
        let(m="Expect(X)"),
        "a <= m <= b",
        have(
            HOEFFDING,
            given="a < b",
            proof=[
                have("exp(s*x) <= ((b - x)*exp(s*a) + (x - a)*exp(s*b))/(b - a)", over="x in [a, b]"),
                "Expect(exp(s*X)) <= ((b - m)*exp(s*a) + (m - a)*exp(s*b))/(b - a)",
                have(
                    "exp(c)*(1 - p + p*exp(u)) <= exp(c)*exp(p*u + u**2/8)",
                    over=["p in [0, 1]", "c, u in reals"],
                    name="two_points",
                    proof=["log(1 - p + p*exp(u)) <= p*u + u**2/8", "1 - p + p*exp(u) <= exp(p*u + u**2/8)"],
                ),
                have(
                    "((b - x)*exp(s*a) + (x - a)*exp(s*b))/(b - a) <= exp(s*x + s**2*(b - a)**2/8)",
                    over="x in [a, b]",
                    name="chord",
                    proof=use("two_points", p="(x - a)/(b - a)", c="s*a", u="s*(b - a)"),
                ),
                use("chord", x="m"),
            ],
        ),
        have(HOEFFDING, given="a >= b", proof=["m == a", "Expect(exp(s*X)) == exp(s*a)"]),
    ],
}


@pytest.mark.parametrize("name", DERIVATIONS)
def test_a_classical_inequality_follows_from_the_others(name, monkeypatch):
    if name.endswith(SLOW) and os.environ.get("HYPOTHESIS_PROFILE") != "long":
        pytest.skip("left to the long profile")
    withheld, made = {*list(DERIVATIONS)[list(DERIVATIONS).index(name) :]}, Context._made

    def unless_withheld(context, step, premises=()):
        if step.rule is rules.lemma and step.data[0] in withheld:
            raise Stuck
        return made(context, step, premises)

    monkeypatch.setattr(showing, "_counterexample", lambda *_, **__: None)  # A lemma's variables have no instances.
    monkeypatch.setattr(Context, "_made", unless_withheld)
    lemma = lemma_statement(name)
    scope = Scope(Vocabulary(lemma.variables, {}), lemma.hypotheses, {})
    theorem = Follower({}, {}).proof(scope, lemma.formula, as_guidance(DERIVATIONS[name] or ()))
    assert theorem.proves(lemma) and withheld.isdisjoint(trusted(theorem)["lemmas"])
