"""Turns the author's steps into steps of the kernel."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial, reduce

from ...errors import InputError
from ...guidance import Apply, Guidance, Have, Induction, Let, Obtain, Take, Use, Values
from ...kernel import rules
from ...kernel.theorem import Rejected, Step, Theorem
from ...semantics.lemmas import lemma_statement
from ...syntax.steps import chain_of, is_continuation
from ...syntax.tokens import tokenize
from ...tactics.known_results import prefix
from ...tactics.matching import match
from ...terms.build import body_at, substitute
from ...terms.logic import all_of, at_most, conjuncts, for_all, implies
from ...terms.sets import constraints, integer_range
from ...terms.sorts import IllSorted, sort_of
from ...terms.text import abridged
from ...terms.tree import INFINITY, MINUS_INFINITY, Binder, Expr, Kind, Symbol, fresh
from ...terms.variables import Variable
from .scope import Premise, Scope, own_step, parts_of
from .searches import quickly
from .shortcuts import restated
from .showing import Gap, by_rule, shown


@dataclass(frozen=True)
class _Place:
    """Where a list of steps stands in the proof, and which of them is next."""

    number: int = 1
    outer: str = ""
    goal: str = "the claim"
    within: str = "its proof"

    def __str__(self) -> str:
        return f"step {self.outer}{self.number} of {self.within}"

    def next(self) -> "_Place":
        return replace(self, number=self.number + 1)

    def inside(self) -> "_Place":
        return _Place(1, f"{self.outer}{self.number}.", str(self), self.within)


class _BadStep(InputError):
    """It names its step already."""


@contextmanager
def _reading(place: _Place) -> Iterator[None]:
    try:
        yield
    except _BadStep:
        raise
    except InputError as error:
        raise _BadStep(f"In {place}: {error.cause}", error.remedy, error.text, error.position) from None
    except (Rejected, IllSorted) as error:
        remedy = "Give each variable a value of its own sort and dimensions."
        raise _BadStep(f"In {place}: {getattr(error, 'cause', error)}", remedy) from None


@dataclass(frozen=True)
class Follower:
    references: Mapping[str, str]
    barred: Mapping[str, str]

    def proof(self, scope: Scope, goal: Expr, steps: Guidance, place: _Place | None = None) -> Theorem:
        """The goal's own ``ForAll`` is opened for the steps, unless an induction is to run over all of it."""
        place, chain = place or _Place(), list[str]()
        for position, step in enumerate(steps):
            rest, is_outer = steps[position + 1 :], isinstance(step, Induction) and step.variable in scope.names
            if goal.op == "Implies" or (goal.op == "ForAll" and not is_outer):
                return self._opened(scope, goal, steps[position:], place)
            with _reading(place):
                match step:
                    case Have():
                        scope, chain = self._have(scope, step, chain, place)
                    case Use():
                        scope, chain = self._use(scope, step, place), []
                    case Apply():
                        scope, chain = _applied(scope, step, place), []
                    case Let(values):
                        for name, text in values:
                            names = scope.names.naming(scope.names.new_name(name), scope.names.value(text))
                            scope = replace(scope, names=names)
                    case Take(values):
                        return self._take(scope, goal, values, rest, place)
                    case Obtain():
                        return self._obtain(scope, goal, step, rest, place)
                    case Induction():
                        return self._induction(scope, goal, step, rest, place)
            place = place.next()
        if goal.op in ("ForAll", "Implies") and not restated(scope, goal):
            return self._opened(scope, goal, (), place)
        return shown(scope, goal, place.goal + f", after step {place.outer}{place.number - 1}," * (place.number > 1))

    def _opened(self, scope: Scope, goal: Expr, steps: Guidance, place: _Place) -> Theorem:
        if not isinstance(goal, Binder):
            inner = self.proof(scope.supposing(goal.args[0]), goal.args[1], steps, place)
            return Theorem(Step(rules.implication, goal), [inner])
        x, [domain] = fresh(goal.variable, goal.variable.sort, goal, *_symbols(scope)), goal.args
        there = scope.supposing(*constraints(x, domain), variables=[Variable.within(x, domain)])
        return Theorem(Step(rules.generalisation, goal, x), [self.proof(there, body_at(goal, x), steps, place)])

    def _have(self, scope: Scope, step: Have, chain: list[str], place: _Place) -> tuple[Scope, list[str]]:
        """Each link of a chain is a step of its own, unless the whole has a proof."""
        text, continues = step.statement, is_continuation(step.statement)
        if continues and len(chain) < 3:
            raise InputError("There is no relation for this to continue", "Write its left side.", text, 0)
        names, outer = scope.names.with_domains(step.over), len(scope.names.variables)
        text, domains, given = names.in_plain(f"{chain[-1]} {text}" if continues else text, step.given)
        names, chain = names.with_domains(domains), chain_of(text)
        links = {text: names.formula(text, given, outer)}
        if len(chain) > 3 and not step.proof and not step.name:
            texts = (" ".join(chain[start : start + 3]) for start in range(0, len(chain) - 2, 2))
            links = {link: names.formula(link, given, outer) for link in texts}
        for link, formula in links.items():
            if step.proof or (formula.op in ("ForAll", "Implies") and not restated(scope, formula)):
                theorem = self.proof(scope.afresh(), formula, step.proof, place.inside())
            else:
                theorem = shown(scope, formula, str(place), link)
            scope = scope.calling(step.name, theorem) if step.name else scope
            scope = scope.knowing(Theorem(Step(rules.remark, "the above", formula), [theorem]), continues)
            continues = True
        return scope, chain

    def _use(self, scope: Scope, step: Use, place: _Place) -> Scope:
        own = own_step(step.claim)
        name = own if own in scope.premises else self.references.get(step.claim, step.claim)
        if name not in scope.premises:
            raise Gap(f"{place} uses {name}, which {self.barred.get(name, 'does not hold within the induction.')}")
        premise = scope.premises[name]
        theorem, pending = premise.theorem, _values_for(scope, premise, step.values)
        while (formula := theorem.conclusion).op == "Implies" or pending:
            if formula.op != "Implies":
                theorem = by_rule(scope, str(place), rules.instance, formula, pending.pop(0), given=[theorem])
            elif formula.args[0].op == "and":
                conditions = by_rule(scope, str(place), rules.conjunction, formula.args[0])
                theorem = Theorem(Step(rules.modus_ponens, formula), [theorem, conditions])
            else:
                theorem = by_rule(scope, str(place), rules.modus_ponens, formula, given=[theorem])
        return scope.knowing(Theorem(Step(rules.remark, premise.label, formula), [theorem]))

    def _take(self, scope: Scope, goal: Expr, values: Values, rest: Guidance, place: _Place) -> Theorem:
        if not values:
            return self.proof(scope, goal, rest, place.next())
        (name, text), wanted = values[0], abridged(goal, 200)
        if not isinstance(goal, Binder) or goal.op != "Exists":
            remedy = "For an abbreviation, write let(...). For a part of the claim, state that part with have(...)."
            raise InputError("What is to be shown does not start with Exists", remedy, wanted)
        x = goal.variable
        if tokenize(name)[0] != x.name:
            raise InputError(f"What is to exist next is {x}, not {name}", f"Write take({x}=...).", wanted)
        value = scope.names.value(text, x.sort)
        Step(rules.witness, goal, value)  # Refuses a value of another sort before any search.
        there = scope if x.sort.parameters else replace(scope, names=scope.names.naming(x.name, value))
        inner = self._take(there, body_at(goal, value), values[1:], rest, place)
        return by_rule(scope, str(place), rules.witness, goal, value, given=[inner])

    def _obtain(self, scope: Scope, goal: Expr, step: Obtain, rest: Guidance, place: _Place) -> Theorem:
        """With no step before, it is a hypothesis that says what exists."""
        assumed = [Theorem(Step(rules.assumption, each)) for each in scope.hypotheses if each.op == "Exists"]
        source = [*assumed, *scope.facts][-1] if assumed or scope.facts else None
        if not source or not isinstance(formula := source.conclusion, Binder) or formula.op != "Exists":
            raise InputError("The step before does not say that something exists", "State Exists(...) first.")
        x, [domain] = Symbol(scope.names.new_name(step.variable), formula.variable.sort), formula.args
        chosen = Theorem(Step(rules.assumption, body_at(formula, x)))
        there = scope.supposing(*constraints(x, domain), chosen.conclusion, variables=[Variable.within(x, domain)])
        premises = {
            key: each._replace(theorem=chosen) if each.theorem.conclusion is formula else each
            for key, each in scope.premises.items()
        }
        there = replace(there, premises=premises).knowing(chosen)
        inner = self.proof(there.calling(step.name, chosen) if step.name else there, goal, rest, place.next())
        return Theorem(Step(rules.choice, formula, x, goal), [source, inner])

    def _induction(self, scope: Scope, goal: Expr, step: Induction, rest: Guidance, place: _Place) -> Theorem:
        """The hypotheses about the variable become conditions of what is proved for each of its values."""
        variable = _counter(scope, step.variable)
        n, low = variable.symbol, variable.domain.args[0]
        conditions = [each for each in scope.hypotheses if n in each.free and each is not at_most(low, n)]
        cases = [reduce(lambda inner, condition: implies(condition, inner), reversed(conditions), goal)]
        for _ in range(step.order):
            cases.append(substitute(cases[-1], {n: n + 1}))
        whole = for_all(n, integer_range(low, INFINITY), all_of(*cases[:-1]))

        first = []
        for offset, case in enumerate(cases[:-1]):
            value = low + offset if offset else low
            there, name = _moved(scope, n, value), f"the base case {n} = {abridged(value)}"
            at = _Place(goal=f"{name} of {place}", within=f"{name} of {place}")
            there = replace(there, names=there.names.naming(n.name, value))
            first.append(self.proof(there, substitute(case, {n: low}), step.base, at))

        there = _moved(scope, n, n + step.order, Variable.closed(n, low, INFINITY))
        last, supposed = cases[-1], list[Expr]()
        for _ in conditions:
            supposed.append(last)
            there, last = there.supposing(last.args[0]), last.args[1]
        earlier = parts_of(Theorem(Step(rules.assumption, whole.body)))
        there = _with_earlier_cases(there.supposing(whole.body), earlier, len(conditions))
        at = replace(place.next(), goal=f"the induction step of {place}")
        theorem = self.proof(there, last, rest, at)
        for formula in reversed(supposed):
            theorem = Theorem(Step(rules.implication, formula), [theorem])

        ends = [_joined(body_at(whole, low), first), _joined(body_at(whole, n + 1), [*earlier, theorem])]
        theorem = by_rule(scope, str(place), rules.induction, whole, n, given=ends)
        theorem = Theorem(Step(rules.remark, f"induction on {n}", whole), [theorem])
        theorem = _joined(cases[0], [by_rule(scope, str(place), rules.instance, whole, n, given=[theorem])])
        for condition in conditions:
            assumed = Theorem(Step(rules.assumption, condition))
            theorem = Theorem(Step(rules.modus_ponens, theorem.conclusion), [theorem, assumed])
        return theorem


