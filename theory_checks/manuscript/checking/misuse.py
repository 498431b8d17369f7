"""Indices and shapes that cannot be what the author meant."""

from collections.abc import Iterator

from ..document import Document
from ..lines import Line
from ..meaning.shapes import NEAR, SCALAR, Shapes
from ..meaning.terms import Term

_INDICES = frozenset("ijklmnst")


def misuse(step: Line, document: Document) -> str:
    """What is amiss, if anything."""
    relation = step.relation
    assert relation
    written = relation.args[1:] if step.before else relation.args
    found = [each for side in written for each in _idle_indices(side, relation, frozenset())]
    found += [*_escaped_indices(step, document), *_lost_indices(step, document), *_missing_events(relation, written)]
    found += [each for side in written for term in side.walk() for each in _mixed_shapes(term, document.shapes)]
    return found[0] if found else ""


def _free_indices(term: Term) -> list[Term]:
    """Each subscript that is a letter of an index, and that no operator inside binds."""
    own = [arg for arg, sign in zip(term.args, term.form, strict=False) if term.op == "name" and sign == "_"]
    found = [arg for arg in own if arg.is_bare and arg.text in _INDICES]
    found += [index for arg in (term.args[:1] if term.op == "operator" else term.args) for index in _free_indices(arg)]
    below = [*term.args[1:]] if term.op == "operator" and term.form != ".." else []
    below += [factor for factor in term.args if term.op == "*" and factor.text in ("Sigma", "Pi")]
    bound = {variable.text for variable in term.bound}.union(*(each.free for each in below))
    return [index for index in found if index.text not in bound]


def _idle_indices(term: Term, relation: Term, outer: frozenset[str]) -> Iterator[str]:
    """A sum over j whose terms use i instead."""
    index = term.bound[0] if term.op == "operator" and term.text in ("sum", "prod") and len(term.bound) == 1 else None
    if index and index.is_bare and index.text in _INDICES and index.text not in term.args[0].free:
        strays = [each for each in _free_indices(term.args[0]) if each.text not in outer]
        if len({stray.text for stray in strays}) == 1:
            letter = strays[0].text
            is_only_there = letter not in relation.with_part(term.args[0], index).free
            if is_only_there or len(strays) > 1:
                yield f"the {term.text} runs over {index.text}, but its terms use {letter}"
    for arg in term.args:
        yield from _idle_indices(arg, relation, outer.union(variable.text for variable in term.bound))


def _escaped_indices(step: Line, document: Document) -> Iterator[str]:
    """An index that is free on the right only, though it is summed over there or has never been introduced."""
    assert step.relation
    (left, right), formula = step.relation.args, step.formula
    first = step.first.relation.args[0] if step.first.relation else left

    is_a_rewriting = step.before and step.relation.text == "==" and left.free - right.free

    def summed(side: Term) -> set[str]:
        return {variable.text for term in side.walk() if term.text == "sum" for variable in term.bound}

    def is_mentioned(letter: str, start: int) -> bool:
        others = document.mentions(letter, start, formula.end + NEAR // 20)
        return any(line.formula is not formula or line.first is not step.first for line in others)

    for letter in (index.text for index in _free_indices(right) if index.text not in left.free | first.free):
        if letter in summed(left) & summed(right):
            yield f"{letter} is free here, but is summed over on the other side"
        elif (
            letter in summed(left) | summed(right)
            and letter != "n"
            and not is_mentioned(letter, formula.start - NEAR // 6)
        ):
            yield f"{letter} is free here, but is summed over elsewhere in the step"
        elif is_a_rewriting and letter not in "mn" and not is_mentioned(letter, formula.start - NEAR):
            yield f"{letter} is on this side only, and has not been introduced"


def _lost_indices(step: Line, document: Document) -> Iterator[str]:
    """A letter that has an index in the step and all round it, but for one place."""
    assert step.relation
    terms = [*step.relation.walk()]
    binding = [arg for term in terms if term.op == "operator" for arg in term.args[1:]]
    binding += [term for term in terms if term.op == "opaque" and term.text.startswith(r"\{")]
    indexed = {term.text for term in terms if term.op == "name" and term.form == "_"}
    indexed = indexed.difference(_INDICES, *(arg.free for arg in binding))
    for name in (term for term in step.relation.args[1].walk() if term.is_bare and term.text in indexed):
        others = document.writes(name.text, step.start - 2 * NEAR, step.end + NEAR // 4)
        is_alone = all(step in (line, line.before) for line in others)
        if (
            step.role == "derived"
            and is_alone
            and name.text in step.relation.free
            and len(document.mentions(name.text, 0, step.start)) > 1
        ):
            yield f"{name.text} has an index everywhere else"


def _missing_events(relation: Term, written: tuple[Term, ...]) -> Iterator[str]:
    """The probability of a norm, where the same letter is also applied to an event."""
    applied = [term for term in relation.walk() if term.op == "name" and term.form == "(" and term.text[0] == "P"]
    of_events = {term.text for term in applied if term.args[0].op == "relation"}
    for term in (term for side in written for term in side.walk() if term in applied):
        if term.text in of_events and term.args[0].op == "norm":
            yield "a probability is taken of a number, and not of an event"


def _mixed_shapes(term: Term, shapes: Shapes) -> Iterator[str]:
    """A vector or a matrix that is declared as one, added to a norm, an inner product or a trace."""

    def factors(part: Term) -> list[Term]:
        return [each for arg in part.args for each in factors(arg)] if part.op in ("*", "-", "plus") else [part]

    def declared(part: Term) -> str:
        is_measure = part.op in ("norm", "dot", "trace") or (part.op == "**" and part.args[0].op == "norm")
        if is_measure or part.op == "number":
            return SCALAR if is_measure else "number"
        return shapes.evidence.nearest(("declared", part.key), part.start, NEAR) if part.op == "name" else ""

    if term.op == "+":
        kinds = [[declared(factor) for factor in factors(part)] for part in term.args]
        has_scalar = any(SCALAR in each and {*each} <= {SCALAR, "number"} for each in kinds)
        for each in kinds:
            arrays = [shape for shape in each if shape not in (SCALAR, "number")]
            if has_scalar and len(arrays) == 1 and arrays[0]:
                yield f"a {arrays[0]} is added to a scalar"
