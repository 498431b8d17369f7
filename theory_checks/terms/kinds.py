"""What can be said of a node's values from its form alone."""

from functools import lru_cache

from ..theory.functions import function
from .signatures import GENERAL_FORMS, LAWS, SET_OPS, TRUTH_OPS
from .tree import Binder, Call, Expr, Kind, Number, Symbol, Use, as_integer


def is_truth(expr: Expr) -> bool:
    if expr.op in ("apply", "notion"):
        return kind(expr) is Kind.TRUTH
    return expr.op in TRUTH_OPS or (isinstance(expr, Use) and is_truth(expr.definition.body))


@lru_cache(maxsize=1 << 14)
def kind(expr: Expr) -> Kind:
    """The narrowest kind that the node is sure to have wherever it is defined: ``sqrt(x)`` may be complex."""
    match expr:
        case _ if expr.op in TRUTH_OPS:
            return Kind.TRUTH
        case Symbol():
            return expr.kind
        case Number():
            return Kind.INTEGER if expr.ratio[1] == 1 else Kind.REAL
        case _ if expr.op in GENERAL_FORMS:
            from .general_sorts import kind_of

            return kind_of(expr)
        case Call("apply" | "notion", (Symbol() as head, *_)):
            return head.sort.kind
        case Binder("Lambda"):
            return Kind.FUNCTION
        case Binder("Sum" | "Product", _, body):
            return kind(body)
        case Binder("Sup" | "Inf") | Call("dot" | "norm" | "index" | "trace" | "det" | "oo"):
            return Kind.REAL
        case Binder("Vector") | Call("vector" | "unit"):
            return Kind.VECTOR
        case Call("transpose" | "inv" | "outer" | "eye"):
            return Kind.MATRIX
        case Binder():
            return max(Kind.REAL, kind(expr.body))
        case Call("*", factors) if Kind.VECTOR in map(kind, factors):
            return Kind.VECTOR
        case Call("+" | "*" | "-", args):
            return max(map(kind, args))
        case Call("zeros", sizes):
            return Kind.MATRIX if sizes[1:] else Kind.VECTOR
        case Call("/", args):
            return max(Kind.REAL, *map(kind, args))
        case Call("Piecewise", args):
            return max(map(kind, args[::2]))
        case Call("**", (base, exponent)):
            return _power_kind(base, exponent)
        case Call("list"):
            return Kind.LIST
    return Kind.LAW if expr.op in LAWS else Kind.SET if expr.op in SET_OPS else _function_kind(expr)


def is_real(expr: Expr) -> bool:
    return kind(expr) <= Kind.REAL


def _power_kind(base: Expr, exponent: Expr) -> Kind:
    if kind(base) > Kind.COMPLEX:
        return kind(base)
    if kind(exponent) is Kind.INTEGER:
        stays_whole = is_nonnegative(exponent) or as_integer(base) == -1
        return kind(base) if stays_whole else max(Kind.REAL, kind(base))
    return Kind.REAL if is_real(exponent) and is_nonnegative(base) else Kind.COMPLEX


def _function_kind(expr: Expr) -> Kind:
    entry = function(expr.op, len(expr.args))
    if entry is None:
        raise TypeError(f"{expr} is a printed tree: settle it first")
    widest = max(map(kind, expr.args), default=Kind.REAL)
    if (widest is Kind.INTEGER and entry.keeps_integers) or (
        widest is Kind.REAL and expr.op in ("floor", "ceiling", "sign")
    ):
        return Kind.INTEGER
    if entry.always_real or (widest <= Kind.REAL and entry.real == "True"):
        return Kind.REAL
    return Kind.REAL if expr.op in ("sqrt", "log") and is_nonnegative(expr.args[0]) else Kind.COMPLEX


@lru_cache(maxsize=1 << 14)
def is_nonnegative(expr: Expr) -> bool:
    """Whether the form alone shows that the node is real and at least 0 wherever it is defined."""
    match expr:
        case Number(value):
            return bool(value >= 0)
        case Call("pi" | "E" | "Abs" | "norm"):
            return True
        case Call("+" | "*" | "/" | "sqrt" | "floor" | "ceiling", args):
            return all(map(is_nonnegative, args))
        case Call("exp" | "cosh", (argument,)):
            return is_real(argument)
        case Binder("Expect", _, body):
            return is_nonnegative(body)
        case Call("Piecewise", args):
            return all(map(is_nonnegative, args[::2]))
        case Call("Max", args):
            return any(map(is_nonnegative, args))
        case Call("**", (base, exponent)):
            even = (n := as_integer(exponent)) is not None and n % 2 == 0
            return is_real(base) if even else is_nonnegative(base) and is_real(exponent)
    return False


@lru_cache(maxsize=1 << 14)
def is_polynomial(expr: Expr) -> bool:
    """Whether it is a polynomial in scalar symbols with rational coefficients, and so has a value everywhere."""
    match expr:
        case Number() | Symbol():
            return kind(expr) <= Kind.COMPLEX
        case Call("+" | "*" | "-", args):
            return all(map(is_polynomial, args))
        case Call("/", (top, Number(value))):
            return value != 0 and is_polynomial(top)
        case Call("**", (base, Number(value))):
            return value.q == 1 and value >= 0 and is_polynomial(base)
    return False
