"""Products of sines and cosines, written as sums."""

from ...polynomial.normal import canonical
from ...syntax.settling import meaning, template
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.tree import HALF, ONE, ZERO, Expr, as_integer
from ..context import Stuck
from .integrands import Integrands, PowerProduct

_MOST_WAVES, _MOST_TERMS = 24, 300
_ADDITION = {"sin": "sin(x)*cos(y) + cos(x)*sin(y)", "cos": "cos(x)*cos(y) - sin(x)*sin(y)"}


def _calls(term: PowerProduct, *names: str) -> list[Expr]:
    """Each call of the named functions, as often as it is a factor."""
    counts = {base: max(as_integer(power) or 0, 0) for base, power in term.powers.items() if base.op in names}
    if sum(counts.values()) > _MOST_WAVES:
        raise Stuck
    return [base for base, count in counts.items() for _ in range(count)]


def linearised(term: PowerProduct, reader: Integrands) -> Expr:
    """The same term, with no product of waves and no hyperbolic factor. It must have had one."""
    if hyperbolic := _calls(term, "sinh", "cosh"):
        return multiply(term.without(*hyperbolic).tree, *filter(None, map(meaning, hyperbolic)))
    if len(waves := _calls(term, "sin", "cos")) < 2:
        raise Stuck
    spectrum: dict[tuple[str, Expr], Expr] = {("cos", ZERO): ONE}
    for wave in waves:
        earlier, spectrum = spectrum, {}
        reader.inside.budget.spend(20 * len(earlier))
        if len(earlier) > _MOST_TERMS:
            raise Stuck
        for (name, angle), scale in earlier.items():
            for side in 1, -1:  # By the sum and the difference of the angles: DLMF 4.21.15-17.
                sign = 1 if wave.op == "cos" else side if name == "cos" else -side
                key = "cos" if name == wave.op else "sin", canonical(angle + side * wave.args[0])
                spectrum[key] = spectrum.get(key, ZERO) + sign * HALF * scale
    return term.without(*waves).tree * add(*(scale * call(*wave) for wave, scale in spectrum.items()))


def without_phases(term: PowerProduct, reader: Integrands) -> Expr:
    """With a wave that has a constant phase written through waves that have none."""
    for wave in _calls(term, "sin", "cos"):
        slope, phase = reader.line(wave.args[0])
        if phase is not ZERO and term.powers[wave] is ONE:
            return term.without(wave).tree * template(_ADDITION[wave.op], x=slope * reader.x, y=phase)
    raise Stuck
