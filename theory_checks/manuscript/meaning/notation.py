"""Writes a tree in the paper's own notation, and gives each opaque term a name of the plain language."""

import re
from collections.abc import Mapping
from functools import lru_cache

from ...syntax.latex import GREEK
from ...terms.tree import Expr, Number, Symbol, as_integer
from .opaque import Operator, form_of, name_of
from .translation import AT

_FONTS = {"bf": "mathbf", "bm": "boldsymbol", "cal": "mathcal", "bb": "mathbb", "scr": "mathscr", "frak": "mathfrak"}
_FONTS |= {"sf": "mathsf", "tt": "mathtt"}
_FONTS |= {name: name for name in ("vec", "hat", "bar", "tilde", "check", "breve", "dot", "ddot", "underline")}
_FONTS |= {name: name for name in ("acute", "grave", "mathring")}
_LONGEST = 300
_MARKS = {"prime": "'", "star": "^*", "dagger": r"^\dagger"}
_PREFIXES = {"grad": r"\nabla ", "grad2": r"\nabla^2 ", "partial": r"\partial "}
_PREFIXES |= {"change": r"\Delta ", "variation": r"\delta "}
_SIGNS = {"<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", "in": r"\in", "to": r"\to", "~": r"\sim"}
_TEMPLATES = {
    "sqrt": r"\sqrt{#}", "Abs": "|#|", "norm": r"\|#\|", "dot": r"\langle #, #\rangle", "/": r"\frac{#}{#}",
    "trace": r"\operatorname{tr}(#)", "eye": "I", "zeros": "0", "E": "e", "pi": r"\pi", "floor": r"\lfloor #\rfloor",
    "ceiling": r"\lceil #\rceil", "Max": r"\max(#, #)", "Min": r"\min(#, #)", "Implies": r"# \implies #",
    "Real": r"# \in \mathbb{R}", "and": r"# \text{ and } #",
    **{op: f"# {_SIGNS.get(op, op)} #" for op in ("<", "<=", "==", "!=")},
}  # fmt: skip
_TIGHT = {"transpose": r"#^\top", "inv": "#^{-1}", "outer": r"# #^\top"}
_OPERATORS = {"E": r"\mathbb{E}", "argmin": r"\arg\min", "argmax": r"\arg\max", "derivative": r"\partial"}


