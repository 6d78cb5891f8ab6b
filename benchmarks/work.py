"""One measured job: its data, and how each library would best do it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import ml_dtypes
import numpy as np
from onnx import helper, numpy_helper

DTYPES = {
    "u8": np.uint8,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
    "c128": np.complex128,
    "i64": np.int64,
    "bool": np.bool_,
}
Ints = Sequence[int]
Peer = Callable[..., Any]
rng = np.random.default_rng(0)


@dataclass
class Node:
    """An ONNX operator. An operand is an input's number, a constant, another node, or None for one left out."""

    op: str
    operands: Sequence[int | np.ndarray | Node | None]
    attributes: dict[str, Any] = field(default_factory=dict)

    def flattened(self, outputs: Sequence[str]) -> tuple[list[Any], list[Any]]:
        """The graph's nodes in order, and its constants. A node with several readers is listed once."""
        nodes: list[Any] = []
        constants: list[Any] = []
        names: dict[int, str] = {}

        def name_of(operand: int | np.ndarray | Node | None) -> str:
            if operand is None or isinstance(operand, int):
                return "" if operand is None else f"x{operand}"
            if id(operand) not in names:
                names[id(operand)] = name = f"v{len(names)}"
                if isinstance(operand, Node):
                    add(operand, [name])
                else:
                    constants.append(numpy_helper.from_array(operand, name))
            return names[id(operand)]

        def add(node: Node, results: Sequence[str]) -> None:
            nodes.append(helper.make_node(node.op, list(map(name_of, node.operands)), results, **node.attributes))

        add(self, outputs)
        return nodes, constants


@dataclass
class Work:
    op: str  # entry in the C++ sides
    inputs: list[np.ndarray]
    attrs: Sequence[Ints]
    jax: Peer | None  # (*inputs) -> result; it gives the expected values, and failing it PyTorch does
    numpy: Peer | None = None  # (out, *inputs), as are the next and `opencv`; it returns the result or fills `out`
    torch: Peer | None = None
    onnx: Node | None = None
    opencv: Peer | None = None
    bytes_read: int | None = None  # when only part of the inputs is read
    out_shape: Ints | None = None  # for a job in place without JAX
    locate: Peer | None = None  # for a job that also gives indices: (indices, *inputs) -> the values at them
    expected: np.ndarray | None = None  # where neither JAX nor PyTorch gives it
    tolerance: float = 1e-4


def data(shape: Ints, dtype: str = "f32") -> np.ndarray:
    values = rng.integers(0, 256, shape) if dtype == "u8" else rng.standard_normal(shape, np.float32)
    return values.astype(DTYPES[dtype])


def i64(values: Any) -> np.ndarray:
    return np.array(values, np.int64)


def by_image(axes: int, call: Callable[[np.ndarray, np.ndarray], Any]) -> Peer:
    """A peer that is given one image at a time, as `call(source, target)`. An image is the last so many axes."""

    def run(out: np.ndarray, x: np.ndarray) -> None:
        for source, target in zip(x.reshape(-1, *x.shape[-axes:]), out.reshape(-1, *out.shape[-axes:]), strict=True):
            call(source, target)

    return run
