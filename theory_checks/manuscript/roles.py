"""Tells the displays that define a name, set a goal or lay down a condition from those that are derived."""

from . import prose
from .document import Document
from .lines import Line, can_be_defined, named
from .meaning.differentials import differentiated
from .meaning.terms import Term
from .scope import Scope

_USES_BACK = 40
_EQUATIONS, _CONSTANTS = ("==", ":=", "=:"), {"e", "I", "I_bf", "I_bm", "pi"}


def settle_roles(document: Document) -> None:
    """In order, as what a line may rest on depends on the roles of those before it."""
    for previous, line in zip([None, *document.lines], document.lines, strict=False):
        _settle_goal(line, previous)
        if line.is_step and not line.before and not line.has_next:
            is_posed = prose.poses_a_problem(document.text[line.formula.start : line.end])
            line.role = "assumed" if is_posed else line.role
        if line.relation and line.relation.op == "relation" and line.relation.text in _EQUATIONS:
            _settle_equation(document, line, line.relation)


def _settle_goal(line: Line, previous: Line | None) -> None:
    """A display that its sentence asks for is not asserted, so it is no slip if it fails."""
    formula = line.formula
    if not line.is_step or line.role != "derived" or prose.names_a_rule(formula):
        return
    if previous and (previous.formula is formula or prose.restates(formula)):
        line.is_wanted = previous.is_wanted or (bool(previous.sign_text) and prose.is_a_goal(previous.formula))
    line.is_wanted |= prose.is_a_goal(formula)
    if line.is_wanted:
        line.doubts = [*line.doubts, "its sentence asks for it, and does not assert it"]
    elif not line.before and (prose.is_a_requirement(formula) or _is_set_to_zero(line, previous)):
        line.role = "assumed"


def _is_set_to_zero(line: Line, previous: Line | None) -> bool:
    """As in "we set the derivative to zero", before a display that starts by saying so."""
    is_first = not line.has_next and not (previous and previous.formula is line.formula)
    is_zero = line.sign_text == "==" and bool(line.relation and line.relation.args[1].text == "0")
    return is_first and is_zero and prose.sets_to_zero(line.formula) and _is_a_derivative(line)


def _is_a_derivative(line: Line) -> bool:
    left = line.relation.args[0] if line.relation else None
    return bool(left and (left.text == "derivative" or left.text.startswith(("grad", "partial"))))


def _settle_equation(document: Document, line: Line, relation: Term) -> None:
    """An equation for a name that no earlier one speaks of can only define it."""
    left, right = relation.args
    if relation.text != "==":
        line.role = "defined"
    elif can_be_defined(left, right) and not line.before:
        is_proved = line.role == "stated" and bool(line.formula.block.proof)
        functions = document.mentions(differentiated(named(left).text), 0, line.start)[-_USES_BACK:]
        is_computed = any(each.defines and each.subject == differentiated(named(left).text) for each in functions)
        if line.role == "assumed" or (_is_new(document, named(left), line, ever=is_proved) and not is_computed):
            line.role = "defined"
        line.may_define = prose.cue(line.formula) == "defines"
    elif left.op == "name" and not line.before and prose.cue(line.formula) == "defines" and line.is_step:
        is_used = document.mentions(left.text, 0, line.start)
        line.may_define = not is_used and not left.text.startswith(("grad", "partial"))
    elif (
        line.formula.is_display
        and can_be_defined(right, left)
        and named(right).text not in left.free | _bound(left) | _CONSTANTS
        and _is_new(document, named(right), line, ever=True)
    ):
        line.role = "defined"


def _is_new(document: Document, name: Term, line: Line, ever: bool) -> bool:
    scope = Scope(document, line, where_it_stands=True)

    def speaks_of_it(earlier: Line) -> bool:
        assert earlier.relation
        counts = ever or (earlier.relation.text in _EQUATIONS and scope.reaches(earlier))
        return counts and any(part.key == name.key for part in earlier.relation.walk())

    return not any(map(speaks_of_it, document.mentions(name.text, 0, line.start)[-_USES_BACK:]))


def _bound(term: Term) -> set[str]:
    return {variable.text for part in term.walk() for variable in part.bound}
