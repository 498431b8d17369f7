"""Reads the scripts, norms and order of matrices, and those that are written out."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from ...terms.text import to_text
from .names import Spelling
from .syntax import Bracket, Chain, Factor, Node, Token, outline, refusal

if TYPE_CHECKING:
    from .reader import Reader

ORDERS = {r"\succeq": "PSD", r"\succ": "PD", r"\preceq": "PSD", r"\prec": "PD"}
_NORMS = {"F": "frobenius", "Fro": "frobenius", "op": "opnorm", "ast": "nuclear", "star": "nuclear"}


def transposed(reader: Reader, matrix: str, power: Bracket) -> str:
    if outline(power)[-1] == "T" and reader.scope.knows("T") and _is_italic(power.side[-1]):
        raise refusal("This may be the transpose or the power T", r"Write ^\top, or ^{1 \cdot T} for the power.", power)
    return f"transpose({matrix})"


def _is_italic(factor: Factor) -> bool:
    return factor.kind in ("letter", "group")


def read_power(reader: Reader, matrix: str, power: Bracket) -> str:
    written = "".join(word for word in outline(power) if word != "sf")
    if written in ("top", "T", "-top", "-T"):
        text = transposed(reader, matrix, power)
        return f"inv({text})" if written[0] == "-" else text
    if written in ("+", "-", "dagger", "ast", "star"):
        raise refusal("There is no pseudo-inverse, adjoint or part of a matrix", r"Write ^{-1} or ^\top.", power)
    exponent = reader.group(power)
    for value, form in ("-1", "inv({})"), ("1/2", "sqrtm({})"), ("-1/2", "inv(sqrtm({}))"):
        if reader.scope.tree(exponent) is reader.scope.tree(value):
            return form.format(matrix)
    return f"({matrix}**{exponent})"


def read_entry(reader: Reader, matrix: str, group: Bracket) -> str:
    """``A_{ij}``, ``A_{12}`` or ``A_{i+1, j}``."""
    side = group.side
    if len(side) == 1 and isinstance(digits := side[0].atom, Token) and not side[0].sign and not side[0].scripts:
        side = tuple(Factor(None, replace(digits, value=each)) for each in digits.value * digits.value.isdigit())
    is_pair = len(side) == 2 and not any(factor.sign for factor in side)
    places = [(factor,) for factor in side] if is_pair else reader.items(group)
    if len(places) != 2:
        raise refusal("An entry of a matrix has two indices", "Write A_{ij} or A_{i, j}.", group)
    texts = [reader.value(place) for place in places]
    require_indices(reader, texts, group)
    return f"{matrix}[{', '.join(texts)}]"


def require_indices(reader: Reader, texts: list[str], at: Node) -> None:
    if any(map(reader.scope.is_complex, texts)):
        raise refusal("This index has no domain", 'Declare it, as in "i in 1..n".', at)


def read_norm(reader: Reader, matrix: str, factor: Factor) -> str:
    name = _NORMS.get("".join(outline(factor.script("_"))))
    if not name:
        remedy = r"Write \|A\|_F, \|A\|_{op} or \|A\|_*."
        raise refusal("It is not clear which norm of a matrix this is", remedy, factor.atom)
    return reader.scripted(f"{name}({matrix})", factor.without("_"))


def read_identity(reader: Reader, name: Spelling) -> str:
    if size := name.rest.script("_"):
        return reader.scripted(f"eye{reader.group(size)}", name.rest.without("_"))
    scope = reader.scope
    sizes = {size for symbol in scope.symbols.values() for size in symbol.sort.sizes}
    sizes.update(map(scope.tree, scope.dimensions.values()))
    if len(sizes) != 1:
        raise refusal("The size of this identity matrix is not clear", "Write I_n.", name.rest.atom)
    return reader.scripted(f"eye({to_text(sizes.pop())})", name.rest)


def read_grid(reader: Reader, bracket: Bracket) -> str:
    """One column is a vector."""
    rows: list[list[str]] = []
    for clause in bracket.clauses:
        lead = [token.kind for token in clause.lead]
        if not clause.value or lead not in ([["row"], ["column"]] if rows else [[]]):
            raise refusal("An entry is expected here", r"Write each, with & and \\ between them.", clause)
        rows += [[]] * (lead != ["column"])
        rows[-1].append(reader.value(clause.value))
    if any(row[1:] for row in rows) or any(reader.scope.is_matrix(row[0]) for row in rows):
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
    column = ", ".join(row[0] for row in rows)
    return f"stack({column})" if any(reader.scope.is_vector(row[0]) for row in rows) else f"[{column}]"


def read_order(reader: Reader, chain: Chain) -> str:
    texts, links = [reader.value(side) for side in chain.sides], []
    for sign, pair in zip(chain.signs, pairwise(texts), strict=True):
        low, high = pair if "prec" in sign else pair[::-1]
        if not any(map(reader.scope.is_matrix, pair)):
            raise refusal(f"{sign} orders matrices", r"For numbers and coordinates, write \le.", chain.relations)
        links.append(f"{ORDERS[sign]}({high if low == '0' else f'{high} - ({low})'})")
    return f"({' and '.join(links)})"
