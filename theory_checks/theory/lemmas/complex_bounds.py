"""Bounds on the parts of a complex value. They are used as those of ``bounds`` are."""

from . import Lemma

_Z = "z in complexes"

LEMMAS = [
    Lemma("modulus", "-Abs(z) <= re(z) and -Abs(z) <= im(z) and re(z) <= Abs(z) and im(z) <= Abs(z)", _Z),
    Lemma("real_part", "-Abs(z) <= re(z) <= Abs(z)", _Z),
    Lemma("imaginary_part", "-Abs(z) <= im(z) <= Abs(z)", _Z),
    Lemma("principal_root", "0 <= re(sqrt(z))", _Z),
    Lemma("root_off_the_cut", "0 < re(sqrt(z))", _Z, "off_cut(z)"),
    Lemma("principal_logarithm", "-pi < im(log(z)) <= pi", _Z, "z != 0"),
    Lemma("principal_arcsine", "-pi/2 <= re(asin(z)) <= pi/2", _Z),
    Lemma("principal_arccosine", "0 <= re(acos(z)) <= pi", _Z),
    Lemma("principal_acosh", "0 <= re(acosh(z))", _Z),
]
