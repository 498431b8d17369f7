"""Quadratic forms and traces as sums of Hermitian squares: Cholesky's elimination, where nothing commutes.

Each step takes off a term ``dot(L, G*L)`` or ``trace(transpose(L)*G*L*H)``, where G and H are known to be semidefinite.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from ...kernel import rules
from ...kernel.algebra import Term
from ...kernel.general import meaning_of
from ...kernel.theorem import Theorem
from ...polynomial.forms import Form, Role, total
from ...polynomial.linear_algebra import Word, Words, flip, summed
from ...polynomial.normal import canonical, normal_form
from ...terms.arithmetic import multiply
from ...terms.build import body_at, call
from ...terms.logic import at_most, less
from ...terms.sorts import shape
from ...terms.tree import ONE, ZERO, Binder, Call, Expr
from ..context import Context, Method, plainly
from ..rewriting import right_side
from .definite import given_cones, pd, psd, with_signs
from .simplifier import rewriting_for, simplified
from .spectral import at_every_eigenvalue, bases
from .steps import first_of, from_rows, identity_like, in_numbers, law, maybe, needed, scalar_facts
from .words import UNIT, degree, factor_of, letters_in, readings, rotations, tree_of, word_of, words_of

_MOST_STEPS = 7
Attempt = Callable[[], Theorem | None]


def by_squares(context: Context, term: Expr, vector: Expr | None = None) -> Theorem | None:
    """``0 <= term``. If a vector is given, the term is read as a form in that vector alone."""
    plain = right_side(simplified(context, term))
    context = with_signs(context, at_most(0, plain))
    theorem = _Search(context, _known_cones(context, plain), vector).shown(term, _MOST_STEPS)
    is_spectral = theorem and "the spectral theorem" in theorem.named_by(rules.remark)
    return theorem if is_spectral or not theorem else context.by(rules.remark, "Hermitian squares", theorem.conclusion)


def by_its_quadratic_form(context: Context, goal: Expr, otherwise: Method | None = None) -> Theorem:
    """``PSD(A)``, from ``0 <= dot(x, A*x)``."""
    meaning = meaning_of(goal)
    assert meaning
    is_symmetric, every = meaning.args
    assert isinstance(every, Binder)
    plainly(context, is_symmetric)
    x = context.fresh("x", every.variable.sort, goal)
    claim = body_at(every, x)
    needed(by_squares(context, claim.args[1], x) or (otherwise and otherwise(context, claim)))
    context.by(rules.generalisation, every, x)
    context.by(rules.folding, goal)
    return context.by(rules.remark, "its quadratic form", goal)


def _known_cones(context: Context, term: Expr) -> list[Expr]:
    found = [context.holds(psd(fact.args[0])) for fact in given_cones(context, term)]
    found += [context.holds(psd(x)) for x in letters_in(term) if x.op != "symbol" and len({*shape(x)}) == 1]
    for node in dict.fromkeys(node for each in (term, *scalar_facts(context)) for node in readings(each)):
        names = {
            "lambda_max": ["below_lambda_max"],
            "lambda_min": ["above_lambda_min"],
            "opnorm": ["gram", "within_opnorm"],
        }.get(node.op, [])
        for name in (name for name in names if name == "gram" or len({*shape(node.args[0])}) == 1):
            found += maybe(context, f"matrix_bounds.{name}", A=node.args[0], X=node.args[0])
        for turn in rotations(word_of(node) or ()) if node.op == "trace" else ():
            found += maybe(context, "matrix_bounds.below_trace", A=factor_of(turn).tree)
    cones = list(dict.fromkeys(theorem.conclusion.args[0] for theorem in found if theorem))
    return cones + [plainer for cone in cones if (plainer := _unwhitened(context, cone))]


def _unwhitened(context: Context, cone: Expr) -> Expr | None:
    """From ``eye - inv(W)*A*inv(W)``, the matrix ``W*W - A``."""
    word = max(words_of(cone), key=len, default=())
    if len(word) < 3 or word[0].atom != word[-1].atom or word[-1].atom.tree.op != "inv":
        return None
    [matrix] = word[-1].atom.tree.args
    matrix = call("transpose", matrix) if word[-1].is_transposed else matrix
    return plainer if context.holds(psd(plainer := call("transpose", matrix) * cone * matrix)) else None


class _Search:
    def __init__(self, context: Context, cones: list[Expr], vector: Expr | None) -> None:
        self.context, self.vector, self.seen = context, vector, set[Expr]()
        self.trees, self.rewriting = cones, rewriting_for(context, *cones)
        self.leads: list[tuple[Expr | None, Word, Form]] = [(None, (), UNIT)]
        """The identity, and each cone with one of its longest words and that word's coefficient."""
        for cone in cones:
            words = self.rewriting.reduced(words_of(canonical(cone)), [])
            self.leads += [(cone, word, c) for word, c in words.items() if 0 < len(word) == max(map(len, words))]

    def shown(self, term: Expr, steps: int, square: Term | None = None) -> Theorem | None:
        """``0 <= term``, from the same of what is left when a multiple of a square is taken off."""
        context, terms = self.context, [square] if square else []
        rest = term - multiply(*(premise.args[1] for premise, _ in square[1])) if square else term
        equation = simplified(context, rest)
        if (plain := right_side(equation)) in self.seen:
            return None
        if plain is not ZERO:
            self.seen.add(plain)
            if not (context.holds(at_most(0, plain)) or first_of(context, self._attempts(plain, steps), 3 / 4)):
                return None
            terms.append((ONE, ((at_most(0, plain), 1),)))
        if normal_form(rest - plain):
            terms.append((-ONE, ((equation.conclusion, 1),)))
        return context.recall(at_most(0, term)) or context.by(rules.combination, at_most(0, term), tuple(terms))

    def _attempts(self, term: Expr, steps: int) -> Iterator[Attempt]:
        context = self.context
        self.rewriting = rewriting_for(context, term, *self.trees)
        forms, traces, rest = self._parts(normal_form(term))
        if all(len(word) == 2 and word[:1] == flip(word[1:]) for word in forms) and not traces:
            yield from self._lengths(term, forms, steps)
            yield partial(in_numbers, with_signs(context, at_most(0, term)), at_most(0, term))
            return
        if not steps:
            return
        yield from self._by_the_spectrum(term, forms, traces, rest)
        yield from self._eliminations(term, forms, steps)
        for terms, is_traced in (forms, False), (traces, True):
            longest = max(map(len, terms), default=0)
            for word in sorted(terms, key=degree, reverse=True):
                for reading in self.rewriting.readings_of(word, is_traced):
                    yield from self._around(term, terms, word, reading, is_traced, len(word) == longest, steps)
        if not forms and steps == _MOST_STEPS and len(sizes := {shape(factor_of(word).tree) for word in traces}) == 1:
            yield partial(self._as_a_matrix, term, tree_of(traces, *sizes), rest)

    def _as_a_matrix(self, term: Expr, matrix: Expr, rest: Form) -> Theorem | None:
        matrix += (rest / normal_form(shape(matrix)[0])).cancelled().tree * identity_like(matrix)
        by_its_quadratic_form(self.context, psd(matrix))
        return self._without(term, ONE, partial(law, self.context, "semidefinite.psd_trace", A=matrix), 1)

    def _parts(self, form: Form) -> tuple[Words, Words, Form]:
        """The coefficient of each inner product and of each trace, and the other terms."""
        forms, traces, rest = list[tuple[Word, Form]](), list[tuple[Word, Form]](), list[Form]()
        for summand in form.summands():
            [monomial] = summand.terms
            found = [
                (word, atom.tree)
                for atom, e in monomial
                if atom.role is Role.PLAIN and (e in (2, 4) if atom.tree.op == "norm" else e == 1)
                if (word := word_of(atom.tree)) and (not self.vector or self.vector in atom.tree.free)
            ]
            if not found:
                rest.append(summand)
                continue
            word, tree = max(found, key=lambda each: (each[1].op != "trace", degree(each[0])))
            c = (summand / normal_form(tree**2 if tree.op == "norm" else tree)).cancelled()
            (traces if tree.op == "trace" else forms).append((word, c))
        return summed(forms), summed(traces), total(rest)

    def _without(self, term: Expr, c: Expr, square: Callable[[], Theorem], steps: int) -> Theorem | None:
        """With a multiple of a square taken off."""
        sign = needed(self._sign(at_most(0, c))).conclusion
        return self.shown(term, steps - 1, (ONE, ((sign, 1),) * (c is not ONE) + ((square().conclusion, 1),)))

    def _sign(self, goal: Expr) -> Theorem | None:
        context = with_signs(self.context, goal)
        form = normal_form(goal.args[1])
        if (theorem := context.holds(goal)) or len(form.terms) < 2:
            return theorem
        return first_of(context, [partial(in_numbers, context, goal)], 1 / 3)

    def _square(self, left: Expr, middle: Expr | None, outer: Expr | None = None) -> Theorem:
        middle = middle or Call("eye", shape(left)[:1])
        if not shape(left)[1:]:
            return law(self.context, "semidefinite.psd_form", A=middle, x=left)
        outer = outer or Call("eye", shape(left)[1:])
        return law(self.context, "semidefinite.trace_of_a_product", X=left, A=middle, B=outer)

    def _lengths(self, term: Expr, forms: Words, steps: int) -> Iterator[Attempt]:
        for word, c in [*forms.items()][: bool(steps)]:
            yield partial(self._without, term, c.tree, partial(self._square, word[1].atom.tree, None), steps)

    # One symmetric matrix

    def _by_the_spectrum(self, term: Expr, forms: Words, traces: Words, rest: Form) -> Iterator[Attempt]:
        context = self.context
        if forms and not traces and not rest:
            for k in range(1, min(map(len, forms)) // 2 + 1):
                if len(ends := {word[-k:] for word in forms}) == 1 and all(self._starts(w, *ends) for w in forms):
                    column = factor_of(*ends).tree
                    matrix = tree_of({word[k:-k]: c for word, c in forms.items()}, shape(column) * 2)
                    if not any(letter.is_vector for word in forms for letter in word[k:-k]):
                        yield partial(self._as_a_form, term, matrix, column)
        elif traces and not forms:
            sizes = {shape(factor_of(word).tree) for word in traces}
            if len(sizes) == 1 and bases(context, matrix := tree_of(traces, *sizes)):
                yield partial(self._as_a_trace, term, matrix, rest)

    def _starts(self, word: Word, end: Word) -> bool:
        return self.rewriting.readings_of(word, False)[-1][-len(end) :] == end

    def _as_a_form(self, term: Expr, matrix: Expr, column: Expr, steps: int = 1) -> Theorem | None:
        needed(self.context.holds(psd(matrix)) or at_every_eigenvalue(self.context, "is_psd", matrix))
        return self._without(term, ONE, partial(self._square, column, matrix), steps)

    def _as_a_trace(self, term: Expr, matrix: Expr, rest: Form) -> Theorem | None:
        """The logarithm of a determinant is the trace of a logarithm, and the rank counts eigenvalues."""
        context, sizes = self.context, shape(matrix)
        [base, *_], weight = bases(context, matrix), Form.number(0)
        for atom in rest.atoms:
            tree, c = atom.tree, rest.by_powers(atom).get(1)
            if c and tree.op == "log" and tree.args[0].op == "det" and shape(tree.args[0].args[0]) == sizes:
                matrix += c.tree * call("logm", *tree.args[0].args)
            elif c and tree is call("rank", base):
                weight = c
            else:
                continue
            rest -= c * normal_form(tree)
        matrix += (rest / normal_form(sizes[0])).cancelled().tree * Call("eye", sizes[:1])
        if weight:
            theorem = needed(at_every_eigenvalue(context, "with_the_rank", matrix, A=base, c=weight.tree))
        else:
            needed(at_every_eigenvalue(context, "is_psd", matrix, A=base))
            theorem = law(context, "semidefinite.psd_trace", A=matrix)
        return self._without(term, ONE, lambda: theorem, 1)

    # One vector at a time

    def _eliminations(self, term: Expr, forms: Words, steps: int) -> Iterator[Attempt]:
        """The least value over one vector. It is at another vector, or where the inverse of its block says."""
        vectors = dict.fromkeys(
            letter._replace(is_transposed=False) for word in forms for letter in (word[0], word[-1])
        )
        blocks = []
        for y in vectors if len(vectors) > 1 else ():
            halves = [
                (each, c / 2) for word, c in forms.items() for each in _both(self.rewriting.readings_of(word, False))
            ]
            row = summed((word[1:], c) for word, c in halves if word[0].atom == y.atom)
            block = {word[:-1]: c for word, c in row.items() if word[-1] == y}
            if block and (others := {word: c for word, c in row.items() if word[-1] != y}):
                blocks.append((len(block), y, block, others))
        for _, y, block, others in sorted(blocks, key=lambda each: each[:2]):
            vector, sizes = y.atom.tree, shape(y.atom.tree)
            matrix = canonical(tree_of(block, sizes * 2))
            if block.keys() == {()}:
                continue
            column = tree_of(others, sizes)
            inverses = [each for each in letters_in(term) if each.op == "inv" and shape(each) == sizes * 2]
            points = [z.atom.tree for z in vectors if z != y and shape(z.atom.tree) == sizes]
            points += [each * z for each in inverses for z in points]
            least = [z for z in points if not self.rewriting.reduced(words_of(matrix * z + column), [])]
            if least or self.context.holds(pd(matrix)):
                shifted = vector - least[0] if least else vector + _inverse(matrix) * column
                yield partial(self._as_a_form, term, matrix, shifted, steps)

    # One word at a time

    def _around(
        self, term: Expr, terms: Words, word: Word, reading: Word, is_traced: bool, is_longest: bool, steps: int
    ) -> Iterator[Attempt]:
        """Reads a word as ``transpose(L)*g*L*h``, where g and h are words of cones, or are empty."""
        c, leads = terms[word], self.leads
        for (middle, g, a), (outer, h, b) in product(leads, leads if is_traced else leads[:1]):
            size, odd = divmod(len(reading) - len(g) - len(h), 2)
            left = reading[size + len(g) : 2 * size + len(g)]
            if size < 0 or odd or not (size or g) or reading != self._mirror(left) + g + left + h:
                continue
            weight, is_whole = (c / (a * b)).cancelled(), not middle or len(words_of(middle)) == 1
            sizes = shape(factor_of(left or g).tree)
            plain = tree_of({left: UNIT}, sizes)
            options = [plain] * is_longest
            if is_whole and not h and (cross := self._cross(terms, word, self._mirror(left), g, is_traced, sizes)):
                options.insert(0, plain + cross / (2 * c.tree))
                if is_traced and len(words_of(cross)) == 1 and is_longest:  # The other square may be the same trace.
                    yield partial(
                        self._without, term, c.tree / 2, partial(self._square, plain + cross / c.tree, middle), steps
                    )
            for option in options:
                yield partial(self._without, term, weight.tree, partial(self._square, option, middle, outer), steps)
                if middle and middle.op == "inv" and not is_traced:
                    yield partial(self._by_the_conjugate, term, -weight.tree, middle, option, steps)

    def _mirror(self, word: Word) -> Word:
        return self.rewriting.readings_of(word, False)[-1]

    def _cross(
        self, terms: Words, own: Word, start: Word, g: Word, is_traced: bool, sizes: tuple[Expr, ...]
    ) -> Expr | None:
        """What completes the square: the rest of each other word that starts in the same way."""
        found, lacking = {}, {}
        for word, c in terms.items():
            for each in self.rewriting.readings_of(word, is_traced) if word != own else ():
                rest = each[len(start) :]
                is_a_square = each[len(each) - len(start) :] == self._mirror(start) and start and not is_traced
                if each[: len(start)] == start and not is_a_square:
                    if rest[: len(g)] == g and (is_traced or rest[len(g) :]):
                        found[rest[len(g) :]] = c
                        break
                    if len(g) == 1 and start and len(word) < len(own):
                        lacking[rest] = c
                        break
        parts = [tree_of(found, sizes)] * bool(found)
        if lacking and not found and self.context.holds(pd(factor_of(g).tree)):
            parts.append(_inverse(factor_of(g).tree) * tree_of(lacking, sizes))
        return parts[0] if parts else None

    def _by_the_conjugate(self, term: Expr, c: Expr, inverse: Expr, y: Expr, steps: int) -> Theorem:
        """``dot(y, inv(A)*y)`` is the greatest value of ``2*dot(z, y) - dot(z, A*z)``."""
        context = self.context
        needed(self._sign(less(0, c)))
        bound = right_side(simplified(context, term / c + call("dot", y, inverse * y)))

        def for_each_vector(there: Context, goal: Expr) -> Theorem:
            if not isinstance(goal, Binder):
                return plainly(there, goal)
            z = there.fresh("z", goal.variable.sort, goal, term)
            needed(_Search(there, self.trees, None).shown(body_at(goal, z).args[1], steps - 1))
            return there.by(rules.generalisation, goal, z)

        found = law(context, "semidefinite.conjugate", for_each_vector, A=inverse.args[0], y=y, c=bound).conclusion
        slack = from_rows(context, at_most(0, found.args[1] - found.args[0]), (1, context.prove(found)))
        return needed(self._without(term, c, lambda: slack, 1))


def _inverse(matrix: Expr) -> Expr:
    return matrix.args[0] if matrix.op == "inv" else call("inv", matrix)


def _both(readings: list[Word]) -> tuple[Word, Word]:
    return readings[0], readings[-1]
