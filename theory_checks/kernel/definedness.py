"""The rules by which a term is defined, real or an integer."""

from ..semantics.conditions import defined_when, real_when, undefined_when
from ..semantics.definedness import consequences, defined, has, integer, is_total, operands, real, requirements
from ..terms.build import substitute
from ..terms.kinds import kind
from ..terms.logic import all_of, any_of, at_most, branches, equal, for_all, implies, negate
from ..terms.signatures import KIND_CLAIMS, QUANTIFIERS
from ..terms.tree import TRUE, Binder, Call, Expr, Kind, Symbol, fresh
from ..theory.functions import function
from .theorem import Inference, Premise, infer, require, rule


@rule
def part_of_a_truth(formula: Expr, claim: Expr) -> Inference:
    """The parts of a true formula are defined, and the sides of an order are real."""
    require(claim in consequences(formula), "this is not a part that the formula evaluates")
    return Inference(claim, (Premise(formula),))


@rule
def by_form(claim: Expr) -> Inference:
    """``Real(e)`` from ``Defined(e)``, say, if ``e`` is real wherever it is defined."""
    require(claim.op in KIND_CLAIMS, "this is not a claim of a kind")
    return infer(claim, has(claim.args[0], KIND_CLAIMS[claim.op]))


@rule
def well_defined(node: Expr, kinds: tuple[int, ...]) -> Inference:
    """A function is defined where its record says. Operands of narrower kinds give a plainer condition."""
    needed = requirements(node)
    require(needed, "this is not a function of its operands")
    assert needed
    generic, values, known = _with_kinds(node, kinds)
    condition = substitute(defined_when(generic), values) if values else needed[1]
    return infer(Call("Defined", (node,)), *(has(*each) for each in needed[0]), *known, condition)


@rule
def within_domain(node: Expr, kinds: tuple[int, ...]) -> Inference:
    """The converse: where a function is defined, it is not where its record says that it is undefined."""
    _require_a_record(node)
    generic, values, known = _with_kinds(node, kinds)
    return infer(negate(substitute(undefined_when(generic), values)), defined(node), *known)


@rule
def real_valued(node: Expr, kinds: tuple[int, ...]) -> Inference:
    """A function of real operands is real where its record says."""
    is_function = isinstance(node, Call) and (node.op in ("+", "*", "-") or function(node.op, len(node.args)))
    require(is_function and kind(node) <= Kind.COMPLEX, "this is not a function of numbers")
    generic, values, known = _with_kinds(node, kinds)
    condition = substitute(real_when(generic), values)
    return infer(Call("Real", (node,)), defined(node), *map(real, operands(node)), *known, condition)


@rule
def whole_valued(node: Expr) -> Inference:
    entry = function(node.op, len(node.args)) if isinstance(node, Call) else None
    require(node.op in ("+", "*", "-", "**") or (entry and entry.keeps_integers), "this does not keep integers")
    natural = at_most(0, node.args[1]) if node.op == "**" else TRUE
    return infer(Call("Integer", (node,)), defined(node), *map(integer, node.args), natural)


@rule
def readable(formula: Expr) -> Inference:
    """A compound formula is defined if each part is, wherever the reading reaches it."""
    match formula:
        case Call("and" | "or" as op, (first, *others)):
            rest, reached = (all_of(*others), first) if op == "and" else (any_of(*others), negate(first))
            premises = [defined(first), _defined_under(rest, reached)]
        case Call("Implies", (hypothesis, conclusion)):
            premises = [_defined_under(conclusion, hypothesis)]
        case Binder(op, x, body, (domain,)) if op in QUANTIFIERS:
            premises = [TRUE if is_total(body) else for_all(x, domain, defined(body))]
        case _:
            require(False, "this is not a compound formula")
    return infer(Call("Defined", (formula,)), *premises)


@rule
def selected_branch(node: Expr, position: int, known: Expr) -> Inference:
    """A ``Piecewise`` is its selected branch. ``known`` is the one of the two that is known to be defined."""
    require(node.op == "Piecewise" and 0 <= position < len(node.args) // 2, "there is no such branch")
    *before, (value, condition) = branches(node)[: position + 1]
    require(known in (node, value), "neither the node nor the branch is named")
    return infer(equal(node, value), *(negate(earlier) for _, earlier in before), condition, defined(known))


@rule
def some_branch(node: Expr) -> Inference:
    require(node.op == "Piecewise", "this is not given in pieces")
    return infer(any_of(*node.args[1::2]), defined(node))


def _require_a_record(node: Expr) -> None:
    """The record of ``**`` says nothing of the powers of a matrix."""
    require(function(node.op, len(node.args)) and kind(node) <= Kind.COMPLEX, "this is not a function of numbers")


def _defined_under(formula: Expr, assumption: Expr) -> Expr:
    return TRUE if is_total(formula) else implies(assumption, defined(formula))


def _with_kinds(node: Expr, kinds: tuple[int, ...]) -> tuple[Expr, dict[Symbol, Expr], list[Expr]]:
    """The node with a symbol for each operand that is said to be of a narrower kind; their values; and those claims."""
    values: dict[Symbol, Expr] = {}
    args = list(node.args)
    for position, (arg, wanted) in enumerate(zip(node.args, kinds, strict=False)):
        if 0 <= wanted < kind(arg) <= Kind.COMPLEX:
            _require_a_record(node)
            args[position] = x = fresh("x", Kind(wanted), node, *values)
            values[x] = arg
    return node.with_children(args), values, [has(arg, x.kind) for x, arg in values.items()]
