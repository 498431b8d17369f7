r"""Reads ``\forall`` and ``\exists`` in front of a formula, where they nest, or one of them after a relation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...terms.tree import Kind
from ..domains import read_variables
from ..settling import SettlingParser
from .indices import Index, written_range
from .lists import LISTED, names_in
from .names import lone_name, spelling
from .spaces import read_space
from .syntax import BRACKET_IT, Clause, Factor, refusal, walk

if TYPE_CHECKING:
    from .reader import Reader

_QUANTIFIERS = ("for", "exists")
_SMALL_REALS = ("epsilon", "varepsilon", "delta")
_SUCH_THAT = ("such that", "s.t.", "with", "satisfying")


def read_quantified(reader: Reader, clauses: Sequence[Clause]) -> str | None:
    """``None`` if no quantifier stands at either end."""
    start = next((at for at, clause in enumerate(clauses) if clause.led_by(*_QUANTIFIERS)), None)
    if start is None:
        return None
    end = next((at for at in range(start + 1, len(clauses)) if not _is_listed(clauses[at])), len(clauses))
    head, exists = clauses[start], clauses[start].led_by("exists")
    if any(token.kind not in (*_QUANTIFIERS, "comma") for token in head.lead):
        return None
    if start == 1 and end == len(clauses):
        body = [clauses[0]]
    elif start == 0 and end < len(clauses):
        idle = (token for token in clauses[end].lead if token.kind in ("comma", "colon", "stop", "where"))
        passed = [token for token in idle if token.kind != "where" or (exists and token.value in _SUCH_THAT)]
        body = [replace(clauses[end], lead=tuple(t for t in clauses[end].lead if t not in passed)), *clauses[end + 1 :]]
        if not body[0].led_by(*_QUANTIFIERS) and not all(each.led_by("and", "or", "then", "iff") for each in body[1:]):
            remedy = r"Write \implies or \text{ and } between its parts, and each quantifier in front."
            raise refusal("It is not clear what this quantifier covers", remedy, head)
    else:
        raise refusal("It is not clear what this quantifier covers", f"Put it in front. {BRACKET_IT}", head)
    domains, names = list[str](), set[str]()
    for clause in clauses[start:end]:
        domains.append(_domain(reader, clause, body))
        [variable] = read_variables(SettlingParser(domains[-1], reader.scope.symbols, reader.scope.definitions))
        reader = replace(reader, scope=reader.scope.declaring(variable))
        names.add(variable.symbol.name)
    opened = "".join(f"{'Exists' if exists else 'ForAll'}({domain}, " for domain in domains)
    return opened + _covered(reader, body, names) + ")" * len(domains)


def _covered(reader: Reader, body: list[Clause], names: set[str]) -> str:
    """What stands before an arrow is a condition, as it is in a whole claim. The quantifier may end at that arrow."""
    whole = reader.truth(tuple(body))
    arrow = next((at for at, clause in enumerate(body) if clause.led_by("then", "iff")), None)
    if arrow is None or body[0].led_by(*_QUANTIFIERS):
        return whole
    before, after = body[:arrow], [replace(body[arrow], lead=()), *body[arrow + 1 :]]
    if names.isdisjoint(names_in(*(side for clause in after for side in clause.chain.sides))):
        remedy = "Write it in the plain language, with ForAll, Exists and Implies."
        raise refusal("This quantifier may or may not reach past the arrow", remedy, body[arrow])
    if body[arrow].led_by("iff"):
        return whole
    return f"Implies({reader.truth(tuple(before))}, {reader.truth(tuple(after))})"


def _is_listed(clause: Clause) -> bool:
    return any(token.value == LISTED for token in clause.lead)


def _is_an_index(reader: Reader, name: str, body: list[Clause]) -> bool:
    """Of a declared sequence or array. The order of a norm and the base of a logarithm are subscripts too."""
    for node in walk(tuple(body)):
        if isinstance(node, Factor) and (written := spelling(node)) and (below := written.rest.script("_")):
            symbol = reader.scope.symbols.get(reader.scope.find(written)[0] or "")
            if symbol and symbol.kind > Kind.COMPLEX and name in names_in(*reader.items(below)):
                return True
    return False


def _domain(reader: Reader, clause: Clause, body: list[Clause]) -> str:
    """Bounds alone make an integer of an index, and a real number of ε or δ."""
    chain, position = clause.chain, int(len(clause.chain.sides) == 3)
    name = lone_name(chain.sides[position]) if 2 <= len(chain.sides) <= 3 else None
    if not name or "!=" in chain.signs or reader.scope.find(name)[0]:
        remedy = r'Write \forall t \in S with a new name t. For a constant of the whole claim, use exists="C in ...".'
        raise refusal("A universal or existential quantifier needs a new name here, and its set", remedy, clause)
    if chain.signs == ["in"]:
        return f"{name.name} in {read_space(reader, chain.sides[1])}"
    found = written_range(reader, Index(name, chain, position), (), None)
    if _is_an_index(reader, name.name, body):
        return f"{name.name} in {found.over_integers(reader).domain}"
    if name.name in _SMALL_REALS:
        return f"{name.name} in {replace(found, kind=Kind.REAL).domain}"
    raise refusal(f"{name.name} may be an integer or a real number", rf"Write {name.name} \in S.", clause)
