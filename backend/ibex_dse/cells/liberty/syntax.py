"""Liberty's grammar: nested groups of attributes, with no meaning attached yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_MAX_DEPTH = 32

# Every repeat is possessive, so no input can make a match backtrack.
# Groups are atomic, since the Python of Debian 12 (3.11.2) repeats a possessive group wrongly.
_GAP = r"(?>(?:[\s\\;]++|/\*(?>(?:[^*]++|\*(?!/))*)\*/|//[^\n]*+)*)"
_STRING = r'"[^"]*+(?>(?:(?<=\\)"[^"]*+)*)"'
_COMMENT = r"/\*(?>(?:[^*]++|\*(?!/))*)\*/"
_STATEMENT = re.compile(
    rf"""{_GAP}(?:
        (\}})
      | ([A-Za-z_][\w.]*+)[\s\\]*+(?:
            :[\s\\]*+({_STRING}|(?>(?:[^;\n"{{}}/\\]++|/(?![*/])|\\\s*+)+))
          | \(((?>(?:[^()"{{}}/]++|{_STRING}|{_COMMENT}|/)*))\)({_GAP}\{{)?
        )
    )""",
    re.VERBOSE,
)
_SKIP = re.compile(_GAP)
_COMMENTS = re.compile(_COMMENT)
_INCLUDE = re.compile(
    rf"""\binclude_file[\s\\]*+(?:
            \([\s\\]*+(?:"([^"\n]*+)"|([^()"\n]*+))[\s\\]*+\)
          | :[\s\\]*+(?:"([^"\n]*+)"|([^;"\n]*+))
        )(?:[ \t]*+;)?
      | {_STRING} | {_COMMENT} | /\*(?s:.*+) | //[^\n]*+""",
    re.VERBOSE,
)


class SyntaxFault(Exception):
    """A cause at an offset in the text; the reader adds the file and line."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(cause)
        self.offset, self.cause = offset, cause


@dataclass(slots=True)
class Group:
    """`kind (name) { ... }`. Each attribute keeps its raw text and its offset."""

    kind: str
    name: str
    offset: int
    attributes: dict[str, tuple[str, int]] = field(default_factory=dict)
    lists: list[tuple[str, str, int]] = field(default_factory=list)
    groups: list["Group"] = field(default_factory=list)

    def text(self, key: str, default: str = "") -> str:
        found = self.attributes.get(key)
        return default if found is None else found[0].strip('"\\ \t\r\n')

    def flag(self, key: str) -> bool:
        return self.text(key).lower() == "true"

    def children(self, kind: str) -> list["Group"]:
        return [group for group in self.groups if group.kind == kind]

    def place(self, key: str) -> int:
        """The offset of an attribute, or of the group if it has none."""
        return self.attributes.get(key, ("", self.offset))[1]


def split_arguments(text: str) -> list[str]:
    return [word for part in text.split(",") if (word := part.strip('"\\ \t\r\n'))]


def find_includes(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the file's name of each `include_file` outside comments and strings."""
    if "include_file" in text:
        for found in _INCLUDE.finditer(text):
            if found.lastindex:
                yield found.start(), found.end(), found[found.lastindex].strip()


def parse(text: str) -> list[Group]:
    """The library groups of a file."""
    root = group = Group("", "", 0)
    stack: list[Group] = []
    position = 0
    match = _STATEMENT.match
    while found := match(text, position):
        close, key, value, arguments, opens = found.groups()
        if not stack and not (opens and key == "library"):
            break
        if close:
            group = stack.pop()
        elif value is not None:
            group.attributes[key] = (value, found.start(2))
        else:
            if "/*" in arguments:
                arguments = _COMMENTS.sub(" ", arguments)
            if opens:
                if stack and key == "library":
                    raise SyntaxFault(
                        found.start(2), f"a library starts inside {group.kind} ({group.name[:60]})"
                    )
                if len(stack) == _MAX_DEPTH:
                    raise SyntaxFault(found.start(2), f"groups are nested over {_MAX_DEPTH} deep")
                stack.append(group)
                child = Group(key, arguments.strip('" \t\r\n'), found.start(2))
                group.groups.append(child)
                group = child
            else:
                group.lists.append((key, arguments, found.start(2)))
        position = found.end()
    gap = _SKIP.match(text, position)
    position = gap.end() if gap else position
    if stack or position < len(text) or not root.groups:
        raise _fault(text, position, [*stack[1:], group] if stack else [], bool(root.groups))
    return root.groups


def _fault(text: str, position: int, open_groups: list[Group], seen_library: bool) -> SyntaxFault:
    found = repr(text[position : position + 40].splitlines()[0].strip()) if position < len(text) else ""
    if text.startswith("/*", position):
        return SyntaxFault(position, "a comment is never closed; the file may be truncated")
    if not open_groups:
        if seen_library:
            return SyntaxFault(position, f"found {found} after the end of the library")
        if not found:
            return SyntaxFault(0, "not a Liberty file: it is empty")
        return SyntaxFault(position, f"not a Liberty file: expected 'library (name) {{', found {found}")
    owner = next((group for group in open_groups if group.kind == "cell"), open_groups[-1])
    inside = f"inside {owner.kind} ({owner.name[:60]})"
    if text.find("}", position) < 0:
        return SyntaxFault(len(text.rstrip()), f"the file is truncated: it ends {inside}")
    return SyntaxFault(position, f"expected an attribute, a group or '}}' {inside}, found {found}")
