"""The normal form of vectors and matrices: sums of words in letters that do not commute, with scalar coefficients.

A vector is a column, and a letter may be transposed. A row, some matrices and a column make a scalar, which leaves the
word as an atom. So ``dot(x, y)`` is the word of the row x and the column y, ``x[i]`` starts with the row of a unit
vector, ``outer(x, y)`` is a column before a row, and ``eye(n)`` is the empty word. A dimension below 1 has no entries.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

from ..terms.arithmetic import add, multiply
from ..terms.build import body_at, call
from ..terms.kinds import kind
from ..terms.logic import equal
from ..terms.sorts import Shape, shape
from ..terms.tree import ONE, Binder, Call, Expr, Kind, Number, as_integer
from .forms import Atom, Form, Role, total
from .sparse import TooLarge

_LONGEST_WORD, _MOST_PRODUCTS, _MOST_REDUCTIONS = 64, 20_000, 100
_LONGEST_WRITTEN_OUT = 200
_ONE, _TWO = Form.number(1), Number(2)


class Letter(NamedTuple):
    atom: Atom
    is_vector: bool
    is_transposed: bool = False


Word: TypeAlias = tuple[Letter, ...]
Words: TypeAlias = dict[Word, Form]
"""Each word with its coefficient, which is not 0."""


class LinearAlgebra:
    """It is given the normal form of scalars, and the way to put the operands of a node in normal form."""

    def __init__(self, scalar: Callable[[Expr], Form], with_normal_parts: Callable[[Expr], Expr]) -> None:
        self.scalar, self.with_normal_parts = scalar, with_normal_parts
        self.words = lru_cache(maxsize=1 << 12)(self._words)
        self.inner = lru_cache(maxsize=1 << 12)(self._inner)

    def form(self, expr: Expr) -> Form:
        """Of an operation on arrays. If the value is an array too, each term has one atom that is a word."""
        match expr:
            case _ if sizes := shape(expr):
                return total(c * _atom(_word_tree(word, sizes)) for word, c in self.words(expr).items())
            case Call("dot", (left, right)):
                return self._dot(self.words(left), self.words(right))
            case Call("index", (array, *positions)):
                row, *column = (_unit(self.scalar(i).tree, n) for i, n in zip(positions, shape(array), strict=True))
                return self._dot(row, reduce(self._product, column, self.words(array)))
            case Call("norm", (vector, *order)):
                return self._norm(self.words(vector), shape(vector), order[0] if order else _TWO)
            case Call("trace", (matrix,)):
                return total(c * self._trace(word, shape(matrix)[0]) for word, c in self.words(matrix).items())
        return _atom(self.with_normal_parts(expr))

    def tree(self, array: Expr) -> Expr:
        return _tree(self.words(array), shape(array))

    def _words(self, expr: Expr) -> Words:
        if kind(expr) <= Kind.COMPLEX:
            return summed([((), self.scalar(expr))])
        match expr:
            case Call("+", terms):
                return summed(pair for term in terms for pair in self.words(term).items())
            case Call("-", (inner,)):
                return _scaled(self.words(inner), -_ONE)
            case Call("*", factors):
                return reduce(self._product, map(self.words, factors))
            case Call("/", (top, bottom)):
                return _scaled(self.words(top), self.scalar(ONE / bottom))
            case Call("**", (base, Number(n))) if n.q == 1 and abs(n) <= _LONGEST_WORD:
                return reduce(
                    self._product, [self.words(base if n > 0 else Call("inv", (base,)))] * abs(n.p), {(): _ONE}
                )
            case Call("zeros" | "eye"):
                return {(): _ONE} if expr.op == "eye" else {}
            case Call("transpose", (inner,)):
                return _transposed(self.words(inner))
            case Call("outer", (left, right)):
                return self._product(self.words(left), _transposed(self.words(right)))
            case Call("inv", (inner,)):
                return self._inverse(inner)
            case Call("unit", (position, size)):
                return _unit(self.scalar(position).tree, size)
            case Call("vector", entries):
                units = (_unit(Number(k + 1), shape(expr)[0]) for k in range(len(entries)))
                return summed((word, self.scalar(c)) for unit, c in zip(units, entries, strict=True) for word in unit)
        return {(Letter(Atom(self.with_normal_parts(expr)), kind(expr) is Kind.VECTOR),): _ONE}

    def _inverse(self, matrix: Expr) -> Words:
        """One letter serves for the inverses of a matrix and of its transpose."""
        words = self.words(matrix)
        trees = [Call("inv", (_tree(each, shape(matrix)),)) for each in (words, _transposed(words))]
        letter = Letter(*min((Atom(tree), False, tree is not trees[0]) for tree in trees))
        return self._reduced((letter,))

    def _product(self, left: Words, right: Words) -> Words:
        if len(left) * len(right) > _MOST_PRODUCTS:
            raise TooLarge
        products = (_scaled(self._reduced(u + v), a * b) for u, a in left.items() for v, b in right.items())
        return summed(pair for product in products for pair in product.items())

    def _reduced(self, word: Word) -> Words:
        """With its scalars taken out, and each inverse cancelled against its matrix."""
        found: list[tuple[Word, Form]] = []
        pending = [(word, _ONE)]
        for _ in range(_MOST_REDUCTIONS if len(word) <= _LONGEST_WORD else 0):
            word, c = pending.pop()
            if (plainer := self._rewritten(word)) is None:
                found.append((word, c))
            else:
                pending += _scaled(plainer, c).items()
            if not pending:
                return summed(found)
        raise TooLarge

    def _rewritten(self, word: Word) -> Words | None:
        row = None
        for k, letter in enumerate(word):
            if letter.is_vector and letter.is_transposed:
                row = k
            elif letter.is_vector and row is not None:
                return summed([(word[:row] + word[k + 1 :], self._contracted(word[row : k + 1]))])
        return next(filter(lambda found: found is not None, (self._cancelled(word, k) for k in range(len(word)))), None)

    def _cancelled(self, word: Word, k: int) -> Words | None:
        """If S is ``c*lead + rest``, then ``inv(S)*lead`` is ``(eye - inv(S)*rest)/c``. So on the other side too."""
        letter = word[k]
        if letter.atom.tree.op != "inv":
            return None
        matrix = self.words(letter.atom.tree.args[0])
        matrix = _transposed(matrix) if letter.is_transposed else matrix
        lead = max(matrix, key=lambda each: (len(each), each), default=())
        if not matrix or not (c := matrix[lead].rational):  # Any other coefficient may be 0.
            return None
        rest = {each: -b / c for each, b in matrix.items() if each != lead}
        if word[k + 1 : k + 1 + len(lead)] == lead:
            before, after = word[:k], word[k + 1 + len(lead) :]
            others = [((*before, letter, *each, *after), b) for each, b in rest.items()]
        elif word[max(0, k - len(lead)) : k] == lead:
            before, after = word[: k - len(lead)], word[k + 1 :]
            others = [((*before, *each, letter, *after), b) for each, b in rest.items()]
        else:
            return None
        return summed([(before + after, _ONE / c), *others])

    def _dot(self, left: Words, right: Words) -> Form:
        if len(left) * len(right) > _MOST_PRODUCTS:
            raise TooLarge
        products = ((self.inner(u, v) * (a * b)).cancelled() for u, a in left.items() for v, b in right.items())
        return total(products).cancelled()

    def _inner(self, left: Word, right: Word) -> Form:
        return self._reduced(flip(left) + right).get((), Form.number(0))

    def _contracted(self, chain: Word) -> Form:
        """The value of a row, some matrices and a column. It is that of their transpose."""
        chain = min(chain, flip(chain), key=lambda each: (not _position(each[0]), _transposes(each[1:-1]), each))
        row, *matrices, column = chain
        i, j, vector = _position(row), _position(column), column.atom.tree
        if i and j and matrices:
            return _atom(Call("index", (_word_tree(tuple(matrices), ()), i, j)))
        if i and j:
            is_decided = i is j or (isinstance(i, Number) and isinstance(j, Number))
            return Form.number(int(i is j)) if is_decided else self.scalar(call("Indicator", equal(i, j)))
        if i and not matrices and isinstance(vector, Binder) and vector.op == "Vector":
            return self.scalar(body_at(vector, i))
        if i:
            return _atom(Call("index", (_word_tree(chain[1:], ()), i)))
        if row.atom == column.atom and not matrices:
            return _atom(Call("norm", (vector,))) ** 2
        return _atom(Call("dot", (row.atom.tree, _word_tree(chain[1:], ()))))

    def _norm(self, words: Words, sizes: Shape, order: Expr) -> Form:
        """The square of a Euclidean norm is multiplied out."""
        if not words:
            return Form.number(0)
        scale = words[min(words)].primitive[0]
        words = _scaled(words, Form.number(1 / scale))
        vector, order = _tree(words, sizes), self.scalar(order).tree
        if order is not _TWO:
            return _atom(Call("norm", (vector, order))) * abs(scale)
        length, square = Call("norm", (vector,)), self._dot(words, words)
        if square.rational is not None:
            return self.scalar(call("sqrt", square.tree)) * abs(scale)
        period = None if square == _atom(length) ** 2 else (2, square)
        return Form.term(((Atom(length, Role.PLAIN, period), 1),), abs(scale))

    def _trace(self, word: Word, size: Expr) -> Form:
        """It is that of any rotation of the word, and of its transpose."""
        if not word:
            return self.scalar(call("Max", size, 0))
        for k, letter in enumerate(word):
            if letter.is_vector:
                return self._reduced(word[k + 1 :] + word[: k + 1]).get((), Form.number(0))
        turns = [each[k:] + each[:k] for each in (word, flip(word)) for k in range(len(word))]
        for turn in turns:
            shorter = self._reduced(turn)
            if all(len(each) < len(word) for each in shorter):
                rows = shape(_word_tree(turn, ()))[0]
                return total(c * self._trace(each, rows) for each, c in shorter.items())
        return _atom(Call("trace", (_word_tree(min(turns, key=lambda each: (_transposes(each), each)), ()),)))


def _atom(tree: Expr) -> Form:
    return Form.term(((Atom(tree), 1),))


def _unit(position: Expr, size: Expr) -> Words:
    return {(Letter(Atom(Call("unit", (position, size))), is_vector=True),): _ONE}


def _position(letter: Letter) -> Expr | None:
    return letter.atom.tree.args[0] if letter.atom.tree.op == "unit" else None


def summed(terms: Iterable[tuple[Word, Form]]) -> Words:
    groups: dict[Word, list[Form]] = {}
    for word, c in terms:
        groups.setdefault(word, []).append(c)
    return {word: c for word, parts in groups.items() if (c := total(parts).cancelled())}


def _scaled(words: Words, factor: Form) -> Words:
    return {word: product for word, c in words.items() if (product := (c * factor).cancelled())}


def flip(word: Word) -> Word:
    return tuple(Letter(atom, is_vector, not is_transposed) for atom, is_vector, is_transposed in reversed(word))


def _transposed(words: Words) -> Words:
    return {flip(word): c for word, c in words.items()}


def _transposes(word: Word) -> int:
    return sum(letter.is_transposed for letter in word)


def _tree(words: Words, sizes: Shape) -> Expr:
    """In a known dimension, the multiples of unit vectors are written out as one vector."""
    units = (_unit(Number(k + 1), sizes[0]) for k in range(_length(sizes)))
    entries = {word: words.get(word, Form.number(0)).tree for unit in units for word in unit}
    terms = [_multiple(words[word].tree, _word_tree(word, sizes)) for word in sorted(words.keys() - entries.keys())]
    terms += [Call("vector", tuple(entries.values()))] if words.keys() & entries.keys() else []
    return add(*terms) if terms else Call("zeros", sizes)


def _length(sizes: Shape) -> int:
    length = as_integer(sizes[0]) or 0
    return length if not sizes[1:] and length <= _LONGEST_WRITTEN_OUT else 0


def _multiple(factor: Expr, array: Expr) -> Expr:
    return -array if factor is -ONE else multiply(factor, array)


def _word_tree(word: Word, sizes: Shape) -> Expr:
    factors: list[Expr] = []
    for letter in word:
        tree = letter.atom.tree
        if letter.is_transposed:
            tree = Call("outer", (factors.pop(), tree)) if letter.is_vector else Call("transpose", (tree,))
        factors.append(tree)
    return multiply(*factors) if word else Call("eye", sizes[:1])
