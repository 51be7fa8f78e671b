"""Reads the declarations of dwell.h and of the LabVIEW kit's header, which keep to a small part of C."""

import re
from dataclasses import dataclass
from pathlib import Path

DWELL_H = Path(__file__).resolve().parent.parent / "include/dwell.h"

# The sample types, by the suffix that names them, as <stdint.h> spells them.
SAMPLES = {
    "u8": "uint8_t",
    "u16": "uint16_t",
    "i16": "int16_t",
    "i32": "int32_t",
    "u32": "uint32_t",
    "f32": "float",
    "f64": "double",
    "i8": "int8_t",
    "f16": "uint16_t",  # its bits
    "i64": "int64_t",
}

# The same types for a header without includes, in the words that LabVIEW's import wizard is documented to know.
BUILT_IN = {
    "uint8_t": "unsigned char",
    "int8_t": "signed char",
    "uint16_t": "unsigned short",
    "int16_t": "short",
    "uint32_t": "unsigned int",
    "int32_t": "int",
    "uint64_t": "unsigned __int64",
    "int64_t": "__int64",
}


@dataclass(frozen=True)
class Parameter:
    type: str  # such as "const char*" or "float[]"
    name: str

    @property
    def element(self) -> str:
        """The type, or what it points to."""
        return self.type.removeprefix("const ").rstrip("*[]")

    @property
    def is_list(self) -> bool:
        """Whether it points to several numbers. Any other pointer to a number is an out for one."""
        if not self.type.endswith("*") or self.element in ("char", "void"):
            return False
        return self.type.startswith("const ") or self.name.endswith(("_extents", "_strides"))

    def __str__(self) -> str:
        return f"{self.type[:-2]} {self.name}[]" if self.type.endswith("[]") else f"{self.type} {self.name}"


@dataclass(frozen=True)
class Function:
    result: str
    name: str
    parameters: tuple[Parameter, ...]

    def __str__(self) -> str:
        return f"{self.result} {self.name}({', '.join(map(str, self.parameters)) or 'void'})"


@dataclass(frozen=True)
class Header:
    constants: dict[str, str]
    typedefs: dict[str, str]
    functions: dict[str, Function]
    comments: dict[str, str]  # on one line, by the name of the constant or function; not all have one

    def resolved(self, type_name: str) -> str:
        """The type without the header's own typedefs."""
        return re.sub(
            r"\w+",
            lambda word: self.resolved(self.typedefs[word[0]]) if word[0] in self.typedefs else word[0],
            type_name,
        )

    def flat(self, type_name: str) -> str:
        """The type without any typedef."""
        return re.sub(r"\w+", lambda word: BUILT_IN.get(word[0], word[0]), self.resolved(type_name))


def without_comments(text: str) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.DOTALL)


def parse_parameter(text: str) -> Parameter:
    match = re.fullmatch(r"([\w *]+[ *])(\w+)(\[\])?", text.strip())
    if not match:
        raise ValueError(f"cannot read '{text.strip()}' as a type and a name")
    return Parameter(re.sub(r" +\*", "*", match[1]).strip() + (match[3] or ""), match[2])


def comments_of(text: str) -> dict[str, str]:
    """A constant's comment follows it. A function's comes before it, or before its group, with no blank line."""
    found = dict(re.findall(r"^#define (\w+) .*?/\* (.*) \*/$", text, re.MULTILINE))
    for comment, group in re.findall(r"^/\*((?:[^*]|\*(?!/))*)\*/\n((?:DWELL_API [^;]*;\n)+)", text, re.MULTILINE):
        found |= dict.fromkeys(re.findall(r"(\w+)\(", group), " ".join(comment.replace("\n *", " ").split()))
    return found


def parse(text: str) -> Header:
    """Raises ValueError for what it does not understand, so that no declaration goes unseen."""
    code = without_comments(text)
    defines = re.findall(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", code, re.MULTILINE)
    header = Header({name: value.strip() for name, value in defines if value.strip()}, {}, {}, comments_of(text))
    code = re.sub(r'^[ \t]*#.*|^extern "C" \{|^\}|\bDWELL_API\b', "", code, flags=re.MULTILINE)
    for statement in filter(None, (" ".join(part.split()) for part in code.split(";"))):
        if match := re.fullmatch(r"typedef (.+)", statement):
            alias = parse_parameter(match[1])
            header.typedefs[alias.name] = alias.type
        elif match := re.fullmatch(r"([^(]+)\((.+)\)", statement):
            head = parse_parameter(match[1])
            parameters = () if match[2] == "void" else tuple(map(parse_parameter, match[2].split(",")))
            header.functions[head.name] = Function(head.type, head.name, parameters)
        else:
            raise ValueError(f"cannot read '{statement}' as a typedef or a function")
    return header


def read(path: Path = DWELL_H) -> Header:
    return parse(path.read_text(encoding="utf-8"))
