"""The rules that call on something outside the kernel by name: a lemma of the table, or an oracle."""

from ..oracles import consult
from ..semantics.lemmas import lemma_statement
from ..terms.build import substitute
from ..terms.tree import Expr, Symbol
from .logic import may_stand_for
from .theorem import Inference, Rejected, infer, require, rule


@rule
def lemma(name: str, values: tuple[Expr, ...]) -> Inference:
    """A lemma, with values for its variables in the order in which it declares them."""
    statement = lemma_statement(name)
    if statement is None:
        raise Rejected(f"there is no lemma named {name}")
    require(len(values) == len(statement.variables), f"{name} has {len(statement.variables)} variables")
    chosen = dict(zip(statement.symbols, values, strict=True))
    sorted_right = (
        may_stand_for(Symbol(x.name, x.sort.map(lambda size: substitute(size, chosen))), value)
        for x, value in chosen.items()
    )
    conditions = (substitute(hypothesis, chosen) for hypothesis in statement.hypotheses)
    return infer(substitute(statement.formula, chosen), *sorted_right, *conditions)


@rule
def oracle(name: str, goal: Expr, facts: tuple[Expr, ...], work: int) -> Inference:
    """A trusted procedure that has no small certificate finds the goal to follow from the facts, within that work."""
    require(consult(name, goal, facts, work), f"the oracle {name} does not confirm it")
    return infer(goal, *facts)
