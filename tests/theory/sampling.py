"""The truth of a closed formula of a lemma in ball arithmetic, with a grid for each infinite set."""

from functools import lru_cache

from flint import acb, ctx, fmpq

from theory_checks.numerics.values import Undecided, Undefined, ball
from theory_checks.oracles.enclosures import Evaluator
from theory_checks.syntax.reading import parse_value
from theory_checks.terms.build import replace
from theory_checks.terms.logic import all_of
from theory_checks.terms.sets import constraints, ends
from theory_checks.terms.tree import INFINITIES, Binder, Kind, Number, walk

GRID = [fmpq(n, 2) for n in range(-6, 7)] + [fmpq(n) for n in (-90, -7, -4, 4, 5, 7, 12, 90)]
NEAR, STEP = fmpq(1, 1000), fmpq(1, 10**14)
BITS, MORE_BITS = 64, 320
MOST_WORK = 2_000_000
_OPERATORS = {}  # Lemmas ask for the same integrals and limits again and again.


class Sampling(Evaluator):
    """Takes values that agree for equal, and a quantifier's grid for its whole set."""

    def where(self, point):
        return Sampling(point, self.budget, self.careful, self)

    def _operator(self, node):
        if node.free:
            return super()._operator(node)
        if (key := (node, ctx.prec)) not in _OPERATORS:
            try:
                _OPERATORS[key] = super()._operator(_without_guards(node))
            except (Undefined, Undecided) as error:
                _OPERATORS[key] = error
        if isinstance(found := _OPERATORS[key], Exception):
            raise found.with_traceback(None)
        return found

    def _too_close(self, op, difference):
        return op in ("==", "<=") if abs(ball(self.value(difference))) < 2.0 ** (-ctx.prec // 3) else None

    def _members(self, x, domain, closest=None):
        if x.kind is Kind.VECTOR:
            yield from (self.where({x: vector}) for vector in some_vectors(self.integer(x.sort.shape[0])))
            return
        finite = [self.value(end) for end in ends(domain) if end not in INFINITIES]
        inner = [finite[0] + (finite[-1] - finite[0]) * fmpq(n, 7) for n in range(1, 7)] if finite else []
        near = [end + sign * gap for end in finite for sign in (1, -1) for gap in (NEAR, closest or NEAR)]
        inside = all_of(*constraints(x, domain))
        for value in dict.fromkeys(each for each in finite + GRID + inner + near if isinstance(each, fmpq)):
            if (x.kind is not Kind.INTEGER or value.q == 1) and (there := self.where({x: value})).truth(inside):
                yield there

    def _is_continuous(self, formula):
        x, inside = formula.variable, all_of(*constraints(formula.variable, formula.args[0]))
        for there in self._members(x, formula.args[0]):
            beside = [self.where({x: there.point[x] + step}) for step in (STEP, -STEP)]
            here = ball(there.value(formula.body))
            gaps = [each.value(formula.body) - here for each in beside if each.truth(inside)]
            if not all(abs(acb(gap)) < (1 + abs(here)) / 10**5 for gap in gaps):
                return False
        return True

    def _predicate(self, formula):
        try:
            if formula.op == "Continuous":
                return self._is_continuous(formula)
            if formula.op == "Analytic":
                for order in 0, 3:
                    self.value(Binder("Derivative", formula.variable, formula.body, (*formula.args, Number(order))))
                return True
        except Undefined:
            return False
        if formula.op in ("ForAll", "Exists") and (
            formula.args[0].op != ".." or {*formula.args[0].args} & {*INFINITIES}
        ):
            members = self._members(formula.variable, *formula.args, fmpq(1, 2**ctx.prec) * (ctx.prec == MORE_BITS))
            found = self._quantified(formula.op == "Exists", formula.body, members)
            if formula.op == "Exists" and not found:
                raise Undecided("it may exist off the grid")
            return found
        return super()._predicate(formula)


def _without_guards(node):
    """``f(tan(t))`` asks that its argument be real, which quadrature cannot see."""
    parts = walk(node.body) if node.op == "Integral" else ()
    guarded = {part: part.args[0] for part in parts if part.op == "Piecewise" and part.args[-1].op == "Real"}
    return node.with_children([replace(node.body, guarded), *node.args]) if guarded else node


@lru_cache
def some_vectors(size):
    """Vectors of signs, unit vectors, and others."""
    patterns = ["1", "-1", "0", "1 -1", "-1 1", "1 0 0", "0 -1 0", "3/5 -4/5 0", "-2 1/2 3", "1/3 2/3 -2/3", "7/2 0"]
    return [parse_value(f"[{', '.join((pattern.split() * size)[:size])}]") for pattern in patterns]


def truth(formula, budget, bits=BITS):
    """``False`` if it is undefined, and ``None`` if balls do not tell. Patience grows with the work already spent."""
    try:
        with ctx.workprec(bits), budget.at_most(bits**2 * 2 + (MOST_WORK - budget.left) / 4):
            return Sampling({}, budget).truth(formula)
    except Undefined:
        return False
    except Undecided:
        pass
    return None
