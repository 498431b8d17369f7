"""Says what the factors of a side apply to, with no declarations. What it does not know, it leaves opaque."""

import re
from collections import deque
from dataclasses import replace

from ...syntax.from_latex.names import Spelling, spelling
from ...syntax.from_latex.syntax import (
    Bracket,
    Chain,
    Command,
    Factor,
    Integral,
    Node,
    Script,
    Side,
    Token,
    is_sum,
    outline,
    span,
    unsigned,
)
from ..tex.chains import UNREAD
from .differentials import read_derivative, read_gradient, read_increment
from .ellipses import without_dots
from .events import read_event, read_indicator, unwrapped
from .functions import FUNCTIONS, read_function
from .operators import OPERATORS, read_evaluation, read_expectation, read_integral, read_operator
from .shapes import NEAR
from .terms import POSITIVE_PART, SET, Term, Unread, number, over, product_of
from .usage import PRIMES, STARS, USUAL_BASES, Evidence, may_be_a_factor, must_be_argument, plain, role_key

Row = deque[Factor]
_USUAL_FACTORS = ("lambda", "eta", "epsilon", "varepsilon", "n")
_USUAL_FUNCTIONS = ("f", "g", "h", "ell", "varphi", "psi")
_PRODUCTS = ("cdot", "times", "ast", "/")
_GLYPHS = {"row": r" \\ ", "column": " & "}
_PAIRS = {"(": "()", "[": "[]", "{": (r"\{", r"\}"), "group": "{}", "Abs": "||", "norm": (r"\|", r"\|")}
_PAIRS |= {"dot": (r"\langle ", r"\rangle"), "floor": (r"\lfloor ", r"\rfloor"), "ceiling": (r"\lceil ", r"\rceil")}
_OUR_WORDS = ("first", "norm", "point", "misfit", "any")
_NORMS = {f"ell{sign}{order}": order for sign in "_^" for order in ("0", "1", "2", "infty")}
_NORMS |= dict.fromkeys(("op", "Op", "OP", "sp", "spec", "2to2"), "op") | dict.fromkeys(("F", "Fro", "fro", "HS"), "F")
_PROBABILITIES = ("Pr", "pr", "Prob", "prob", "P_sf")
_MOST_NESTED = 60


