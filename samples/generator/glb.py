"""Packs arrays and a glTF document into one binary file."""
import json
import struct
from typing import Any, Optional, Sequence

Json = dict[str, Any]
VERTICES, INDICES = 34962, 34963
_COMPONENTS = {"B": 5121, "H": 5123, "f": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Packer:
    def __init__(self) -> None:
        self._data = bytearray()
        self._views: list[Json] = []
        self._accessors: list[Json] = []

    def view(self, data: bytes, target: Optional[int] = None) -> int:
        self._data += bytes(-len(self._data) % 4)
        self._views.append({"buffer": 0, "byteOffset": len(self._data), "byteLength": len(data)}
                           | ({"target": target} if target else {}))
        self._data += data
        return len(self._views) - 1

    def array(self, rows: Sequence[Sequence[float]], kind: str = "f", target: Optional[int] = None,
              normalised: bool = False, bounded: bool = False) -> int:
        """Adds an accessor. `kind` is a format letter of the struct module."""
        layout = struct.Struct(f"<{len(rows[0])}{kind}")
        data = b"".join(layout.pack(*row) for row in rows)
        accessor: Json = {"bufferView": self.view(data, target), "componentType": _COMPONENTS[kind],
                          "count": len(rows), "type": _TYPES[len(rows[0])]}
        if normalised:
            accessor["normalized"] = True
        if bounded:
            columns = list(zip(*layout.iter_unpack(data)))
            accessor |= {"min": [min(column) for column in columns], "max": [max(column) for column in columns]}
        self._accessors.append(accessor)
        return len(self._accessors) - 1

    def finish(self, document: Json) -> bytes:
        data = bytes(self._data) + bytes(-len(self._data) % 4)
        storage = {"accessors": self._accessors, "bufferViews": self._views, "buffers": [{"byteLength": len(data)}]}
        text = json.dumps(document | storage, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text
                + struct.pack("<I4s", len(data), b"BIN") + data)
