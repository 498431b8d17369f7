"""Says what the factors of a side apply to, with no declarations. What it does not know, it leaves opaque."""

import re
from collections import deque
from dataclasses import replace

from ...syntax.from_latex.names import Spelling, is_d, spelling
from ...syntax.from_latex.syntax import (
    Bracket,
    Chain,
    Clause,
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
)
from ..tex.chains import UNREAD
from .shapes import NEAR
from .terms import Term, Unread, number, over
from .usage import Evidence, must_be_argument, plain, role_key

Row = deque[Factor]
Range = tuple[tuple[Term, ...], list[Term], str]
_OPERATORS = {
    **{name: name for name in ("sum", "prod", "sup", "inf", "lim", "limsup", "liminf", "argmin", "argmax")},
    **{name: name for name in ("bigcup", "bigcap", "bigoplus", "bigotimes", "esssup", "max", "min", "int")},
}
_EXTREMA = ("max", "min", "sup", "inf", "argmin", "argmax")
_FUNCTIONS = {"exp": "exp", "log": "log", "ln": "log", "sin": "sin", "cos": "cos", "max": "Max", "min": "Min"}
_TAKE_A_PRODUCT = ("tr", "trace", "det", "var", "diag", "rank", "sign", "sgn", "tan", "tanh", "cosh", "sinh")
_USUAL_BASES = ("gamma", "rho", "eta", "kappa", "lambda", "delta", "e")
_USUAL_FUNCTIONS = ("f", "g", "h", "ell", "varphi", "psi")
_PRODUCTS = ("cdot", "times", "ast", "/")
_GLYPHS = {"row": r" \\ ", "column": " & "}
_PAIRS = {"(": "()", "[": "[]", "{": (r"\{", r"\}"), "group": "{}", "Abs": "||", "norm": (r"\|", r"\|")}
_PAIRS |= {"dot": (r"\langle ", r"\rangle"), "floor": (r"\lfloor ", r"\rfloor"), "ceiling": (r"\lceil ", r"\rceil")}
_OUR_WORDS = ("first", "norm", "point", "misfit", "any")
_WHOLE = (*"ijkmnKN", "ell")
_MOST_NESTED = 60
_SET = r"\{#\}"


