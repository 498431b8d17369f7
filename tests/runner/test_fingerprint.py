"""Which edits change the digest of the claim `demo.a`. In a case, `«old|new»` marks the edit."""

import re
import shutil
from textwrap import dedent

import pytest

from theory_checks.suite.collect import Suite
from theory_checks.suite.fingerprint import Fingerprints
from theory_checks.suite.own_code import afresh

EDIT = re.compile("«(.*?)\\|(.*?)»", re.DOTALL)
DOUBLE = "def double(n):\n    return «2|1» * n\n"


def using(expression, before="", after="", **files):
    """A suite whose claim computes the expression. `beside__x` is the module x beside claims/, `a__b` is a/b.py."""
    claim = f"@demo.experiment('a')\ndef a():\n    return holds('x < 9', x={expression})\n"
    return {"lemmas": "\n".join([dedent(before), claim, dedent(after)])} | files


def declared(text, **files):
    return {"lemmas": dedent(text)} | files


CHECK = "def check(n, top=9):\n    return holds('n < top', n=n, top=top)\n"
MODEL = "class Model:\n    def __init__(self, k):\n        self.set(k)\n    def set(self, k):\n        self.k = k\n"
SMALL = "over={'n': st.integers(0, 3)}"
OTHER = (
    "@demo.property('b', over={'n': st.sampled_from(SIZES)}, runs=«5|6»)\ndef b(n):\n    return «n|-n» < sum(SIZES)\n"
)