def _symbols(scope: Scope) -> list[Symbol]:
    return [variable.symbol for variable in scope.names.variables]


def _applied(scope: Scope, step: Apply, place: _Place) -> Scope:
    if not (lemma := lemma_statement(step.lemma)):
        raise InputError(f"There is no lemma named {step.lemma!r}", "Write its name as --explain prints it.")
    named, values = {tokenize(name)[0]: text for name, text in step.values}, dict[Symbol, Expr]()
    if named.keys() != {x.name for x in lemma.symbols}:
        remedy = f"Give a value for each of {', '.join(x.name for x in lemma.symbols)}, and for nothing else."
        raise InputError(f"These are not the variables of {step.lemma}", remedy)
    for x in lemma.symbols:
        values[x] = scope.names.value(named[x.name], x.sort.map(partial(substitute, values=values)))
    return scope.knowing(by_rule(scope, str(place), rules.lemma, step.lemma, tuple(values.values())))


def _values_for(scope: Scope, premise: Premise, texts: Values) -> list[Expr]:
    """For its first variables, in order. A dimension is read off the values, and any other is its namesake here."""
    variables, named = prefix(premise.theorem.conclusion)[0], {tokenize(name)[0]: text for name, text in texts}
    if unknown := named.keys() - {x.name for x in variables}:
        remedy = f"Its variables are {', '.join(x.name for x in variables)}." if variables else "Give it no values."
        if premise.theorem.conclusion.op == "Exists":
            remedy = "Use it with no values, obtain(...) its constant, and then use it again."
        raise InputError(f"There is no variable {min(unknown)} in {premise.label}", remedy)
    values: dict[Symbol, Expr] = {}
    for x in variables:
        if x.name in named or (x.name in premise.declared and x.name in scope.names):
            sort = x.sort.map(partial(substitute, values=values))
            values[x] = value = scope.names.value(named.get(x.name, x.name), sort)
            for size, found in zip(x.sort.sizes, sort_of(value).sizes, strict=False):
                values |= {d: v for d, v in (match(size, found, variables) or {}).items() if d.name not in named}
    needed = variables[: max((n for n, x in enumerate(variables, start=1) if x.name in named), default=0)]
    if missing := [x for x in needed if x not in values]:
        raise InputError(f"There is no {missing[0]} here for {premise.label}", f"Give a value, as in {missing[0]}=...")
    count = next((n for n, x in enumerate(variables) if x not in values), len(variables))
    return [values[x] for x in variables[:count]]