class Reader:
    """``doubts`` names each place where a reader could take the text in another way."""

    def __init__(self, evidence: Evidence, offset: int) -> None:
        self.evidence, self.offset, self.doubts = evidence, offset, list[tuple[int, str]]()
        self._depth, self._integrated = 0, list[str]()

    def at(self, term: Term, *nodes: Node) -> Term:
        """The term, stretched over more of the text."""
        start, end = (self.offset + position for position in span(nodes))
        return replace(term, start=min(start, term.start) if term.end else start, end=max(end, term.end))

    def doubt(self, term: Term, reading: str) -> None:
        self.doubts.append((term.start, reading))

    def value(self, side: Side) -> Term:
        if not side:
            raise Unread("a side is missing")
        if any(factor.sign and factor.sign.kind == "lattice" for factor in side):
            return self._lattice(side)
        rest, terms = deque(side), []
        while rest:
            terms.append(self._signed(rest))
        return terms[0] if len(terms) == 1 else over("+", *terms)

    def _lattice(self, side: Side) -> Term:
        cut = next(k for k, factor in enumerate(side) if factor.sign and factor.sign.kind == "lattice")
        sign, right = side[cut].sign, (replace(side[cut], sign=None), *side[cut + 1 :])
        assert sign
        if is_sum(side) or not cut:
            raise Unread(r"it is not clear how far \vee or \wedge reaches")
        name = "Max" if sign.value in ("vee", "or") else "Min"
        return over("function", self.value(side[:cut]), self.value(right), text=name)

    def _signed(self, rest: Row) -> Term:
        sign = rest[0].sign
        if sign and sign.value not in ("+", "-"):
            raise Unread("a sign has no exact meaning here" if sign.kind == "sign" else "a factor is missing")
        rest[0] = replace(rest[0], sign=None)
        term = self.product(rest)
        if term.op == "brackets" and term.form == "{":  # They hold a whole term, so they may be those of a set.
            term = replace(term, op="opaque", text=_SET, form="")
        return self.at(over("-" if sign.value == "-" else "plus", term), sign) if sign else term

    def product(self, rest: Row, stop_at: str = "") -> Term:
        """The factors up to the next term of a sum, or up to the next operator of the name given."""
        factors: list[Term] = []
        signs: list[str] = []
        while rest and not (factors and (rest[0].starts_term or (stop_at and self._word(rest[0]) == stop_at))):
            sign = rest[0].sign.value if rest[0].sign else ""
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
        while rest and not rest[0].sign and rest[0].first.touches and spelling(rest[0]) and not self._word(rest[0]):
            factors.append(self.factor(rest))
        if factors[1:] or (rest and not rest[0].sign):
            self.doubt(first, "the denominator after a / is taken to be short")
        return _product(factors)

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
        word, name = self._word(factor), spelling(factor)
        if word in ("max", "min") and not factor.script("_"):
            return self._function(word, factor, rest)
        if word in _OPERATORS:
            return self._operator(word, factor, rest)
        if word == "E" and self._is_applied(factor, rest):
            return self._expectation(factor, rest)
        if word in ("nabla", "partial") and rest and not rest[0].sign:
            return self._gradient(word, factor, rest)
        if word == "nabla" and rest and not rest[0].starts_term:
            raise Unread("a divergence or a curl is not understood")
        if name and self._is_an_increment(name, rest):
            indices = self.indices(below) if (below := name.rest.script("_")) else []
            text, form = "Delta" + "_small" * (name.stem == "delta"), "_" * len(indices) + "("
            return self.at(over("name", *indices, self.factor(rest), text=text, form=form), factor)
        if word in (*_FUNCTIONS, *_TAKE_A_PRODUCT) and rest and not rest[0].sign:
            return self._function(word, factor, rest)
        if name and (name.base != "1" or name.font or name.rest.script("_")):
            return self._name(name, factor, rest)
        if derivative := self._derivative(factor, rest):
            return derivative
        if factor.kind == "function" or word == "pr":
            return self._name(Spelling(factor.word, "rm", (), factor), factor, rest)
        if factor.kind == "group" and isinstance(factor.atom, Bracket) and not factor.scripts:
            inner = factor.atom.side
            if inner and not is_sum(inner) and not inner[0].sign:
                rest.extendleft(reversed(inner))
                return self.factor(rest)
        scripts = self._own_scripts(factor)
        taken = [script for script in factor.scripts if script not in scripts]
        return self.scripted(self.at(self._atom(factor), factor.atom, *taken), scripts, rest)

    def _word(self, factor: Factor) -> str:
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

    def _is_an_increment(self, name: Spelling, rest: Row) -> bool:
        r"""``\Delta x`` may be one. So may ``\delta x`` and ``\Delta_t x``, if the letter never stands alone."""
        if name.stem not in ("Delta", "delta") or name.rest.without("_").scripts or not rest or rest[0].sign:
            return False
        if name.stem == "Delta" and not name.rest.scripts:
            return True
        alone = ("stands alone", *role_key(name))
        is_before_a_name = bool(spelling(plain(rest[0]))) and not self._word(rest[0])
        return is_before_a_name and not self.evidence.nearest(alone, self.offset + rest[0].first.start, 5 * NEAR)

    def _is_index(self, group: Bracket | None) -> bool:
        return group is not None and (outline(group) in (["i"], ["j"]) or "==" in outline(group))

    def _is_applied(self, factor: Factor, rest: Row) -> bool:
        name = spelling(factor)
        if not rest or rest[0].sign or not name:
            return False
        return name.font not in ("", "bm", "cal") or plain(rest[0]).kind == "["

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
                return self._integral(integral)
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
            return over("opaque", value, text=_SET) if value.op == "name" else over("brackets", value, form=shape)
        return over("brackets", value) if shape != "dot" else over("opaque", value, *below, text="<#>")

    def _label(self, group: Bracket) -> Term:
        """The subscript of a norm: a weight, an order, or a word such as ``op``."""
        words = outline(group)
        if len(words) > 1 and all(len(word) == 1 and word.isalpha() for word in words):
            return self.at(Term("opaque", text="".join(words)), group)
        return self.group(group)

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
        if {script.sign.value for script in scripts} >= {"^", "_"} and term.op == "brackets":
            ends = [self.group(script.group) for script in scripts if script.group]
            return self.at(
                over("opaque", term, *ends, text="#" + "".join(f"{s.sign.value}#" for s in scripts)), scripts
            )
        for script in sorted(scripts, key=lambda script: script.sign.value != "_"):
            if not script.group:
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
        is_base = base.op == "name" and base.text in _USUAL_BASES and not (is_followed and base.text in ("e", "delta"))
        is_base = is_base and not (group.side and group.side[-1].kind == "word")
        if words == ["top"] or (words == ["T"] and not is_number and not is_base and base.inner.op != "/"):
            return over("transpose", base, text=words[0])
        if words[:1] == ["-"] and words[1:] in (["top"], ["T"]) and not is_number and not is_base:
            return over("transpose", over("**", base, over("-", number(1, base))), text=words[1])
        if words == ["+"] and base.op == "brackets":
            return over("opaque", base, text="#^+")
        if not group.side or any(factor.kind == "mark" for factor in group.side):
            return over("opaque", base, self.group(group), text="#^#")
        return over("**", base, self.group(group))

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

    def _name(self, name: Spelling, factor: Factor, rest: Row, prefix: str = "") -> Term:
        stem, head = prefix + name.stem, name.rest
        stem += "_rm" * (stem in _OUR_WORDS)
        args, form = list[Term](), ""
        if below := head.script("_"):
            if _is_label(below):
                stem += "_" + "".join(outline(below)).lower()
            else:
                args += self.indices(below)
        form, head = "_" * len(args), head.without("_")
        above = head.script("^")
        is_called = self._is_called(name, rest, bool(prefix))
        may_be_iterated = is_called and (stem in ("T", "P") or self.evidence.nearest(("iterated", stem), self.offset))
        if above and (_is_index_above(above, is_called) or (may_be_iterated and outline(above)[-1:] != ["top"])):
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

    def _called(self, term: Term, scripts: tuple[Script, ...], rest: Row) -> Term:
        after = _argument(rest.popleft())
        assert isinstance(after.atom, Bracket)
        values = self.values(after.atom)
        separators = "".join(token.value for clause in after.atom.clauses for token in clause.lead).replace(",", "")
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
        if is_function or must_be_argument(after.atom):
            return True
        power = name.rest.script("^")
        if power and outline(power)[-1:] in (["top"], ["T"]):
            return False
        if name.base in _USUAL_FUNCTIONS and name.font not in ("bf", "bm"):
            return True
        if name.stem in self._integrated and not name.rest.scripts:
            return False
        return self.evidence.nearest(role_key(name), self.offset + after.first.start) != "factor"

    def _gradient(self, word: str, factor: Factor, rest: Row) -> Term:
        """That of a named function is another function. That of a formula is an operator."""
        name, below = spelling(plain(rest[0])), factor.script("_")
        order = "".join(outline(factor.script("^")))
        after = plain(rest[1]) if len(rest) > 1 and not rest[1].sign else None
        if name and not self._word(rest[0]) and (not after or after.bracket or not below):
            prefix = f"{'grad' if word == 'nabla' else 'partial'}{order}_"
            term = self._name(name, plain(rest.popleft()), rest, prefix + "".join(f"{w}_" for w in outline(below)))
            hidden = tuple(self.indices(below)) if below and word == "partial" else ()
            return self.at(over("opaque", term, *hidden, text="#") if hidden else term, factor)
        variables = tuple(self.values(below)) if below else ()
        return self.at(self._differentiated(f"{word}{order}", variables, rest), factor)

    def _derivative(self, factor: Factor, rest: Row) -> Term | None:
        r"""``\frac{df}{dx}`` is no quotient."""
        if not isinstance(factor.atom, Command) or factor.kind != "frac":
            return None
        top, bottom = (part.side for part in factor.atom.arguments)
        if not (top and bottom[1:] and _starts_with_d(top) and _starts_with_d(bottom)):
            return None
        variables = tuple(self.factor(deque([part])) for part in bottom if not is_d(plain(part)))
        order = "d" + "".join(outline(top[0].script("^")))
        found = self._differentiated(order, variables, deque(top[1:]) or rest)
        return self.scripted(self.at(found, factor.atom), factor.scripts, rest)

    def _differentiated(self, kind: str, variables: tuple[Term, ...], rest: Row) -> Term:
        if not rest or rest[0].starts_term:
            raise Unread("a derivative is taken of nothing")
        body = self.product(rest) if not plain(rest[0]).bracket else self.factor(rest)
        found = over("operator", body, *variables, text="derivative", form=kind)
        return over("opaque", replace(found, bound=tuple(v for v in variables if v.op == "name")), *variables, text="#")

    # Functions

    def _function(self, word: str, factor: Factor, rest: Row) -> Term:
        if not rest or rest[0].sign:
            return self.at(Term("opaque", text=word), factor)
        after = plain(rest[0])
        bracket = after.bracket or (after.atom if after.kind == "group" else None)
        if isinstance(bracket, Bracket):
            rest.popleft()
            args, outer = self.values(bracket), after.scripts
            if word in ("log", "ln") and outer:
                self.doubt(args[0], "the power is taken to be that of the logarithm")
        else:
            args, outer = [self.product(rest) if word in ("tr", "trace") else self._bare_argument(word, rest)], ()
        below = factor.script("_")
        is_pair = word in ("max", "min")
        is_plain = all(arg.op not in ("relation", "opaque") or arg.args for arg in args) and is_pair == bool(args[1:])
        is_plain = is_plain and not (isinstance(bracket, Bracket) and any(c.led_by("colon") for c in bracket.clauses))
        if word in ("log", "ln") and below and is_plain:
            term = over("/", over("function", *args, text="log"), over("function", self.group(below), text="log"))
        elif word in _FUNCTIONS and is_plain and not below:
            term = over("function", *args, text=_FUNCTIONS[word])
        elif word in ("tr", "trace") and is_plain and not below:
            term = over("trace", *args)
        else:
            indices = self.indices(below) if below else []
            term = over("name", *indices, *args, text=word, form="_" * len(indices) + "(" * len(args))
        term = self.at(term, factor, bracket)
        if outline(factor.script("^"))[:1] in (["-"], ["("]):
            return over("opaque", term, *self.values(factor.script("^") or bracket), text="#^#")  # type: ignore[arg-type]
        return self.scripted(self.scripted(term, factor.without("_").scripts, rest), outer, rest)

    def _bare_argument(self, word: str, rest: Row) -> Term:
        r"""``\log 2n`` takes the letters that follow, up to a sign, a bracket or a function."""
        factors = [self.factor(rest)]
        is_simple = factors[0].op in ("number", "name", "**")
        while is_simple and rest and not rest[0].sign and spelling(plain(rest[0])) and not self._word(rest[0]):
            if rest[0].first.space:
                break
            factors.append(self.factor(rest))
        if factors[1:] and factors[0].op != "number":
            self.doubt(factors[0], f"{word} is taken to apply to all the letters after it")
        if is_simple and rest and rest[0].sign and rest[0].sign.value == "/":
            self.doubt(factors[0], f"{word} is taken to end before the /")
            if factors[0].text == "1":
                return over("/", factors[0], self.factor(rest))
        return _product(factors)

    # Operators

    def _expectation(self, factor: Factor, rest: Row) -> Term:
        after = plain(rest[0])
        bracket = after.bracket or (after.atom if after.kind == "group" else None)
        follows = plain(rest[1]) if len(rest) > 1 and not rest[1].sign else None
        is_grouping = after.kind == "(" and (after.scripts or (follows and follows.kind == "("))
        if isinstance(bracket, Bracket) and not is_grouping:
            rest.popleft()
            body, outer = self.group(bracket), after.scripts
        else:
            body, outer, bracket = self.product(rest, stop_at="E"), (), None
        if not factor.script("^") and (outer or (is_grouping and len(after.bracket.side if after.bracket else ()) < 2)):
            self.doubt(body, "it is not clear whether the power is inside the expectation")
        given = list(body.args[1:]) if body.text == r"# \mid #" else []
        body = body.args[0] if given else body
        if body.op == "opaque" and body.args and body.args[0].text == r"# \mid #":
            body, given = body.args[0].args[0], [body.args[0].args[1], *body.args[1:]]
        below = factor.script("_")
        laws = self.values(below) if below else []
        drawn = tuple(law.args[0] for law in laws if law.text == "~" and law.args[0].op == "name")
        term = over("operator", body, *laws, *given, text="E", form="_" * len(laws) + "|" * len(given))
        term = self.at(replace(term, bound=drawn), factor, bracket)
        if above := factor.script("^"):
            term = over("name", self.group(above), *term.args, text="E", form="^" + "(" * len(term.args))
        return self.scripted(self.at(term, factor, bracket), outer, rest)

    def _operator(self, word: str, factor: Factor, rest: Row) -> Term:
        if not rest or (rest[0].sign and rest[0].sign.value != "-"):
            raise Unread(f"{word} applies to nothing")
        variables, ends, form = self._range(factor)
        if word == "int":
            variables, form = (), "_" * len(ends)
        names = {variable.text for variable in variables}
        body = self._signed(rest) if rest[0].sign else self.product(rest)
        if word != "sum" and body.op == "*" and names:
            last = max((k for k, part in enumerate(body.args) if part.free & names), default=len(body.args))
            if body.args[last + 1 :] and word == "prod":
                self.doubt(body, "the product is taken to run over all the factors after it")
        terms = [body]
        is_whole = word != "sum" and not any(part.args and part.text in names for part in body.walk())
        is_whole = is_whole and all(variable.is_bare for variable in variables) and bool(body.free & names)
        while names and (count := self._further_terms(rest, names, is_whole)):
            terms += [self._signed(rest) for _ in range(count) if rest]
        if word == "sum" and not terms[1:] and self._is_an_excess(body, rest):
            self.doubt(body, "the sum is taken to run over the difference")
            terms.append(self._signed(rest))
        body = over("+", *terms) if terms[1:] else body
        if word in ("sum", "prod") and form == "_" and (limits := _one_sided(ends[0], body)):
            ends, form = limits, ".."
        if word in _EXTREMA and "_" in form and "^" not in form:
            whole = _whole_numbers(variables, ends)
            ends, form = ends + whole, form + "_" * len(whole)
        ranges = _separate(variables, ends, form) if word == "sum" else [(variables, ends, form)]
        for bound, ranging, shape in reversed(ranges):
            body = self.at(replace(over("operator", body, *ranging, text=word, form=shape), bound=bound), factor)
        return body

    def _is_an_excess(self, body: Term, rest: Row) -> bool:
        r"""Whether it is the first term of ``\sum_t f(x_t) - f(x^*)``."""
        if body.op != "name" or body.form != "(" or not rest or not rest[0].sign or rest[0].sign.value != "-":
            return False
        try:
            term = Reader(self.evidence, self.offset)._signed(deque(rest)).args[0]
        except Unread:
            return False
        return term.key == body.key and term.args[0].is_bare and term.args[0].text.endswith("_star")

    def _further_terms(self, rest: Row, letters: set[str], is_whole: bool) -> int:
        r"""In ``\sum_i a_i + b_i`` the sum reaches as far as its index does.

        If a variable has been used only whole, as in ``\min_w f(w)``, a later ``w_t`` is another name.
        """
        count, bases = 0, {letter.partition("_")[0] for letter in letters}
        for factor in rest:
            count += factor.starts_term
            if self._word(factor) in _OPERATORS and bases & {*outline(factor.script("_"))}:
                return 0
            if bases & factor.words and self._uses(factor, letters, is_whole):
                return count
        return 0

    def _uses(self, factor: Factor, letters: set[str], is_whole: bool) -> bool:
        try:
            term = Reader(self.evidence, self.offset).factor(deque([factor]))
        except Unread:
            return True
        is_an_iterate = (
            part.args and all("t" in arg.free for arg in part.args) for part in term.walk() if part.text in letters
        )
        return bool(letters & term.free) and not (is_whole and all(is_an_iterate))

    def _range(self, head: Factor) -> Range:
        """The variables, and what gives their range: two ends if the form is ``..``."""
        below, above = head.script("_"), head.script("^")
        clauses = _rows(below) if below else ()
        conditions = [self.chain(clause.chain) for clause in clauses]
        top = [self.group(above)] if above else []
        variables: list[Term] = []
        for clause, condition in zip(clauses, conditions, strict=True):
            if variables and (clause.led_by("colon", "where") or not _introduces(condition)):
                continue
            links = condition.args if condition.op == "opaque" and condition.args[1:] else [condition]
            if condition.text == r"# \mid #":
                links = [condition.args[0]]
            firsts = [link.args[0] if link.op == "relation" else link for link in links]
            is_between = (len(links) > 1 and links[0].op == "relation") or firsts[0].op == "number"
            for first in map(_measured, firsts[1:] or links[0].args[1:] if is_between else firsts):
                variables += [each for each in (first.args if first.op == "opaque" else [first]) if each.op == "name"]
        match conditions, top:
            case [Term("relation", (Term("name"), low), "==")], [high]:
                return tuple(variables), [low, high], ".."
            case [Term("relation", (Term("name"), Term("brackets", (high,))), "in")], []:
                return tuple(variables), [number(1, high), high], ".."
            case [Term("opaque", (Term("relation", (low, _), "<="), Term("relation", (_, high), "<=")))], []:
                return tuple(variables), [low, high], ".."
        return tuple(variables), conditions + top, "_" * len(conditions) + "^" * len(top)

    def _integral(self, integral: Integral) -> Term:
        variable = self.factor(deque([integral.variable]))
        self._integrated.append(variable.text * (variable.is_bare and variable.text in ("s", "t", "tau", "theta")))
        body = self.value(integral.body) if integral.body else number(1, variable)
        self._integrated.pop()
        ends = [self.group(group) for sign in "_^" if (group := integral.head.script(sign))]
        if variable.text in ("W", "B") or (variable.text[:1].isupper() and ends[1:]):
            raise Unread("it may be a stochastic or a Stieltjes integral")
        if ends and ends[0].op == "relation" and ends[0].text == "==":
            ends[0] = ends[0].args[1]
        return replace(
            over("operator", body, *ends, text="int", form=".." if ends[1:] else "_" * len(ends)), bound=(variable,)
        )


