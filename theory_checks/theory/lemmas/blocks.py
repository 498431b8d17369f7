"""Matrices in two rows and two columns of blocks, and vectors in two parts."""

from . import Lemma


def _blocks(names: str, rows: str, columns: str) -> str:
    sizes = ((row, column) for row in rows for column in columns)
    return "; ".join(f"{name} in reals^({m}, {n})" for name, (m, n) in zip(names, sizes, strict=True))


_M, _N = "[[A, B], [C, D]]", "[[P, Q], [R, S]]"
_ANY, _SQUARE = f"m, n, p, q in 1..oo; {_blocks('ABCD', 'mn', 'pq')}", f"m, n in 1..oo; {_blocks('ABCD', 'mn', 'mn')}"
_TWO = f"{_ANY}; {_blocks('PQRS', 'mn', 'pq')}"
_XY = "m, n in 1..oo; x in reals^m; y in reals^n"
_UV = f"{_XY}; u in reals^m; v in reals^n"
_FORM = "0 <= dot(x, A*x + B*y) + dot(y, C*x + D*y)"
_SCHUR = "the Schur complement"

LEMMAS = [
    Lemma("eye", "eye(m + n) == [[eye(m), 0], [0, eye(n)]]", "m, n in 1..oo"),
    Lemma("transpose", f"transpose({_M}) == [[transpose(A), transpose(C)], [transpose(B), transpose(D)]]", _ANY),
    Lemma("multiple", f"c*{_M} == [[c*A, c*B], [c*C, c*D]]", f"{_ANY}; c in reals"),
    Lemma("negative", f"-{_M} == [[-A, -B], [-C, -D]]", _ANY),
    Lemma("sum", f"{_M} + {_N} == [[A + P, B + Q], [C + R, D + S]]", _TWO),
    Lemma(
        "product",
        f"{_M}*{_N} == [[A*P + B*R, A*Q + B*S], [C*P + D*R, C*Q + D*S]]",
        f"{_ANY}; r, s in 1..oo; {_blocks('PQRS', 'pq', 'rs')}",
    ),
    Lemma("image", f"{_M}*stack(x, y) == stack(A*x + B*y, C*x + D*y)", f"{_ANY}; x in reals^p; y in reals^q"),
    Lemma("equal", f"{_M} == {_N}", _TWO, "A == P; B == Q; C == R; D == S"),
    Lemma("stack_multiple", "c*stack(x, y) == stack(c*x, c*y)", f"{_XY}; c in reals"),
    Lemma("stack_negative", "-stack(x, y) == stack(-x, -y)", _XY),
    Lemma("stack_sum", "stack(x, y) + stack(u, v) == stack(x + u, y + v)", _UV),
    Lemma("stack_equal", "stack(x, y) == stack(u, v)", _UV, "x == u; y == v"),
    Lemma("dot", "dot(stack(x, y), stack(u, v)) == dot(x, u) + dot(y, v)", _UV),
    Lemma("norm", "norm(stack(x, y)) == sqrt(norm(x)**2 + norm(y)**2)", _XY),
    Lemma("trace", f"trace({_M}) == trace(A) + trace(D)", _SQUARE),
    Lemma("det_by_first", f"det({_M}) == det(A)*det(D - C*inv(A)*B)", _SQUARE, "det(A) != 0", _SCHUR),
    Lemma("det_by_last", f"det({_M}) == det(D)*det(A - B*inv(D)*C)", _SQUARE, "det(D) != 0", _SCHUR),
    *(Lemma(f"det_without_{x.lower()}", f"det({_M}) == det(A)*det(D)", _SQUARE, f"{x} == 0") for x in "BC"),
    Lemma(
        "is_psd",
        f"PSD({_M})",
        _SQUARE,
        f"transpose(A) == A; transpose(D) == D; transpose(B) == C; ForAll(x in reals^m, ForAll(y in reals^n, {_FORM}))",
    ),
    Lemma("corners", "PSD(A) and PSD(D)", _SQUARE, f"PSD({_M})"),
    Lemma("complement_of_first", "PSD(D - C*inv(A)*B)", _SQUARE, f"PSD({_M}); det(A) != 0", _SCHUR),
    Lemma("complement_of_last", "PSD(A - B*inv(D)*C)", _SQUARE, f"PSD({_M}); det(D) != 0", _SCHUR),
    Lemma("inverse", "inv(A) == B", "n in integers; A, B in reals^(n, n)", "A*B == eye(n)"),
]
