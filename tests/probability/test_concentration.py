"""The example suite holds as written, and a slip planted in any of its lemmas is refuted."""

from pathlib import Path

import pytest

from theory_checks.engine import evidence_for
from theory_checks.engine.instance_hunt import InstanceHunt
from theory_checks.kernel.certificates import certificate, replay
from theory_checks.suite.collect import Suite
from theory_checks.syntax.reading import parse_statement
from theory_checks.verdict import Verdict

FOLDER = Path(__file__).parents[2] / "examples" / "concentration"

SLIPS = {
    "gaussian_mgf": ("sigma**2/2", "sigma**2"),
    "gaussian_tail": ("(2*sigma**2)", "sigma**2"),
    "mills_ratio": ("t*sqrt(2*pi)", "t*2*pi"),
    "gaussian_moments": ("[1, oo)", "(0, oo)"),
    "chi_squared_mgf": ("[-1/4, 1/4]", "(-1/2, 1/2)"),
    "laurent_massart_upper": (" + 2*x,", ","),
    "laurent_massart_lower": ("2*sqrt", "sqrt"),
    "johnson_lindenstrauss": ("(epsilon**2 - epsilon**3)", "epsilon**2"),
    "gaussian_length": ("sqrt(d + 1)", "sqrt(d)"),
    "gaussian_maximum": ("log(2*d)", "log(d)"),
    "gaussian_shell": ("c*t**2", "c*t**3"),
    "hoeffding_lemma": ("/8", "/16"),
    "hoeffding": ("2*exp", "exp"),
    "chebyshev": ("n*p*(1 - p)/", "p*(1 - p)/"),
    "chernoff_upper": ("(0, 1]", "(0, oo)"),
    "chernoff_lower": ("n*p/2", "n*p"),
    "chernoff_entropy": ("(p, 1)", "(0, 1)"),
    "bernstein": (" + t/3", " + t/30"),
    "poisson_tail": (" + t/3", ""),
    "rademacher_tail": ("t**2/2", "t**2"),
    "khintchine_lower": ("sqrt(3)", "sqrt(pi/2)"),
    "khintchine_fourth": ("3*norm", "2*norm"),
    "poisson_rate_function": (" + lambda", ""),
    "spherical_cap": ("t**2/2", "t**2"),
    "sphere_isotropy": ("/d", "/(d + 1)"),
    "sphere_fourth_moment": ("d + 2", "d + 1"),
    "random_projection": ("(beta))/2", "(beta))"),
    "random_hyperplane": ("/pi", "/(2*pi)"),
    "norm_comparison": ("sqrt(d)", "sqrt(d - 1)"),
    "holder": ("p/(p - 1)", "p"),
    "peter_paul": ("1 + 1/eta", "1/eta"),
    "log_sum_exp": ("log(d)", "log(d)/2"),
}


@pytest.fixture(scope="module")
def lemmas():
    return {name.removeprefix("concentration."): claim for name, claim in Suite(FOLDER).claims.items()}


def stated(claim, source, over):
    return parse_statement(source, over, claim.body.given, claim.body.exists, claim.paper.definitions)


def test_every_lemma_has_a_slip(lemmas):
    assert lemmas.keys() == SLIPS.keys()


@pytest.mark.parametrize("name", SLIPS)
def test_a_lemma_is_proved(lemmas, name):
    statement = stated(lemmas[name], lemmas[name].body.source, lemmas[name].body.over)
    *_, evidence = evidence_for(statement)
    assert evidence.verdict is Verdict.PROVED
    assert replay(certificate(statement, evidence.theorem))[1].proves(statement)


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_refuted(lemmas, name):
    """The engine runs these two stages of the search too, with a vain search for a proof between them."""
    lemma = lemmas[name].body
    source, *over = (text.replace(*SLIPS[name]) for text in (lemma.source, *lemma.over))
    assert (source, *over) != (lemma.source, *lemma.over)
    statement = stated(lemmas[name], source, over)
    if lemma.exists:
        assert next(evidence_for(statement)).verdict is Verdict.REFUTED
        return
    hunt = InstanceHunt(statement)
    evidence = hunt.quick() or hunt.thorough()
    assert evidence.verdict is Verdict.REFUTED
    assert hunt.try_hints([evidence.witness]).witness == evidence.witness
