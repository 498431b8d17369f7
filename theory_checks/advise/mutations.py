"""Small changes to a printed formula. An audit plants them, and a repair undoes them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from flint import fmpq

from ..terms.sorts import IllSorted
from ..terms.tree import INFINITY, ONE, PI, ZERO, Binder, Call, E, Expr, I, Kind, Number, Symbol, Use, walk
from ..theory.functions import function
from .sites import Edit, Site, divided, joined, literal, negated, number, scaled, settle, shifted, sites

_TWO = Number(2)
_FAMILIES = [
    family.split()
    for family in (
        "sin cos tan cot sec csc sinc", "sinh cosh tanh coth sech csch", "asin acos atan", "asinh acosh atanh",
        "atan acot", "atanh acoth", "asec acsc", "asech acsch", "Shi Chi", "Si Shi", "Ci Chi", "fresnels fresnelc",
        "elliptic_f elliptic_e",
        "sin sinh asin", "cos cosh acos", "tan tanh atan", "cot coth", "asin asinh", "acos acosh", "atan atanh",
        "exp log", "log log2 log10", "floor ceiling", "Max Min", "re im Abs arg conjugate", "erf erfc erfi",
        "gamma factorial rgamma loggamma digamma", "factorial factorial2", "rf ff binomial beta", "Si Ci Ei",
        "uppergamma lowergamma", "besselj bessely besseli besselk", "airyai airybi airyaiprime airybiprime",
        "legendre chebyshevt chebyshevu hermite", "elliptic_k elliptic_e", "harmonic digamma zeta bernoulli",
        "pi E I EulerGamma Catalan GoldenRatio",
    )
]  # fmt: skip
_BINDERS = {"Sum": "Product", "Product": "Sum", "Sup": "Inf", "Inf": "Sup"}
_NON_STRICT = {"<": "<=", ">": ">="}


def slips(formula: Expr) -> list[Edit]:
    """Each constant, sign, exponent, index and range of the formula, made slightly wrong."""
    return distinct(formula, (edit for site in sites(formula) if site.is_value for edit in _slips(site)))


def confusions(formula: Expr, variables: tuple[Symbol, ...]) -> Iterator[Edit]:
    """The less common ways to miscopy a formula."""
    yield from _relaxed(formula)
    for site in sites(formula):
        if site.is_value:
            symbols = [symbol for symbol in dict.fromkeys((*site.bound, *variables)) if symbol is not site.node]
            symbols = [symbol for symbol in symbols if symbol.kind <= Kind.MATRIX]
            yield from _other_numbers(site, symbols[:6])
            yield from _other_symbols(site, symbols[:6])
            yield from _other_functions(site)
            yield from _other_forms(site)
            yield from _missing_factors(site, symbols[:4])
    yield from _throughout(formula)


def distinct(formula: Expr, edits: Iterable[Edit]) -> list[Edit]:
    """The smallest edit that leads to each new formula, smallest first."""
    found: dict[Expr, Edit | None] = {settle(formula): None}
    for edit in sorted(edits, key=lambda edit: edit.size):
        with suppress(IllSorted):  # Such as a matrix plus 1.
            found.setdefault(settle(edit.formula), edit)
    return [edit for edit in found.values() if edit]


def _slips(site: Site) -> Iterator[Edit]:
    node, value = site.node, literal(site.node)
    is_end = site.under in ("Sum", "Product", "Integral") and site.position > 0
    is_exponent = site.under == "**" and site.position == 1
    if value is not None:
        kind = "range" if is_end else "exponent" if is_exponent else "constant"
        others = [value + 1, value - 1] if value.q == 1 else []
        for other in others + ([] if is_end or is_exponent else [value * 2, value / 2]):
            if (other or site.under not in ("*", "/")) and (other.q == 1 or value.q != 1):
                yield site.edit(number(other), kind, 1)
    elif is_end or is_exponent or (_is_index(node) and not _is_beside_a_number(site)):
        kind = "range" if is_end else "exponent" if is_exponent else "index"
        yield from (site.edit(shifted(node, step), kind, 1) for step in (1, -1))
    if node is not ZERO and (site.under in ("+", "exp") or site.is_side or is_exponent or node.op == "-"):
        yield site.edit(negated(node), "sign", 0.95 if site.under == "+" and site.position else 1)
    if site.is_side and value is None:
        yield from (site.edit(new, "constant", 1.6) for new in (scaled(node, _TWO), divided(node, _TWO)))


def _is_index(node: Expr) -> bool:
    return isinstance(node, Symbol) and node.kind is Kind.INTEGER


def _is_beside_a_number(site: Site) -> bool:
    """In ``n + 1``, a change of the number already shifts the index."""
    above = site.parent if site.under == "-" and site.parent else site
    terms = above.parent.node.args if above.parent and above.under == "+" else ()
    return any(literal(term) is not None for term in terms)


def _relaxed(formula: Expr) -> Iterator[Edit]:
    for site in sites(formula):
        node = site.node
        links = node.args if node.op == "chain" else (node,)
        strict = [link for link in links if link.op in _NON_STRICT]
        for chosen in [[link] for link in strict] + [strict] * (len(strict) > 1):
            relaxed = [Call(_NON_STRICT[link.op], link.args) if link in chosen else link for link in links]
            change = ", ".join(f"{link.op} becomes {_NON_STRICT[link.op]}" for link in chosen)
            new = Call("chain", tuple(relaxed)) if node.op == "chain" else relaxed[0]
            yield Edit(site.put(new), "strictness", change, 0.4 + len(chosen) / 10)


def _other_numbers(site: Site, symbols: list[Symbol]) -> Iterator[Edit]:
    if (value := literal(site.node)) is None:
        return
    if site.under in ("Sum", "Product", "Integral") and site.position == 2:
        yield site.edit(INFINITY, "range", 1.3)
    if value.q == 1:
        others = [value + 2, value - 2, -value, value * 2, value / 2, value * 3, value / 3, value + 3, value - 3]
        yield from (site.edit(number(other), "constant", 1.3) for other in others if other)
        yield from (site.edit(Number(other), "constant", 1.5) for other in range(1, 7) if abs(value) < 100)
    yield from (site.edit(new, "symbol", 2.2) for new in (*symbols, PI))


def _other_symbols(site: Site, symbols: list[Symbol]) -> Iterator[Edit]:
    node = site.node
    if not isinstance(node, Symbol):
        return
    yield site.edit(negated(node), "sign", 1.2)
    yield from (site.edit(other, "symbol", 1.4) for other in symbols)
    yield from (site.edit(shifted(node, step), "index", 1.6) for step in (1, -1, 2, -2, fmpq(1, 2), fmpq(-1, 2)))
    forms = [Call("**", (node, _TWO)), joined("+", [ONE, negated(node)]), divided(ONE, node), ONE]
    forms += [Call(op, (node,)) for op in ("Abs", "sqrt", *["conjugate", "re", "im"] * (node.kind is Kind.COMPLEX))]
    yield from (site.edit(new, "symbol", 2) for new in forms)


def _other_functions(site: Site) -> Iterator[Edit]:
    node = site.node
    if isinstance(node, Binder) and node.op in _BINDERS:
        yield site.edit(Binder(_BINDERS[node.op], node.variable, node.body, node.args), "function", 1.8)
    if not isinstance(node, Call):
        return
    for name in (name for family in _FAMILIES if node.op in family for name in family):
        if function(name, len(node.args)):
            yield site.edit(Call(name, node.args), "function", 1.4 if node.args else 2.3)
    if node.op == "log" and node.args[0].op == "gamma":
        yield site.edit(Call("loggamma", node.args[0].args), "function", 1.4)
    if len(node.args) == 1 and node.op != "-":
        yield site.edit(node.args[0], "function", 2)
        yield from (site.edit(new, "exponent", 2) for new in (Call("**", (node, _TWO)), divided(ONE, node)))


def _other_forms(site: Site) -> Iterator[Edit]:
    node = site.node
    if node.op in ("+", "*"):
        for position in range(len(node.args)):
            yield site.edit(joined(node.op, [*node.args[:position], *node.args[position + 1 :]]), "term", 2)
    elif isinstance(node, Call | Use) and node.op not in ("Piecewise", "hyper", "apply", "matrix", "Table"):
        for first, second in combinations(range(len(node.args)), 2):
            args = list(node.args)
            args[first], args[second] = args[second], args[first]
            yield site.edit(node.with_children(args), "order", 1.8)
    if node.op == "/":
        yield site.edit(joined("*", list(node.args)), "operation", 1.8)
    if node.op in ("/", "**"):
        yield site.edit(node.args[0], "term", 2)
    if node.op == "+" and site.under in ("*", "/"):
        yield site.edit(Call("**", (node, _TWO)), "exponent", 1.5)
    if node.op == "*":
        yield site.edit(divided(joined("*", list(node.args[:-1])), node.args[-1]), "operation", 1.8)
    if site.under not in ("*", "/", "-") and node.size > 1:
        yield site.edit(negated(node), "sign", 1.3)
        yield from (site.edit(shifted(node, step), "term", 2.1) for step in (1, -1))
    if node.free and node.size > 1 and node.op != "Abs":
        yield from (site.edit(Call(op, (node,)), "function", 2.6) for op in ("Abs", "sqrt"))


def _missing_factors(site: Site, symbols: list[Symbol]) -> Iterator[Edit]:
    node = site.node
    if site.under in ("*", "/", "-") or node is ZERO:
        return
    for factor in (_TWO, PI, I, *symbols):
        size = 1.6 if factor is _TWO else 2.2
        yield from (site.edit(new, "factor", size) for new in (scaled(node, factor), divided(node, factor)))
    for symbol in symbols:
        sign = Call("**", (number(-1), symbol)) if symbol.kind is Kind.INTEGER else Call("sign", (symbol,))
        if symbol.kind is not Kind.COMPLEX:
            yield site.edit(scaled(node, sign), "factor", 2.3)


def _throughout(formula: Expr) -> Iterator[Edit]:
    """The same slip at each copy of a subformula, or at each use of a letter on one side."""
    counts: dict[Expr, int] = {}
    for site in sites(formula):
        counts[site.node] = counts.get(site.node, 0) + site.is_value
    for side in (site for site in sites(formula) if site.is_side):
        for old in walk(side.node):
            if counts.get(old, 0) > 1 and old is not E and old.size <= 12:
                news = [edit.formula for edit in slips(old)] + [negated(old)] * isinstance(old, Symbol)
                for new in news:
                    change = f"each {old} on one side becomes {new}"
                    yield Edit(side.put(_replaced(side.node, old, new)), "index", change, 2.4)


def _replaced(node: Expr, old: Expr, new: Expr) -> Expr:
    if node is old:
        return new
    if isinstance(node, Binder) and (node.variable in old.free or node.op == "Derivative"):
        return node
    children = [_replaced(child, old, new) for child in node.children]
    return joined("+", children) if node.op == "+" else node.with_children(children)
