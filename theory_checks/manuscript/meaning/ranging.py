"""Reads what is written under and over an operator: its variables and their range."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ...syntax.from_latex.syntax import Bracket, Clause, Command, Factor
from .terms import Term, Unread, number, over
from .usage import plain

if TYPE_CHECKING:
    from .reader import Reader

Range = tuple[tuple[Term, ...], list[Term], str]
_WHOLE = (*"ijkmnKN", "ell")


def read_range(reader: Reader, head: Factor, is_counted: bool) -> Range:
    """The variables, and what gives their range: two ends if the form is ``..``."""
    below, above = head.script("_"), head.script("^")
    clauses = _rows(below) if below else ()
    refuse_alternatives(clauses)
    conditions = [reader.chain(clause.chain) for clause in clauses]
    top = [reader.group(above)] if above else []
    variables: list[Term] = []
    for clause, condition in zip(clauses, conditions, strict=True):
        if variables and (clause.led_by("colon", "where") or not _introduces(condition)):
            continue
        links = condition.args if condition.op == "opaque" and condition.args[1:] else [condition]
        if condition.text == r"# \mid #":
            links = [condition.args[0]]
        firsts = [link.args[0] if link.op == "relation" else link for link in links]
        is_between = (len(links) > 1 and links[0].op == "relation") or firsts[0].op == "number"
        for first in map(_measured, firsts[1:] or links[0].args[1:] if is_between else firsts):
            variables += [each for each in (first.args if first.op == "opaque" else [first]) if each.op == "name"]
    variables = list({variable.outline: variable for variable in variables}.values())
    if len(variables) == 1 and (ends := _ends(conditions, top, is_counted)):
        return tuple(variables), ends, ".."
    return tuple(variables), conditions + top, "_" * len(conditions) + "^" * len(top)


def refuse_alternatives(clauses: tuple[Clause, ...]) -> None:
    """A list of conditions is read as saying that they all hold."""
    for clause in clauses:
        chain = clause.chain
        middles = (side for k, side in enumerate(chain.sides[1:-1]) if r"\mid" not in chain.signs[k : k + 2])
        has_a_vee = any(factor.sign and factor.sign.value in ("vee", "or") for side in middles for factor in side)
        if has_a_vee or clause.led_by("or"):
            raise Unread('an "or" among its conditions is not understood')


def _ends(conditions: list[Term], top: list[Term], is_counted: bool) -> list[Term]:
    """Those of a range of whole numbers, however it is written."""
    match conditions, top:
        case [Term("relation", (Term("name"), low), "==")], [high]:
            return [low, high]
        case [Term("relation", (Term("name"), Term("brackets", (high,))), "in")], []:
            return [number(1, high), high]
        case [Term("relation", (Term("name"), Term("opaque", (low, high), "[#, #]")), "in")], [] if is_counted:
            return [low, high]
        case [Term("relation", (Term("name"), Term("opaque", listed, text)), "in")], [] if text.startswith(r"\{#, "):
            return _ends_of_a_list(listed)
        case [Term("relation", (Term("name"), low), "=="), *others], []:
            return _ends_of_a_list((low, *others))
        case [Term("opaque", (Term("relation", (low, variable), "<="), Term("relation", (_, high), sign)))], []:
            if not is_counted and variable.text.partition("_")[0] not in (*_WHOLE, *"almrst", "tau"):
                return []
            is_strict = sign == "<" and is_counted and (high.is_bare and high.text in (*_WHOLE, "s", "t", "T"))
            return [low, over("+", high, number(-1, high)) if is_strict else high] * (sign == "<=" or is_strict)
    return []


def _ends_of_a_list(listed: tuple[Term, ...]) -> list[Term]:
    start = [each.text for each in listed[:-1]]
    is_evident = start in (["0", "dots"], ["1", "dots"], ["0", "1", "dots"], ["1", "2", "dots"])
    return [listed[0], listed[-1]] * is_evident


def separated(variables: tuple[Term, ...], ends: list[Term], form: str) -> list[Range]:
    r"""``\sum_{i,j=1}^n``, ``\sum_{i,j \in [n]}`` and ``\sum_{i,j}`` are two sums."""
    count = len(variables)
    if count > 1 and form.count("_") == count and all(each.op == "name" for each in ends[: count - 1]):
        if len(ends) == count and ends[-1].op == "name":
            return [((variable,), [variable], "_") for variable in variables]
        if limits := _ends(ends[count - 1 : count], ends[count:], is_counted=True):
            return [((variable,), limits, "..") for variable in variables]
    return [(variables, ends, form)]


def whole_numbers(variables: tuple[Term, ...], conditions: list[Term]) -> list[Term]:
    r"""``\min_k`` runs over the integers, unless k is given a set."""
    placed = {each.args[0].text for each in conditions if each.op == "relation" and each.text == "in"}
    indices = (
        each
        for each in variables
        if each.is_bare and each.text.removesuffix("_prime") in _WHOLE and each.text not in placed
    )
    return [over("relation", each, replace(each, text="Z_bb"), text="in") for each in indices]


def _measured(term: Term) -> Term:
    r"""The variable of a range such as ``\|w\| \le B`` or ``\|w - w^*\| \le B``."""
    match term.args[0] if term.op in ("norm", "abs") else None:
        case Term("name", ()) as variable:
            return variable
        case Term("+", (Term("name", ()) as variable, Term("-", (centre,)))) if centre.text.endswith("_star"):
            return variable
    return term


def one_sided(condition: Term, body: Term) -> list[Term]:
    r"""The ends of ``\sum_{s < t}`` and ``\sum_{k \ge 0}``, unless the sum may run over both letters."""
    if condition.op != "relation" or condition.text not in ("<", "<=", ">", ">=") or not condition.args[0].is_bare:
        return []
    limit, is_upper = condition.args[1], "<" in condition.text
    is_whole = all(part.op not in ("/", "**", "function") and "." not in part.text for part in limit.walk())
    letters = {condition.args[0].text, *limit.free}
    if limit.free & body.free or not letters <= {*"ijklmnrstKNT", "ell", "tau"} or not is_whole:
        return []
    limit = limit if "=" in condition.text else over("+", limit, number(-1 if is_upper else 1, limit))
    other = replace(number(0, condition), op="name", text="first" if is_upper else "infty")
    return [other, limit] if is_upper else [limit, other]


def _rows(group: Bracket) -> tuple[Clause, ...]:
    first = plain(group.side[0]) if len(group.side) == 1 else None
    if first and isinstance(first.atom, Command) and first.kind == "substack":
        return first.atom.arguments[0].clauses
    if (
        first
        and isinstance(first.atom, Bracket)
        and (first.kind == "group" or (first.kind == "{" and not first.atom.side))
    ):
        return _rows(first.atom)
    return group.clauses


def _introduces(condition: Term) -> bool:
    return condition.op == "name" or (condition.op == "relation" and condition.args[0].op == "name")
