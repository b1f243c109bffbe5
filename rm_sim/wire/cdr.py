# cython: boundscheck=False, wraparound=False, infer_types=True
"""ROS's wire format, CDR, to and from plain data. Message classes cost several times as much."""

import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.string import memcpy

NATIVE_HEADER = b"\0\1" if sys.byteorder == "little" else b"\0\0"
HEADER_SIZE = cython.declare(cython.int, 4)
SINGLE = cython.declare(cython.int, -1)
COUNTED = cython.declare(cython.int, 0)  # the count comes first, on the wire

_BLANK_PAGE = NATIVE_HEADER.ljust(1024, b"\0")
_FIELD = re.compile(r"(sequence<)?([\w/]+)>?(?:\[(\d+)\])?")
_NUMBERS = {  # the code that `struct` has for each, and its size
    "boolean": ("?", 1),
    "int8": ("b", 1),
    "uint8": ("B", 1),
    "int32": ("i", 4),
    "uint32": ("I", 4),
    "uint64": ("Q", 8),
    "float": ("f", 4),
    "double": ("d", 8),
}

FieldsOf = Callable[[str], Mapping[str, str]]


@cython.final
@cython.cclass
class Layout:
    """A field, by its type as rclpy spells it. `fields_of` gives those of a message's fields."""

    count: cython.int
    size: cython.int  # of a number; 0 for a string or a message
    code: cython.Py_UCS4
    names: list[str]
    parts: list["Layout"]

    def __init__(self, kind: str, fields_of: FieldsOf) -> None:
        found = _FIELD.fullmatch(kind)
        assert found is not None, kind
        is_sequence, name, length = found.groups()
        self.count = COUNTED if is_sequence else int(length or SINGLE)
        fields = fields_of(name) if "/" in name else {}
        self.names, self.parts = list(fields), [Layout(each, fields_of) for each in fields.values()]
        if not fields and name != "string":
            self.code, self.size = _NUMBERS[name]

    def read(self, data: bytes) -> Any:
        """Give a message as a tuple of its fields. Runs of numbers come as memoryviews."""
        return _Reader(data).field(self)

    def write(self, message: Any) -> bytes:
        """Take a message as a dict or a tuple of its fields. One that is left out is blank."""
        writer = _Writer()
        writer.field(self, message)
        return bytes(writer.data[: writer.place])


@cython.final
@cython.cclass
class _Reader:
    data: bytes
    place: cython.Py_ssize_t

    def __init__(self, data: bytes) -> None:
        self.data, self.place = data, HEADER_SIZE

    @cython.cfunc
    def field(self, layout: Layout) -> object:
        if layout.count == SINGLE:
            return self.item(layout)
        count: cython.Py_ssize_t = layout.count or self.length()
        if layout.size:
            self.take(count, layout.size)
            return memoryview(self.data)[self.place - count * layout.size : self.place].cast(
                layout.code
            )
        return tuple([self.item(layout) for _ in range(count)])

    @cython.cfunc
    def item(self, layout: Layout) -> object:
        if layout.size:
            return _number(self.take(1, layout.size), layout.code)
        if layout.parts:
            return tuple([self.field(part) for part in layout.parts])
        length: cython.Py_ssize_t = self.length()  # with its closing zero
        return self.take(length, 1)[: max(0, length - 1)].decode("utf-8", "replace")

    @cython.cfunc
    def length(self) -> cython.Py_ssize_t:
        return _number(self.take(1, 4), "I")

    @cython.cfunc
    def take(self, count: cython.Py_ssize_t, size: cython.int) -> cython.p_char:
        """Pass over `count` numbers, and point to them."""
        start = _aligned(self.place, size) if count else self.place
        self.place = start + count * size
        if self.place > len(self.data):
            raise ValueError("the message ends before its last field")
        return cython.cast(cython.p_char, self.data) + start


