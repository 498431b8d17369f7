"""Brings arrays, and the numbers read off them, to their plainest form under the equations that are known."""

from collections.abc import Iterator
from contextlib import suppress

from ...kernel.algebra import gap
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form
from ...polynomial.normal import canonical, normal_form
from ...semantics.definedness import evaluated_parts
from ...terms.arithmetic import add
from ...terms.build import call
from ...terms.logic import equal
from ...terms.sorts import shape
from ...terms.tree import ZERO, Call, Expr, Kind, Number, as_integer
from ..context import FAILURES, Context
from ..rewriting import chained, left_side, normalised, rewritten, rewritten_back, right_side
from ..rewriting import simplified as simplified_scalar
from .definite import NORMS, signs, with_signs
from .determinants import factored, updates
from .rewriting import Rewriting, Use
from .steps import facts_about, from_rows, in_numbers, law, maybe, scalar_facts
from .symmetry import are_alike, equal_by_symmetry, reduced_by, symmetries
from .words import UNIT, letters_in, readings, word_of, words_of

_MOST_PASSES = 8
_OF_AN_ARRAY = ("det", "rank", "norm", "lambda_min", "lambda_max", "eigenvalue", "singular_value", *NORMS)


def rewriting_for(context: Context, *trees: Expr) -> Rewriting:
    """The completed rules for the letters in some trees. They come from the facts, and from what each letter means."""
    context, letters = context.at_depth(0), letters_in(*trees)
    given = [fact for fact in facts_about(context, letters) if _is_a_rule(fact)]
    letters = letters_in(*letters, *given)
    probes = [
        (Call("inv", (rest,)), column)
        for letter in letters
        if letter.op == "inv"
        for rest, column, _ in updates(context, letter.args[0], of_rank_one=True)
    ]
    letters = letters_in(*letters, *(inverse for inverse, _ in probes))
    equations = [
        *symmetries(context, letters),
        *(each for letter in letters for each in _meaning(context, letter)),
        *(each for fact in given for each in _in_normal_form(context, fact)),
    ]

    def completed() -> Rewriting:
        found = Rewriting(context, dict.fromkeys(equations), _by_signs_alone)
        for word in (word for inverse, column in probes for word in words_of(inverse * column)):
            found.multiply_out(word)
        found.complete()
        return found

    key = rewriting_for, context.assumptions, frozenset(each.conclusion for each in equations)
    rewriting = Context(context.search).once(key, completed)
    rewriting.context = context
    return rewriting


def _is_a_rule(fact: Expr) -> bool:
    """A recurrence for matrices is not. It is used from the later term to the earlier, whichever is longer."""
    sizes = shape(fact.args[0]) if fact.op == "==" else ()
    return bool(sizes) and not (sizes[1:] and fact.args[0].op == "apply")


def _by_signs_alone(context: Context, goal: Expr) -> Theorem | None:
    """No rewriting may be asked for while the rules are being found."""
    return in_numbers(with_signs(context, goal), goal) if not goal.is_plain else context.holds(goal)


def _meaning(context: Context, letter: Expr) -> list[Theorem]:
    def find() -> list[Theorem]:
        if letter.op == "**":
            return maybe(context, "matrix_algebra.commuting_power", A=letter.args[0], k=letter.args[1])
        name = {"inv": "inverse", "sqrtm": "root"}.get(letter.op)
        return maybe(context, f"matrix_algebra.{name}", A=letter.args[0]) if name else []

    return context.once((_meaning, letter), find)


def _in_normal_form(context: Context, fact: Expr) -> list[Theorem]:
    if not any(node.op == "inv" for node in evaluated_parts(fact)):
        return [context.prove(fact)]
    return [rewritten(context, fact, [normalised(context, side) for side in fact.args])]


def simplified(context: Context, term: Expr) -> Theorem:
    """For a term that is defined."""
    return context.once((simplified, term), lambda: _simplified(context.at_depth(0), term))