def _counter(scope: Scope, name: str) -> Variable:
    integers = {v.symbol.name: v for v in scope.names.variables if v.symbol.kind is Kind.INTEGER}
    if not (variable := integers.get(name)):
        remedy = f"Choose one of {', '.join(integers)}." if integers else 'Declare one, as in "n in 0..oo".'
        raise InputError(f"{name!r} is not an integer variable here", remedy)
    if variable.low is MINUS_INFINITY:
        raise InputError(f"{name} has no least value", f'Start from one, as in "{name} in 0..oo".')
    if sized := [x for x in _symbols(scope) if x is not variable.symbol and variable.symbol in x.free]:
        remedy = f'Declare {sized[0]} as a sequence, as in "{sized[0]} in 1..oo -> reals".'
        raise InputError(f"{name} is a dimension of {sized[0]}", remedy)
    return variable


def _moved(scope: Scope, n: Symbol, value: Expr, counter: Variable | None = None) -> Scope:
    """Without what was assumed or shown of n. The other domains are those at the value, and n ranges as the counter."""
    moved = (
        counter if v.symbol is n else v.map(lambda end: substitute(end, {n: value})) for v in scope.names.variables
    )
    hypotheses = (*(each for each in scope.hypotheses if n not in each.free), *(counter.bounds if counter else ()))

    def remains(theorem: Theorem) -> bool:
        is_about_n = n in theorem.conclusion.free and not counter
        return not is_about_n and all(n not in each.free or each in hypotheses for each in theorem.hypotheses)

    premises = {name: premise for name, premise in scope.premises.items() if remains(premise.theorem)}
    names = replace(scope.names, variables=tuple(filter(None, moved)))
    standing, facts = (tuple(filter(remains, each)) for each in (scope.standing, scope.facts))
    return Scope(names, hypotheses, premises, standing, facts, effort=scope.effort)


def _with_earlier_cases(scope: Scope, earlier: list[Theorem], conditions: int) -> Scope:
    """Each with its conditions discharged, where they follow from those of the next case."""
    found = []
    for theorem in (each for each in earlier if conditions or each.conclusion.op == "ForAll"):
        for _ in range(conditions):
            if not (condition := quickly(scope, theorem.conclusion.args[0])):
                break
            theorem = Theorem(Step(rules.modus_ponens, theorem.conclusion), [theorem, condition])
        found.append(theorem)
    return replace(scope, standing=(*scope.standing, *found))


def _joined(formula: Expr, theorems: list[Theorem]) -> Theorem:
    """A formula whose parts are among those of the theorems."""
    known = {part.conclusion: part for theorem in theorems for part in parts_of(theorem)}
    parts = [known[part] for part in conjuncts(formula)]
    return Theorem(Step(rules.conjunction, formula), parts) if formula.op == "and" else parts[0]
