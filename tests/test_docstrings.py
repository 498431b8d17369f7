import doctest
from importlib import import_module
from pathlib import Path

import pytest

import theory_checks

PACKAGE = Path(theory_checks.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings(name):
    results = doctest.testmod(import_module(name))
    assert results.attempted and not results.failed
