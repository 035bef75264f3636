"""The examples in the docs and the docstrings."""

import doctest
import re
from importlib import import_module

import numpy as np
import pytest
from support import ROOT

import fastfill as ff

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = ["", ".compat.v1", ".raw_ops", ".dtensor"]


def examples():
    texts = {page.name: page.read_text("utf-8") for page in PAGES}
    for module in (import_module(f"fastfill{name}") for name in MODULES):
        texts[module.__name__] = module.__doc__
        for name, value in vars(module).items():
            if callable(value) and getattr(value, "__module__", "").startswith("fastfill"):
                texts[f"{module.__name__}.{name}"] = value.__doc__ or ""
    return {name: text for name, text in texts.items() if ">>>" in text}


EXAMPLES = examples()


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name):
    names = {} if name.endswith(".md") else {"ff": ff, "np": np}
    test = doctest.DocTestParser().get_doctest(EXAMPLES[name], names, name, None, 0)
    result = doctest.DocTestRunner().run(test)
    assert result.attempted and not result.failed


def test_every_creation_function_has_an_example():
    for name in ("zeros", "ones", "empty", "zeros_like", "ones_like", "eye"):
        assert f"fastfill.{name}" in EXAMPLES and ">>>" in getattr(ff.numpy, name).__doc__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
