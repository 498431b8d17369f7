"""Finds the ``dx`` that ends each integral."""

from dataclasses import replace

from .names import is_d, lone_name, spelling
from .syntax import Command, Factor, Integral, Side, Token, clause_of, grouped, refusal

_USAGE = r"Write \int_a^b f \,\mathrm{d}x."


def with_integrals(factors: list[Factor]) -> Side:
    """The factors, each integral gathered into one."""
    if not any(map(_opens, factors)):
        return tuple(factors)
    pairs = {at for at in range(len(factors)) if _is_differential(factors[at : at + 2])}
    last_pair = max(pairs, default=-1)
    done: list[Factor] = []
    opened: list[int] = []
    closed: set[str] = set()
    at = 0
    while at < len(factors):
        factor, after = factors[at], factors[at + 2 : at + 3]
        goes_on = bool(after) and not after[0].sign and after[0].kind != "operator"
        is_next_pair = at + 2 in pairs and len(opened) > 1
        if at in pairs and opened and (_is_upright(factor) or not goes_on or is_next_pair or at == last_pair):
            is_empty = opened[-1] == len(done) - 1
            if goes_on and not is_next_pair and (is_empty or (after[0].kind == "(" and after[0].first.touches)):
                raise refusal("It is not clear what is integrated, or against what", _USAGE, factor)
            _close(done, opened.pop(), factor, factors[at + 1])
            closed.add(_variable(factors[at + 1]))
            at += 2
            continue
        if at in pairs and not opened and _variable(factors[at + 1]) in closed:
            raise refusal("It is not clear which dx ends the integral", _USAGE, factor)
        if _opens(factor):
            opened.append(len(done))
        done.append(factor)
        at += 1
        if opened and (at > last_pair or _is_upright_numerator(factor)) and (split := _numerator(factor)):
            done[-1], d, variable = split
            if at < len(factors) and not factors[at].sign:
                raise refusal("It is not clear where the integral ends", _USAGE, factors[at])
            _close(done, opened.pop(), d, variable)
    if opened:
        raise refusal("An integral ends without its dx", _USAGE, done[opened[-1]])
    return tuple(done)


def _opens(factor: Factor) -> bool:
    return factor.kind == "operator" and factor.word == "int"


def _is_differential(pair: list[Factor] | Side) -> bool:
    if len(pair) != 2 or pair[0].scripts or (pair[0].sign and pair[0].sign.value != "cdot"):
        return False
    return is_d(pair[0]) and lone_name((pair[1],)) is not None


def _is_upright(d: Factor) -> bool:
    found = spelling(d)
    return not found or bool(found.font)


def _variable(factor: Factor) -> str:
    found = spelling(factor)
    return found.name if found else ""


def _close(done: list[Factor], start: int, d: Factor, variable: Factor) -> None:
    head, *body = done[start:]
    done[start:] = [Factor(head.sign, Integral(replace(head, sign=None), tuple(body), d, variable))]


def _is_upright_numerator(factor: Factor) -> bool:
    split = _numerator(factor)
    return split is not None and _is_upright(split[1])


def _numerator(factor: Factor) -> tuple[Factor, Factor, Factor] | None:
    r"""``\frac{f\,dx}{g}`` as ``\frac{f}{g}``, ``d`` and ``x``."""
    if not isinstance(factor.atom, Command) or factor.kind != "frac" or factor.scripts:
        return None
    top, bottom = factor.atom.arguments
    if not _is_differential(top.side[-2:]) or (bottom.side and is_d(bottom.side[0]) and bottom.side[1:]):
        return None
    *rest, d, variable = top.side
    one = Factor(None, Token("number", "1", d.first.start, d.first.start))
    return replace(factor, atom=Command(factor.atom.head, (grouped(clause_of(*rest or [one])), bottom))), d, variable
