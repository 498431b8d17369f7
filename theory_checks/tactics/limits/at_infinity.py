"""A limit as a real t tends to +oo, by the algebra of limits, once each sum is divided by its fastest term."""

from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from ...kernel.theorem import Theorem
from ...polynomial.forms import Atom, Form, Role, total
from ...polynomial.normal import normal_form
from ...polynomial.sparse import Monomial
from ...semantics.definedness import defined
from ...semantics.lemmas import lemma_statement
from ...terms.arithmetic import add
from ...terms.build import call, lambda_, rebuild
from ...terms.logic import less
from ...terms.tree import INFINITIES, ONE, Binder, Call, Expr, Kind, Number, Symbol, walk
from ..context import FAILURES, Context, Stuck
from ..rewriting import chained, right_side, simplified
from .steps import by_lemma, noted, transferred, word_for


def limit_at_infinity(context: Context, t: Symbol, body: Expr) -> Theorem:
    """The symbol must be new to the context."""
    parameters = (call("Abs", x) for x in sorted(body.free - {t}, key=str) if x.kind <= Kind.COMPLEX)
    for start in ONE, add(*parameters, Number(3)):
        beyond = context.assuming(less(start, t))
        if beyond.holds(defined(body)):
            return _Limits(context, beyond, t, start).of(body)
    raise Stuck


class _Rate(NamedTuple):
    """``t**a * log(t)**b * exp(power)``, where the power's fastest term is ``c*t**p``."""

    a: Form
    b: Form
    power: Form
    c: Form
    p: fmpq