CHANGES = {
    "relative module": using("helpers.double(1)", "from . import helpers", helpers=DOUBLE),
    "alias": using("h.double(1)", "import helpers as h", helpers=DOUBLE),
    "absolute": using("claims.helpers.double(1)", "import claims.helpers", helpers=DOUBLE),
    "star": using("double(1)", "from .helpers import *", helpers=DOUBLE),
    "star twice": using("double(1)", "from .outer import *", outer="from .helpers import *", helpers=DOUBLE),
    "names of a star": using(
        "double(1)", "double = abs\nfrom .helpers import *", helpers="__all__ = [«'double'|»]\ndouble = round"
    ),
    "import inside": using("f()", "def f():\n    from .helpers import double\n    return double(1)", helpers=DOUBLE),
    "module inside": using("f()", "def f():\n    import lib as h\n    return h.double(1)", beside__lib=DOUBLE),
    "import in a class": using("A.double(1)", "class A:\n    from .helpers import double", helpers=DOUBLE),
    "guarded import": using(
        "double(1)", "try:\n    from .helpers import double\nexcept ImportError:\n    double = abs", helpers=DOUBLE
    ),
    "own __init__": using("double(1)", "from . import double", __init__=DOUBLE),
    "package": using("pkg.double(1)", "from . import pkg", pkg____init__=DOUBLE),
    "re-export": using(
        "twice(1)", "from .pkg import twice", pkg____init__="from .inner import double as twice", pkg__inner=DOUBLE
    ),
    "beside": using("double(1)", "from lib import double", beside__lib=DOUBLE),
    "package beside": using("tools.deep.double(1)", "import tools.deep", beside__tools__deep=DOUBLE),
    "on the path": using(
        "double(1)", "import sys\nsys.path.append('x')\nfrom far import double", beside__x__far=DOUBLE
    ),
    "circular": using(
        "one.f(1)",
        "from . import one",
        one="from . import two\nf = lambda n: two.double(n)",
        two="import one\n" + DOUBLE,
    ),
    "by text": using("import_module('lib').double(1)", "from importlib import import_module", beside__lib=DOUBLE),
    "by computed text": using(
        "h.double(1)", "import importlib\nh = importlib.import_module(__package__ + '.helpers')", helpers=DOUBLE
    ),
    "getattr": using("getattr(helpers, 'dou' + 'ble')(1)", "from . import helpers", helpers=DOUBLE),
    "globals": using("globals()['double'](1)", DOUBLE),
    "lazy module": using("h.top", "import helpers as h", helpers="def __getattr__(name):\n    return «2|1»"),
    "other library function": using("f(1.5)", "from math import «floor|ceil» as f"),
    "swapped aliases": using("f(1) - g(1)", "from .h import «a as f, b as g|b as f, a as g»", h="a, b = abs, str"),
    "swapped between modules": using("p.N - q.N", "from . import p, q", p="N = «1|2»", q="N = «2|1»"),
    "assigned alias": using("twice(1)", DOUBLE + "twice = double"),
    "method": using("M.f()", "class Model:\n    def f(self):\n        return «2|1»\nM = Model()"),
    "base class": using("B.top", "class A:\n    top = «2|1»\nclass B(A):\n    pass"),
    "field": using("P().n", "from dataclasses import dataclass\n@dataclass\nclass P:\n    n«: int|» = 1"),
    "closure": using("f()", "def make(k):\n    return lambda: k\nf = make(«2|1»)"),
    "default": using("f()", "K = «2|1»\ndef f(k=K):\n    return k"),
    "partial": using("f()", "from functools import partial\nf = partial(abs, «2|1»)"),
    "decorator": using("f()", "def wrap(f):\n    return lambda: «2|1»\n@wrap\ndef f():\n    return 0"),
    "table": using("F['d'](1)", DOUBLE + "F = {'d': double}"),
    "walrus": using("K", "[K := «2|1» for _ in 'a']"),
    "branch": using("K", "K = 1\nif «True|False»:\n    K = 2"),
    "rebound later": using("K", "K = 1", "«|K = 2»"),
    "order": using("L", "K = 1\n«L = K\nK = 2|K = 2\nL = K»"),
    "extended": using("S", "S = [1]\nS.extend([«2|3»])"),
    "extended later": using("S", "S = [1]", "«|S.clear()»"),
    "order of changes": using("S", "S = [1]\n«S.clear()\nS.append(2)|S.append(2)\nS.clear()»"),
    "item": using("S", "S = [1]", "S[0] = «2|3»"),
    "deleted item": using("S", "S = [1, 2]", "«|del S[0]»"),
    "popped": using("S", "S = [1, 2]", "«|last = S.pop()»"),
    "through an alias": using("S", "S = [1]\nT = S", "T += [«2|3»]"),
    "through a container": using("S", "S = [1]\nBOX = {}\nBOX['s'] = S", "BOX['s'].append(«2|3»)"),
    "in a loop": using("S", "S = [1]", "for row in [S]:\n    row.append(«2|3»)"),
    "by a function": using("S", "S = [1]\ndef grow(n):\n    S.append(n)", "grow(«2|3»)"),
    "as an argument": using("S", "S = [1]\ndef grow(s):\n    s.append(«2|3»)", "done = grow(S)"),
    "by a familiar name": using("S", "S = [1]\ndef define(n):\n    S.append(n)", "define(«2|3»)"),
    "by a bound method": using("S", "S = [1]\nget = S.append", "get(«2|3»)"),
    "global": using("K", "K = 1\ndef configure(k):\n    global K\n    K = k", "configure(«2|3»)"),
    "through globals": using("K", "K = 1", "globals()['K'] = «2|3»"),
    "shared generator": using(
        "B", "import random\nR = random.Random(0)\nA = R.sample(range(9), «2|3»)\nB = R.random()"
    ),
    "registry": using("len(F)", "F = []\ndef add(f):\n    F.append(f)", "«@add|»\ndef g():\n    pass"),
    "subclasses": using("len(A.__subclasses__())", "class A:\n    pass", "class B«(A)|»:\n    pass"),
    "class attribute": using("A.top", "class A:\n    top = 1", "A.top = «2|3»"),
    "function attribute": using("f.top", "def f():\n    pass", "setattr(f, 'top', «2|3»)"),
    "data elsewhere": using("S", "from .data import S", data="S = [1]\nS += [«2|3»]"),
    "changed elsewhere": using(
        "S", "from .data import S", data="S = [1]", z="from . import data\ndata.S.append(«2|3»)"
    ),
    "patched elsewhere": using("d.K", "import data as d", data="K = 1", z="import data\ndata.K = «2|3»"),
    "added elsewhere": using("d.K", "import data as d", data="", z="import data\ndata.K = «2|3»"),
    "changed by a declaring helper": using(
        "S", "S = []\ndef add(n):\n    S.append(n)\n    demo.claim('b', '1 < 2')", "add(«2|3»)"
    ),
    "on a declaration's line": using("S", "S = []", "S.append(«2|3»); demo.claim('b', '1 < 2')"),
    "taken by another claim": using("S", "S = [1, 2]", "demo.claim('b', f'{«S.pop()|S[0]»} > 0')"),
    "object changed by a method": using("M.k", MODEL + "M = Model(1)", "M.set(«2|3»)"),
    "class changed by a method": using(
        "A.k", "class A:\n    k = 1\n    @classmethod\n    def set(cls, k):\n        cls.k = k", "A.set(«2|3»)"
    ),
    "state of a closure": using(
        "read()", "def make():\n    s = []\n    return s.append, s.copy\nadd, read = make()", "add(«2|3»)"
    ),
    "mutable default": using("f(0)", "def f(n, seen=[]):\n    seen.append(n)\n    return len(seen)", "«|f(1)»"),
    "import that undoes a definition": using(
        "f(1)", "from math import exp as f\nf = abs\n«|from math import exp as f»"
    ),
    "made while declaring": using(
        "K", "def setup(k):\n    demo.claim('b', '1 < 2')\n    return k\nif True:\n    K = setup(«2|3»)"
    ),
    "plug-in of a package": using(
        "tools.load('deep').double(1)",
        "import tools",
        beside__tools____init__="import importlib\nload = lambda name: importlib.import_module(f'tools.{name}')",
        beside__tools__deep=DOUBLE,
    ),
    "library set by a function": using(
        "np.pi", "import numpy as np\ndef start(n):\n    np.random.seed(n)\nstart(«2|3»)"
    ),
    "library setting": using("mp.pi", "from mpmath import mp", "if False:\n    mp.dps = «5|6»"),
    "data file": using("len(open('claims/sizes.json').read())", **{"sizes.json": "[«2|3»]"}),
    "joined data file": using(
        "len(T)",
        "from pathlib import Path\nT = (Path(__file__).parent / 'd' / 't.csv').read_text()",
        **{"d__t.csv": "«2|3»"},
    ),
    "other text": using("len('a «<|  <» b')"),
    "a numpy keyword": using("sum([1], where=«1|0»)"),
    "runs": declared(CHECK + f"demo.property('a', {SMALL}, runs=«50|1»)(check)"),
    "over": declared(CHECK + "demo.property('a', over={'n': st.integers(0, «3|0»)})(check)"),
    "options": declared(CHECK + f"OPTIONS = dict({SMALL}, runs=«50|1»)\ndemo.property('a', **OPTIONS)(check)"),
    "kept decorator": declared(CHECK + f"declare = demo.property('a', {SMALL}, runs=«50|1»)\ndeclare(check)"),
    "seed": declared("demo.experiment('a', seed=«1|2»)(lambda rng: True)"),
    "declared partial": declared(
        CHECK + f"from functools import partial\ndemo.property('a', {SMALL})(partial(check, top=«9|99»))"
    ),
    "callable object": declared(
        "class C:\n    def __call__(self):\n        return «1|2» < 3\ndemo.experiment('a')(C())"
    ),
    "strategy": declared(
        "@st.composite\ndef ns(draw):\n    return draw(st.just(«2|3»))\n"
        + CHECK
        + "demo.property('a', over={'n': ns()})(check)"
    ),
    "hint that is drawn from": declared(
        "def f(n: «int|bool»):\n    return n\n" + CHECK + "demo.property('a', over={'n': st.builds(f)})(check)"
    ),
    "loop": declared("""
        for name, top in [('a', «9|99»)]:
            @demo.experiment(name)
            def check(top=top):
                return holds('1 < top', top=top)
    """),
    "late loop variable": declared(
        "for k in [1]:\n    demo.experiment('a')(lambda: k < 9)\nfor k in [«2|3»]:\n    demo.claim('b', '1 < 2')"
    ),
    "declaring helper": declared(
        "from .helpers import declare\ndeclare(demo, «50|1»)",
        helpers="def declare(paper, runs):\n    paper.property('a', runs=runs)(lambda: True)",
    ),
    "examples changed later": declared(
        CHECK + "E = [{'n': 1}]\ndemo.property('a', examples=E)(check)\nE[0]['n'] = «2|3»"
    ),
    "generated": declared("exec(\"demo.experiment('a')(lambda: «1|2» < 3)\")"),
    "relation": declared("demo.experiment('a')(lambda: holds('1 «<|<=» 2'))"),
    "words of a relation": declared("demo.experiment('a')(lambda: holds('«1 2|12» < 20'))"),
}

