"""For which values of its letters a line holds, going by the words round it."""

import re

from . import prose
from .document import Document
from .lines import Line
from .meaning.shapes import NEAR
from .meaning.terms import Term
from .meaning.translation import SIGNS

_IN_A_SPACE = re.compile(r"\\in\s*\{?\\mathbb\s*\{?R\}*\^[^,]*$")


def quantifiers(document: Document, line: Line) -> list[Line]:
    """Those of its formula and of its sentence."""
    formula = line.formula
    found = document.between(formula.start - NEAR // 20, formula.end + NEAR // 60)
    return [each for each in found if each.is_quantifier and document.outline.share_a_sentence(each.formula, formula)]


def _round(document: Document, line: Line, name: str) -> list[Line]:
    """The other lines about a name in its sentence, and those that fix the name just before it."""
    formula = line.formula
    return [
        each
        for each in document.mentions(name, formula.start - NEAR // 10, formula.end + NEAR // 60)
        if each is not line and not each.is_step and each.formula.block is formula.block
        if document.outline.share_a_sentence(each.formula, formula)
        or (
            each.start < line.start
            and each.subject == name
            and (prose.is_chosen(each.formula) or prose.picks(each.formula))
        )
    ]


def restrictions(document: Document, line: Line, index: str) -> list[Term]:
    """The bounds and the sets that it is said for: in its sentence, in its claim, or by the last "for all"."""
    home, own = line.formula.block, _round(document, line, index)
    claim = home if home.kind in ("claim", "assumption") else home.proves if line.role == "derived" else None
    stated = document.writes(index, claim.start, min(claim.end, line.start)) if claim else []
    said = [each for each in stated if each.role == "assumed" and not each.is_step]
    if line.role == "derived" and not any(each.letter == index for each in own):
        earlier = document.writes(index, max(home.start, line.start - NEAR // 4), line.start)
        latest = [each for each in earlier if each.is_quantifier and each.letter == index]
        said += [each for each in latest if document.outline.share_a_sentence(each.formula, latest[-1].formula)]
    found = [each for each in (*own, *said) if _bounds(each, index)]
    others = [each for each in own if is_a_restriction(each) and (each.letter != index or each.sign_text == "notin")]
    return [each.relation for each in dict.fromkeys([*found, *others]) if each.relation]


def _bounds(line: Line, index: str) -> bool:
    sides = line.relation.args if line.relation and line.relation.text in ("<", "<=", ">", ">=", "!=", "in") else ()
    return any(side.is_bare and side.text == index for side in sides)


def is_a_restriction(line: Line) -> bool:
    """Whether it only says for which values another line holds, as in "for all t with b_t > 0"."""
    return bool(line.sign_text) and (line.is_quantifier if line.formula.is_display else prose.restricts(line.formula))


def is_singled_out(document: Document, name: str, line: Line) -> bool:
    """Whether the words round a line pick one value of an index or a point, or some special ones."""
    is_derived = line.role == "derived" and not prose.is_for_all(line.formula)
    for each in _round(document, line, name):
        formula, relation = each.formula, each.relation
        if relation and relation.op == "relation" and not any(side.text == name for side in relation.args):
            if is_derived and each.start < line.start and prose.is_a_proviso(formula):
                return True
        elif each.subject == name and not formula.is_display and not prose.is_an_end(formula):
            is_the_best = each.defines and each.letter == name and each.defines[1].text.startswith("arg")
            is_a_value = is_the_best or (each.defines and document.outline.share_a_sentence(formula, line.formula))
            if prose.narrows(formula) or (not each.is_quantifier and (is_a_value or prose.picks(formula))):
                return True
    return False


def ends_a_list(document: Document, index: str, line: Line) -> bool:
    r"""Whether the letter is that of the last term in ``a_1, \dots, a_n``, which is written just before a line."""
    last = rf"\\[lc]?dots\w*\s*(?:,|\\[lg]eq?\b|[<>])\s*[^$,]*?_\{{?\s*{re.escape(index)}\b"
    return bool(re.search(last, document.text[max(0, line.start - NEAR // 10) : line.start]))


def is_by_chance(document: Document, line: Line) -> bool:
    """Whether it holds only on some event, or was derived, with no mean in it, after a like line that does."""
    if line.role == "defined" or not line.relation:
        is_a_value = line.sign_text == "==" and bool(line.defines and not line.defines[1].free)
        is_concluded = prose.cue(line.formula) == "concludes" or line.formula.after.startswith(" with probability")
        return (is_a_value or is_concluded) and prose.holds_by_chance(line.formula)
    is_sure = line.role != "derived" or takes_a_mean(line.relation)
    earlier = [] if is_sure else document.between(max(line.formula.block.start, line.start - NEAR // 4), line.start)
    alike = (each for each in earlier if each.is_step and each.relation and each.relation.free & line.relation.free)
    return any(prose.holds_by_chance(each.formula) for each in (line, *alike))


def is_arbitrary(document: Document, index: str, step: Line, end: int = 0) -> bool:
    """Whether nothing before a step, in its proof or claim, singles out an index or supposes something of it.

    If an ``end`` is given, an induction may be spoken of after that.
    """
    position, block = document.standpoint(step)
    start, claim = max(block.start, position - NEAR), block.proves
    stated = (line for line in document.writes(index, claim.start, claim.end) if line.letter == index) if claim else ()
    if any(
        line.defines or prose.picks(line.formula) or prose.is_described(line.formula)
        for line in stated
        if not line.is_quantifier
    ):
        return False
    return "induct" not in document.outline.text[start : end or position + NEAR // 6].lower() and not any(
        prose.is_supposed(line.formula) or prose.is_inductive(line.formula) or line.subject == index
        for line in document.mentions(index, start, position)
        if not line.is_quantifier
    )


def is_any_point(document: Document, name: str, line: Line) -> bool:
    """Whether nothing was said of a letter where a line stands, but for the space that it lies in."""

    def singles_it_out(each: Line) -> bool:
        formula, relation = each.formula, each.relation
        is_supposed = each.role == "assumed" and not formula.block.is_a_definition
        if prose.is_inductive(formula) or (
            relation and relation.text in SIGNS and is_supposed and not prose.is_for_all(formula)
        ):
            return True
        if each.defines and each.letter != name:
            return each.role == "defined" and not (each.is_a_rule and name in each.defines[0].free)
        is_declared = _IN_A_SPACE.search(document.text[formula.start : formula.end]) and not formula.after.strip()
        is_free = each.is_quantifier or is_declared or each.letter != name
        return bool(each.defines) or prose.narrows(formula) or not (is_free or each.is_step)

    def bears_on_it(each: Line) -> bool:
        """A claim takes a letter from the text before it only if that fixes the letter."""
        block = each.formula.block
        is_fixed = (
            each.letter == name and not each.is_quantifier and (each.role == "defined" or prose.is_chosen(each.formula))
        )
        if home.kind == "claim" and block is not home:
            is_assumed = (
                block.kind == "assumption" and not block.is_a_definition and "algorithm" not in block.environment
            )
            return is_assumed or (is_fixed and block.kind == "section")
        return block in blocks or block.kind in ("section", "assumption")

    home = line.formula.block
    blocks = {*home.ancestors, *(each.proves for each in home.ancestors)}
    start = min(line.start - NEAR, *(each.start for each in blocks if each))
    around = document.writes(name, start, line.formula.end + len(line.formula.after))
    return not any(map(singles_it_out, filter(bears_on_it, around)))


def is_any_in_its_claim(document: Document, name: str, line: Line) -> bool:
    """Whether the claim that states a line takes a letter for any member of a set, and says no more of it."""
    claim = line.formula.block
    said = [
        each
        for each in document.writes(name, claim.start, line.formula.end)
        if each.letter == name and not each.is_step
    ]
    return bool(said) and all(
        not each.defines
        and not prose.narrows(each.formula)
        and not prose.is_inductive(each.formula)
        and (
            each.is_quantifier
            or (each.sign_text == "in" and not prose.is_described(each.formula))
            or prose.is_any_of_its_kind(each.formula)
        )
        for each in said
    )


def takes_a_mean(relation: Term) -> bool:
    """Or speaks of an event."""
    return any(
        (term.op == "operator" and term.text == "E") or (term.op == "relation" and term is not relation)
        for term in relation.walk()
    )
