"""Reads a function that every paper means in one way, such as a logarithm or a trace, with what it applies to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...syntax.from_latex.names import spelling
from ...syntax.from_latex.syntax import Bracket, Factor, outline
from .ranging import refuse_alternatives
from .terms import POSITIVE_PART, Term, number, over, product_of
from .usage import BINARY_LOGARITHMS, plain

if TYPE_CHECKING:
    from .reader import Reader, Row

_FUNCTIONS = {"exp": "exp", "log": "log", "ln": "log", "sin": "sin", "cos": "cos", "max": "Max", "min": "Min"}
_FUNCTIONS |= {"arctan": "atan", "sign": "sign", "sgn": "sign"}
_TAKE_A_PRODUCT = ("tr", "trace", "det", "var", "diag", "rank", "relu", "tan", "tanh", "cosh", "sinh")
FUNCTIONS = (*_FUNCTIONS, *_TAKE_A_PRODUCT)


def read_function(reader: Reader, word: str, factor: Factor, rest: Row) -> Term:
    if not rest or rest[0].sign:
        return reader.at(Term("opaque", text=word), factor)
    after = plain(rest[0])
    bracket = after.bracket or (after.atom if after.kind == "group" else None)
    if isinstance(bracket, Bracket):
        rest.popleft()
        refuse_alternatives(bracket.clauses if word == "var" else ())
        args, outer = reader.values(bracket), after.scripts
        if word in ("log", "ln") and outer:
            reader.doubt(args[0], "the power is taken to be that of the logarithm")
    else:
        args, outer = [reader.product(rest) if word in ("tr", "trace") else _bare_argument(reader, word, rest)], ()
    below = factor.script("_")
    is_pair = word in ("max", "min")
    is_plain = all(arg.op not in ("relation", "opaque") or arg.args for arg in args) and is_pair == bool(args[1:])
    is_plain = is_plain and not (isinstance(bracket, Bracket) and any(c.led_by("colon") for c in bracket.clauses))
    is_binary = word == "log" and reader.evidence.nearest(BINARY_LOGARITHMS, reader.offset)
    if word in ("log", "ln") and (below or is_binary) and is_plain:
        base = reader.group(below) if below else number(2, args[0])
        term = over("/", over("function", *args, text="log"), over("function", base, text="log"))
    elif word in _FUNCTIONS and is_plain and not below:
        term = over("function", *args, text=_FUNCTIONS[word])
    elif word == "relu" and is_plain and not below:
        term = over("opaque", *args, text=POSITIVE_PART)
    elif word in ("tr", "trace") and is_plain and not below:
        term = over("trace", *args)
    else:
        indices = reader.indices(below) if below else []
        term = over("name", *indices, *args, text=word, form="_" * len(indices) + "(" * len(args))
    term = reader.at(term, factor, bracket)
    if outline(factor.script("^"))[:1] in (["-"], ["("]):
        return over("opaque", term, *reader.values(factor.script("^") or bracket), text="#^#")  # type: ignore[arg-type]
    return reader.scripted(reader.scripted(term, factor.without("_").scripts, rest), outer, rest)


def _bare_argument(reader: Reader, word: str, rest: Row) -> Term:
    r"""``\log 2n`` takes the letters that follow, up to a sign, a bracket or a function."""
    factors = [reader.factor(rest)]
    is_simple = factors[0].op in ("number", "name", "**")
    while is_simple and rest and not rest[0].sign and spelling(plain(rest[0])) and not reader.word(rest[0]):
        if rest[0].first.space:
            break
        factors.append(reader.factor(rest))
    if factors[1:] and factors[0].op != "number":
        reader.doubt(factors[0], f"{word} is taken to apply to all the letters after it")
    if is_simple and rest and rest[0].sign and rest[0].sign.value == "/":
        reader.doubt(factors[0], f"{word} is taken to end before the /")
        if factors[0].text == "1":
            return over("/", factors[0], reader.factor(rest))
    return product_of(factors)