HARMLESS = {
    "comment and layout": using("f(1)", "def f(n):\n    return «2*n|(\n        2 * n  # twice\n    )»"),
    "docstrings": using("A.f()", "class A:\n    '«One|Two»'\n    def f():\n        «pass|'Prose.'»"),
    "hints": using("f(K)", "K«|: int» = 1\ndef f(n«|: 'int'», *a«|: int»)«| -> int»:\n    m«|: int» = n\n    return m"),
    "hint with its import": using("f(1)", "«|from typing import Any»\ndef f(n«|: Any»):\n    return n"),
    "hints in classes": using(
        "A.n + P().n",
        "from dataclasses import dataclass\nclass A:\n    n«|: int» = 1\n@dataclass\nclass P:\n    n: «int|float» = 1",
    ),
    "order of definitions": using("f(K) + L", "«K = 1\nL = 2\nf = abs|f = abs\nL = 2\nK = 1»"),
    "order of imports": using("floor(pi)", "from math import «floor, pi|pi, ceil, floor»"),
    "unused helper": using("h.one", "import helpers as h", helpers="one = 1\n" + DOUBLE),
    "unused helper of a star": using("one", "from helpers import *", helpers="one = 1\n" + DOUBLE),
    "unused helper beside": using("lib.one", "import lib", beside__lib="one = 1\n" + DOUBLE),
    "another object of the class": using("M.k", MODEL + "M = Model(1)\nN = Model(«2|3»)\nN.set(«2|3»)"),
    "another subclass": using("Model(1).k", MODEL + "class Other(Model):\n    top = «2|3»"),
    "repeated import": using("math.pi", "import math", "«|import math\nfrom theory_checks import holds»"),
    "locals": using("f(1)", DOUBLE + "def f(n):\n    return locals()['n']"),
    "array of another claim": using(
        "np.pi", "import numpy as np\ndef hollow(a):\n    np.fill_diagonal(a, 0)\nhollow(np.eye(«2|3»))"
    ),
    "script": using("S", "S = [1]", "«|if __name__ == '__main__':\n    S.clear()»"),
    "claim that shares data": using("SIZES", "SIZES = [1]", OTHER),
    "claim that shares a helper": using(
        "f(1)", "def f(n):\n    return n", "demo.experiment('b')(lambda: f(«1|2») < 3)"
    ),
    "claim named as a local": using("[b for b in [1]]", "SIZES = [1]", OTHER),
    "claim of the same function name": using("1", "@demo.experiment('b')\ndef a():\n    return «1|2» < 3"),
    "new claims over shared data": using("S", "S = [1]", "«|for n in S:\n    demo.claim(f'b{n}', '1 < 2').erratum()»"),
    "claim by a shared helper": declared("""
        SIZES = [1]
        def declare(name, sizes, top):
            @demo.property(name, over={'n': st.sampled_from(sizes)})
            def check(n):
                return holds('n < top', n=n, top=top)
        declare('a', SIZES, 9)
        declare('b', SIZES, «9|99»)
    """),
    "claim from a shared factory": declared("""
        def make(top):
            def check(n):
                assume(n)
                return holds('n < top', n=n, top=top)
            return check
        first, small = make(9), st.integers(0, 3)
        second = make(«9|99»)
        demo.property('a', over={'n': small})(first)
        demo.property('b', over={'n': small})(second)
    """),
    "claim in the same loop": declared(
        "for k in [1]:\n    demo.experiment('a')(lambda: k < 9)\n    demo.experiment('b')(lambda: k < «8|9»)"
    ),
    "claim in an earlier loop": declared(
        "for k in [«2|3»]:\n    demo.claim('b', '1 < 2')\nfor k in [1]:\n    demo.experiment('a')(lambda: k < 9)"
    ),
    "data read elsewhere": using("S", "S = [1]", "T = [«2|3» * n for n in sorted(S)]"),
    "notation and the paper": using("1", "demo = Paper('demo', title='«A|B»')\n«|demo.define('two = 2')»"),
    "prose": declared(
        "W = 'Lemma «1|2»'\nc = demo.experiment('a', where=W, note='«x|y»')(lambda: True)\nc.erratum(effect='«x|y»')"
    ),
    "prose through a helper": declared(
        "def declare(**told):\n    demo.experiment('a', **told)(lambda: True)\ndeclare(title='«x|y»')"
    ),
    "spacing": declared("demo.experiment('a')(lambda: holds('«a**2<=b+1| a ** 2 <= b + 1 »', a=1, b=2))"),
    "spacing in a constant": declared("R = '«1<2|1 < 2»'\ndemo.experiment('a')(lambda: holds(R))"),
    "spacing in an f-string": declared("demo.experiment('a')(lambda: holds(f'«{1}<2|{1} < 2»'))"),
    "output file": using("open('claims/out.txt', 'w').write('1')", **{"out.txt": "«2|3»"}),
    "line ends of data": using("len(open('claims/t.csv').read())", **{"t.csv": "1«\n|\r\n»"}),
    "long sum": using("K", "K = " + " + ".join(["1"] * 1500) + "«|  # long»"),
}


