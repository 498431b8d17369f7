"""Each rule rejects a mutated step of a real certificate, unless what the step then proves is still true."""

import json
import re
import sys
from contextlib import suppress
from functools import cache, wraps
from random import Random

import pytest
from hypothesis import settings

from theory_checks.engine import evidence_for
from theory_checks.errors import InputError
from theory_checks.kernel import rules
from theory_checks.kernel.certificates import certificate, replay
from theory_checks.kernel.theorem import RULES, Inference, Rejected, Step, Theorem
from theory_checks.syntax.reading import parse_statement
from theory_checks.terms.kinds import kind
from theory_checks.terms.tree import Binder, Call, Expr, I, Kind, Number, Symbol, walk

from .judge import counterexample

ROUNDS = 2 * settings().max_examples
# statement | domains | conditions | constants
EXAMPLES = """
x*sin(x) + 1/(1 + x) <= 2.2 | x in [0, 2]
x*y*(1 - x - y) + 1/(1 + x) <= 1.01 | x, y in [0, 1]
2*x <= x**2 + 1 | x in reals
sin(x) + tan(x) >= 2*x | x in [0, 1]
x < 0 or sqrt(x) >= 0 | x in reals
x >= 0 or x < -1 | x in [1, 2]
0 < x and x < 3 | x in [1, 2]
x != 0 | x in reals | x < -1 or x > 1
x**3 >= x | x in reals | x == 0 or x > 2
x**2 > 0 | x in reals | 1/x != 3
Max(x, 0) - Max(-x, 0) == x | x in reals
Piecewise((1, x > 0 and 1/x < 2), (2, True)) > 0 | x in reals
Piecewise((1/x, x > 0), (1, True)) > 0 | x in reals
Max(log(x), 0) >= 0 | x in (0, oo)
Abs(asin(x)) >= asin(x) | x in [-1, 1]
sinc(2*x) == sinc(x)*cos(x) | x in reals
Sum(x**k, (k, 0, 2)) == 1 + x + x**2 | x in reals
Mod(n**2, 2) <= n**2 | n in integers
Mod(n**2, 4) <= 1 | n in integers
floor(2**n) == 2**n | n in 0..oo
n < 2**n | n in 0..oo
Derivative(x*sqrt(x), x) == 3*sqrt(x)/2 | x in (0, oo)
Derivative(1/x, (x, 2)) == 2/x**3 | x in (0, oo)
Sup(x*k, k in 1..3) >= 2*x | x in [0, oo)
Sup(x*k, k in 1..3) <= 3*x | x in [0, oo)
Integral(exp(sin(t)), (t, 0, 1)) < 1.64
Limit(exp(-x), x, oo) == 0
exp(1) < 3
x <= C*x**2 | x in [1, oo) | | C in (0, oo)
""".strip().splitlines()
PAIRS = [("<", "<="), ("<=", "=="), ("==", "!="), ("and", "or"), ("+", "*"), ("Max", "Min"), ("sin", "cos")]
PAIRS += [("Defined", "Real"), ("Real", "Integer"), ("ForAll", "Exists"), ("Sup", "Inf"), ("[]", "()"), ("[)", "()")]


@cache
def certificate_of(line):
    formula, *lists = line.split("|")
    statement = parse_statement(formula, *([item for item in each.split(";") if item.strip()] for each in lists))
    *_, evidence = evidence_for(statement)
    return json.loads(json.dumps(certificate(statement, evidence.theorem)))


def made_by_hand():
    """Steps of the rules that tactics seldom need, with their premises assumed."""
    texts = "Piecewise((1, x > 0), (2, x < -1)) > 0", "Increasing(k in 1..3, x*k)", "Table((x, 1), (1 - x, -1)) >= 0"
    pieces, rising, random = (parse_statement(text, "x in reals").formula for text in texts)
    halves, state = parse_statement("ForAll(n in 0..oo, 0 < Iterate(s/2 + k, (s, 1), (k, 1, n)))").formula, Symbol("u")
    coin = "Table((x, 1), (1 - x, -1))"
    parts, whole = (parse_statement(f"Independent({each}, x)", "x in reals").formula for each in (f"1/{coin}", coin))
    for step in [
        Step(rules.independent_parts, parts, whole),
        Step(rules.some_branch, pieces.args[1]),
        Step(rules.unfolding, rising),
        Step(rules.invariance, halves, state, Call("<", (Number(0), state))),
        Step(rules.in_scalars, parse_statement("ForAll(k in 0..2, Max(k, 1)*pi <= 7)").formula),
        Step(rules.folding, rising),
        Step(rules.where_defined, random.body.args[1]),
        Step(rules.almost_everywhere, random, (random,), random.variable),
    ]:
        yield Theorem(step, [Theorem(Step(rules.assumption, premise.formula)) for premise in step.inference.premises])


@cache
def derivations():
    theorems = *(replay(certificate_of(line))[1] for line in EXAMPLES), *made_by_hand()
    return [[*theorem.derivation()] for theorem in theorems]


def leaves(data):
    return [leaf for item in data for leaf in leaves(item)] if isinstance(data, tuple) else [data]


