"""Products of sines and cosines, written as sums."""

from ..syntax.settling import template
from ..terms.arithmetic import add, multiply
from ..terms.build import call
from ..terms.tree import HALF, ONE, ZERO, Expr, as_integer
from .terms import Span, Term
from .work import Stuck

_MOST_WAVES = 24
_MOST_TERMS = 300
_HYPERBOLIC = {"sinh": "(exp(x) - exp(-x))/2", "cosh": "(exp(x) + exp(-x))/2"}
_EULER = {
    "sin": "(exp(I*x) - exp(-I*x))/(2*I)",
    "cos": "(exp(I*x) + exp(-I*x))/2",
    "fibonacci": "(((1 + sqrt(5))/2)**x - ((1 - sqrt(5))/2)**x)/sqrt(5)",
}
_SUMS = {"sin": "sin(x)*cos(y) + cos(x)*sin(y)", "cos": "cos(x)*cos(y) - sin(x)*sin(y)"}
Wave = tuple[str, Expr]


def factors(term: Term, *names: str) -> list[Expr]:
    """Each call of the named functions, as often as it is a factor."""
    counts = {base: as_integer(power) or 0 for base, power in term.powers.items() if base.op in names}
    if sum(max(count, 0) for count in counts.values()) > _MOST_WAVES:
        raise Stuck
    return [base for base, count in counts.items() for _ in range(count)]


def linearised(term: Term, span: Span) -> Expr:
    """The same term, with no product of waves and no hyperbolic factor. It must have had one."""
    if hyperbolic := factors(term, *_HYPERBOLIC):
        exponentials = (template(_HYPERBOLIC[base.op], x=base.args[0]) for base in hyperbolic)
        return multiply(term.without(*hyperbolic).tree, *exponentials)
    waves = factors(term, "sin", "cos")
    if len(waves) < 2:
        raise Stuck
    parts = (scale * call(*wave) for wave, scale in spectrum(waves, span).items())
    return term.without(*waves).tree * add(*parts)


def spectrum(waves: list[Expr], span: Span) -> dict[Wave, Expr]:
    """The coefficient of each sine or cosine in a product of them."""
    found: dict[Wave, Expr] = {("cos", ZERO): ONE}
    for wave in waves:
        earlier, found = found, {}
        if len(earlier) > _MOST_TERMS:
            raise Stuck
        for (name, angle), scale in earlier.items():
            for side in 1, -1:
                # The product of two waves, by the sum and the difference of their angles (DLMF 4.21.15-17).
                sign = 1 if wave.op == "cos" else side if name == "cos" else -side
                key = "cos" if name == wave.op else "sin", span.work.tidy(angle + side * wave.args[0])
                found[key] = found.get(key, ZERO) + sign * HALF * scale
    return found


def sine_product(term: Term, span: Span) -> Expr:
    """The integral from 0 to oo of waves over a power that their zero at 0 makes up for.

    After m - 1 integrations by parts, each wave leaves Dirichlet's integral (GR 3.721.1).
    """
    work, waves = span.outer, factors(term, "sin", "cos")
    order = -(as_integer(term.powers.get(span.x, ZERO)) or 0)
    sines = sum(wave.op == "sin" for wave in waves)
    if term.without(span.x, *waves).powers or not 0 < order <= sines or (sines - order) % 2:
        raise Stuck
    lines = [span.line(wave.args[0]) for wave in waves]
    if any(start is not ZERO or not work.is_defined(slope, real=True) for slope, start in lines):
        raise Stuck
    speeds = ((scale, span.line(angle)[0]) for (_, angle), scale in spectrum(waves, span).items())
    parts = add(*(scale * speed ** (order - 1) * call("sign", speed) for scale, speed in speeds))
    work.note("{} is a sum of Dirichlet integrals, after integrating by parts", span.operator(term.moving))
    return term.coefficient * parts * template("(-1)**floor(m/2)*pi/(2*factorial(m - 1))", m=order)


def without_phases(term: Term, span: Span) -> Expr:
    """With a wave that has a constant phase written through waves that have none (DLMF 4.21.2-3)."""
    for wave in factors(term, "sin", "cos"):
        slope, phase = span.line(wave.args[0])
        if phase is not ZERO and term.powers[wave] is ONE:
            return term.without(wave).tree * template(_SUMS[wave.op], x=slope * span.x, y=phase)
    raise Stuck


def as_exponentials(term: Term, span: Span) -> Expr:
    waves = factors(term, *_EULER)
    if not waves or not all(span.work.is_integer(wave.args[0]) for wave in waves if wave.op == "fibonacci"):
        raise Stuck
    return multiply(term.without(*waves).tree, *(template(_EULER[wave.op], x=wave.args[0]) for wave in waves))
