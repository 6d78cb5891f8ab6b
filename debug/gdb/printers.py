"""Pretty printers for weft's views, dims, pipelines and 16-bit floats. Load them with `gdb -x printers.py`.

They only read memory, so they also work on a core file.
"""

import math
import re
import struct
from collections.abc import Iterator

import gdb
import gdb.printing

MAX_RANK = 64
MAX_STAGES = 1000


def entries(dims: gdb.Value) -> list[int]:
    """Stops early in a list that is too long to be a shape, as one that is not yet initialised may be."""
    values = dims["heap_"] or dims["local_"]["values"]
    return [int(values[i]) for i in range(min(int(dims["size_"]), 2 * MAX_RANK))]


def words(value: gdb.Value, pointee: gdb.Type) -> gdb.Value:
    """An object as a list of pointers. In libstdc++ and libc++ alike, a shared_ptr starts with its pointer, and a
    vector with its two ends."""
    return value.address.cast(pointee.pointer().pointer())


def member(pointer: gdb.Value, name: str) -> gdb.Value:
    """`pointer->name`, without the search for the object's dynamic type, of which gdb would warn."""
    field = pointer.type.target()[name]
    return gdb.Value(int(pointer) + field.bitpos // 8).cast(field.type.pointer()).dereference()


def type_name(element: gdb.Type) -> str:
    name = re.sub(r"detail::basic_half<.*binary16>", "float16", str(element))
    return re.sub(r"detail::basic_half<.*brain16>", "bfloat16", name)


class Half:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        bits = int(self.value["bits_"])
        if "brain16" in str(self.value.type.strip_typedefs()):
            return f"{struct.unpack('<f', struct.pack('<I', bits << 16))[0]:g}"
        return f"{struct.unpack('<e', struct.pack('<H', bits))[0]:g}"


class Dims:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        listed = entries(self.value)
        return str(listed) if len(listed) == int(self.value["size_"]) else f"{str(listed)[:-1]}, ...]"


class View:
    """The shape and the strides, and then the elements in row-major order, each under its index."""

    def __init__(self, value: gdb.Value) -> None:
        self.origin = value["origin_"]
        self.size = int(value["size_"])
        self.shape = entries(value["layout_"]["shape"])
        self.strides = entries(value["layout_"]["strides"])

    def to_string(self) -> str:
        return f"view<{type_name(self.origin.type.target())}> of shape {self.shape}, strides {self.strides}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        if math.prod(self.shape) != self.size or len(self.shape) != len(self.strides):
            return
        for position in range(self.size):
            index: list[int] = []
            for extent in reversed(self.shape):
                position, along = divmod(position, extent)
                index.insert(0, along)
            element = self.origin[sum(i * stride for i, stride in zip(index, self.strides, strict=True))]
            is_byte = element.type.sizeof == 1 and element.type.strip_typedefs().code == gdb.TYPE_CODE_INT
            yield str(index), gdb.Value(int(element)) if is_byte else element


class Pipeline:
    """The shape, and the stages with each one's inputs before it."""

    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        element = self.value.type.strip_typedefs().template_argument(0)
        heading = f"pipeline<{type_name(element)}> of shape {entries(self.value['extents_'].dereference())}"
        return "\n  ".join([heading, *self.stages()])

    def stages(self) -> list[str]:
        # The stages' types are in a namespace that is named for the instruction set. The last one's vtable tells which.
        void = gdb.lookup_type("void")
        last = words(words(self.value["edge_"], void.pointer())[0].dereference(), void)[0]
        vtable = int(last.cast(void.pointer().pointer())[0])
        found = re.search(r"weft::detail::\w+::", gdb.execute(f"info symbol {vtable}", to_string=True))
        if found is None:
            return []
        stage, edge = (gdb.lookup_type(f"{found.group()}{name}") for name in ("stage", "edge"))

        lines: list[str] = []
        numbers: dict[int, int] = {}
        waiting = [last.cast(stage.pointer())]
        while waiting and len(lines) < MAX_STAGES:
            top = waiting[-1]
            first, end = (words(member(top, "inputs"), edge)[i] for i in (0, 1))
            inputs = [words(first[i]["from"], stage)[0] for i in range(int(end - first))]
            if missing := [each for each in inputs if int(each) not in numbers]:
                waiting.extend(reversed(missing))
            elif int(waiting.pop()) not in numbers:
                numbers[int(top)] = len(lines)
                sources = ", ".join(f"#{numbers[int(each)]}" for each in inputs)
                line = f"#{len(lines)} {member(top, 'name').string()} {entries(member(top, 'shape'))}"
                lines.append(f"{line} of {sources}" if inputs else line)
        return [*lines, "..."] if waiting else lines


printers = gdb.printing.RegexpCollectionPrettyPrinter("weft")
printers.add_printer("dims", r"^weft::dims$", Dims)
printers.add_printer("half", r"^weft::detail::basic_half<[^<>]*>$", Half)
printers.add_printer("pipeline", r"^weft::pipeline<.*>$", Pipeline)
printers.add_printer("view", r"^weft::view<.*>$", View)
gdb.printing.register_pretty_printer(None, printers, replace=True)