def digest(project, files, side):
    for name, text in files.items():
        text = EDIT.sub(f"\\{side}", text)
        path = re.sub(r"(?<=[a-z])__(?=.)", "/", name if "." in name or name.endswith("__") else f"{name}.py")
        path += ".py" * path.endswith("__")
        if name == "lemmas":
            project.claims(text)
        else:
            project.write(path.removeprefix("beside/") if path.startswith("beside/") else f"claims/{path}", text)
    with afresh():
        suite = Suite(project.folder / "claims")
        assert suite.faults == []
        return Fingerprints(suite).of(suite.claims["demo.a"])


@pytest.mark.parametrize("case", CHANGES)
def test_an_edit_to_what_a_claim_depends_on_changes_its_digest(project, case):
    assert digest(project, CHANGES[case], 1) != digest(project, CHANGES[case], 2)


@pytest.mark.parametrize("case", HARMLESS)
def test_a_harmless_edit_keeps_the_digest(project, case):
    assert digest(project, HARMLESS[case], 1) == digest(project, HARMLESS[case], 2)


def test_the_digest_is_the_same_in_another_folder_and_process(project):
    setting = """
        import random, time
        from pathlib import Path
        from lib import double
        NAMES, HERE, NOISE = list({"p", "q", "r"}), Path(__file__), [time.time(), random.random(), object()]
        def label(n, /, *, width=3):
            return f"{n!r:>{width}} and {n}", [m for m in NAMES if m], u"text", 1e-3
    """
    files = using("double(len([NAMES, HERE, NOISE, label(1)]))", setting, beside__lib=DOUBLE)
    # If this fails on a new Python, or after a change to the digest, so would everybody's lock.
    assert digest(project, files, 1) == "04bb096fe6ff"
    assert project.cli("lock", "--jobs", "1").exit_code == 0
    elsewhere = shutil.copytree(project.folder, project.folder.parent / "elsewhere")
    status, output = project.finish("theory_checks", "run", "--jobs", "1", cwd=elsewhere, PYTHONHASHSEED="7")
    assert (status, "as locked" in output) == (0, True), output
