import mpmath
import numpy as np
import pytest
import scipy.special
import sympy

from theory_checks.errors import InputError
from theory_checks.syntax.parser import CALLABLE
from theory_checks.syntax.reading import parse_statement
from theory_checks.syntax.spelling import _OTHER_WORDS, nearest


def letters(name):
    return name.lower().replace("_", "")


def message(text):
    with pytest.raises(InputError) as refusal:
        parse_statement(text)
    return str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("sqtr", "sqrt"), ("gama", "gamma"), ("binomal", "binomial"), ("Exp", "exp"), ("bessel_j", "besselj")],
)
def test_a_slip_gets_a_hint(typed, meant):
    assert f"Did you mean {meant}?" in message(f"{typed}(1) > 0")


@pytest.mark.parametrize("text", ["phi > 1", "tau > 1", "gamma_E > 0", "f(1) > 0", "si(1) > 0", r"\ggg 1 > 0"])
def test_a_different_thing_gets_none(text):
    assert "id you mean" not in message(text)


def test_no_function_of_another_library_is_taken_for_a_different_one():
    names = {name for library in (sympy, mpmath, np, scipy.special) for name in dir(library)}
    hints = {name: nearest(name, CALLABLE) for name in names - set(CALLABLE)}
    respelt = {name: hint for name, hint in hints.items() if hint and letters(hint) != letters(name)}
    assert respelt.keys() <= _OTHER_WORDS.keys()
