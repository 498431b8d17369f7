"""An expectation seen from inside, and the laws that hold of it whatever its body is."""

from collections.abc import Sequence
from functools import cached_property

from ...kernel import rules
from ...kernel.theorem import Step, Theorem
from ...polynomial.normal import standardised
from ...semantics.definedness import evaluated_parts
from ...semantics.laws import is_sure, parameters, support
from ...terms.arithmetic import add
from ...terms.build import body_at, lambda_
from ...terms.logic import RELATIONS, branches, negate
from ...terms.sets import constraints
from ...terms.tree import FALSE, TRUE, ZERO, Binder, Call, Expr, Kind, Operand, Symbol, lift
from ...theory.laws import RECORDS
from ...theory.lemmas import find
from ..closed_forms import as_stated
from ..context import Context, Method, Stuck
from ..matching import statement_of
from ..rewriting import left_side, right_side
from ..sums.operators import from_equations

_X = Symbol("x")


def on_event(body: Expr, event: Expr) -> Expr:
    return Call("Piecewise", (body, event, ZERO, TRUE))


class Draw:
    """``x`` is drawn from the law. Each expectation that it builds has the standard name for its variable."""

    def __init__(self, context: Context, law: Expr, x: Symbol) -> None:
        self.context, self.law, self.x, self.record = context, law, x, RECORDS[law.op]

    @classmethod
    def of(cls, context: Context, node: Expr) -> tuple["Draw", Expr]:
        """The draw of an expectation, and its body."""
        assert isinstance(node, Binder)
        x = context.fresh(node.variable.name[0], node.variable.sort, node)
        return cls(context, standardised(node.args[0]), x), body_at(node, x)

    def knowing(self, *theorems: Theorem) -> "Draw":
        return Draw(self.context.knowing(*theorems), self.law, self.x)

    @cached_property
    def inside(self) -> Context:
        """Where x is as it is sure to be."""
        return self.context.assuming(*constraints(self.x, support(self.law)), is_sure(self.law, self.x) or TRUE)

    def mean(self, body: Expr) -> Expr:
        return standardised(Binder("Expect", self.x, body, (self.law,)))

    def has(self, name: str) -> bool:
        return find(self.full_name(name)) is not None

    def full_name(self, name: str) -> str:
        topic, _, own = name.rpartition(".")
        return f"{topic or 'expectations'}.{self.law.op.lower()}_{own}"

    def values(self, name: str, given: dict[str, Operand]) -> tuple[Expr, ...]:
        """A function is given as a term in x, or as a ``Lambda``."""
        values = {x.name: value for x, value in parameters(self.law).items()} | {k: lift(v) for k, v in given.items()}
        if not self.has(name):
            raise Stuck
        symbols = statement_of(self.full_name(name)).symbols
        pairs = ((x.kind is Kind.FUNCTION, values[x.name]) for x in symbols)
        return tuple(lambda_(self.x, v) if is_function and v.op != "Lambda" else v for is_function, v in pairs)

    def statement(self, name: str, /, **given: Operand) -> Expr:
        """What a lemma of its law would say."""
        return standardised(Step(rules.lemma, self.full_name(name), self.values(name, given)).inference.conclusion)

    def lemma(self, name: str, each: Method | None = None, /, **given: Operand) -> Theorem:
        """``each`` proves what the lemma asks of every x, unless that can be recalled."""

        def premise(there: Context, goal: Expr) -> Theorem | None:
            if isinstance(goal, Binder) and goal.op == "ForAll" and goal.variable.sort == self.x.sort:
                return there.by(rules.generalisation, goal, self.x, each=pointwise)
            known = there.recall(standardised(goal))
            return known and as_stated(there, known, goal)

        def pointwise(there: Context, goal: Expr) -> Theorem | None:
            if goal.op in ("Implies", "and"):
                return there.by(rules.implication if goal.op == "Implies" else rules.conjunction, goal, each=pointwise)
            known = there.recall(standardised(goal))
            return as_stated(there, known, goal) if known else each and each(there, goal)

        theorem = self.context.by(rules.lemma, self.full_name(name), self.values(name, given), each=premise)
        return as_stated(self.context, theorem, standardised(theorem.conclusion))

    def remembering(self, theorem: Theorem) -> Theorem:
        """What holds at each point can then be recalled, however a lemma writes it."""
        as_stated(self.inside, theorem, standardised(theorem.conclusion))
        return theorem

    def body(self, mean: Expr) -> Expr:
        assert isinstance(mean, Binder)
        return body_at(mean, self.x)

    def as_another(self, body: Expr, other: Theorem, each: Method | None = None) -> Theorem:
        """``mean(body) == value``, from that equation for another body with the same values."""
        node = self.mean(body)
        if left_side(other) is node:
            return other
        same = self.lemma("congruence", each or by_branches, f=body, g=self.body(left_side(other)))
        return from_equations(self.context, node, right_side(other), [(1, same), (1, other)])

    def as_a_sum(self, body: Expr, parts: Sequence[tuple[Expr, Theorem]], each: Method | None = None) -> Theorem:
        """The same from those for some terms, each with its coefficient."""
        whole = value = add()
        equations: list[tuple[Operand, Theorem]] = [(1, self.lemma("constant", c=ZERO))]
        for c, equation in parts:
            term = self.body(left_side(equation))
            equations += [(1, self.lemma("linearity", c=c, f=term, g=whole)), (c, equation)]
            whole, value = c * term + whole, value + c * right_side(equation)
        equations.append((1, self.lemma("congruence", each or by_branches, f=body, g=whole)))
        return from_equations(self.context, self.mean(body), value, equations)


def relations_in(condition: Expr) -> list[Expr]:
    if condition.op in ("and", "or"):
        return [relation for part in condition.args for relation in relations_in(part)]
    return [condition] * (condition.op in RELATIONS)


def by_branches(context: Context, goal: Expr) -> Theorem | None:
    """A relation at a point, for each way in which the conditions of its ``Piecewise`` may fall."""
    if theorem := context.holds(goal):
        return theorem
    conditions = (c for node in evaluated_parts(goal) if node.op == "Piecewise" for _, c in branches(node))
    for relation in (relation for condition in conditions for relation in relations_in(condition)):
        if not (context.holds(relation) or context.holds(negate(relation))) and not context.holds(FALSE):
            return context.by(rules.true_or_false, relation, goal, each=lambda at, part: by_branches(at, part))
    return None
