"""What a release promises, as lines of text. A later release may add lines, and must keep every one."""
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def flags(tool: Path) -> Iterator[str]:
    """Each command's flags, with their choices and defaults."""
    owner = "every command"
    for line in output_of(tool, "generate", "markdown").splitlines():
        if heading := re.match(r"## (?:`rigbake (\w+)|Settings)", line):
            owner = heading[1] or "settings"
        elif line.endswith("takes every setting."):
            yield f"flag {owner}: settings"
        elif row := re.match(r"\| `((?:-\w, )?--[\w-]+) ?(.*?)` \| (.*)", line.replace("[no-]", "")):
            names, value, meaning = row.groups()
            for name in names.split(", "):
                yield f"flag {owner}: {name}" + (" VALUE" if value else "")
            if "|" in value:
                yield from (f"flag {owner}: {name} {choice}" for choice in value.split("\\|"))
            if default := re.search(r"\(default: (\S+)\)", meaning):
                yield f"flag {owner}: {name} defaults to {default[1]}"


def codes(tool: Path) -> Iterator[str]:
    for code in re.findall(r"^\| `(\w+)` \|", output_of(tool, "validate", "--list-codes"), re.MULTILINE):
        yield f"code {code}"


def keys(schema: Any, place: str) -> Iterator[str]:
    """Each key of a JSON Schema, with its types, choices and default."""
    if not isinstance(schema, dict):
        return
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if takes := kinds + [json.dumps(choice) for choice in schema.get("enum", [])]:
        yield from (f"key {place}: {each}" for each in takes)
    if "default" in schema:
        yield f"key {place} defaults to {json.dumps(schema['default'])}"
    if "$ref" in schema:
        yield f"key {place}: {schema['$ref']}"
    for group, mark in (("properties", "."), ("definitions", "#"), ("$defs", "#")):
        for key, inner in schema.get(group, {}).items():
            yield from keys(inner, place + mark + key)
    yield from keys(schema.get("additionalProperties"), place + ".*")
    yield from keys(schema.get("items"), place + "[]")
    for choice in schema.get("anyOf", []) + schema.get("oneOf", []):
        yield from keys(choice, place)


def fields(value: Any, place: str) -> Iterator[str]:
    """Each field of a JSON document, with its type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f"{place}.{key}")
    elif isinstance(value, list):
        yield f"field {place}: list"
        for inner in value:
            yield from fields(inner, place + "[]")
    elif value is not None:
        yield f"field {place}: " + {bool: "boolean", str: "string"}.get(type(value), "number")


def symbols(library: Path) -> Iterator[str]:
    for line in output_of("readelf", "--wide", "--symbols", library).splitlines():
        if found := re.search(r"FUNC +GLOBAL +DEFAULT +\d+ (\S+)", line):
            yield f"symbol {found[1]}"


def declarations(node: Any, scope: str = "") -> Iterator[str]:
    """The public names under a node of Clang's syntax tree, with their types, places and values."""
    kind, name, inner = node.get("kind", ""), scope + node.get("name", ""), node.get("inner", [])
    if node.get("isImplicit"):
        return
    if kind == "EnumDecl":
        value = -1
        for constant in (each for each in inner if each["kind"] == "EnumConstantDecl"):
            given = re.search(r'"value": "(-?\d+)"', json.dumps(constant))
            value = int(given[1]) if given else value + 1
            if (full := name + ("::" if node.get("name") else "") + constant["name"]).lower().startswith("rbk"):
                yield f"constant {full} = {value}"
    elif kind == "TranslationUnitDecl":
        for each in inner:
            yield from declarations(each)
    elif not name.startswith("rbk"):
        return
    elif kind == "RecordDecl":
        members = [each for each in inner if each["kind"] == "FieldDecl"]
        for index, member in enumerate(members):
            yield f"struct {name} {index}: {member['type']['qualType']} {member['name']}"
        # Only a struct that opens with its size may grow.
        if members and members[0]["name"] != "size":
            yield f"struct {name} has {len(members)} members"
    elif kind in ("NamespaceDecl", "CXXRecordDecl"):
        is_public = node.get("tagUsed") != "class"
        for each in inner:
            is_public = each["access"] == "public" if each["kind"] == "AccessSpecDecl" else is_public
            if is_public:
                yield from declarations(each, name + "::")
    elif "type" in node:
        yield f"declaration {name}: {node['type']['qualType']}"


def headers(source: Path) -> Iterator[str]:
    runtime, bullet = source / "formats/runtime/include", source / "formats/bullet/include"
    macros = output_of("clang", "-E", "-dM", runtime / "rbk.h")
    for macro in re.findall(r"^#define (RBK_\S+ \S.*)", macros, re.MULTILINE):
        if not macro.startswith("RBK_API"):
            yield f"macro {macro}"
    dump: list[str | Path] = ["clang", "-fsyntax-only", "-I", runtime, "-Xclang", "-ast-dump=json"]
    yield from declarations(json.loads(output_of(*dump, runtime / "rbk.h")))
    for header in (runtime / "rbk.hpp", bullet / "rbk/bullet.hpp"):
        text = output_of(*dump, "-std=c++20", "-Xclang", "-ast-dump-filter=rbk", header)
        trees = re.sub(r"^Dumping.*$", "", text, flags=re.MULTILINE).replace("\n}\n", "\n},\n")
        for tree in json.loads("[" + trees + "{}]"):
            if tree.get("kind") == "NamespaceDecl":
                yield from declarations(tree)


def shaders(source: Path) -> Iterator[str]:
    """The inputs, outputs, uniforms and blocks of each shipped shader."""
    for shader in sorted((source / "formats/runtime/shaders").iterdir()):
        for line in re.findall(r"^(?:layout|uniform|in|out)\b[^;{]*", shader.read_text(), re.MULTILINE):
            yield f"shader {shader.name}: {line.strip()}"
