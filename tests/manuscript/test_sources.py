import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theory_checks.errors import Refusal
from theory_checks.manuscript.results import Manuscript
from theory_checks.manuscript.tex import expander, files

TRUE = "\n\\[ a + a = 2a \\]\n"


def outcomes(rows):
    return [row["outcome"] for row in rows]


@pytest.mark.parametrize(
    ("definition", "use", "expanded"),
    [
        (r"\newcommand{\p}[2][2]{#2^#1}", r"\p{a} \p[3]b", "a^2 b^3"),
        (r"\def\pair(#1,#2){#2#1}", r"\pair(a,b)", "ba"),
        (r"\def\a{x}\let\b\a\def\a{y}", r"\a\b", "yx"),
        (r"\let\old\exp\def\exp{\old}", r"\exp", r"\exp"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr", r"\operatorname{tr}"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{a}\abs[\big]{b}", r"\left|a\right|\left|b\right|"),
        (r"\NewDocumentCommand\e{om}{E\IfValueT{#1}{_#1}#2}", r"\e{a}\e[t]{b}", "EaE_tb"),
        (r"\def\n{1}\ifnum\n=0 \def\a{x}\else\def\a{y}\fi", r"\a", "y"),
        (r"\newif\iflong\longtrue", r"\iflong a\iffalse b\fi\else c\fi", "a"),
        (r"\def\a{x}\providecommand\a{y}", r"\a", "x"),
        (r"\newglossaryentry{g}{name={$\gamma$},description={a rate}}", r"\gls{g}x", r"\gamma x"),
    ],
)
def test_macros_expand(manuscript, definition, use, expanded):
    assert manuscript(definition + use).document.text.strip() == expanded


def test_each_link_keeps_its_file_and_lines(read):
    part = "% \\[ 1 = 2 \\]\n\\begin{align}\n  \\twice{a}\n  &= a + a \\\\\n  &= 2a\n  + 0 \\label{x}\n\\end{align}\n"
    rows = read(r"\usepackage{amsmath,own}\input{part}", part_tex=part, own_sty=r"\newcommand\twice[1]{2#1}")
    assert [(row["file"], row["lines"], row["outcome"]) for row in rows] == [
        ("part.tex", [3, 4], "follows"),
        ("part.tex", [5, 6], "follows"),
    ]


def test_a_macro_may_hide_a_display(read):
    assert (
        outcomes(read(r"\newcommand\al[1]{\begin{align*}#1\end{align*}} \al{a + a &= 2a \\ &= 3a - a}"))
        == ["follows"] * 2
    )


@pytest.mark.parametrize(
    "display",
    [
        r"\begin{eqnarray} a + a &=& 2a \nonumber \\ &=& 3a - a. \end{eqnarray}",
        r"$$ a + a \stackrel{(i)}{=} 2a \overset{\text{Lemma 2}}{=} \underbrace{3a}_{b} - a $$",
        r"\begin{align} a + a &= 2a && \text{(by 1)} \\ \intertext{and so} &= 3a - a \tag*{as $a > 0$} \end{align}",
        r"\begin{equation}\begin{split} a + a &= 2 \bigl( a \\ & + 0 \bigr) \\ &= 3a - a \end{split}\end{equation}",
        r"\[ a + a = 2a, \qquad 2a = 3a - a \quad \text{for all } a > 0 \]",
    ],
)
def test_layout_and_reasons_are_no_part_of_a_step(read, display):
    assert outcomes(read(display)) == ["follows"] * 2


@pytest.mark.parametrize(
    ("fault", "message", "lost"),
    [
        (r"\input{nowhere}", "nowhere was not found", []),
        (r"\input{main}", "main includes itself", []),
        (r"\input{../secret}", "outside the paper's repository", []),
        (r"\[ \frac{a}{b = c \]", "this brace has no partner", ["unread"]),
        (r"\[ a} = c \]", "this brace has no partner", ["unread"]),
        (r"\def\loop{\loop} \[ \loop = 1 \]", r"\loop expands for ever", ["unread"]),
        (r"\def\two{\two\two} \[ \two = 1 \]", r"\two expands for ever", ["unread"]),
        (r"\( a \( b \)", r"\) is missing", []),
        (r"\def\grow#1{\grow{#1#1}} \[ \grow{a} = 1 \]", r"\grow expands for ever", ["unread"]),
        (r"\begin{align} a = b", r"\end{align} is missing", []),
        ("% theory-checks: asume $a > 0$", "this comment is not understood", []),
    ],
)
def test_a_fault_costs_one_message_and_at_most_one_step(manuscript, folder, monkeypatch, fault, message, lost):
    monkeypatch.setattr(expander, "MAX_PIECES_A_USE", 5000)
    (folder.parent / "secret.tex").write_text(TRUE)
    paper = manuscript(fault + TRUE)
    [said] = paper.messages
    assert said.startswith("main.tex:1: warning: ")
    assert message in said
    assert outcomes(map(paper.checked, paper.steps)) == [*lost, "follows"]


