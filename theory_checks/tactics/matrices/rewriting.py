"""Rewriting words by equations between arrays. Completion finds the further equations that overlapping ones give."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from ...kernel import rules
from ...kernel.theorem import Rejected, Theorem
from ...polynomial.forms import Form, total
from ...polynomial.linear_algebra import Letter, Word, Words, flip, summed
from ...polynomial.normal import normal_form
from ...semantics.definedness import defined
from ...terms.arithmetic import add
from ...terms.build import call
from ...terms.kinds import kind
from ...terms.logic import equal, unequal
from ...terms.sorts import shape, sort_of
from ...terms.tree import ZERO, Call, Expr, Kind, Symbol, walk
from ..context import Context, Method
from ..rewriting import equal_by_algebra
from .steps import from_rows, whatever_they_are
from .words import UNIT, Factor, degree, factor_of, is_column, is_row, rotations, tree_of, words_of

_MOST_RULES, _MOST_OVERLAPS, _LONGEST_LEAD = 40, 150, 6


@dataclass(eq=False)
class Rule:
    """Some words add up to 0. It is the difference of an equation's sides, or else the sum of uses of other rules."""

    words: Words
    equation: Theorem | None = None
    uses: list["Use"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.lead = max(self.words, key=degree, default=())


class Use(NamedTuple):
    """A multiple of a rule or of its transpose, between two words."""

    c: Form
    left: Word
    rule: Rule
    right: Word
    is_transposed: bool = False
    is_traced: bool = False

    def terms(self) -> Iterator[tuple[Word, Form]]:
        for word, c in self.rule.words.items():
            yield self.left + (flip(word) if self.is_transposed else word) + self.right, self.c * c


class Rewriting:
    """The search makes no theorems. Only the rules that a result rests on are proved."""

    def __init__(self, context: Context, equations: Iterable[Theorem], divisors: Method | None = None) -> None:
        """``divisors`` proves that a coefficient is not 0. Without it, only a rational may lead a rule."""
        self.divisors = divisors
        self.context, self.rules = context, dict[Word, Rule]()
        self._waiting: list[tuple[int, int, list[Use]]] = []
        self._order, self._overlaps = count(), 0
        for equation in equations:
            self.add(equation)

    def add(self, equation: Theorem, with_its_transpose: bool = True) -> None:
        left, right = equation.conclusion.args
        rule = Rule(words_of(left - right), equation)
        self._learn([Use(UNIT, (), rule, ())])
        if with_its_transpose:
            self._learn([Use(UNIT, (), rule, (), is_transposed=True)])

    def multiply_out(self, column: Word) -> None:
        """Each rule with an outer product is applied to this column, with the inner products worked out first."""
        for rule in [*self.rules.values()]:
            if any(map(is_row, rule.lead[1:])) and shape(factor_of(rule.lead).tree)[1:] == shape(
                factor_of(column).tree
            ):
                uses, terms = [Use(UNIT, (), rule, column)], list[tuple[Word, Form]]()
                for word, c in uses[0].terms():
                    k, spent = next((k for k, each in enumerate(word) if is_row(each)), 0), list[Use]()
                    tail = self.reduced({word[k:]: c}, spent) if k else {word: c}
                    terms += [(word[:k] + rest, b) for rest, b in tail.items()]
                    uses += [use._replace(c=-use.c, left=word[:k] + use.left) for use in spent]
                self._learn(uses, terms)

    def complete(self) -> None:
        """Buchberger's algorithm, shortest overlaps first. It need not end, so it is cut short."""
        longest = max([_LONGEST_LEAD, *map(len, self.rules)])
        scale = (longest / _LONGEST_LEAD) ** 2
        while self._waiting and self._overlaps < _MOST_OVERLAPS * scale and len(self.rules) < _MOST_RULES * scale:
            _, _, uses = heappop(self._waiting)
            if all(self.rules.get(use.rule.lead) is use.rule for use in uses):
                self._overlaps += len(uses) - 1
                self._learn(uses, longest=longest)

    def _learn(self, uses: list[Use], terms: Iterable[tuple[Word, Form]] = (), longest: int = 64) -> None:
        spent: list[Use] = []
        words = self.reduced(summed(terms or (term for use in uses for term in use.terms())), spent)
        rule = Rule(words, uses=uses + [use._replace(c=-use.c) for use in spent])
        if len(rule.uses) == 1 and words == uses[0].rule.words:
            rule = uses[0].rule
        lead = rule.lead
        if not 0 < len(lead) <= longest or not self._is_not_0(words[lead]):
            return
        displaced = [self.rules.pop(other) for other in [*self.rules] if _position(lead, other) is not None]
        self.rules[lead] = rule
        for other in self.rules.values():
            self._overlap(rule, other)
            if other is not rule:
                self._overlap(other, rule)
        for other in displaced:
            self._learn([Use(UNIT, (), other, ())])
        heappush(self._waiting, (0, next(self._order), [Use(UNIT, (), rule, (), is_transposed=True)]))

    def _is_not_0(self, c: Form) -> bool:
        return c.rational is not None or bool(self.divisors and self.divisors(self.context, unequal(c.top.tree, ZERO)))

    def _overlap(self, first: Rule, second: Rule) -> None:
        a, b = first.lead, second.lead
        self.context.budget.spend()
        for k in range(1, min(len(a), len(b))):
            if a[-k:] == b[:k] and not (is_row(a[0]) and is_column(b[-1])):
                uses = [Use(second.words[b], (), first, b[k:]), Use(-first.words[a], a[:-k], second, ())]
                heappush(self._waiting, (len(a) + len(b) - k, next(self._order), uses))

    # Reducing. Each adds to ``uses`` what it takes off.

    def reduced(self, words: Words, uses: list[Use]) -> Words:
        pending, found = dict(words), []
        while pending:
            c = pending.pop(word := max(pending, key=degree))
            self.context.budget.spend(4 + len(word) + c.size)
            if (smaller := self._rewritten(word, c, uses)) is None:
                found.append((word, c))
            for each, b in smaller or ():
                if b := (b + pending.pop(each) if each in pending else b).cancelled():
                    pending[each] = b
        return summed(found)

    def _rewritten(self, word: Word, c: Form, uses: list[Use]) -> list[tuple[Word, Form]] | None:
        for lead, rule in self.rules.items():
            if (k := _position(lead, word)) is not None:
                uses.append(use := Use((c / rule.words[lead]).cancelled(), word[:k], rule, word[k + len(lead) :]))
                return [(each, -b) for each, b in use.terms() if each != word]
        row = None
        for k, letter in enumerate(word):
            if is_row(letter):
                row = k
            elif letter.is_vector and row is not None:
                return self._contracted(word[:row], word[row : k + 1], word[k + 1 :], c)
        return None

    def _contracted(self, left: Word, chain: Word, right: Word, c: Form) -> list[tuple[Word, Form]]:
        """A row, some matrices and a column make a number, which is read in the direction that is plainer."""
        if self._mirrored(chain) < chain:
            return [(left + flip(chain) + right, c)]
        return [(left + right, c * normal_form(factor_of(chain).tree))]

    def _mirrored(self, word: Word) -> Word:
        return tuple(self._plain(letter) for letter in flip(word))

    def _plain(self, letter: Letter) -> Letter:
        upright = letter._replace(is_transposed=False)
        rule = self.rules.get((letter,))
        return upright if rule and rule.words.keys() == {(letter,), (upright,)} else letter

    def readings_of(self, word: Word, is_traced: bool) -> list[Word]:
        """The words that give the same number, as far as symmetry shows."""
        both = [word, self._mirrored(word)]
        return list(dict.fromkeys([turn for each in both for turn in rotations(each)] if is_traced else both))

    def traced(self, word: Word, c: Form, size: Expr, uses: list[Use]) -> Form:
        """A multiple of the trace of a word, which may be turned round to bring the ends of a rule together."""
        for turn in rotations(word):
            if is_row(turn[0]):
                return self.reduced({turn: c}, uses).get((), Form.number(0))
        for turn in rotations(word) + rotations(flip(word)):
            spent: list[Use] = []
            words = self.reduced({turn: c}, spent)
            if all(degree(each) < degree(word) for each in words):
                uses += [use._replace(is_traced=True) for use in spent]
                return total(self.traced(each, b, shape(factor_of(turn).tree)[0], uses) for each, b in words.items())
        return c * normal_form(call("trace", tree_of({word: UNIT}, (size, size))))

    # Proving

    def equation(self, term: Expr, value: Expr, uses: list[Use]) -> Theorem:
        """That a term has the value that is left when the uses are taken off."""
        context, goal = self.context, equal(term, value)
        if not uses:
            return self._identity(goal)
        holes: dict[Rule, tuple[Symbol, Expr]] = {}
        for rule in dict.fromkeys(use.rule for use in uses):
            known = self._proved(rule).conclusion
            holes[rule] = context.fresh(f"hole{len(holes)}", sort_of(known.args[0]), goal), known
        pattern = add(*(_placed(use, holes[use.rule][0]) for use in uses))
        step = context.by(rules.congruence, pattern, tuple(holes.values()))
        try:
            return from_rows(context, goal, (1, step))
        except Rejected:
            before, after = step.conclusion.args
            return from_rows(context, goal, (1, step), (1, self._identity(equal(term + after, value + before))))

    def _proved(self, rule: Rule) -> Theorem:
        if not rule.equation:
            sizes = shape(factor_of(rule.lead).tree)
            rule.equation = self.equation(tree_of(rule.words, sizes), Call("zeros", sizes), rule.uses)
        return rule.equation

    def _identity(self, goal: Expr) -> Theorem:
        """The normal form cancels inverses in an order of its own, so it may see an identity only with them named."""
        try:
            return equal_by_algebra(self.context, *goal.args)
        except Rejected:
            inverses = [node for node in walk(goal) if node.op == "inv" and node.free <= goal.free]
            premises = [*map(defined, goal.args)]
            return whatever_they_are(self.context, goal, reversed(inverses), premises, from_rows)


def _placed(use: Use, hole: Symbol) -> Expr:
    middle = Factor(hole, kind(hole) is Kind.VECTOR and is_row(use.rule.lead[0]))
    factors = [*((each,) for each in use.left), None, *((each,) for each in use.right)]
    found = factor_of(())
    for each in reversed(factors):
        found = (factor_of(each) if each else middle.transposed() if use.is_transposed else middle).times(found)
    return use.c.tree * (call("trace", found.tree) if use.is_traced else found.tree)


def _position(part: Word, word: Word) -> int | None:
    if part[0] in word:
        return next((k for k in range(len(word) - len(part) + 1) if word[k : k + len(part)] == part), None)
    return None