def _simplified(context: Context, term: Expr) -> Theorem:
    steps = [step for node in readings(term) if node.op == "det" and (step := _plainer(context, node))]
    equation = rewritten(context, term, steps) if steps else normalised(context, term)
    for _ in range(_MOST_PASSES):
        equation = chained(context, equation, normalised(context, right_side(equation)))
        current = right_side(equation)
        if steps := [*_steps(context, current)]:
            equation = chained(context, equation, rewritten(context, current, steps))
        elif shape(term) and _changes(reduced := reduced_by(rewriting_for(context, current), current)):
            equation = chained(context, equation, reduced)
        else:
            break
    return equation


def _steps(context: Context, term: Expr) -> Iterator[Theorem]:
    found, parts = {*readings(term)}, evaluated_parts(term)
    for node in parts:
        if node.op == "**" and node.args[0].op == "frobenius" and (as_integer(node.args[1]) or 1) % 2 == 0:
            yield law(context, "matrix_algebra.frobenius", A=node.args[0].args[0], k=node.args[1] / Number(2))
        elif node.op == "**" and shape(node) and node.args[1].free and normal_form(node.args[1]).constant_term > 0:
            yield from maybe(context, "matrix_algebra.next_power", A=node.args[0], k=canonical(node.args[1] - 1))
        elif node.op == "expm" and node.args[0].op == "+" and call("expm", first := node.args[0].args[0]) in parts:
            yield from maybe(context, "matrix_algebra.expm_sum", A=first, B=add(*node.args[0].args[1:]))
        elif node.op == "Max" and node.args[1] is ZERO and node.args[0].is_plain:
            yield from maybe(context, "values.max_is_first", x=node.args[0], y=0)
        elif node.op == "log" and node.args[0].op != "det" and any(each.op == "det" for each in readings(node)):
            yield from filter(_changes, [simplified_scalar(context.knowing(*signs(context, [node])), node)])
        elif node in found and (step := _plainer(context, node, term)):
            yield step


def _plainer(context: Context, node: Expr, whole: Expr = ZERO) -> Theorem | None:
    with suppress(*FAILURES):
        if node.op == "det" and (step := factored(context, node)):
            return step
        if node.op == "trace" and node.args[0].op == "logm":
            return law(context, "matrix_algebra.trace_logm", A=node.args[0].args[0])
        if node.op in _OF_AN_ARRAY and whole is not ZERO:
            step = simplified(context, node.args[0])
            is_new = canonical(right_side(step)) is not canonical(left_side(step))
            return rewritten(context, node, [step]) if is_new else None
        if node.op != "norm" and (word := word_of(node)):
            rewriting, uses = rewriting_for(context, whole, node), list[Use]()
            if node.op == "trace":
                value = rewriting.traced(word, UNIT, shape(node.args[0])[0], uses)
            else:
                value = rewriting.reduced({word: UNIT}, uses).get((), Form.number(0))
            return rewriting.equation(node, value.tree, uses) if uses else None
    return None


def simplified_fact(context: Context, fact: Expr) -> Theorem:
    steps = [step for side in fact.args if not side.is_plain and _changes(step := simplified(context, side))]
    return rewritten(context, fact, steps) if steps else context.prove(fact)


def _changes(equation: Theorem) -> bool:
    return left_side(equation) is not right_side(equation)


def with_simplified_facts(context: Context) -> Context:
    facts = [fact for fact in scalar_facts(context) if any(x.sort.kind is Kind.MATRIX for x in fact.free)]
    return context.without(facts).knowing(*(simplified_fact(context, fact) for fact in facts))


def by_rewriting(context: Context, goal: Expr) -> Theorem | None:
    """An equation whose sides have the same plainest form, or ``!=`` for a determinant that has factors."""
    left, right = goal.args
    if goal.op == "!=":
        if left.op != "det" or canonical(left) is right_side(step := simplified(context, left)):
            return None
        there = with_simplified_facts(context.at_depth(0))
        return rewritten_back(there, goal, [step])
    if shape(left) and are_alike(context, left, right):
        return equal_by_symmetry(context, left, right)
    equation = simplified(context, gap(goal))
    is_zero = right_side(equation) is ZERO or right_side(equation).op == "zeros"
    return from_rows(context, equal(left, right), (-1, equation)) if is_zero else None
