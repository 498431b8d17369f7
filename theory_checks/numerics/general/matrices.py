"""Matrices at one point: exact where their entries are rational, and else in balls."""

from functools import reduce
from itertools import pairwise
from typing import Any, TypeAlias

from flint import acb, arb, arb_mat, fmpq, fmpq_mat

from ...terms.build import call
from ...terms.general import rows
from ...terms.kinds import kind
from ...terms.sorts import shape
from ...terms.text import abridged
from ...terms.tree import Binder, Call, Expr, Kind, Symbol, fresh
from ..values import Undecided, Undefined, Value, ball, compare, narrowed

Evaluator: TypeAlias = Any  # That of ``point``.
Grid: TypeAlias = list[list[Any]]
_OF_EIGENVALUES = {"expm": "exp", "sqrtm": "sqrt", "logm": "log"}
_T = fresh("t", Kind.REAL)


def computed(at: Evaluator, node: Expr) -> Grid:
    """An operator with no definition by others. The caller has seen that the condition of its record holds."""
    match node:
        case Symbol():
            return at.grid(at.given(node))
        case Call("matrix"):
            return [[at.finite(entry) for entry in row] for row in rows(node)]
        case Call("block"):
            strips = (zip(*map(at.grid, blocks), strict=True) for blocks in rows(node))
            return [[entry for part in parts for entry in part] for strip in strips for parts in strip]
        case Call("stack", parts):
            return [row for part in parts for row in at.grid(part)]
        case Binder("Matrix", i, row, (_, size)):
            return [transposed(at.where({i: fmpq(k + 1)}).grid(row))[0] for k in range(_dimension(at, size))]
        case Binder("Sum", k, body, (low, high)):
            terms = (there.grid(body) for there in at._each(k, low, high))
            return reduce(added, terms, at.grid(Call("zeros", shape(node))))
        case Call("zeros" | "eye" as op, sizes):
            height, width = _dimension(at, sizes[0]), _dimension(at, sizes[-1])
            at.budget.spend(height * width)
            return [[fmpq(int(op == "eye" and i == j)) for j in range(width)] for i in range(height)]
        case Call("+", terms):
            return reduce(added, map(at.grid, terms))
        case Call("-", (inner,)):
            return scaled(fmpq(-1), at.grid(inner))
        case Call("*" | "/" as op, parts):
            arrays = [part for part in parts if kind(part) > Kind.COMPLEX]
            factor = real(at.finite(call(op, *(1 if part in arrays else part for part in parts))), node)
            return scaled(factor, reduce(lambda a, b: _product(at, a, b), map(at.grid, arrays)))
        case Call("**", (base, exponent)):
            power, identity = at.integer(exponent), at.grid(Call("eye", shape(base)[:1]))
            factor = at.grid(base if power >= 0 else Call("inv", (base,)))
            return reduce(lambda found, _: _product(at, found, factor), range(abs(power)), identity)
        case Call("outer", (left, right)):
            return _product(at, at.grid(left), transposed(at.grid(right)))
        case Call("index", (matrix, i, j)):
            return [[at.grid(matrix)[at.integer(i) - 1][at.integer(j) - 1]]]
        case Call("eigenvalue", (matrix, k)):
            return [[eigenvalues(at, at.grid(matrix))[at.integer(k) - 1]]]
        case Call(op, (matrix,)) if kind(matrix) is Kind.MATRIX:
            return _of_one(at, op, at.grid(matrix))
    raise Undecided(f"{abridged(node)} needs more than arithmetic")


def _of_one(at: Evaluator, op: str, matrix: Grid) -> Grid:
    if op == "transpose":
        return transposed(matrix)
    if op == "trace":
        return [[narrowed(sum((row[i] for i, row in enumerate(matrix)), fmpq(0)))]]
    if op in _OF_EIGENVALUES:
        return _through_eigenvalues(at, _OF_EIGENVALUES[op], matrix)
    at.budget.spend(len(matrix) ** 2 * len(matrix[0]))
    whole: Any = fmpq_mat(matrix) if _is_exact(matrix) else arb_mat([[*map(ball, row)] for row in matrix])
    if op == "det":
        return [[narrowed(whole.det())]]
    if op == "rank" and _is_exact(matrix):
        return [[fmpq(whole.rank())]]
    if op == "inv":
        return _finite((whole.inv() if _is_exact(matrix) else whole.inv(nonstop=True)).tolist())
    raise Undecided(f"the {op} of a matrix of balls is not known")