def _separate(variables: tuple[Term, ...], ends: list[Term], form: str) -> list[Range]:
    r"""``\sum_{i,j=1}^n`` and ``\sum_{i,j}`` are two sums."""
    match ends, form:
        case [Term("name"), Term("name")], "__" if len(variables) == 2:
            return [((variable,), [variable], "_") for variable in variables]
        case [Term("name"), Term("relation", (Term("name"), low), "=="), high], "__^" if len(variables) == 2:
            return [((variable,), [low, high], "..") for variable in variables]
    return [(variables, ends, form)]


def _whole_numbers(variables: tuple[Term, ...], conditions: list[Term]) -> list[Term]:
    r"""``\min_k`` runs over the integers, unless k is given a set."""
    placed = {each.args[0].text for each in conditions if each.op == "relation" and each.text == "in"}
    indices = (each for each in variables if each.is_bare and each.text in _WHOLE and each.text not in placed)
    return [over("relation", each, replace(each, text="Z_bb"), text="in") for each in indices]


def _measured(term: Term) -> Term:
    r"""The variable of a range such as ``\|w\| \le B``."""
    return term.args[0] if term.op in ("norm", "abs") and term.args[0].is_bare else term


def _one_sided(condition: Term, body: Term) -> list[Term]:
    r"""The ends of ``\sum_{s < t}`` and ``\sum_{k \ge 0}``, unless the sum may run over both letters."""
    if condition.op != "relation" or condition.text not in ("<", "<=", ">", ">=") or not condition.args[0].is_bare:
        return []
    limit, is_upper = condition.args[1], "<" in condition.text
    is_whole = all(part.op not in ("/", "**", "function") and "." not in part.text for part in limit.walk())
    letters = {condition.args[0].text, *limit.free}
    if limit.free & body.free or not letters <= {*"ijklmnrstKNT", "ell", "tau"} or not is_whole:
        return []
    limit = limit if "=" in condition.text else over("+", limit, number(-1 if is_upper else 1, limit))
    other = replace(number(0, condition), op="name", text="first" if is_upper else "infty")
    return [other, limit] if is_upper else [limit, other]


