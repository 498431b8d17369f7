"""How powers and the functions in pieces move with their operands. The other functions are in ``functions``."""

from . import Lemma

_PAIRS = "x, y, u, v in reals"

LEMMAS = [
    *(
        lemma
        for prefix, op in (("", "<="), ("strictly_", "<"))
        for lemma in (
            Lemma(f"{prefix}in_the_base", f"x**p {op} y**p", "x, y in [0, oo); p in reals", f"0 {op} p; x {op} y"),
            Lemma(f"{prefix}against_the_base", f"y**p {op} x**p", "x, y in (0, oo); p in reals", f"p {op} 0; x {op} y"),
            Lemma(
                f"{prefix}odd_power", f"x**n {op} y**n", "x, y in reals; n in 1..oo", f"Integer((n + 1)/2); x {op} y"
            ),
            Lemma(f"{prefix}in_the_exponent", f"x**p {op} x**q", "x, p, q in reals", f"1 {op} x; p {op} q"),
            Lemma(
                f"{prefix}against_the_exponent", f"x**q {op} x**p", "x in (0, oo); p, q in reals", f"x {op} 1; p {op} q"
            ),
            Lemma(f"{prefix}max", f"Max(x, u) {op} Max(y, v)", _PAIRS, f"x {op} y; u {op} v"),
            Lemma(f"{prefix}min", f"Min(x, u) {op} Min(y, v)", _PAIRS, f"x {op} y; u {op} v"),
            Lemma(f"{prefix}sin", f"sin(x) {op} sin(y)", "x, y in [-pi/2, pi/2]", f"x {op} y"),
            Lemma(f"{prefix}cos", f"cos(y) {op} cos(x)", "x, y in [0, pi]", f"x {op} y"),
            Lemma(f"{prefix}tan", f"tan(x) {op} tan(y)", "x, y in (-pi/2, pi/2)", f"x {op} y"),
        )
    ),
    *(Lemma(f, f"{f}(x) <= {f}(y)", "x, y in reals", "x <= y") for f in ("floor", "ceiling", "sign")),
]