def eigenvalues(at: Evaluator, matrix: Grid) -> list[Any]:
    """Those of the symmetric part, largest first. By Weyl's inequality they are near those of the balls' centres."""
    at.budget.spend(10 * len(matrix) ** 3)
    symmetric = scaled(fmpq(1, 2), added(matrix, transposed(matrix)))
    centres = [[_centre(symmetric[min(i, j)][max(i, j)]) for j in range(len(matrix))] for i in range(len(matrix))]
    radius = sum((abs(gap) for row in added(symmetric, scaled(fmpq(-1), centres)) for gap in row), fmpq(0))
    roots = []
    for factor, count in fmpq_mat(centres).charpoly().factor()[1]:
        found = [-factor[0] / factor[1]] if factor.degree() == 1 else [z.real for z, _ in factor.complex_roots()]
        roots += found * count
    roots.sort(key=_centre, reverse=True)
    if not all(a is b or a > b for a, b in pairwise(roots)):
        raise Undecided("two eigenvalues could not be told apart")
    return roots if radius == 0 else [root + arb(0, ball(radius).abs_upper()) for root in roots]


def _through_eigenvalues(at: Evaluator, name: str, matrix: Grid) -> Grid:
    """Sylvester's formula. Eigenvalues that may differ, but whose balls overlap, leave it undecided."""
    distinct = list({id(root): root for root in eigenvalues(at, matrix)}.values())
    identity = [[fmpq(int(i == j)) for j in range(len(matrix))] for i in range(len(matrix))]
    terms = []
    for root in distinct:
        term = scaled(at.where({_T: root}).finite(call(name, _T)), identity)
        for other in (other for other in distinct if other is not root):
            term = _product(at, term, scaled(1 / (root - other), added(matrix, scaled(-other, identity))))
        terms.append(term)
    return _finite(reduce(added, terms))


def is_positive(at: Evaluator, matrix: Expr, strictly: bool) -> bool | None:
    has_the_sign = compare("<" if strictly else "<=", -eigenvalues(at, at.grid(matrix))[-1])
    answers = has_the_sign, are_equal(at, Call("transpose", (matrix,)), matrix)
    return False if False in answers else None if None in answers else True


def are_equal(at: Evaluator, left: Expr, right: Expr) -> bool | None:
    gaps = [gap for row in added(at.grid(left), scaled(fmpq(-1), at.grid(right))) for gap in row]
    if left is right or all(gap == 0 for gap in gaps):
        return True
    if any(gap != 0 for gap in gaps):
        return False
    return True if left is Call("transpose", (right,)) and _is_symmetric(at, right) else None


def _is_symmetric(at: Evaluator, node: Expr) -> bool:
    """Balls cannot show that two entries are equal, but the form of a matrix may."""
    matrix = at.grid(node)
    if len(matrix) != len(matrix[0]):
        return False
    if node.op in (*_OF_EIGENVALUES, "diag") or all(matrix[i][j] == matrix[j][i] for i, j in _below(len(matrix))):
        return True
    arrays = [part for part in node.args if kind(part) is Kind.MATRIX]
    if node.op != "*":
        return node.op in ("+", "-", "/", "**", "inv", "transpose") and all(_is_symmetric(at, a) for a in arrays)
    return all(
        a is Call("transpose", (b,)) or b is Call("transpose", (a,)) or (a is b and _is_symmetric(at, a))
        for a, b in zip(arrays, reversed(arrays), strict=True)
    )


def _below(size: int) -> list[tuple[int, int]]:
    return [(i, j) for i in range(size) for j in range(i)]


def transposed(matrix: Grid) -> Grid:
    return [list(column) for column in zip(*matrix, strict=True)]


def added(left: Grid, right: Grid) -> Grid:
    return [[a + b for a, b in zip(*pair, strict=True)] for pair in zip(left, right, strict=True)]


def scaled(factor: Any, matrix: Grid) -> Grid:
    return [[factor * entry for entry in row] for row in matrix]


def _product(at: Evaluator, left: Grid, right: Grid) -> Grid:
    at.budget.spend(1 + len(left) * len(right) * len(right[0]) // 4)
    columns = transposed(right)
    return _finite([[sum((a * b for a, b in zip(r, c, strict=True)), fmpq(0)) for c in columns] for r in left])


def real(entry: Value, node: Expr) -> Value:
    if isinstance(entry := narrowed(entry), acb):
        raise (Undefined if entry.imag != 0 else Undecided)(f"{abridged(node)} must be real")
    return entry


def _finite(matrix: Grid) -> Grid:
    if not all(isinstance(entry, fmpq) or entry.is_finite() for row in matrix for entry in row):
        raise Undecided("the balls are too wide")
    return [[narrowed(entry) for entry in row] for row in matrix]


def _is_exact(matrix: Grid) -> bool:
    return all(isinstance(entry, fmpq) for row in matrix for entry in row)


def _centre(entry: Any) -> fmpq:
    if isinstance(entry, fmpq):
        return entry
    mantissa, exponent = entry.mid().man_exp()
    if abs(exponent) > 1 << 17:
        raise Undecided("an entry is too large or too small")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _dimension(at: Evaluator, size: Expr) -> int:
    if (count := at.integer(size)) < 1:
        raise Undecided("the matrix has no entries")
    return count