def _product(factors: list[Term]) -> Term:
    return over("*", *factors) if factors[1:] else factors[0]


def _joined(factors: list[Term], signs: list[str]) -> Term:
    if "at" in (f.text for f in factors if f.op == "opaque") or not {*signs} <= {"", *_PRODUCTS}:
        return over("opaque", *factors, text=" ".join(f"{sign}#" for sign in signs))
    if any(
        factor.op == "opaque" and factor.text.startswith(("at ", "\\"))
        for factor in factors[1 + (factors[0].op == "number") :]
    ):
        return over("opaque", *factors, text=" ".join("#" * len(factors)))
    form = "".join({"times": "x", "ast": "*"}.get(sign, " ") for sign in signs[1:])
    return over("*", *factors, form=form) if form.strip() else _product(factors)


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
    is_word = len(side) == 1 and side[0].kind in ("word", "function", "operator") and not side[0].scripts
    return (
        is_word
        or outline(group) == ["o", "p"]
        or (len(side) > 2 and all(f.kind == "letter" and re.fullmatch("[a-hl-z]", f.word) and not f.sign for f in side))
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


def _starts_with_d(side: Side) -> bool:
    first = plain(side[0])
    return not first.sign and is_d(first) and not (side[1:] and side[1].sign)


def _rows(group: Bracket) -> tuple[Clause, ...]:
    first = plain(group.side[0]) if len(group.side) == 1 else None
    if first and isinstance(first.atom, Command) and first.kind == "substack":
        return first.atom.arguments[0].clauses
    return _rows(first.atom) if first and first.kind == "group" and isinstance(first.atom, Bracket) else group.clauses


def _introduces(condition: Term) -> bool:
    return condition.op == "name" or (condition.op == "relation" and condition.args[0].op == "name")