def test_a_style_file_that_searches_for_ever_costs_nothing(read, monkeypatch):
    monkeypatch.setattr(expander, "MAX_PIECES", 100_000)
    monkeypatch.setattr(expander, "MAX_PIECES_A_USE", 10_000)
    rows = read(r"\usepackage{own} \[ 1 + 1 = 2 \]" + " word" * 500, own_sty=r"\def\loop#1\stop{\loop} \loop")
    assert [row["outcome"] for row in rows] == ["follows"]


def test_a_link_does_not_lead_outside(manuscript, folder):
    (folder.parent / "secret.tex").write_text(TRUE)
    (folder / "link.tex").symlink_to(folder.parent / "secret.tex")
    assert not manuscript(r"\input{link}").steps


def test_an_unknown_macro_is_a_symbol(read):
    assert outcomes(read(r"\[ \risk{h} + \risk{h} = 2\risk{h} \]")) == ["follows"]


def test_a_byte_order_mark_and_crlf_change_nothing(folder, read):
    text = "%\n\\begin{align} a + a\n&= 2a\n\\end{align}\n"
    clean = read(text)
    (folder / "main.tex").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    paper = Manuscript(Path("main.tex"))
    assert [paper.located(step) | paper.checked(step) for step in paper.steps] == clean


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_a_file_that_is_not_utf8_is_refused_by_name(folder, manuscript, encoding):
    (folder / "old.tex").write_bytes("Hölder".encode(encoding))
    with pytest.raises(Refusal, match=r"old\.tex is not UTF-8"):
        manuscript(r"\input{old}")


@pytest.mark.parametrize(("module", "limit"), [(files, "MAX_BYTES"), (files, "MAX_FILES"), (expander, "MAX_PIECES")])
def test_past_a_limit_the_source_is_refused(manuscript, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(Refusal, match="than 2 "):
        manuscript(r"\input{a}\input{a}\input{a}", a_tex="")


def test_empty_formulas_are_not_kept(manuscript):
    assert len(manuscript("$" * 400 + TRUE).document.outline.formulas) == 1


def test_deep_nesting_costs_one_step(read):
    assert outcomes(read(rf"\[ {'(' * 500}a{')' * 500} = a \]" + TRUE)) == ["unread", "follows"]


def test_a_comment_accepts_the_step_on_its_line_or_the_next(read):
    rows = read(
        "\\begin{align}\n a + a &= 3a \\\\ % theory-checks: accept, a is 0\n &= 4a \\end{align}\n"
        "% theory-checks: accept\n\\[ 1 = 2 \\]"
    )
    assert outcomes(rows) == ["definition", "suspect", "definition"]
    assert rows[0]["reason"] == "accepted in the source: a is 0"


def test_steps_keep_their_order_when_the_workers_are_renewed(manuscript, monkeypatch):
    monkeypatch.setattr("theory_checks.manuscript.results._STEPS_A_WORKER", 2)
    rows = manuscript(r"\[ 1 + 1 = 2 = 3 - 1 \approx 2 \]").rows(jobs=1)
    assert outcomes(rows) == ["follows", "follows", "unread"]


def test_a_worker_that_is_not_forked_gets_the_same_steps(manuscript):
    paper = pickle.loads(pickle.dumps(manuscript(TRUE)))
    assert outcomes(map(paper.checked, paper.steps)) == ["follows"]


PIECES = r"a B x_i 2 0 + - = \le ^ _ { } ( ) [ ] | \| , & \\ / ' \sum \sum_i \int dx \mathbb{E}"
PIECES += r" \frac \sqrt \log \max \nabla ^\top \text{ \def \a #1 \iffalse \fi $ %"


def test_no_source_stops_the_run(read):
    @given(st.lists(st.sampled_from(PIECES.split()), max_size=9), st.lists(st.sampled_from(PIECES.split()), max_size=6))
    def check(left, right):
        rows = read(f"\\[ {' '.join(left)} = {' '.join(right)} \n\\]")
        assert all(row["reason"] for row in rows if row["outcome"] == "unread")

    check()
