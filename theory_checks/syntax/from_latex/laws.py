r"""Reads the law after a ``\sim``."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...terms.signatures import NAMED_LAWS
from ...terms.tree import ONE, ZERO, Kind
from .names import Spelling, spelling
from .syntax import Bracket, Side, outline, refusal

if TYPE_CHECKING:
    from .reader import Reader

_SHORT_NAMES = {
    "N": "Normal", "U": "Uniform", "Unif": "Uniform", "Ber": "Bernoulli", "Bern": "Bernoulli", "Bin": "Binomial",
    "Binom": "Binomial", "Poi": "Poisson", "Pois": "Poisson", "Rad": "Rademacher",
}  # fmt: skip
_USAGE = rf"The laws are \mathcal{{N}}(m, v), \chi^2_k, {', '.join(name for name in NAMED_LAWS if name != 'Normal')}."


def read_law(reader: Reader, side: Side) -> tuple[str, Kind, str]:
    """The law in the plain language, the kind of what it draws, and its dimension if that is a vector."""
    name, arguments = _law(reader, side)
    sort = NAMED_LAWS[name][1]
    return f"{name}({', '.join(arguments)})", sort, arguments[0] if sort is Kind.VECTOR and arguments else ""


def _law(reader: Reader, side: Side) -> tuple[str, list[str]]:
    if len(side) == 1 and side[0].kind == "{" and side[0].bracket and not side[0].sign and not side[0].scripts:
        return _uniform(reader, side[0].bracket)
    head = Spelling(side[0].word, "rm", (), side[0]) if side[0].kind == "function" else spelling(side[0])
    if not head or head.marks or side[2:] or any(factor.sign for factor in side):
        raise refusal("This law is not understood", _USAGE, side)
    bracket = side[1].bracket if side[1:] and not side[1].scripts else None
    degrees = head.rest.script("_") if not side[1:] else None if head.rest.script("_") else bracket
    if head.base == "chi" and outline(head.rest.script("^")) == ["2"] and degrees:
        return "ChiSquared", [reader.value(item) for item in reader.items(degrees)]
    name = _SHORT_NAMES.get(head.base, head.base)
    if name not in NAMED_LAWS or head.rest.scripts or (side[1:] and not bracket):
        raise refusal("This law is not understood", _USAGE, side)
    if bracket and name == "Uniform":
        return _uniform(reader, bracket)
    items = reader.items(bracket) if bracket else []
    if name == "Normal" and len(items) == 2:
        return _normal(reader, items[0], items[1], is_variance=head.base == "N")
    return name, [reader.value(item) for item in items]


def _normal(reader: Reader, mean: Side, spread: Side, is_variance: bool) -> tuple[str, list[str]]:
    identity = spelling(spread[0]) if len(spread) == 1 and not spread[0].sign else None
    if identity and identity.base == "I" and not identity.marks and not reader.scope.find(identity)[0]:
        size = identity.rest.script("_")
        if not size or identity.rest.without("_").scripts or outline(mean) not in (["0"], ["bf", "0"], ["bm", "0"]):
            raise refusal("This Gaussian vector is not understood", r"Write \mathcal{N}(0, I_d).", spread)
        return "StandardNormal", [reader.group(size)]
    text = reader.value(spread)
    if reader.scope.tree(text) in (ZERO, ONE):
        return "Normal", [reader.value(mean), text]
    if not is_variance:
        remedy = r"Write \mathcal{N}(m, v), where v is the variance."
        raise refusal("This may be the variance or the standard deviation", remedy, spread)
    if len(spread) == 1 and not spread[0].sign and outline(spread[0].scripts[-1:]) == ["^", "2"]:
        root = reader.value((spread[0].without("^"),))
        if reader.scope.is_nonnegative(root):
            return "Normal", [reader.value(mean), root]
    return "Normal", [reader.value(mean), f"sqrt({text})"]


def _uniform(reader: Reader, bracket: Bracket) -> tuple[str, list[str]]:
    inner = bracket.side[0] if len(bracket.side) == 1 and not bracket.side[0].sign else None
    if inner and inner.bracket and not inner.scripts:
        return _uniform(reader, inner.bracket)
    sphere = spelling(inner) if inner else None
    is_sphere = sphere and sphere.base == "S" and not sphere.marks and not sphere.rest.without("^").scripts
    if sphere and is_sphere and (power := sphere.rest.script("^")):
        return "Sphere", [str(reader.scope.tree(f"{reader.group(power)} + 1"))]
    if bracket.opening.value != "{":
        return "Uniform", [reader.value(item) for item in reader.items(bracket)]
    if re.fullmatch(r"-1,\+?1|\+?1,-1|\\pm1", "".join(outline(bracket.clauses))):
        return "Rademacher", []
    raise refusal("There is no uniform law on this set", "Write the mean as a sum.", bracket)