class Reader:
    """``doubts`` names each place where a reader could take the text in another way."""

    def __init__(self, evidence: Evidence, offset: int) -> None:
        self.evidence, self.offset, self.doubts = evidence, offset, list[tuple[int, str]]()
        self._depth, self.integrated = 0, list[str]()

    def at(self, term: Term, *nodes: Node) -> Term:
        """The term, stretched over more of the text."""
        start, end = (self.offset + position for position in span(nodes))
        return replace(term, start=min(start, term.start) if term.end else start, end=max(end, term.end))

    def _transposes(self, marks: str) -> bool:
        return bool(self.evidence.nearest(marks, self.offset))

    def apart(self) -> "Reader":
        """One that may look ahead, and leave no doubts behind."""
        return Reader(self.evidence, self.offset)

    def doubt(self, term: Term, reading: str) -> None:
        self.doubts.append((term.start, reading))

    def value(self, side: Side) -> Term:
        if not side:
            raise Unread("a side is missing")
        if any(factor.sign and factor.sign.kind == "lattice" for factor in side):
            return self._lattice(side)
        rest, terms = deque(side), []
        while rest:
            terms.append(self.signed(rest))
        terms = without_dots(terms, "sum")
        return terms[0] if len(terms) == 1 else over("+", *terms)

    def _lattice(self, side: Side) -> Term:
        cut = next(k for k, factor in enumerate(side) if factor.sign and factor.sign.kind == "lattice")
        sign, right = side[cut].sign, (replace(side[cut], sign=None), *side[cut + 1 :])
        assert sign
        if is_sum(side) or not cut:
            raise Unread(r"it is not clear how far \vee or \wedge reaches")
        name = "Max" if sign.value in ("vee", "or") else "Min"
        return over("function", self.value(side[:cut]), self.value(right), text=name)

    def signed(self, rest: Row) -> Term:
        sign = rest[0].sign
        if sign and sign.value not in ("+", "-"):
            raise Unread("a sign has no exact meaning here" if sign.kind == "sign" else "a factor is missing")
        rest[0] = replace(rest[0], sign=None)
        term = self.product(rest)
        is_in_a_sum = bool(sign or rest) and term.inner.op == "+"
        if term.op == "brackets" and term.form == "{" and not is_in_a_sum:  # They may be those of a set.
            term = replace(term, op="opaque", text=SET, form="")
        return self.at(over("-" if sign.value == "-" else "plus", term), sign) if sign else term

    def product(self, rest: Row, stop_at: str = "") -> Term:
        """The factors up to the next term of a sum, or up to the next operator of the name given."""
        factors: list[Term] = []
        signs: list[str] = []
        while rest and not (factors and (rest[0].starts_term or (stop_at and self.word(rest[0]) == stop_at))):
            sign = rest[0].sign.value if rest[0].sign else ""
            if factors and rest[0].word == "at" and (found := read_evaluation(self, _joined(factors, signs), rest[0])):
                factors, signs = [found], [""]
                rest.popleft()
                continue
            factor = self.factor(rest)
            if sign == "/" and factors:
                factors, signs = [over("/", _joined(factors, signs), self._denominator(factor, rest))], [""]
            elif factors and not sign and factors[-1].op == "number" and _is_a_numeral(factor):
                raise Unread("two numerals in a row may be one number or a product")
            else:
                factors.append(factor)
                signs.append(sign)
        return _joined(factors, signs)

    def _denominator(self, first: Term, rest: Row) -> Term:
        """``1/2L`` divides by both, but ``1/L \\|x\\|`` only by the first."""
        factors = [first]
        while rest and not rest[0].sign and rest[0].first.touches and spelling(rest[0]) and not self.word(rest[0]):
            factors.append(self.factor(rest))
        if factors[1:] or (rest and not rest[0].sign):
            self.doubt(first, "the denominator after a / is taken to be short")
        return product_of(factors)

    def factor(self, rest: Row) -> Term:
        """The next factor, with as many of those after it as it applies to."""
        self._depth += 1
        try:
            if self._depth > _MOST_NESTED:
                raise Unread(f"it is nested more than {_MOST_NESTED} deep")
            return self._factor(plain(replace(rest.popleft(), sign=None)), rest)
        finally:
            self._depth -= 1

    def _factor(self, factor: Factor, rest: Row) -> Term:
        word, name = self.word(factor), spelling(factor)
        if word in ("max", "min") and not factor.script("_"):
            return read_function(self, word, factor, rest)
        if word in OPERATORS:
            return read_operator(self, word, factor, rest)
        if word == "E" and self._is_applied(factor, rest):
            return read_expectation(self, factor, rest)
        if word in ("nabla", "partial") and rest and not rest[0].sign:
            return read_gradient(self, word, factor, rest)
        if word == "nabla" and rest and not rest[0].starts_term:
            raise Unread("a divergence or a curl is not understood")
        if name and (increment := read_increment(self, name, factor, rest)):
            return increment
        if word in FUNCTIONS and rest and not rest[0].sign:
            return read_function(self, word, factor, rest)
        if name and (indicator := read_indicator(self, name, factor, rest)):
            return indicator
        if name and (name.base != "1" or name.font or name.rest.script("_")):
            return self.name(name, factor, rest)
        if derivative := read_derivative(self, factor, rest):
            return derivative
        if factor.kind == "function" or word == "pr":
            return self.name(Spelling(factor.word, "rm", (), factor), factor, rest)
        is_between = factor.kind == "[" and factor.script("_") and factor.script("^")
        side = factor.bracket.side if is_between and factor.bracket else ()
        if side and (found := read_evaluation(self, self.apart().value(side), factor)):
            return found
        if factor.kind == "group" and isinstance(factor.atom, Bracket) and not factor.scripts:
            inner = factor.atom.side
            if inner and not is_sum(inner) and not inner[0].sign:
                rest.extendleft(reversed(inner))
                return self.factor(rest)
        scripts = self._own_scripts(factor)
        taken = [script for script in factor.scripts if script not in scripts]
        return self.scripted(self.at(self._atom(factor), factor.atom, *taken), scripts, rest)

    def word(self, factor: Factor) -> str:
        """The name of an operator or a function, however it is typed."""
        factor = plain(factor)
        name = spelling(factor)
        if factor.kind in ("function", "operator", "mark"):
            return factor.word.lower()
        if not name or name.marks:
            return ""
        if name.base == "Pi" and not name.font and self._is_index(name.rest.script("_")):
            return "prod"
        return "E" if name.base == "E" else name.base.lower() if name.base[1:] and name.font else ""

    def _is_index(self, group: Bracket | None) -> bool:
        return group is not None and (outline(group) in (["i"], ["j"]) or "==" in outline(group))

    def _is_applied(self, factor: Factor, rest: Row) -> bool:
        name = spelling(factor)
        if not rest or rest[0].sign or not name:
            return False
        at = self.offset + factor.first.start
        takes_means = not (name.font or name.rest.scripts) and self.evidence.nearest("E takes means", at, 3 * NEAR)
        is_usual = takes_means and not self.evidence.nearest(("stands alone", *role_key(name)), at, NEAR)
        return name.font not in ("", "bm", "cal") or plain(rest[0]).kind == "[" or bool(is_usual)

    # Atoms and their scripts

    def _atom(self, factor: Factor) -> Term:
        match factor.atom:
            case Token("number", digits) if len(digits) < 100 and "e" not in digits.lower():
                return Term("number", text=digits)
            case Token("mark", value) if value.startswith(UNREAD):
                raise Unread(value.removeprefix(UNREAD))
            case Token(_, value):
                return Term("opaque", text=value)
            case Bracket() as bracket:
                return self._bracket(bracket, factor)
            case Integral() as integral:
                return read_integral(self, integral)
            case Command(Token(value="frac"), (top, bottom)):
                return over("/", self.group(top), self.group(bottom))
            case Command(Token(value="sqrt"), (radicand,)):
                return over("function", self.group(radicand), text="sqrt")
            case Command(Token(value="sqrt"), (degree, radicand)):
                order = self.group(degree)
                return over("**", self.group(radicand), over("/", number(1, order), order))
            case Command(Token("font"), (inner,)) if outline(inner) == ["0"] or inner.side[1:]:
                return self.group(inner)
            case Command(head, arguments):
                text = head.value + "{#}" * len(arguments)
                return Term("opaque", tuple(map(self.group, arguments)), text)
        raise Unread("it is not understood")

    def _own_scripts(self, factor: Factor) -> tuple[Script, ...]:
        takes_subscript = factor.kind in ("norm", "dot") or (factor.kind == "Abs" and _doubled(factor))
        return factor.without("_").scripts if takes_subscript else factor.scripts

    def _bracket(self, bracket: Bracket, factor: Factor) -> Term:
        shape, inner = bracket.opening.value, _doubled(factor)
        if inner:
            shape, bracket = "norm", inner
        below = [self._label(group)] if shape in ("norm", "dot") and (group := factor.script("_")) else []
        if (
            shape == "dot"
            and len(values := self.values(bracket)) == 2
            and all(v.op != "opaque" or v.args for v in values)
        ):
            return over("dot", *values, *below)
        if shape == "{" and bracket.side and (sign := bracket.side[0].sign) and sign.value == r"\pm":
            return over("opaque", self.value(unsigned(bracket.side)), text=r"\{\pm #\}")
        if (
            not bracket.side
            or bracket.closing.value != bracket.opening.value
            or shape.endswith(("matrix", "array", "cases"))
        ):
            found = self.group(bracket, shown=True)
            return over("opaque", found, *below, text="#_#") if below else found
        value = self.value(bracket.side)
        if shape in ("norm", "Abs"):
            return over(shape.lower(), value, *below)
        if shape in ("floor", "ceiling"):
            return over("function", value, text=shape)
        if shape == "group" and is_sum(bracket.side) and factor.scripts:
            self.doubt(value, "braces are taken to group, though they do not print")
        if shape == "{":
            return over("opaque", value, text=SET) if value.op == "name" else over("brackets", value, form=shape)
        return over("brackets", value) if shape != "dot" else over("opaque", value, *below, text="<#>")

    def _label(self, group: Bracket) -> Term:
        """The subscript of a norm: a weight, an order, or a word such as ``op``."""
        words = outline(group)
        if order := _NORMS.get("".join(words)):
            op = "number" if order.isdigit() else "opaque" if order == "infty" else "name"
            return self.at(Term(op, text=order), group)
        if len(words) > 1 and all(len(word) == 1 and word.isalpha() for word in words):
            return self.at(Term("opaque", tuple(self.indices(group)) * ({*words} <= {*"ijkt"}), "".join(words)), group)
        label = self.group(group)
        return replace(label, op="opaque", text="(#)") if label.op == "brackets" and not label.free else label

    def group(self, bracket: Bracket, shown: bool = False) -> Term:
        """Its one value, or else an opaque function of all that is in it."""
        if bracket.side and not shown:
            return self.value(bracket.side)
        if not shown and len(bracket.clauses) == 1:
            return self.chain(bracket.clauses[0].chain)
        text = "".join("".join(_GLYPHS.get(t.kind, f"{t.value} ") for t in c.lead) + "#" for c in bracket.clauses)
        opening, closing = bracket.opening.value, bracket.closing.value
        text = (
            _PAIRS.get(opening, [rf"\begin{{{opening}}}"])[0] + text + _PAIRS.get(closing, [rf"\end{{{closing}}}"])[-1]
        )
        return self.at(Term("opaque", tuple(self.values(bracket)), text), bracket)

    def values(self, bracket: Bracket) -> list[Term]:
        return [self.chain(clause.chain) for clause in bracket.clauses]

    def chain(self, chain: Chain) -> Term:
        if not any(chain.sides):
            return Term("opaque", text="nothing")
        if not chain.sides[0]:
            return self.at(over("opaque", self.value(chain.sides[-1]), text=f"{chain.signs[0]} #"), chain.relations)
        if not chain.relations:
            return self.value(chain.sides[0])
        if r"\mid" in chain.signs:
            cut = chain.signs.index(r"\mid") + 1
            parts = (
                Chain(chain.sides[:cut], chain.relations[: cut - 1]),
                Chain(chain.sides[cut:], chain.relations[cut:]),
            )
            return over("opaque", *map(self.chain, parts), text=r"# \mid #")
        sides = [self.value(side) for side in chain.sides]
        links = [over("relation", *sides[k : k + 2], text=sign) for k, sign in enumerate(chain.signs)]
        return links[0] if len(links) == 1 else over("opaque", *links, text=", ".join("#" * len(links)))

    def scripted(self, term: Term, scripts: tuple[Script, ...], rest: Row) -> Term:
        marks = {script.sign.value: outline(script.group) for script in scripts}
        if sign := _of_a_positive_part(term, marks):
            others = tuple(script for script in scripts if script.sign.value != sign)
            return self.scripted(self.at(over("opaque", term, text=POSITIVE_PART), scripts), others, rest)
        is_an_entry_squared = marks.get("^") == ["2"] and {*marks.get("_", "0")} <= {*"ijk,"}
        if {*marks} >= {"^", "_"} and term.op == "brackets" and not is_an_entry_squared:
            ends = [self.group(script.group) for script in scripts if script.group]
            return self.at(
                over("opaque", term, *ends, text="#" + "".join(f"{s.sign.value}#" for s in scripts)), scripts
            )
        for script in sorted(scripts, key=lambda script: script.sign.value != "_"):
            if script.sign.value == "prime" and self._transposes(PRIMES):
                term = over("transpose", term, text="top")
            elif not script.group:
                term = over("opaque", term, text=f"#{script.sign.value}")
            elif script.sign.value == "_":
                indices = self.indices(script.group)
                term = over("opaque", term, *indices, text=f"{'at ' * (term.text == 'at')}#_{{{'#' * len(indices)}}}")
            else:
                term = self._raised(term, script.group, rest)
            term = self.at(term, script)
        return term

    def _raised(self, base: Term, group: Bracket, rest: Row) -> Term:
        words = [word for word in outline(group) if word != "bf"]
        words = [*words[:-2], "top"] if words[-2:] == ["sf", "T"] else words
        is_followed = bool(rest) and not rest[0].sign
        is_number = base.op == "number" or any(part.inner.op == "number" for part in _summands(base.inner))
        is_base = base.op == "name" and base.text in USUAL_BASES and not (is_followed and base.text in ("e", "delta"))
        is_small = base.is_bare and base.text.islower() and "_" not in base.text
        has_top = self.evidence.nearest("top transposes", self.offset, NEAR)
        is_base = is_base or (is_small and bool(has_top) and not self._t_transposes())
        is_base = is_base and not (group.side and group.side[-1].kind == "word")
        words = ["top"] if words in (["ast"], ["star"]) and base.op == "brackets" and self._transposes(STARS) else words
        if words == ["top"] or (words == ["T"] and not is_number and not is_base and base.inner.op != "/"):
            return over("transpose", base, text=words[0])
        if words[:1] == ["-"] and words[1:] in (["top"], ["T"]) and not is_number and not is_base:
            return over("transpose", over("**", base, over("-", number(1, base))), text=words[1])
        if words == ["+", "/", "2"]:  # The root of the pseudo-inverse.
            half = over("/", number(1, base), number(2, base))
            return over("**", over("opaque", base, text="#^+"), half)
        if words == ["+"] and base.op == "brackets":
            return over("opaque", base, text="#^+")
        if not group.side or any(factor.kind == "mark" for factor in group.side):
            return over("opaque", base, self.group(group), text="#^#")
        exponent = self.group(group)
        may_be_a_matrix = any(name[0].isupper() for name in exponent.free)
        if base.is_bare and base.text == "e" and may_be_a_matrix:
            return replace(over("function", exponent, text="exp", form="e"), start=base.start)
        return over("**", base, exponent)

    def indices(self, group: Bracket) -> list[Term]:
        """The letters of ``A_{ij}`` are two indices, as their order matters."""
        found: list[Term] = []
        for clause in group.clauses:
            side = clause.value
            if side[1:] and all(not factor.sign for factor in side) and not side[0].kind == "number" != side[1].kind:
                rest = deque(side)
                while rest:
                    found.append(self.factor(rest))
            else:
                found.append(self.chain(clause.chain))
        return found

    # Names

    def name(self, name: Spelling, factor: Factor, rest: Row, prefix: str = "") -> Term:
        if self._is_transposed(name, rest):
            unmarked = replace(name, marks=name.marks[:-1])
            return over("transpose", self.name(unmarked, factor, deque(), prefix), text="top")
        stem, head = prefix + name.stem, name.rest
        stem = "P_bb" if stem in _PROBABILITIES else stem + "_rm" * (stem in _OUR_WORDS)
        args, form = list[Term](), ""
        if below := head.script("_"):
            if outline(below) in (["ast"], ["star"]):
                stem += "_low_star"
            elif _is_label(below):
                stem += "_" + "".join(outline(below)).lower()
            else:
                args += self.indices(below)
        form, head = "_" * len(args), head.without("_")
        above = head.script("^")
        is_called = self._is_called(name, rest, bool(prefix))
        if above and (_is_index_above(above, is_called) or self._counts_steps(name, above, is_called)):
            inner = above.side[0].bracket if len(above.side) == 1 and above.side[0].bracket else above
            upper = self.values(inner)
            args, form, head = args + upper, form + "^" * len(upper), head.without("^")
        term = self.at(
            Term("name", tuple(args), stem, form=form), factor.atom, *factor.scripts[: 2 - len(head.scripts)]
        )
        term = term if head.scripts else self.at(term, factor)
        if is_called:
            return self._called(term, head.scripts, rest)
        if name.font in ("macro", "rm") and name.base[1:] and rest and not rest[0].sign and not args:
            operand = self.product(rest)
            return over(
                "opaque", self.scripted(term, head.scripts, rest), operand, text="\\" * (name.font == "macro") + "# #"
            )
        return self.scripted(term, head.scripts, rest)

    def _counts_steps(self, name: Spelling, above: Bracket, is_called: bool) -> bool:
        """``r^k`` is no power where ``r^0`` is written, nor ``f^2(x)`` where f is composed with itself."""
        words = outline(above)
        if is_called and (name.stem in ("T", "P") or self.evidence.nearest(("iterated", name.stem), self.offset)):
            return words[-1:] != ["top"]
        is_indexed = self.evidence.nearest(("indexed above", *role_key(name)), self.offset, 3 * NEAR)
        is_a_time = words[:1] in (["t"], ["k"], ["K"], ["T"]) and all(
            word in "+-" or word.isdigit() for word in words[1:]
        )
        return bool(is_indexed) and is_a_time and (words != ["T"] or not self._t_transposes())

    def _t_transposes(self) -> bool:
        """Whether a T above is ever followed by a factor nearby. If not, it may be the last step."""
        return bool(self.evidence.nearest("T transposes", self.offset, 3 * NEAR))

    def _is_transposed(self, name: Spelling, rest: Row) -> bool:
        """By a prime or a star, in a paper that uses them so."""
        is_applied = name.base in _USUAL_FUNCTIONS or (rest and rest[0].bracket and must_be_argument(rest[0].bracket))
        if is_applied or name.rest.script("^") or not name.marks:
            return False
        is_starred = name.marks[-1] in ("ast", "star") and name.base[0].isupper()
        return self._transposes(STARS) if is_starred else name.marks[-1] == "prime" and self._transposes(PRIMES)

    def _called(self, term: Term, scripts: tuple[Script, ...], rest: Row) -> Term:
        after = _argument(rest.popleft())
        assert isinstance(after.atom, Bracket)
        values = self.values(after.atom)
        if [value.text for value in values] == [r"\parallel"]:
            values = [*values[0].args]
        elif term.text == "P_bb":
            values = [*map(unwrapped, values)]
        separators = "".join(token.value for clause in after.atom.clauses for token in clause.lead).replace(",", "")
        if event := read_event(self, term, after.atom.clauses):
            values, separators = [event], ""
        text = term.text + separators.strip(";:")
        called = replace(term, text=text, args=(*term.args, *values), form=term.form + "(" * len(values))
        called = self.scripted(self.at(called, after.atom), scripts, rest)
        if term.text in ("O", "o", "O_cal", "Theta", "Omega", "O_p", "o_p") and len(values) == 1:
            called = replace(called, op="opaque", text=f"{term.text}(#) {term.start}", args=(values[0],), form="O")
        elif term.text.removesuffix("_tilde") in ("O", "O_cal", "Theta", "Omega") and len(values) == 1:
            raise Unread("a soft O has no exact meaning")
        return self.scripted(called, after.scripts, rest)

    def _is_called(self, name: Spelling, rest: Row, is_function: bool) -> bool:
        after = (_argument if name.font == "macro" else plain)(rest[0]) if rest and not rest[0].sign else None
        if not after or not isinstance(after.atom, Bracket):
            return False
        if after.kind == "group":
            return name.font == "macro" or (bool(after.atom.clauses) and not after.atom.side)
        if after.kind not in ("(", "[", "{"):
            return False
        if is_function or (must_be_argument(after.atom) and not may_be_a_factor(name, after)):
            return True
        power = name.rest.script("^")
        if power and outline(power)[-1:] in (["top"], ["T"]):
            return False
        if name.base in _USUAL_FUNCTIONS and name.font not in ("bf", "bm"):
            return True
        if name.stem in self.integrated and not name.rest.scripts:
            return False
        role = self.evidence.nearest(role_key(name), self.offset + after.first.start)
        return role != "factor" if role else not (name.stem in _USUAL_FACTORS and is_sum(after.atom.side))


