"""Reads declared sequences, functions and random variables, and the operators on them and on matrices."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from ...terms.tree import Kind
from .calls import holds_event, is_called
from .general_words import AGAINST, GIVEN, NAMED
from .lists import names_in
from .matrices import read_identity, require_indices
from .names import Spelling, spelling
from .syntax import BRACKET_IT, Bracket, Chain, Factor, Side, clause_of, grouped, is_sum, outline, refusal, tokens

if TYPE_CHECKING:
    from .reader import Reader

_MEANS = {"E": "Expect", "P": "Prob", "Pr": "Prob"}
_OF_A_MATRIX = {"lambda": "eigenvalue", "sigma": "singular_value"}
_EXTREMES = {"lambda_max": "lambda_max", "lambda_min": "lambda_min", "sigma_max": "opnorm"}
_PROPERTIES = {
    "convex": "Convex", "concave": "Concave", "nondecreasing": "Increasing", "nonincreasing": "Decreasing",
    "non-decreasing": "Increasing", "non-increasing": "Decreasing",
}  # fmt: skip
_WITH_A_CONSTANT = {"-smooth": "Smooth", "-Lipschitz": "Lipschitz", "-stronglyconvex": "StronglyConvex"}
PROPERTY_WORDS = frozenset([*_PROPERTIES, "non", "decreasing", "increasing", "smooth", "strongly"])


def read_general(reader: Reader, factor: Factor, rest: deque[Factor]) -> str | None:
    """``None`` if the factor starts none of these forms."""
    scope, name = reader.scope, spelling(factor)
    if not (scope.is_general or scope.dimensions):
        return None
    if factor.kind == "function" and factor.word in NAMED and not scope.knows(factor.word):
        return _operator(reader, NAMED[factor.word], factor, rest)
    known = scope.find(name)[0] if name else None
    word = factor.word if factor.kind == "operator" else name.base if name and not name.marks and not known else ""
    if word in _MEANS and scope.random and not scope.laws and not factor.script("_"):
        return _mean(reader, _MEANS[word], factor, rest)
    if not name:
        return None
    if known and known in scope.symbols and known not in scope.values and _parameters(reader, known):
        return _application(reader, name, rest)
    if word == "I" and name.font != "bb":
        is_other = is_called(rest) and (name.font or name.rest.script("_"))
        near = (name.rest.scripts, rest[0] if rest and not rest[0].sign else None)
        if not is_other and all(token.kind != "relation" for token in tokens(near)):
            return read_identity(reader, name)
    if not is_called(rest) or scope.find_whole(name) or name.marks or known in scope.definitions:
        return None
    if name.name in ("D_KL", "H"):
        return _operator(reader, "entropy" if name.name == "H" else "KL", name.rest.without("_"), rest)
    if name.name in _EXTREMES:
        return _operator(reader, _EXTREMES[name.name], name.rest.without("_"), rest)
    if name.base in _OF_A_MATRIX and (place := name.rest.script("_")) and known not in scope.dimensions:
        if name.name == "sigma_min":
            raise refusal("The least singular value may or may not count zeros", r"Write \sigma_n(A).", factor)
        return _operator(reader, _OF_A_MATRIX[name.base], name.rest.without("_"), rest, reader.group(place))
    return None


def _parameters(reader: Reader, name: str) -> list[Kind]:
    return [sort.kind for sort in reader.scope.symbols[name].sort.parameters if sort.kind is not Kind.OUTCOME]


def _indexed(reader: Reader, written: Spelling) -> tuple[str, list[Kind], Factor]:
    """A function with its subscripts, the parameters that are left, and the scripts that are left."""
    name, whole = reader.scope.use(written)
    if not name or name not in reader.scope.symbols or not (wanted := _parameters(reader, name)):
        raise refusal("A function is needed here", 'Declare it, as in "f in reals -> reals".', written.rest.atom)
    head = written.rest.without("_") if whole else written.rest
    if not (below := head.script("_")):
        return name, wanted, head
    indices = [reader.value(item) for item in reader.items(below)]
    require_indices(reader, indices, below)
    if not indices or wanted[: len(indices)] != [Kind.INTEGER] * len(indices):
        remedy = "Write a_{i, j} for two indices, f(x) for an argument, and (x_t)_i for a coordinate."
        raise refusal(f"These are not the indices of {name}", remedy, below)
    return f"{name}[{', '.join(indices)}]", wanted[len(indices) :], head.without("_")


def _application(reader: Reader, written: Spelling, rest: deque[Factor]) -> str:
    text, wanted, head = _indexed(reader, written)
    if (power := head.script("^")) and outline(power)[:1] == ["("]:
        raise refusal("This may be a power, an index or a derivative", "For a power, drop the brackets.", power)
    if not wanted:
        return reader.scripted(text, head)
    if head.scripts:
        raise refusal("This may be a power, an iterate or an inverse", "For a power, write f(x)^2.", head.scripts)
    outer, bracket = _argument(head, rest)
    return _ended(reader, f"{text}({_listed(reader, bracket)})", outer, rest)


def _argument(head: Factor, rest: deque[Factor]) -> tuple[Factor, Bracket]:
    if not is_called(rest) or not (bracket := rest[0].bracket):
        raise refusal("This needs brackets round its argument", BRACKET_IT, head.atom)
    return rest.popleft(), bracket


def _listed(reader: Reader, bracket: Bracket) -> str:
    return ", ".join(map(reader.value, reader.items(bracket)))


def _ended(reader: Reader, text: str, outer: Factor, rest: deque[Factor]) -> str:
    """With the scripts of its closing bracket."""
    if outline(outer.script("^")) in (["top"], ["T"], ["sf", "T"]) and reader.scope.is_vector(text):
        return reader.inner_product(reader.scripted(text, outer.without("^")), rest)
    return reader.scripted(text, outer)


def _operand(head: Factor, rest: deque[Factor]) -> tuple[Factor, Bracket]:
    """One name that ends its term needs no brackets."""
    if rest and rest[0].kind in ("pmatrix", "bmatrix") and not rest[0].sign and not rest[0].scripts:
        return Factor(None, head.atom), grouped(clause_of(rest.popleft()))
    name = spelling(rest[0]) if rest and not rest[0].sign else None
    if not name:
        return _argument(head, rest)
    if name.rest.without("_").scripts or (len(rest) > 1 and not rest[1].starts_term):
        remedy = r"Add brackets, as in \mathbb{E}[X^2] or (\mathbb{E}[X])^2."
        raise refusal("It is not clear how far this operator reaches", remedy, head.atom)
    return Factor(None, head.atom), grouped(clause_of(rest.popleft()))


def _parted(bracket: Bracket, bar: str) -> tuple[Bracket, Bracket | None]:
    """What stands before the bar, and after it."""
    for at, clause in enumerate(bracket.clauses):
        if at and [token.value for token in clause.lead] == [bar]:
            after = (replace(clause, lead=()), *bracket.clauses[at + 1 :])
            return replace(bracket, clauses=bracket.clauses[:at]), replace(bracket, clauses=after)
    return bracket, None


def _operator(reader: Reader, op: str, head: Factor, rest: deque[Factor], *more: str) -> str:
    if head.without("^").scripts or (head.scripts and (op == "grad" or outline(head.script("^")) != ["2"])):
        raise refusal("This script is not understood", "Remove it, or put a power after the brackets.", head.scripts)
    if op == "grad":
        function = _function(reader, (rest.popleft(),) if rest else (), head)
        outer, bracket = _argument(head, rest)
        return _ended(reader, f"grad({function}, {_listed(reader, bracket)})", outer, rest)
    outer, bracket = _operand(head, rest)
    if op == "trace" and outer.script("^") and is_sum(bracket.side):
        raise refusal("This may be a power of the result or of the argument", BRACKET_IT, outer.scripts)
    first, second = _parted(bracket, AGAINST) if op == "KL" else (bracket, None)
    if any(token.value == GIVEN for clause in bracket.clauses for token in clause.lead):
        raise refusal("Only a mean or a probability may be conditional", r"Write it out, or \| in KL.", bracket)
    arguments = [_listed(reader, part) for part in (first, second) if part]
    if op == "diag":
        is_matrix = len(bracket.clauses) == 1 and reader.scope.is_matrix(arguments[0])
        op, arguments = "diagonal" if is_matrix else op, [f"[{arguments[0]}]"] if bracket.clauses[1:] else arguments
    return _ended(reader, reader.scripted(f"{op}({', '.join([*arguments, *more])})", head), outer, rest)


def _mean(reader: Reader, op: str, head: Factor, rest: deque[Factor]) -> str:
    if head.scripts:
        raise refusal("This script is not understood", r"Write (\mathbb{E}[X])^2.", head.scripts)
    outer, bracket = _operand(head, rest)
    if op == "Expect" and outer.kind in ("(", "{"):
        after = tuple(takewhile(lambda each: not each.starts_term and each.words.isdisjoint(_MEANS), rest))
        if outer.scripts or any(each in reader.scope.random for each in names_in(after)):
            remedy = r"Write \mathbb{E}[(..)^2], or (\mathbb{E}[..])^2."
            raise refusal("It is not clear how much of this is averaged", remedy, outer.atom)
    body, known = _parted(bracket, GIVEN)
    if known and holds_event(known):
        remedy = r"Write \mathbb{E}[X \mathbf{1}\{A\}] / \mathbb{P}(A)."
        raise refusal("One conditions on random variables, not on an event", remedy, known.clauses)
    text = reader.truth(body.clauses) if op == "Prob" else reader.group(body)
    return _ended(reader, f"{op}({text}{f' | {_listed(reader, known)}' if known else ''})", outer, rest)


def _function(reader: Reader, side: Side, at: Factor) -> str:
    name = spelling(side[0]) if len(side) == 1 and not side[0].sign else None
    if not name or name.rest.without("_").scripts:
        raise refusal("A function is needed here", "Write its name alone.", side or at)
    return _indexed(reader, name)[0]


def read_property(reader: Reader, chain: Chain) -> str:
    r"""``f \text{ is convex}``, ``f \text{ is } L\text{-smooth}``."""
    function, side = _function(reader, chain.sides[0], chain.sides[0][0]), chain.sides[1]
    if len(side) == 1 and isinstance(side[0].atom, Bracket) and side[0].kind == "group" and not side[0].scripts:
        side = side[0].atom.side
    if op := _PROPERTIES.get("".join(outline(side))):
        return f"{op}({function})"
    for cut in range(1, min(len(side), 8)):
        if op := _WITH_A_CONSTANT.get("".join(outline(side[cut:]))):
            return f"{op}({function}, {reader.value(side[:cut])})"
    remedy = "Write convex, concave, non-decreasing, non-increasing, L-smooth, G-Lipschitz or m-strongly convex."
    raise refusal("This property is not understood", remedy, chain.sides[1])
