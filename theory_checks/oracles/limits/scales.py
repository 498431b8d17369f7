"""Orders of growth as x tends to +oo, and how they compare."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import zip_longest

from ...algebra import simplify
from ...budget import Budget
from ...prove.facts import Facts
from ...prove.signs import evident, is_real
from ...terms.arithmetic import add, multiply
from ...terms.build import call
from ...terms.logic import at_most, less, unequal
from ...terms.tree import ONE, ZERO, Expr, Number, Symbol


class Unclear(Exception):
    """No expansion could be derived."""


class TooShort(Unclear):
    """Every known term cancelled. More terms may help."""


@dataclass(frozen=True)
class Scale:
    """``x**a * log(x)**b * log(log(x))**c * ... * exp(sum of coefficient*scale)``: a positive function.

    The scales in the exponent grow, and none is a plain iterated logarithm. The constants are real.
    """

    powers: tuple[Expr, ...] = ()
    exponent: tuple[tuple["Scale", Expr], ...] = ()

    @classmethod
    def iterated_log(cls, depth: int) -> "Scale":
        return cls((*[ZERO] * depth, ONE))

    @property
    def log_depth(self) -> int | None:
        """0 for x, 1 for log(x), and so on; ``None`` for any other scale."""
        return len(self.powers) - 1 if self.powers and self == Scale.iterated_log(len(self.powers) - 1) else None

    @property
    def logarithm(self) -> list[tuple["Scale", Expr]]:
        logs = [(Scale.iterated_log(depth), power) for depth, power in enumerate(self.powers, 1) if power is not ZERO]
        return [*self.exponent, *logs]

    def tree(self, x: Expr) -> Expr:
        factors, base = [], x
        for power in self.powers:
            factors += [base**power] * (power is not ZERO)
            base = call("log", base)
        if self.exponent:
            factors.append(call("exp", add(*(coefficient * scale.tree(x) for scale, coefficient in self.exponent))))
        return multiply(*factors)


CONSTANT = Scale()


class Scales:
    """Arithmetic on constants and scales, for every value of the parameters that the facts allow."""

    def __init__(self, facts: Facts, budget: Budget) -> None:
        self.facts, self.budget = facts, budget
        self._compared: dict[tuple[Scale, Scale], int] = {}
        self.key = cmp_to_key(self.compare)

    def tidy(self, constant: Expr) -> Expr:
        self.budget.spend(1)
        return constant if isinstance(constant, Number | Symbol) else simplify(constant, self.facts, self.budget)

    def holds(self, condition: Expr) -> bool:
        if evident(condition, self.facts):
            return True
        from ...prove.goals import prove

        with self.budget.at_most(4_000):
            return prove(condition, self.facts, self.budget) is not None
        return False

    def is_real(self, constant: Expr) -> bool:
        return is_real(constant, self.facts)

    def is_nonzero(self, constant: Expr) -> bool:
        return constant is not ZERO and (isinstance(constant, Number) or self.holds(unequal(constant, 0)))

    def sign(self, constant: Expr) -> int:
        if isinstance(constant, Number):
            return (constant.value > 0) - (constant.value < 0)
        tests = ((1, less(0, constant)), (-1, less(constant, 0)))
        for is_shown in (lambda condition: evident(condition, self.facts)), self.holds:
            for sign, condition in tests:
                if is_shown(condition):
                    return sign
        raise Unclear(f"the sign of {constant} is not known")

    def among(self, known: Collection[Scale], scale: Scale) -> Scale:
        """The known scale that is the same function, however its constants are written; or else this one."""
        return scale if scale in known else next((other for other in known if not self.compare(other, scale)), scale)

    def exponential(self, terms: list[tuple[Scale, Expr]]) -> Scale:
        """``exp`` of a sum of growing terms with real coefficients."""
        grouped: dict[Scale, list[Expr]] = {}
        for scale, coefficient in terms:
            grouped.setdefault(self.among(grouped, scale), []).append(coefficient)
        totals = {scale: parts[0] if len(parts) == 1 else self.tidy(add(*parts)) for scale, parts in grouped.items()}
        totals = {scale: total for scale, total in totals.items() if total is not ZERO}
        powers = {depth - 1: totals.pop(scale) for scale in list(totals) if (depth := scale.log_depth)}
        exponent = tuple((scale, totals[scale]) for scale in sorted(totals, key=self.key, reverse=True))
        return Scale(tuple(powers.get(depth, ZERO) for depth in range(max(powers, default=-1) + 1)), exponent)

    def times(self, first: Scale, second: Scale) -> Scale:
        if first == CONSTANT or second == CONSTANT:
            return second if first == CONSTANT else first
        if first.exponent or second.exponent:
            return self.exponential(first.logarithm + second.logarithm)
        powers = [self.tidy(a + b) for a, b in zip_longest(first.powers, second.powers, fillvalue=ZERO)]
        while powers and powers[-1] is ZERO:
            powers.pop()
        return Scale(tuple(powers))

    def power(self, scale: Scale, exponent: Expr) -> Scale:
        return self.exponential([(part, self.tidy(coefficient * exponent)) for part, coefficient in scale.logarithm])

    def over(self, top: Scale, bottom: Scale) -> Scale:
        return self.times(top, self.power(bottom, -ONE))

    def compare(self, first: Scale, second: Scale) -> int:
        """1 if the first grows faster, -1 if the second does, 0 if they are the same."""
        if first == second:
            return 0
        found = self._compared.get((first, second))
        if found is None:
            rates = self._rates(self.over(first, second))
            found = self._compared[first, second] = self.sign(rates[0]) if rates else 0
        return found

    def is_bounded(self, scale: Scale) -> bool:
        """Also where a rate is 0 for some parameters, so that no strict comparison holds."""
        for rate in self._rates(scale):
            if self.holds(less(rate, 0)):
                return True
            if not self.holds(at_most(rate, 0)):
                return False
        return True

    def _rates(self, scale: Scale) -> list[Expr]:
        """The coefficients of the logarithm, the fastest term's first."""
        terms = scale.logarithm
        if scale.exponent and scale.powers:
            terms.sort(key=lambda term: self.key(term[0]), reverse=True)
        return [coefficient for _, coefficient in terms]