def _joined(factors: list[Term], signs: list[str]) -> Term:
    if "at" in (f.text for f in factors if f.op == "opaque") or not {*signs} <= {"", *_PRODUCTS}:
        return over("opaque", *factors, text=" ".join(f"{sign}#" for sign in signs))
    if {*signs} <= {"", "cdot", "times"} and len(runs := without_dots(factors, "prod")) < len(factors):
        return product_of(runs)
    if any(
        factor.op == "opaque" and factor.text.startswith(("at ", "\\"))
        for factor in factors[1 + (factors[0].op == "number") :]
    ):
        return over("opaque", *factors, text=" ".join("#" * len(factors)))
    form = "".join({"times": "x", "ast": "*", "cdot": "."}.get(sign, " ") for sign in signs[1:])
    return over("*", *factors, form=form) if form.strip() else product_of(factors)


def _of_a_positive_part(term: Term, marks: dict[str, list[str]]) -> str:
    """The script that makes it one. A plus above may mark a pseudo-inverse, unless it is on a plain difference."""
    if term.op != "brackets":
        return ""
    is_a_difference = any(part.op == "-" for part in term.inner.args[1:]) and not any(x[0] == "I" for x in term.free)
    return "_" if marks.get("_") == ["+"] else "^" * (is_a_difference and marks == {"^": ["+"]})


