"""What the sentences in force at a step say of random variables: that they are independent, or sub-Gaussian."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..terms.tree import Expr
from . import prose
from .lines import Line
from .meaning.opaque import form_of, name_of
from .meaning.shapes import NEAR
from .meaning.terms import Term, number, over
from .scope import Scope

_LINES_BACK, _MARK = 60, prose.FORMULA
_ALONE = r"(?! (?:\w+ )?(?:of (?!each|one an)|from|given|conditional))"
_ARE_INDEPENDENT = re.compile(rf" and {_MARK} (?:be|are) independent\b{_ALONE}| (?:is|be) independent of {_MARK}[,.]")
_HEDGE_BEFORE = re.compile(r"\b(?:given|condition\w+|say|said|call\w*)\b", re.IGNORECASE)
_HEDGE_AFTER = re.compile(r"\b(?:given|condition\w+|if|iff|when\w*)\b")
_LISTS_TWO = re.compile(r"(?:two|[Ff]or|[Ll]et) independent(?: random)? \w+ $")
_IS = (
    rf"(?: with (?:finite )?mean {_MARK})? (?:is|be|are) (?:(?:an?|independent|i\.i\.d\.|zero-mean|cent(?:er|r)ed),? )*"
)
_SUB_GAUSSIAN = re.compile(
    rf"{_IS}(?:{_MARK} ?-sub-?[gG]aussian|(?P<proxy>sub-?[gG]aussian(?: random \w+)? with variance prox\w+ {_MARK}))"
)


class SubGaussian(NamedTuple):
    name: Term
    proxy: Term
    """The bound on its variance."""
    is_a_family: bool


def _mentions(scope: Scope) -> Iterator[tuple[Term, Line, list[Line]]]:
    """Each name that opens a formula and is supposed or introduced, with the first line of each later formula."""
    lines = sorted(scope.document.latest(scope.position, _LINES_BACK), key=lambda x: (x.start, x.role != "mentioned"))
    firsts = list({line.formula: line for line in reversed(lines)}.values())[::-1]
    for k, line in enumerate(firsts):
        formula, is_its_own = line.formula, line.formula.block in scope.claims
        is_hedged = _HEDGE_BEFORE.search(formula.before) or _HEDGE_AFTER.search(formula.after)
        is_said = prose.is_asserted(formula) and prose.is_the_subject(formula) and not is_hedged
        if line.relation and line.relation.op == "name" and is_said:
            is_lasting = scope.reaches(line) and not prose.is_a_case(formula) and not formula.block.is_a_definition
            if (is_its_own and prose.cue(formula) in ("assumes", "defines")) or (is_lasting and not is_its_own):
                yield line.relation, line, firsts[k + 1 : k + 3]


def independent_pairs(scope: Scope) -> Iterator[tuple[str, str]]:
    for name, line, later in _mentions(scope):
        before, after, other = line.formula.before, line.formula.after, later[0].relation if later else None
        is_listed = _LISTS_TWO.search(before) and re.match(f" and {_MARK}(?! given| conditional)", after)
        if other and name.is_bare and other.is_bare and (is_listed or _ARE_INDEPENDENT.match(after)):
            yield from ((name.text, other.text), (other.text, name.text))


def sub_gaussians(scope: Scope) -> Iterator[SubGaussian]:
    r"""By custom, "$\sigma$-sub-Gaussian" and "$\sigma^2$-sub-Gaussian" are the same. Other letters are in doubt."""
    for name, line, later in _mentions(scope):
        said = _SUB_GAUSSIAN.match(line.formula.after)
        if not said or len(later) < said[0].count(_MARK) or not (value := later[said[0].count(_MARK) - 1].relation):
            continue
        listed = (each.relation for each in scope.document.between(line.start, line.formula.end))
        is_a_family = any(term and term.text == "dots" for term in listed) or any(arg.is_bare for arg in name.args)
        is_a_square = value.op == "**" and (value.args[0].text, value.args[1].text) == ("sigma", "2")
        if said["proxy"] or is_a_square:
            yield SubGaussian(name, value, is_a_family)
        elif value.text in ("sigma", "R", "1"):
            yield SubGaussian(name, over("**", value, number(2, value)), is_a_family)


def may_be_random(scope: Scope, name: Expr) -> bool:
    """Whether a set is called random, is marked as an estimate, or changes with time."""
    key = f"{name_of(name)} {''.join(dict.fromkeys(form_of(name)))}"
    is_marked = name_of(name).endswith(("_hat", "_tilde")) or "t" in map(name_of, name.args[1:])
    return is_marked or bool(scope.document.evidence.nearest(("random", key), scope.position, 5 * NEAR))
