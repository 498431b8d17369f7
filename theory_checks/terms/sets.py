"""The sets that variables range over, as trees, and what it takes to be a member of one.

A set is a sort and constraints: ``[0, 1]^d`` is the vectors of dimension d, with each entry between 0 and 1.
Nothing is a member where an end is undefined, or where the dimension is below 1.
"""

from .build import apply
from .logic import all_of, at_most, for_all
from .signatures import ARRAY_SETS, INTERVALS, NUMBER_SETS
from .tree import INFINITY, MINUS_INFINITY, ONE, Call, Expr, Kind, Operand, Sort, Symbol, as_integer, fresh, lift

INTEGERS, REALS, COMPLEXES, OUTCOMES = map(Call, ("integers", "reals", "complexes", "outcomes"))
_REAL = Sort(Kind.REAL)


def integer_range(low: Operand, high: Operand) -> Expr:
    ends = lift(low), lift(high)
    return INTEGERS if ends == (MINUS_INFINITY, INFINITY) else Call("..", ends)


def interval(low: Operand, high: Operand, low_open: bool = False, high_open: bool = False) -> Expr:
    if low is MINUS_INFINITY and high is INFINITY:
        return REALS
    brackets = ("(" if low_open or low is MINUS_INFINITY else "[") + (")" if high_open or high is INFINITY else "]")
    return Call(brackets, (lift(low), lift(high)))


def ends(domain: Expr) -> tuple[Expr, ...]:
    """Those of an interval or a range of integers."""
    return domain.args or (MINUS_INFINITY, INFINITY)


def is_closed_interval(domain: Expr) -> bool:
    """Whether it is an interval of the reals that holds each of its finite ends."""
    return domain is REALS or (domain.op in INTERVALS and domain is interval(domain.args[0], domain.args[1]))


def carrier(domain: Expr) -> Sort:
    """The sort of the set's members."""
    match domain:
        case _ if domain.op in INTERVALS:
            return _REAL
        case Call("vectors", (_, size)):
            return Sort(Kind.VECTOR, (size,))
        case Call("->" | "partial", (source, target)):
            values = carrier(target)
            return values._replace(parameters=(carrier(source), *values.parameters))
        case Call("outcomes"):
            return Sort(Kind.OUTCOME)
        case Call(op) if op in ARRAY_SETS:
            from .general import array_sort

            return array_sort(domain)
    return Sort(Kind.INTEGER if domain.op == ".." else NUMBER_SETS[domain.op])


def between(member: Expr, low: Expr, high: Expr, low_open: bool, high_open: bool) -> tuple[Expr, ...]:
    """A relation for each finite end."""
    above = (Call("<" if low_open else "<=", (low, member)),) if low is not MINUS_INFINITY else ()
    return (*above, Call("<" if high_open else "<=", (member, high))) if high is not INFINITY else above


def constraints(member: Expr, domain: Expr) -> tuple[Expr, ...]:
    """What puts a term of the set's sort in the set. For a set of functions, the term is a symbol."""
    if (op := domain.op) == ".." or op in INTERVALS:
        low, high = domain.args
        return between(member, low, high, op[0] == "(", op[1] == ")")
    match domain:
        case Call("vectors", (entries, size)):
            i = fresh("i", Kind.INTEGER, member, domain)
            each = constraints(Call("index", (member, i)), entries)
            has_entries = () if (as_integer(size) or 0) > 0 else (at_most(1, size),)
            return *has_entries, *[for_all(i, integer_range(ONE, size), all_of(*each))] * bool(each)
        case Call("->", (source, target)):
            sort = carrier(source)
            x = fresh({Kind.INTEGER: "k", Kind.OUTCOME: "omega"}.get(sort.kind, "x"), sort, member, domain)
            value = apply(member, x) if isinstance(member, Symbol) else Call("apply", (*member.args, x))
            inside = constraints(value, target)
            has_value = [] if any(value.args[0] in each.free for each in inside) else [Call("Defined", (value,))]
            return (for_all(x, source, all_of(*inside, *has_value)),)
        case Call(op) if op in ARRAY_SETS:
            from .general import array_constraints

            return array_constraints(member, domain)
    return ()
