"""A theorem as a proof to be read: numbered steps, each with the hypotheses, earlier steps and lemma that it uses.

A step gets a line if a tactic named it, or if its rule is more than bookkeeping. Routine side conditions get none.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import count

from ..kernel import rules
from ..kernel.algebra import Term, gap
from ..kernel.intervals import Intervals
from ..kernel.theorem import Premise, Theorem
from ..oracles import consult
from ..polynomial.normal import canonical, standardised
from ..semantics.lemmas import lemma_statement
from ..terms.build import substitute
from ..terms.logic import RELATIONS, all_of
from ..terms.text import PRODUCT, SUM
from ..terms.tree import FALSE, ZERO, Binder, Call, Expr, Number, Symbol, walk
from ..theory.lemmas import find
from .notation import Names, is_indicator, written
from .routine import is_bookkeeping, is_formality, is_linear, is_plain_casework, remainder, routine_parts

_SPLITS = (rules.cases, rules.true_or_false)
_WITH_SIDE_CONDITIONS = (rules.instance, rules.within_domain)
_WITHOUT_SIDE_CONDITIONS = (
    *_SPLITS,
    rules.combination,
    rules.intervals,
    rules.contradiction,
    rules.witness,
    rules.choice,
)
_WORDS = {
    "independent_parts": "grouping independent variables",
    "ranges": "interval arithmetic",
    "factors": "the signs of the factors",
    "coefficients": "the signs of the coefficients",
    "closed form": "putting in the closed form",
    "combination": "algebra",
    "congruence": "substitution",
    "simplification": "algebra",
    "conjunction": "its parts",
    "intervals": "interval arithmetic",
    "differentiation": "the rules of differentiation",
    "higher_derivative": "the rules of differentiation",
    "selected_branch": "the definition in pieces",
    "within_domain": "being defined",
    "cover": "interval arithmetic on a cover by boxes",
    "contact": "Taylor's theorem",
    "least_bound": "the definition of the extremum",
    "extremum_is_a_bound": "the definition of the extremum",
    "some_branch": "the definition in pieces",
    **dict.fromkeys(("cases", "true_or_false", "disjunction"), "cases"),
}
_STRATEGIES = ("monotonicity", "expectation", "extremum", "ranges", "cases")
"""These name the plan of a proof. Its last step only adds up, or substitutes, what the plan has given."""
_LINEARITY = re.compile(r"expectations\.[a-z]+_(linearity|constant|congruence)")


def method_of(theorem: Theorem) -> str:
    """The name of its outermost step."""
    for each in [theorem] if theorem.step.rule is rules.remark else reversed(list(theorem.derivation())):
        if each.step.rule is rules.remark:
            return each.step.data[0]
        if each.step.rule is rules.oracle and (account := consult(*each.step.data)):
            return account.method
    return "evident"


def explained(theorem: Theorem, hypotheses: Sequence[Expr] = ()) -> list[str]:
    """The lines of the proof. Those within a case, or about an arbitrary value, are indented under its heading."""
    proof = _Proof(theorem)
    used = sorted(theorem.hypotheses.difference(hypotheses), key=str)
    used += [each for each in dict.fromkeys(hypotheses) if each in theorem.hypotheses]
    if used:
        proof.write(f"Assume {proof.assume(used)}.")
    try:
        proof.state(theorem, always=True)
    except RecursionError:
        return ["The proof is nested too deeply to print. Its certificate holds every step."]
    return [*proof.lines, *map(_quoted, proof.lemmas)]


class _Proof:
    def __init__(self, theorem: Theorem) -> None:
        self.lines: list[str] = []
        self.lemmas: dict[str, None] = {}
        self._theorem, self._depth = theorem, 0
        self._last = "", "", 0
        self._claim, self._names = theorem.conclusion, Names(theorem.conclusion)
        self._steps, self._hypotheses = count(1), count(1)
        self._assumed: dict[Expr, str] = {}
        self._stated: dict[Expr, list[tuple[frozenset[Expr], str]]] = defaultdict(list)
        self._reasons: dict[Theorem, list[str]] = {}

    @cached_property
    def _routine(self) -> set[Theorem]:
        return routine_parts(self._theorem)

    def write(self, line: str) -> None:
        self.lines.append("  " * self._depth + line)

    def assume(self, formulas: Iterable[Expr]) -> str:
        labelled = {formula: f"(H{next(self._hypotheses)})" for formula in formulas}
        self._assumed |= labelled
        return _listed([f"{label} {self._names.written(formula)}" for formula, label in labelled.items()])

    def state(self, theorem: Theorem, always: bool = False) -> list[str]:
        """The label of a line that states it, which is written if there is none. What is plain needs no line."""
        formula = theorem.conclusion
        if not always and (known := self._known(theorem)) is not None:
            return known
        names, inner = _unwrapped(theorem)
        if (known := self._known(inner)) and not always:
            return known
        reason, details = (f"by {known[0]}", []) if known else self._justified(inner, names)
        is_as_typed = formula is self._claim and len(self.lines) < 2
        shown = all_of(*(part for part in formula.args if not is_formality(part))) if formula.op == "and" else formula
        formula_text = written(formula, is_tidy=True) if is_as_typed else self._names.written(shown)
        if formula_text == self._last[0] and self._last[2] == len(self.lines):
            return [self._last[1]]  # It differs from the line above only in what is not written.
        label = f"({next(self._steps)})"
        text = (
            "The claim holds"
            if formula is self._claim and self._depth
            else "This is impossible"
            if formula is FALSE
            else formula_text
        )
        if self._depth and formula.op in RELATIONS and all(isinstance(side, Number) for side in formula.args):
            text, reason = "This is plain", f"as it reads {formula_text}"
        self.write(f"{label} {text}, {reason}{':' if details else '.'}")
        for line in details:
            self.write(f"  {line}")
        self._names.note(formula, formula_text, label)
        self._stated[formula].append((theorem.hypotheses, label))
        self._last = formula_text, label, len(self.lines)
        return [label]

    def _known(self, theorem: Theorem) -> list[str] | None:
        formula = theorem.conclusion
        if formula in self._assumed:
            return [self._assumed[formula]]
        if is_formality(formula) or _is_plain(formula):
            return []
        return next(([label] for used, label in self._stated[formula] if used <= self._assumed.keys()), None)

    def _cite(self, theorem: Theorem) -> list[str]:
        """The labels of the lines from which it follows by bookkeeping."""
        if (known := self._known(theorem)) is not None:
            return known
        if not is_bookkeeping(theorem) or theorem.step.rule is rules.remark or _is_quoted(theorem):
            return self.state(theorem)
        if theorem not in self._reasons:
            self._reasons[theorem] = self._grounds(theorem)
        return self._reasons[theorem]

    def _grounds(self, theorem: Theorem) -> list[str]:
        """Write what a step rests on, and give the labels."""
        rule, slopes = theorem.step.rule, self._names.slopes
        labels = [slopes[node][1] for node in walk(theorem.conclusion) if node in slopes] if slopes else []
        pairs = [*zip(theorem.step.inference.premises, theorem.premises, strict=True)]
        if rule is rules.intervals and not is_formality(theorem.conclusion):
            idle = _idle_facts(*theorem.step.data)
            pairs = [pair for pair in pairs if pair[0].formula not in idle]
        if rule is rules.congruence:  # A reader wants the equations before the formula that they simplify.
            pairs.sort(key=lambda pair: all(pair[0].formula is not equation for _, equation in theorem.step.data[1]))
        for wanted, premise in pairs:
            if is_formality(wanted.formula):
                continue
            if wanted.assuming or wanted.arbitrary or rule is rules.induction:
                with self._block(theorem, wanted):
                    labels += self.state(premise, always=True)
            elif rule is rules.combination and _is_linearity(premise):
                labels += self._grounds(_unwrapped(premise)[1])
            elif premise.conclusion in self._assumed:
                labels.append(self._assumed[premise.conclusion])
            elif (premise in self._routine or is_linear(premise)) and _is_a_side_condition(premise, theorem):
                labels += self._known(premise) or [*map(self._assumed.__getitem__, premise.hypotheses)]
            elif rule is rules.intervals and _is_a_derived_bound(premise):
                labels += self._known(premise) or [label for each in premise.premises for label in self._cite(each)]
            elif rule is rules.combination and not is_bookkeeping(theorem):  # Its identity shows each factor.
                labels += self.state(premise)
            else:
                labels += self._cite(premise)
        return _in_order(labels)

    @contextmanager
    def _block(self, theorem: Theorem, premise: Premise) -> Iterator[None]:
        outer = dict(self._assumed), dict(self._names.in_scope), dict(self._names.slopes)
        rule, x = theorem.step.rule, premise.arbitrary
        assumed = self.assume(each for each in premise.assuming if not is_formality(each))
        self._assumed = dict.fromkeys(premise.assuming, "") | self._assumed
        if rule in _SPLITS:
            self.write(f"Case {assumed}:")
        elif rule is rules.induction and x is None:
            whole = theorem.step.data[0]
            self.write(
                f"Base case, {whole.variable} = {written(whole.args[0].args[0])}{assumed and f', if {assumed}'}:"
            )
        elif rule is rules.induction:
            self.write(f"Induction step, from {x} to {x} + 1. Assume {assumed}, the induction hypothesis:")
        elif rule is rules.choice:
            self.write(f"Choose {x} with {assumed}:")
        elif x is not None:
            self.write(f"Let {x} be an arbitrary {_sort_of(x)}{assumed and f' with {assumed}'}:")
        else:
            self.write(f"Suppose {assumed}:")
        self._depth += 1
        yield
        self._depth -= 1
        self._last = "", "", 0
        self._assumed, self._names.in_scope, self._names.slopes = outer

    def _justified(self, theorem: Theorem, names: list[str]) -> tuple[str, list[str]]:
        """Why a step holds, in a clause; and any lines that are to follow it."""
        rule, data, details = theorem.step.rule, theorem.step.data, list[str]()
        if rule is rules.true_or_false and self._depth and (levels := _levels_of_indicators(theorem)):
            given = _in_order(map(self._assumed.__getitem__, theorem.hypotheses))
            whether = _listed([f"whether {self._names.written(level)}" for level in levels])
            return f"by the cases of {whether}{f', from {_listed(given)}' * bool(given)}", details
        if rule is rules.lemma:
            return self._by_a_lemma(theorem), details
        grounds = _listed(self._grounds(theorem))
        names = [name for name in names if name not in _STRATEGIES and rule not in _SPLITS]
        if rule is rules.combination and any(map(_is_linearity, theorem.premises)):
            names = ["the linearity of expectation"]
        elif rule is rules.oracle and (account := consult(*data)):
            names, details = (
                [f"the oracle {data[0]} ({account.method})"],
                [line for line in account.lines if not line.startswith(f"{data[1]}, by ")],
            )
        elif rule is rules.evaluation:
            names = ["exact or ball arithmetic"]
        elif rule is rules.intervals and theorem.conclusion.op == "==":
            names = ["algebra"]
        elif rule is rules.witness:
            names = [f"taking {data[0].variable} = {written(data[1])}"]
        elif rule is rules.combination and not is_bookkeeping(theorem):
            details = _identity(self._names, *data)
        if not names and is_bookkeeping(theorem) and rule.__name__ not in _WORDS:
            return f"by {grounds or 'its form'}", details
        [name] = names or [rule.__name__]
        return f"by {_WORDS.get(name, name)}{grounds and f', from {grounds}'}", details

    def _by_a_lemma(self, theorem: Theorem) -> str:
        """The values that cannot be read off its instance are given. A function to be differentiated gets a name."""
        name, values = theorem.step.data
        statement, self.lemmas[name] = lemma_statement(name), None
        assert statement
        chosen, clauses = dict(zip(statement.symbols, values, strict=True)), []
        differentiates = any(node.op == "Derivative" for node in walk(*statement.conditions))
        for x, value in chosen.items():
            if isinstance(value, Binder) and value.op == "Lambda" and not name.startswith("expectations."):
                if differentiates and (definition := self._names.define(value)):
                    self.write(f"Let {definition}.")
                own = self._names.of(value)
                clauses.append(f"{x} = {own}" if own else f"{x}({value.variable}) = {written(value.body)}")
            elif differentiates and x not in statement.formula.free:
                clauses.append(f"{x} = {written(value)}")
        labels, starts = self._grounds(theorem), []
        for condition in statement.conditions if differentiates else ():
            for side in (side for side in condition.args if condition.op in RELATIONS and side.op == "apply"):
                if isinstance(height := canonical(substitute(side, chosen)), Number):
                    starts.append(f"{side} == {height}")
                else:
                    shown = (each for each in theorem.premises if each.conclusion is substitute(condition, chosen))
                    labels += [label for each in shown for label in self.state(each)]
        parts = [(" with ", clauses), (", where ", starts), (", from ", _in_order(labels))]
        return f"by Lemma {name}" + "".join(words + _listed(items) for words, items in parts if items)


def _in_order(labels: Iterable[str]) -> list[str]:
    return sorted(set(labels) - {""}, key=lambda label: (label[1] != "H", len(label), label))


def _idle_facts(goal: Expr, facts: tuple[Expr, ...]) -> list[Expr]:
    """A step by ranges is given every bound that is near. These can all be left out."""
    idle: list[Expr] = []
    for fact in facts if facts[1:] else ():
        if Intervals(other for other in facts if other is not fact and other not in idle).shows(goal):
            idle.append(fact)
    return idle


def _is_linearity(theorem: Theorem) -> bool:
    step = _unwrapped(theorem)[1].step
    return step.rule is rules.lemma and bool(_LINEARITY.fullmatch(step.data[0]))


def _levels_of_indicators(theorem: Theorem) -> list[Expr]:
    """The cases, if it only compares indicators and is plain in each."""
    if not any(map(is_indicator, walk(theorem.conclusion))) or not is_plain_casework(theorem):
        return []
    splits = (each for each in theorem.derivation() if each.step.rule is rules.true_or_false)
    return [*dict.fromkeys(each.step.data[0] for each in splits if not is_formality(each.conclusion))][::-1]


def _is_a_derived_bound(theorem: Theorem) -> bool:
    """A sum of known bounds. On the way to a range, it is enough to name those."""
    if theorem.step.rule is not rules.combination:
        return False
    return all(len(factors) == 1 and factors[0][1] == 1 for _, factors in theorem.step.data[1])


def _is_a_side_condition(premise: Theorem, theorem: Theorem) -> bool:
    rule = theorem.step.rule
    if rule in _WITH_SIDE_CONDITIONS:
        return rule is not rules.instance or premise is not theorem.premises[0]
    if rule is rules.combination and not is_bookkeeping(theorem):  # The plain sign of a factor.
        is_a_factor = any(factors[1:] and premise.conclusion in dict(factors) for _, factors in theorem.step.data[1])
        if is_a_factor and is_linear(premise):
            return True
        inner = _unwrapped(premise)[1]
        are_given = all(each.step.rule is rules.assumption or is_formality(each.conclusion) for each in inner.premises)
        return inner.step.rule is rules.intervals and are_given and premise.conclusion.args[0] is ZERO
    return not is_bookkeeping(theorem) and rule not in _WITHOUT_SIDE_CONDITIONS


def _unwrapped(theorem: Theorem) -> tuple[list[str], Theorem]:
    """The step that does the work, under those that only name or restate it; and the name nearest to it."""
    names: list[str] = []
    while theorem.step.rule in (rules.remark, rules.restatement) or _is_quoted(theorem):
        names += theorem.step.data[:1] if theorem.step.rule is rules.remark else ()
        [theorem] = theorem.premises
    return names[-1:], theorem


def _is_quoted(theorem: Theorem) -> bool:
    """Whether it takes one part of a lemma, whose other parts need not be shown."""
    return theorem.step.rule is rules.conjunct and theorem.premises[0].step.rule is rules.lemma


def _is_plain(formula: Expr) -> bool:
    """As ``0 <= 0``, ``x == x`` and ``0 < pi`` are, given that they are true."""
    if formula.op not in RELATIONS:
        return False
    left, right = formula.args
    is_sign = ZERO in formula.args and not formula.free and formula.size < 5 and formula.op != "=="
    is_same = left is right or (isinstance(left, Binder) and standardised(left) is standardised(right))
    return is_sign or is_same or type(left) is type(right) is Number


def _identity(names: Names, goal: Expr, terms: tuple[Term, ...]) -> list[str]:
    """The difference of the two sides, as the sum whose sign the premises give. To add premises up needs no line."""
    summands, rest = [], remainder(goal, terms)
    is_a_sum = all(isinstance(c, Number) and abs(c.value) == 1 and [p for _, p in each] == [1] for c, each in terms)
    if is_a_sum and not rest:
        return []
    is_negative = goal is not FALSE and goal.args[1] is ZERO  # Then the left side itself is shown.
    sign = -1 if is_negative else 1
    for coefficient, factors in terms:
        product = Call("*", (sign * coefficient, *(gap(premise) ** power for premise, power in factors)))
        summands.append(names.written(product, at_least=PRODUCT if terms[1:] else SUM))
    if rest:
        summands.append(str(sign * rest))
    left = names.written(ZERO if goal is FALSE else goal.args[0] if is_negative else gap(goal))
    right = " + ".join(summands).replace("+ -", "- ") or "0"
    return [f"{left} == {right}"] * (left != right)


def _sort_of(x: Symbol) -> str:
    word = x.kind.name.lower()
    return "function" if x.sort.parameters else f"{word} number" if word in ("real", "complex") else word


def _quoted(name: str) -> str:
    lemma = find(name)
    assert lemma
    over = re.sub(r" in partial\((.+?), (\S+)\)", r" any function from part of \1 to \2", lemma.over)
    conditions = [item for item in map(str.strip, lemma.given.split(";")) if item not in ("", "True")]
    of_its_terms = [item for item in conditions if item.startswith("Defined(") and item[8:-1] in lemma.statement]
    given = "; ".join(
        [item for item in conditions if item not in of_its_terms] + ["its terms are defined"] * bool(of_its_terms)
    )
    source = lemma.source and f" ({lemma.source})"
    text = f"Lemma {name}{source}: {lemma.statement}{over and f', for {over}'}{given and f', if {given}'}."
    return re.sub(r"Expect\(Piecewise\(\(1, ([^()]+)\), \(0, True\)\)", r"Prob(\1", text)


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else "".join(items)