def mutated_node(node, others, random):
    """Something like it: with another number, operator or operand, or inside a function that has a cut or a jump."""
    options = [other for other in others if kind(other) is kind(node)][:3]
    for op in (new for pair in PAIRS for old, new in (pair, pair[::-1]) if old == node.op):
        options.append(
            Binder(op, node.variable, node.body, node.args) if isinstance(node, Binder) else Call(op, node.args)
        )
    if isinstance(node, Call) and len(node.args) > 1:
        options += [Call(node.op, node.args[::-1]), node.args[0]]
    if isinstance(node, Number):
        options += [node + 1, node - 1, -node, node / 2, node * 2]
    elif isinstance(node, Symbol) and node.kind <= Kind.COMPLEX:
        options.append(node.of_kind(Kind((node.kind + 1) % 3)))
    if kind(node) <= Kind.COMPLEX:
        wrapped = [Call(op, (node,)) for op in ("sqrt", "log", "Abs", "floor")]
        options += random.sample([-node, node + 1, Call("/", (Number(1), node)), I * node, *wrapped], 3)
    return random.choice(options or [node])


def replaced(data, old, new, chance, random):
    if isinstance(data, tuple):
        return tuple(replaced(item, old, new, chance, random) for item in data)
    if data is old and random.random() < chance:
        return new
    return data.with_children(replaced(data.children, old, new, chance, random)) if isinstance(data, Expr) else data


def mutated_item(data, random):
    """With an item of some tuple dropped, or an integer or a digit changed."""
    if isinstance(data, int):
        return data + random.choice([-2, -1, 1])
    if isinstance(data, str):
        return re.sub(r"\d", lambda digit: random.choice([digit[0], "0", "1"]), data)
    if not isinstance(data, tuple) or not data:
        return data
    at = random.randrange(len(data))
    inner = [tuple(data[at][:-1])] if isinstance(data[at], tuple) and random.random() < 0.4 else []
    return *data[:at], *(inner or [mutated_item(data[at], random)]), *data[at + 1 :]


def mutant(theorem, derivation, random):
    """The step with other data. Any premise that the certificate lacks is assumed, and so are a few others."""
    data, rule = theorem.step.data, RULES[theorem.step.rule.__name__]
    for _ in range(random.choice([0, 1, 1, 1, 1, 2, 2])):
        nodes = [*walk(*(leaf for leaf in leaves(data) if isinstance(leaf, Expr)))]
        if not nodes or random.random() < 0.2:
            data = mutated_item(data, random)
        else:
            others = [*walk(random.choice(derivation).conclusion)]
            random.shuffle(others)
            node = random.choice(nodes)
            data = replaced(data, node, mutated_node(node, others, random), random.choice([0.5, 1]), random)
    step, supplied = Step(rule, *data), []
    for premise in step.inference.premises:
        proofs = [each for each in (*theorem.premises, *derivation) if each.conclusion is premise.formula]
        is_proved = proofs and random.random() < 0.8
        supplied.append(random.choice(proofs) if is_proved else Theorem(Step(rules.assumption, premise.formula)))
    return Theorem(step, supplied)


def false_mutant(name, rounds):
    random = Random(name)
    uses = [(each, steps) for steps in derivations() for each in steps if each.step.rule.__name__ == name]
    assert uses, f"Add an example whose proof uses {name}."
    for _ in range(rounds):
        try:
            theorem = mutant(*random.choice(uses), random)
        except Exception:  # A replay too takes any error of a rule for a rejection.
            continue
        if (point := counterexample(theorem.hypotheses, theorem.conclusion, random)) is not None:
            return f"{theorem} fails at {point}"
    return None


@pytest.mark.parametrize("name", RULES)
def test_a_mutated_step_is_rejected_or_still_true(name):
    assert false_mutant(name, ROUNDS) is None


@pytest.mark.parametrize("name", RULES)
def test_that_property_catches_a_rule_that_checks_nothing(name, monkeypatch):
    sound = RULES[name]
    derivations()

    @wraps(sound)
    def careless(*data):
        return Inference(sound(*data).conclusion)

    monkeypatch.setitem(RULES, name, careless)
    monkeypatch.setattr(sys.modules[sound.__module__], "require", lambda holds, cause: None)
    assert false_mutant(name, 2000)


def test_no_premise_may_be_left_out():
    for theorem in (each for steps in derivations() for each in steps):
        for at in range(len(theorem.premises)):
            with pytest.raises(Rejected):
                Theorem(theorem.step, theorem.premises[:at] + theorem.premises[at + 1 :])


@pytest.mark.parametrize("line", EXAMPLES)
def test_a_certificate_proves_no_false_variant_of_its_statement(line):
    original, random = certificate_of(line), Random(line)
    edits = [("<=", "<"), (">=", ">"), ("<", ">"), ("==", "!="), (" or ", " and "), ("1", "2"), ("0", "-1"), ("2", "0")]
    edits += [("(0", "[0"), ("reals", "complexes"), ("integers", "reals"), ("0..oo", "[0, oo)"), ("+", "-")]
    variants = [original | {"given": []}]
    for key in ("statement", "for", "given", "exists"):
        variants += [original | {key: json.loads(json.dumps(original[key]).replace(*edit))} for edit in edits]
    for variant in (variant for variant in variants if variant != original):
        with suppress(Rejected, InputError):
            statement, _ = replay(variant)
            assert counterexample((), statement.closure, random) is None, variant["statement"]