class Notation:
    """``terms`` has what each symbol of the plain language stands for."""

    def __init__(self, terms: Mapping[Symbol, Expr] | None = None) -> None:
        self.terms, self._texts = terms or {}, dict[Expr, str]()

    def __call__(self, tree: Expr) -> str:
        if tree not in self._texts:
            self._texts[tree] = self._text(tree)
        return self._texts[tree]

    def _text(self, tree: Expr) -> str:
        if isinstance(tree, Symbol) and tree in self.terms:
            return Notation()(self.terms[tree])
        if isinstance(tree, Number):
            return str(tree.value)
        if operator := Operator.of(tree):
            return self._operator(operator)
        if isinstance(tree, Symbol) or tree.op == "apply":
            return self._unknown(name_of(tree), form_of(tree), tree.args[1:])
        match tree.op:
            case "Implies" | "and" if any(arg.op == "Implies" for arg in tree.args):
                parts = (f"({self(arg)})" if arg.op == "Implies" else self(arg) for arg in tree.args)
                return (r" \implies " if tree.op == "Implies" else r" \text{ and } ").join(parts)
            case "+":
                return " + ".join(map(self, tree.args)).replace("+ -", "- ")
            case "-":
                return "-" + self._factor(tree.args[0])
            case "*":
                return " ".join(
                    self(arg) if not k and arg.op == "number" else self._factor(arg) for k, arg in enumerate(tree.args)
                )
            case "**":
                return f"{self._base(tree.args[0])}^{{{self(tree.args[1])}}}"
        if tree.op in _TIGHT:
            return _filled(_TIGHT[tree.op], [*map(self._base, tree.args)])
        return _filled(
            _TEMPLATES.get(tree.op, f"\\{tree.op}({', '.join('#' * len(tree.args))})"), [*map(self, tree.args)]
        )

    def _factor(self, tree: Expr) -> str:
        text = self(tree)
        return f"({text})" if tree.op in ("+", "-") or text.startswith("-") else text

    def _base(self, tree: Expr) -> str:
        text = self(tree)
        is_compound = tree.op in ("+", "-", "*", "/", "**") or (tree.op == "number" and not text.isdigit())
        return (
            f"({text})"
            if is_compound
            or text.startswith((r"\sum", r"\int", r"\prod"))
            or re.search(r"\^(?:\{[^{}]*\}|\*|\\[a-z]+)$", text)
            else text
        )

    def _unknown(self, name: str, form: str, args: tuple[Expr, ...]) -> str:
        if name in (AT, "misfit", "point") and args:
            return self(args[0]) + "'" * ((as_integer(args[1]) or 0) if name == "point" else 0)
        if name == "norm":
            return rf"\|{self(args[0])}\|" + "".join(f"_{{{self(label)}}}" for label in args[1:])
        if "#" in name:
            template = re.sub(r"(?<=\)) \d+$|^at ", "", name).replace("#prime", "#'").replace("#factorial", "#!")
            template = " ".join(_SIGNS.get(word, word) for word in template.split(" "))
            is_tight = template.startswith(("#^", "#'", "#!", "#_", "# #"))
            return _filled(template, [self._base(arg) if is_tight else self(arg) for arg in args])
        groups = {
            sign: ", ".join(self(arg) for arg, each in zip(args, form, strict=False) if each == sign) for sign in "_^("
        }
        scripts = "".join(f"{sign}{{{groups[sign]}}}" for sign in "_^" if groups[sign])
        text = _stem(name)
        text = f"{{{text}}}" if (groups["_"] and "_" in text) or (groups["^"] and "^" in text) else text
        return text + scripts + (f"({groups['(']})" if groups["("] else "")

    def _operator(self, operator: Operator) -> str:
        name, ranging = _OPERATORS.get(operator.name, rf"\{operator.name}"), [*map(self, operator.ranging)]
        if operator.name == "E":
            below, given = (
                ", ".join(r for r, each in zip(ranging, operator.form, strict=True) if each == s) for s in "_|"
            )
            return (
                name
                + (f"_{{{below}}}" if below else "")
                + "["
                + r" \mid ".join(filter(None, [self(operator.body), given]))
                + "]"
            )
        body = self._factor(operator.body)
        if operator.form != "..":
            return f"{name}_{{{', '.join(ranging)}}} {body}" if ranging else f"{name} {body}"
        low, high, index = *ranging, _stem(operator.index.name)
        return (
            rf"\int_{{{low}}}^{{{high}}} {body} \,d{index}"
            if operator.name == "int"
            else f"{name}_{{{index}={low}}}^{{{high}}} {body}"
        )


def _filled(template: str, parts: list[str]) -> str:
    waiting = iter(parts)
    return re.sub("#", lambda _: next(waiting, ""), template)


def _stem(name: str) -> str:
    if name.endswith("_low_star"):
        return _stem(name.removesuffix("_low_star")) + "_*"
    base, *words = name.rstrip("_").split("_")
    if base in _PREFIXES and words:
        return _PREFIXES[base] + _stem("_".join(words))
    is_command = base in GREEK or base in ("infty", "dots", "det", "Pr")
    text = rf"\{base}" if is_command else rf"\mathrm{{{base}}}" if base[1:] and base.isalpha() else base
    for word in words:
        text = rf"\{_FONTS[word]}{{{text}}}" if word in _FONTS else text + _MARKS.get(word, rf"_{{\mathrm{{{word}}}}}")
    return text


@lru_cache(maxsize=1 << 12)
def identifier(term: Expr) -> str:
    r"""``\nabla f(x_{t+1})`` is ``grad_f_x_t_plus_1``."""
    text = re.sub(
        r"\\(?:math\w\w|boldsymbol|mathrm|mathcal|operatorname|langle|rangle|frac|mid|le)\b",
        " ",
        Notation()(term)[:_LONGEST],
    )
    for sign, word in {r"\nabla": "grad", "+": "plus", "-": "minus", "^*": "star", "'": "prime"}.items():
        text = text.replace(sign, f" {word} ")
    words = re.findall("[A-Za-z0-9]+", re.sub(r"\\\|(.*?)\\\|", r"norm \1", text))
    name = "_".join(words[:7]) or "term"
    return name if name[0].isalpha() else f"term_{name}"