def _is_a_numeral(term: Term) -> bool:
    return term.op == "number" or (term.op == "/" and all(arg.op == "number" for arg in term.args))


def _argument(factor: Factor) -> Factor:
    """The brackets that braces hold, or else the braces."""
    return inner if (inner := plain(factor)).bracket or (inner.kind == "group") else factor


def _summands(term: Term) -> list[Term]:
    return [part.args[0] if part.op == "-" else part for part in term.args] if term.op == "+" else []


def _doubled(factor: Factor) -> Bracket | None:
    inner = factor.atom.side if isinstance(factor.atom, Bracket) and factor.kind == "Abs" else ()
    is_doubled = len(inner) == 1 and inner[0].kind == "Abs" and not inner[0].sign and not inner[0].scripts
    return inner[0].atom if is_doubled and isinstance(inner[0].atom, Bracket) else None


def _is_label(group: Bracket) -> bool:
    side = [plain(factor) for factor in group.side]
    if "".join(outline(group)) in ("abc", "abcd", "mnp", "pqr", "rst", "uvw", "xyz"):
        return False
    is_word = len(side) == 1 and side[0].kind in ("word", "function", "operator") and not side[0].scripts
    return (
        is_word
        or outline(group) == ["o", "p"]
        or (
            len(side) > 2
            and all(f.kind == "letter" and re.fullmatch("[a-hl-zA-Z]", f.word) and not f.sign for f in side)
        )
    )


def _is_index_above(group: Bracket, is_called: bool) -> bool:
    r"""``x^{(k)}``, ``x^0``, ``x^{\mathrm{opt}}`` ``V^\pi(s)`` and ``F^{-1}(u)`` are no powers."""
    side, words = [plain(factor) for factor in group.side], outline(group)
    if words[-1:] in (["top"], ["T"]):
        return False
    if not side or (
        len(side) == 1 and not side[0].sign and (side[0].kind in ("(", "word", "mark") or words in (["0"], ["1"]))
    ):
        return True
    return is_called and not (len(words) == 1 and words[0].isdigit())