class _Limits:
    """Each method gives a theorem on the limit of some tree that has the right values beyond the start."""

    def __init__(self, context: Context, beyond: Context, t: Symbol, start: Expr) -> None:
        self.context, self.beyond, self.t, self.start = context, beyond, t, start
        self.log = normal_form(call("log", t))

    def of(self, body: Expr) -> Theorem:
        """Of this very tree."""
        if self.t not in body.free:
            return by_lemma(self.context, "constant", c=body)
        plain = normal_form(right_side(simplified(self.beyond, body)))
        try:
            limit = self._of_form(plain)
        except FAILURES:  # The simplifier takes a logarithm apart, and its parts may each tend to oo.
            if "log" not in (node.op for node in walk(body)) or normal_form(body) == plain:
                raise
            limit = self._of_form(normal_form(body))
        return self._tidied(transferred(self.context, limit, self.t, body, self.start))

    def _tidied(self, limit: Theorem) -> Theorem:
        if (value := right_side(limit)) in INFINITIES:
            return limit
        return noted(self.context, chained(self.context, limit, simplified(self.context, value)))

    def _lemma(self, name: str, *limits: Theorem, **values: Expr | int) -> Theorem:
        """With the bodies of the limits for f and g, and their values for c and d."""
        for limit, function, value in zip(limits, "fg", "cd", strict=False):
            node = limit.conclusion.args[0]
            assert isinstance(node, Binder)
            values = {function: lambda_(node.variable, node.body), value: right_side(limit), **values}
        return self._tidied(by_lemma(self.context, name, **{"a": self.start, **values}))

    def _of_form(self, form: Form) -> Theorem:
        self.context.budget.spend(5 * form.size)
        if self.t not in form.tree.free:
            return self.of(form.tree)
        top, divisors = form.top, []
        for divisor, power in form.bottom.items():
            fastest = self._fastest(divisor)
            top, divisor = top / fastest**power, divisor / fastest
            divisors.append((self._of_call if self.t in divisor.tree.free else self.of)(divisor.tree**-power))
        return reduce(self._product, divisors, self._of_polynomial(top))

    def _of_polynomial(self, form: Form) -> Theorem:
        with suppress(*FAILURES):
            return reduce(self._sum, map(self._of_term, form.summands()))
        if len(form.terms) == 1 or (fastest := self._fastest(form)).rational is not None:
            raise Stuck
        return self._product(self._of_term(fastest), reduce(self._sum, map(self._of_term, (form / fastest).summands())))

    def _fastest(self, polynomial: Form) -> Form:
        scales = (Form.term(self._split(monomial)[1]) for monomial in polynomial.terms)
        return reduce(lambda best, other: other if self._growth(self._rate(other / best)) > 0 else best, scales)

    def _split(self, monomial: Monomial) -> tuple[Monomial, Monomial, Monomial]:
        """Its constant factors; its powers of t and log(t), and exponentials of powers; and the rest."""

        def group(atom: Atom) -> int:
            if self.t not in atom.tree.free:
                return 0
            is_plain = atom.role is Role.PLAIN and normal_form(atom.tree) in (self.log, normal_form(self.t))
            return (
                1
                if is_plain or (atom.role is Role.EXPONENTIAL and self._degree(normal_form(atom.tree)) is not None)
                else 2
            )

        constant, scale, rest = (tuple(power for power in monomial if group(power[0]) == n) for n in range(3))
        return constant, scale, rest

    def _degree(self, term: Form) -> fmpq | None:
        """p, for a multiple of ``t**p`` with p > 0; and 0 for a multiple of ``log(t)``."""
        moving = Form.term(tuple(power for power in next(iter(term.terms)) if self.t in power[0].tree.free))
        if len(term.terms) > 1 or any(self.t in divisor.tree.free for divisor in term.bottom):
            return None
        if moving == self.log:
            return fmpq(0)
        [(atom, p), *others] = moving.monomial or [(None, 0)]
        return fmpq(p) if atom and atom.tree is self.t and p > 0 and not others else None

    def _rate(self, scale: Form) -> _Rate:
        a, b, terms = Form.number(0), Form.number(0), dict[fmpq, list[Form]]()
        for atom, e in scale.monomial or ():
            inner = normal_form(atom.tree)
            if atom.role is not Role.EXPONENTIAL:
                a, b = (a, b + e) if inner == self.log else (a + e, b)
            elif degree := self._degree(inner):
                terms.setdefault(degree, []).append(inner * e)
            else:
                a += inner * e / self.log
        p = max(terms, default=fmpq(0))
        c = total(terms.get(p, ())) / normal_form(self.t ** Number(p))
        return _Rate(a, b, total(term for each in terms.values() for term in each), c, p)

    def _growth(self, rate: _Rate) -> int:
        leading = next(filter(None, (rate.c, rate.a, rate.b)), None)
        if leading is None:
            return 0
        if self.context.holds(less(call("re", leading.tree), 0)):
            return -1
        self.context.prove(less(0, leading.tree))
        return 1

    def _of_term(self, term: Form) -> Theorem:
        [(monomial, coefficient)] = term.terms.items()
        constant, scale, rest = self._split(monomial)
        rate, powers = self._rate(Form.term(scale)), [Form.term((power,)).tree for power in rest]
        exponentials = [power for power in rest if power[0].role is Role.EXPONENTIAL]
        if exponentials:
            others = (Form.term((power,)).tree for power in rest if power not in exponentials)
            powers = [call("exp", total(normal_form(atom.tree) * e for atom, e in exponentials).tree), *others]
        geometric = [each for each in powers if each.op == "**" and self.t not in each.args[0].free and not rate.c]
        if geometric:
            base, exponent = geometric[0].args
            shift = normal_form(exponent - self.t).tree
            limits = [self._lemma("geometric_decay", a=rate.a.tree, b=rate.b.tree, r=base, s=shift)]
            powers.remove(geometric[0])
        else:
            limits = [self._of_scale(rate)] if scale else []
        bounded = []
        for factor in powers:
            try:
                limits.append(self._of_call(factor))
            except FAILURES:
                bounded.append(factor)
        if (factor := Form.term(constant, coefficient).tree) is not ONE or not limits:
            limits.append(self.of(factor))
        limit = reduce(self._product, limits)
        for factor in bounded:
            limit = self._lemma("bounded_factor", limit, g=lambda_(self.t, factor), m=1)
        return limit

    def _of_scale(self, rate: _Rate) -> Theorem:
        way, a, b = "growth" if self._growth(rate) > 0 else "decay", rate.a.tree, rate.b.tree
        if rate.c:
            power, p = rate.power.tree, Number(rate.p)
            slope = right_side(self.of(power / self.t**p))
            if way == "growth":
                self.of(power)
            return self._lemma(f"exponential_{way}", f=lambda_(self.t, power), a=a, b=b, c=slope, p=p)
        if rate.a:
            return self._lemma(f"power_{way}", a=a, b=b)
        logarithm = self._lemma("log_plus", self.of(self.t))
        return self._lemma("positive_power" if way == "growth" else "negative_power_plus", logarithm, a=b)

    def _of_call(self, node: Expr) -> Theorem:
        """A function of one moving operand."""
        if node.op in ("/", "sqrt"):
            node = Call("**", (node.args[-1], -ONE if node.op == "/" else ONE / 2))
        moving = [arg for arg in node.args if self.t in arg.free]
        if not isinstance(node, Call) or len(moving) != 1 or moving[0].op == "list":
            raise Stuck
        inner = self.of(moving[0])
        if (end := word_for(right_side(inner))) == "finite":
            z = self.context.fresh("z", Kind.COMPLEX, node)
            outer = node.with_children([z if arg is moving[0] else arg for arg in node.args])
            limit = self._lemma("composition", inner, g=lambda_(z, outer))
            return transferred(self.context, limit, self.t, rebuild(node, node.args), self.start)
        if node.op == "**" and moving[0] is node.args[0]:
            name = "positive_power" if self.context.holds(less(0, node.args[1])) else f"negative_power_{end}"
            return self._lemma(name, inner, a=node.args[1])
        if not lemma_statement(f"limits.{node.op}_{end}"):
            raise Stuck
        return self._lemma(f"{node.op}_{end}", inner)

    def _sum(self, *limits: Theorem) -> Theorem:
        first, second = sorted(limits, key=lambda limit: right_side(limit) not in INFINITIES)
        words = [word_for(right_side(limit)) for limit in (first, second)]
        if set(words) == {"plus", "minus"}:
            raise Stuck
        return self._lemma("sum" if words[0] == "finite" else f"sum_{words[0]}_{words[1]}", first, second)

    def _product(self, *limits: Theorem) -> Theorem:
        first, second = sorted(limits, key=lambda limit: right_side(limit) not in INFINITIES)
        words = [word_for(right_side(limit)) for limit in (first, second)]
        if words[0] != "finite" == words[1]:
            words.append("plus" if self.context.holds(less(0, right_side(second))) else "minus")
        return self._lemma("product" if words[0] == "finite" else "_".join(["product", *words]), first, second)