@cython.final
@cython.cclass
class _Writer:
    data: bytearray
    place: cython.Py_ssize_t

    def __init__(self) -> None:
        self.data, self.place = bytearray(_BLANK_PAGE), HEADER_SIZE

    @cython.cfunc
    def field(self, layout: Layout, value: Any) -> cython.void:
        if layout.count == SINGLE:
            self.item(layout, value)
            return
        count: cython.Py_ssize_t = layout.count or (0 if value is None else len(value))
        if layout.count == COUNTED:
            _put(self.room(1, 4), "I", count)
        if layout.size and value is None:
            self.room(count, layout.size)
        elif layout.size and isinstance(value, np.ndarray):
            self.copy(np.asarray(value, str(layout.code)).reshape(count).tobytes(), layout.size)
        else:
            for index in range(count):
                self.item(layout, None if value is None else value[index])

    @cython.cfunc
    def item(self, layout: Layout, value: Any) -> cython.void:
        index: cython.Py_ssize_t
        if layout.size:
            _put(self.room(1, layout.size), layout.code, 0 if value is None else value)
        elif not layout.parts:
            text: bytes = (value or "").encode("utf-8", "replace") + b"\0"
            _put(self.room(1, 4), "I", len(text))
            self.copy(text, 1)
        elif isinstance(value, dict):
            for index in range(len(layout.parts)):
                self.field(layout.parts[index], value.get(layout.names[index]))
        else:
            given: cython.Py_ssize_t = 0 if value is None else len(value)
            for index in range(len(layout.parts)):
                self.field(layout.parts[index], value[index] if index < given else None)

    @cython.cfunc
    def copy(self, numbers: bytes, size: cython.int) -> cython.void:
        target = self.room(len(numbers) // size, size)
        memcpy(target, cython.cast(cython.p_char, numbers), len(numbers))

    @cython.cfunc
    def room(self, count: cython.Py_ssize_t, size: cython.int) -> cython.p_char:
        """Add `count` zeros, and point to them."""
        start = _aligned(self.place, size) if count else self.place
        self.place = start + count * size
        if self.place > len(self.data):
            self.data += bytes(self.place)
        return cython.cast(cython.p_char, self.data) + start


@cython.cfunc
@cython.inline
def _aligned(place: cython.Py_ssize_t, size: cython.int) -> cython.Py_ssize_t:
    """A number starts on a multiple of its size, counted from the header's end."""
    return place + ((HEADER_SIZE - place) & (size - 1))


@cython.cfunc
def _put(target: cython.p_char, code: cython.Py_UCS4, value: Any) -> cython.void:
    if code == "d":
        double: cython.double = value
        memcpy(target, cython.address(double), 8)
    elif code == "f":
        single: cython.float = value
        memcpy(target, cython.address(single), 4)
    elif code == "Q":
        wide: cython.ulonglong = int(value)
        memcpy(target, cython.address(wide), 8)
    elif code in "iI":
        narrow = cython.cast(cython.uint, cython.cast(cython.longlong, int(value)))
        memcpy(target, cython.address(narrow), 4)
    else:
        target[0] = cython.cast(cython.int, int(value))


@cython.cfunc
def _number(source: cython.p_char, code: cython.Py_UCS4) -> object:
    """Copy rather than cast: an 8-byte number need not be aligned in memory."""
    double, single = cython.declare(cython.double), cython.declare(cython.float)
    wide, narrow = cython.declare(cython.ulonglong), cython.declare(cython.uint)
    if code == "d":
        memcpy(cython.address(double), source, 8)
        return double
    if code == "f":
        memcpy(cython.address(single), source, 4)
        return single
    if code == "Q":
        memcpy(cython.address(wide), source, 8)
        return wide
    if code in "iI":
        memcpy(cython.address(narrow), source, 4)
        if code == "i":
            return cython.cast(cython.int, narrow)
        return narrow
    if code == "?":
        return source[0] != 0
    if code == "b":
        return cython.cast(cython.schar, source[0])
    return cython.cast(cython.uchar, source[0])
