"""Gives an upload names that every tool takes, and that nothing else in the core can see or share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from pyslang.parsing import Token, TokenKind
from pyslang.syntax import SyntaxKind, SyntaxTree

from ibex_dse.flow.vetting.reading.syntax import (
    Node,
    Piece,
    descend,
    identifiers,
    members,
    parse_text,
    replacing,
)

ELEMENTS = {
    SyntaxKind.ModuleDeclaration,
    SyntaxKind.InterfaceDeclaration,
    SyntaxKind.PackageDeclaration,
    SyntaxKind.ProgramDeclaration,
    SyntaxKind.UdpDeclaration,
}
_HEADERS = {
    SyntaxKind.ModuleHeader,
    SyntaxKind.InterfaceHeader,
    SyntaxKind.PackageHeader,
    SyntaxKind.ProgramHeader,
}
_NOT_DECLARATIONS = {
    SyntaxKind.BindDirective,
    SyntaxKind.ConfigDeclaration,
    SyntaxKind.EmptyMember,
    SyntaxKind.TimeUnitsDeclaration,
}
_PLAIN = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_VERILATORS_OWN = {"mailbox", "process", "randomize", "semaphore", "std"}


def element_name(element: Node) -> str:
    return str((element if element.kind == SyntaxKind.UdpDeclaration else element.header).name.valueText)


def reference(node: Node) -> Token | None:
    """The token with which this node may name a module, an interface or a package."""
    name = None
    match node.kind:
        case SyntaxKind.HierarchyInstantiation | SyntaxKind.PrimitiveInstantiation:
            name = node.type
        case SyntaxKind.PackageImportItem:
            name = node.package
        case SyntaxKind.InterfacePortHeader:
            name = node.nameOrKeyword
        case SyntaxKind.IdentifierName if _is_package(node) or _may_be_interface(node):
            name = node.identifier
    return name


def _is_package(name: Node) -> bool:
    scoped = name.parent
    return bool(
        scoped.kind == SyntaxKind.ScopedName
        and scoped.left is name
        and scoped.separator.kind == TokenKind.DoubleColon
    )


def _may_be_interface(name: Node) -> bool:
    """A port's type and its interface are written alike."""
    return bool(name.parent.kind == SyntaxKind.NamedType)


def declared(member: Node) -> set[str]:
    """The names that a member of a package brings into it."""
    match member.kind:
        case SyntaxKind.FunctionDeclaration | SyntaxKind.TaskDeclaration:
            return identifiers(member.prototype.name)
        case SyntaxKind.DPIImport:
            return identifiers(member.method.name)
        case SyntaxKind.ClassDeclaration:
            return {member.name.valueText}
    naming = (SyntaxKind.Declarator, SyntaxKind.TypeAssignment, SyntaxKind.TypedefDeclaration)
    named = (each for each in descend(member) if each.kind in naming)
    return {each.name.valueText for each in named if each.parent.kind != SyntaxKind.StructUnionMember}


@dataclass(frozen=True)
class _Outer:
    """Declarations outside any module or package, which become a package of their own."""

    name: str
    members: list[Node]


