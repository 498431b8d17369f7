"""Plants faults in a copy of the tactics, one at a time. A fault may cost a proof, and none may make one.

Run it as ``tox -e faults``, or with another seed as ``tox -e faults -- 7``.
"""

import ast
import compileall
import multiprocessing
import shutil
import sys
from collections import defaultdict
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

FAULTS, PAIRS_FOR_A_FAULT, WORK, SECONDS = 50, 4, 60_000, 20
SOURCE = Path(__file__).parents[2] / "theory_checks"
LINES = [line for line in Path(__file__).with_name("twins.txt").read_text().splitlines() if line[0] != "#"]
TWINS = dict(zip(LINES[::2], LINES[1::2], strict=True))
OPPOSITES = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.Add: ast.Sub}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


def faults_at(node):
    """Each way to spoil a node: its name, and the new values of some fields."""
    match node:
        case ast.UnaryOp(ast.USub(), operand):
            yield "flipped sign", {"operand": ast.UnaryOp(ast.USub(), operand)}
        case ast.BinOp(op=ast.Add() | ast.Sub() as op):
            yield "flipped sign", {"op": OPPOSITES[type(op)]()}
        case ast.Compare(ops=[op]) if type(op) in OPPOSITES:
            yield "flipped comparison", {"ops": [OPPOSITES[type(op)]()]}
        case ast.Call(ast.Name("less" | "at_most"), [left, right]):
            yield "flipped comparison", {"args": [right, left]}
        case ast.BoolOp(op, values):
            for at in range(len(values)):
                neutral = ast.Constant(isinstance(op, ast.And))
                yield "dropped condition", {"values": [*values[:at], neutral, *values[at + 1 :]]}
        case ast.If(body=[ast.Return(None | ast.Constant(None | False)) | ast.Raise() | ast.Continue()]):
            yield "dropped condition", {"test": ast.Constant(False)}


@contextmanager
def planted(path, tree, node, fields):
    sound = {name: getattr(node, name) for name in fields}
    vars(node).update(fields)
    kept = path.rename(path.with_suffix(".sound"))
    path.write_text(ast.unparse(tree), encoding="utf-8")
    vars(node).update(sound)
    yield
    kept.replace(path)


def apart(function, *args, seconds=SECONDS):
    """In a process of its own, which loads the tactics anew. One that hangs gives ``None``."""
    with multiprocessing.get_context("fork").Pool(1) as pool, suppress(multiprocessing.TimeoutError):
        return pool.apply_async(function, args).get(seconds)


def read(line):
    from theory_checks.syntax.reading import parse_statement

    formula, *lists = line.split("|")
    return parse_statement(formula, *([item for item in each.split(";") if item.strip()] for each in lists))


def is_proved(line):
    """By the tactics alone. For a false statement they lose their sample points, which would keep most from trying."""
    statement = read(line)
    with suppress(Exception):
        from theory_checks.engine.proofs import Prover
        from theory_checks.tactics.samples import Samples

        if line not in TWINS:
            Samples.refute = lambda self, goal: False
        prover = Prover(statement)
        theorem = prover.on_a_box(WORK / 3) or prover.attempt(WORK)
        return bool(theorem and theorem.proves(statement))
    return False


def lines_run(line, folder):
    """The lines of the tactics' functions that the proof of a true statement runs."""
    found = set()

    def trace(frame, event, _):
        if frame.f_code.co_filename.startswith(folder) and frame.f_code.co_name != "<module>":
            found.add((frame.f_code.co_filename, frame.f_lineno))
            return trace
        return None

    sys.settrace(trace)
    assert is_proved(line), f"This is not proved, even with no fault: {line}"
    return found


def unrefuted_twins():
    from theory_checks.engine import evidence_for

    return [twin for twin in TWINS.values() if all(each.verdict != "refuted" for each in evidence_for(read(twin)))]


def a_careless_kernel_is_caught():
    for name, module in list(sys.modules.items()):
        if name.startswith("theory_checks.kernel.") and hasattr(module, "require"):
            module.require = lambda holds, cause: None
    return any(map(is_proved, TWINS.values()))


def main(folder, seed):
    tactics = shutil.copytree(SOURCE, folder / SOURCE.name, ignore=shutil.ignore_patterns("__pycache__")) / "tactics"
    compileall.compile_dir(folder, quiet=1)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    import_module("theory_checks.kernel.rules")
    assert (left := apart(unrefuted_twins, seconds=600)) == [], f"These are not seen to be false: {left}"
    assert apart(a_careless_kernel_is_caught, seconds=600), "No twin is proved even by a kernel that checks nothing."
    run_by = defaultdict(list)
    for line in TWINS:
        for place in apart(lines_run, line, str(tactics), seconds=600):
            run_by[place].append(line)
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in sorted(tactics.rglob("*.py"))}
    sites = [
        (path, node, *fault)
        for path, tree in trees.items()
        for node in ast.walk(tree)
        for fault in faults_at(node)
        if (str(path), node.lineno) in run_by
    ]
    random, costly, unsound = Random(seed), 0, 0
    for path, node, name, fields in random.sample(sites, FAULTS):
        lines = run_by[str(path), node.lineno]
        lines = random.sample(lines, min(PAIRS_FOR_A_FAULT, len(lines)))
        with planted(path, trees[path], node, fields):
            lost = [line for line in lines if not apart(is_proved, line)]
            made = [TWINS[line] for line in lines if apart(is_proved, TWINS[line])]
        costly, unsound = costly + bool(lost), unsound + bool(made)
        print(f"{path.relative_to(folder)}:{node.lineno}: {name}, {len(lost)} of {len(lines)} proofs lost", flush=True)
        for twin in made:
            print(f"  FALSELY PROVED: {twin}")
    print(f"Of {FAULTS} faults, drawn from {len(sites)}, {costly} cost a proof and {unsound} made one.")
    return bool(unsound)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else 0))
