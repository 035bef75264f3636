"""Checks that each included Cython file names what it uses, and uses only what its layer may.

Usage: layers.py [folder]
"""

import builtins
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from Cython.Compiler import ExprNodes, Nodes
from Cython.Compiler.TreeFragment import parse_from_strings

# The folders that a file may use besides its own. The files at the top may use only `arrays`.
MAY_USE = {"arrays": set(), "numpy": {"arrays"}, "tensorflow": {"arrays"}, "": {"arrays"}}
KNOWN = {
    *dir(builtins),
    "bint",
    "size_t",
    "ptrdiff_t",
    "Py_ssize_t",
    "Py_buffer",
    "char",
    "double",
    "void",
}

FUNCTIONS = (Nodes.DefNode, Nodes.CFuncDefNode)
TYPES = (Nodes.CStructOrUnionDefNode, Nodes.CEnumDefNode, Nodes.CEnumDefItemNode)


def children(node: Any) -> Iterator[Any]:
    for name in {*(node.child_attrs or ()), "base_type", "base_type_node", "decorators"}:
        value = getattr(node, name, None)
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, Nodes.Node):
                yield child


def walk(node: Any) -> Iterator[Any]:
    yield node
    for child in children(node):
        yield from walk(child)


def declared_name(declarator: Any) -> str:
    while hasattr(declarator, "base"):
        declarator = declarator.base
    return declarator.name


def argument_name(argument: Any) -> str:
    """Cython first takes an untyped argument for a type with no name after it."""
    return declared_name(argument.declarator) or argument.base_type.name


def imported(node: Any) -> set[str]:
    if isinstance(node, Nodes.CImportStatNode):
        return {node.as_name or node.module_name}
    if isinstance(node, Nodes.FromCImportStatNode):
        return {entry[2] or entry[1] for entry in node.imported_names}
    if isinstance(node, Nodes.FromImportStatNode):
        return {target.name for _, target in node.items}
    if isinstance(getattr(node, "rhs", None), ExprNodes.ImportNode):
        return {node.lhs.name}
    return set()


def bound(scope: Any) -> set[str]:
    """The names that a module or a function defines, apart from its imports."""
    names: set[str] = set()
    for node in children(scope):
        if imported(node):
            continue
        if isinstance(node, Nodes.CArgDeclNode):
            names.add(argument_name(node))
        elif isinstance(node, Nodes.CVarDefNode):
            names.update(map(declared_name, node.declarators))
        elif isinstance(node, (Nodes.CFuncDefNode, Nodes.CTypeDefNode)):
            names.add(declared_name(node.declarator))
        elif isinstance(node, Nodes.CClassDefNode):
            names.add(node.class_name)
        elif isinstance(node, (Nodes.DefNode, Nodes.PyArgDeclNode, *TYPES)):
            names.add(node.name)
        for field in ("lhs", "lhs_list", "target"):
            targets = getattr(node, field, None) or []
            for target in targets if isinstance(targets, list) else [targets]:
                names.update(
                    getattr(part, "name", "") for part in getattr(target, "args", [target])
                )
        closed = (Nodes.CStructOrUnionDefNode, Nodes.CClassDefNode, Nodes.CTypeDefNode)
        if not isinstance(node, (*FUNCTIONS, *closed, Nodes.CVarDefNode)):
            names |= bound(node)
    for node in children(scope):
        if isinstance(node, Nodes.GlobalNode):
            names -= set(node.names)
    return names


def used(node: Any) -> set[str]:
    """The names that it reads or writes and does not define in a function."""
    if isinstance(node, Nodes.CArgDeclNode) and not declared_name(node.declarator):
        return used(node.default) if node.default else set()
    names = set().union(*map(used, children(node)))
    if isinstance(node, ExprNodes.NameNode):
        names.add(node.name)
    elif isinstance(node, Nodes.CSimpleBaseTypeNode) and node.name:
        names.add(node.module_path[0] if node.module_path else node.name)
    return (
        names - bound(node)
        if isinstance(node, (*FUNCTIONS, ExprNodes.ComprehensionNode))
        else names
    )


def check(folder: Path) -> Iterator[str]:
    texts = {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_text("utf-8")
        for path in sorted(folder.rglob("*.pxi"))
    }
    trees = {file: parse_from_strings("part", text) for file, text in texts.items()}
    defined = {file: bound(tree) - {"", None} for file, tree in trees.items()}
    order = re.findall(r'^include "(.*)\.pxi"', (folder / "module.pyx").read_text(), re.MULTILINE)
    for file, tree in trees.items():
        layer = file.rpartition("/")[0]
        lines = re.findall(r"^# Uses: (.*)", texts[file], re.MULTILINE)
        declared = set(", ".join(lines).split(", ")) - {""}
        imports = set().union(*map(imported, walk(tree)))
        names = used(tree)
        for name in sorted(imports - names):
            yield f"{file} imports {name} and does not use it"
        needed = {}
        for name in sorted(names - imports - defined[file] - KNOWN):
            owners = [other for other in trees if name in defined[other]]
            if owners:
                needed[owners[0]] = name
            else:
                yield f"{file} uses {name} without importing it"
        for other, name in needed.items():
            if other.rpartition("/")[0] not in MAY_USE[layer] | ({layer} - {""}):
                yield f"{file} may not use {name} from {other}, which is in another layer"
            elif order.index(other) > order.index(file):
                yield f"{file} uses {name} from {other}, which module.pyx includes later"
            elif other not in declared:
                yield f"{file} uses {name} from {other}, which its Uses comment does not name"
        for other in sorted(declared - needed.keys()):
            yield f"{file} names {other} in its Uses comment, and does not use it"
        for other in trees:
            for name in sorted(defined[file] & defined[other]) if other < file else ():
                yield f"{file} and {other} both define {name}"


if __name__ == "__main__":
    sys.exit("\n".join(check(Path(*sys.argv[1:] or ["src/fastfill/_core"]))) or 0)