class Names:
    def __init__(self, tree: SyntaxTree, prefix: str, offered: Iterable[SyntaxTree]) -> None:
        self._members = _without_repeats(members(tree))
        self._prefix = prefix
        self._plain = _plain_names(identifiers(tree.root))
        elements = [each for each in self._members if each.kind in ELEMENTS]
        self._elements = {
            name: prefix + (name if _PLAIN.fullmatch(name) else self.spell(name))
            for name in map(element_name, elements)
        }
        self._interfaces = {
            element_name(each) for each in elements if each.kind == SyntaxKind.InterfaceDeclaration
        }
        self._in_package = {
            element_name(package): {name for member in package.members for name in declared(member)}
            for package in (*(member for each in offered for member in members(each)), *elements)
            if package.kind == SyntaxKind.PackageDeclaration
        }
        self._outer: dict[str, str] = {}
        self._imports: dict[Node, list[Piece]] = {}

    def users_names(self) -> dict[str, str]:
        return {new: old for old, new in (self._plain | self._elements).items()}

    def spell(self, name: str) -> str:
        return self._plain.get(name, name)

    def arranged(self) -> list[Piece]:
        """Packages, then modules. Each imports what the files declare and import outside it."""
        packages: list[Piece] = []
        modules: list[tuple[Node, list[Node]]] = []
        imports: list[Node] = []
        for group in self._groups():
            if isinstance(group, _Outer):
                seen = self._seen_from(group.members, imports)
                packages += [f"package {group.name};", *seen, *group.members, "endpackage"]
                self._outer |= {name: group.name for member in group.members for name in declared(member)}
            elif group.kind == SyntaxKind.PackageImportDeclaration:
                imports.append(group)
            elif group.kind == SyntaxKind.PackageDeclaration:
                self._imports[group.header] = self._seen_from([group], imports)
                packages.append(group)
            else:
                modules.append((group, list(imports)))
        for module, earlier in modules:
            if hasattr(module, "header"):
                self._imports[module.header] = self._seen_from([module], earlier)
        return [*packages, *(module for module, _ in modules)]

    def edit(self, node: Node) -> Sequence[Piece] | None:
        if node.kind in _HEADERS:
            return self._header(node)
        if node.kind == SyntaxKind.UdpDeclaration:
            return replacing(node, node.name, [self._elements[node.name.valueText]])
        if node.kind == SyntaxKind.NamedBlockClause and node.parent.kind in ELEMENTS:
            return []
        if node.kind == SyntaxKind.UnitScope:
            return [self._outer.get(node.parent.right.getFirstToken().valueText, node.keyword)]
        name = reference(node)
        if name is None or name.valueText not in self._elements:
            return None
        if node.parent.kind == SyntaxKind.NamedType and name.valueText not in self._interfaces:
            return None
        return replacing(node, name, [self._elements[name.valueText]])

    def _header(self, header: Node) -> list[Piece]:
        old = header.name.valueText
        name, imports = self._elements.get(old, header.name), self._imports.get(header, [])
        if header.kind == SyntaxKind.PackageHeader or not (header.parameters or header.ports):
            return [*replacing(header, header.name, [name]), *imports]
        return replacing(header, header.name, [name, *imports])

    def _groups(self) -> Iterator[Node | _Outer]:
        run: list[Node] = []
        for number, member in enumerate([*self._members, None]):
            stands_alone = (*ELEMENTS, *_NOT_DECLARATIONS, SyntaxKind.PackageImportDeclaration)
            if member is not None and member.kind not in stands_alone:
                run.append(member)
                continue
            if run:
                yield _Outer(f"{self._prefix}outer{number}", run)
                run = []
            if member is not None:
                yield member

    def _seen_from(self, nodes: Sequence[Node], imports: Sequence[Node]) -> list[Piece]:
        """The imports that give these nodes what they use from outside. Their own imports come first."""
        wanted = {name for node in nodes for name in identifiers(node)}
        own = (each for node in nodes for each in descend(node) if each.kind == SyntaxKind.PackageImportItem)
        for item in own:
            wanted -= self._brought_by(item)
        found: list[Piece] = [
            f"import {name}::*;" for name in sorted({self._outer[n] for n in wanted & {*self._outer}})
        ]
        wanted -= {*self._outer}
        for item in (each for line in reversed(imports) for each in descend(line)):
            if item.kind == SyntaxKind.PackageImportItem and wanted & self._brought_by(item):
                wanted -= self._brought_by(item)
                found += ["import", item, ";"]
        return found

    def _brought_by(self, item: Node) -> set[str]:
        if item.item.kind == TokenKind.Identifier:
            return {item.item.valueText}
        return self._in_package.get(item.package.valueText, set())


def _without_repeats(nodes: Iterable[Node]) -> list[Node]:
    """A file with no guard that is included twice, or both listed and included, declares things once."""
    first: dict[object, Node] = {}
    for member in nodes:
        words = tuple(each.rawText for each in descend(member) if isinstance(each, Token))
        first.setdefault(member if member.kind == SyntaxKind.PackageImportDeclaration else words, member)
    return list(first.values())


def _plain_names(names: set[str]) -> dict[str, str]:
    """New names for those that are escaped or reserved, since netlists and their scripts carry them too."""
    taken, plain = set(names), {}
    for name in sorted(names):
        if _PLAIN.fullmatch(name) and not _is_reserved(name):
            continue
        new = "n_" + re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")
        number = 0
        while (candidate := f"{new}_{number}") in taken:
            number += 1
        taken.add(candidate)
        plain[name] = candidate
    return plain


@cache
def _is_reserved(name: str) -> bool:
    if not re.fullmatch(r"[a-z_]+[01]?", name):
        return False
    return name in _VERILATORS_OWN or name not in identifiers(parse_text(f"wire [1:0] {name};").root)
