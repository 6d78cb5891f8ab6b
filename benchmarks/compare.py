"""Times weft beside its peers and memcpy in one process, checking every result first."""

import ctypes
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import cv2
import jax
import numpy as np
import onnxruntime
import torch
from onnx import helper

import compiler
from timing import Call, fastest
from work import DTYPES, Work

CPP_PEERS = {"xtensor": [], "eigen": [], "onednn": ["-ldnnl"], "xnnpack": ["-lXNNPACK"]}  # with their libraries
cv2.setNumThreads(1)


class Ints(ctypes.Structure):
    _fields_ = (("data", ctypes.POINTER(ctypes.c_int64)), ("size", ctypes.c_size_t))


class Tensor(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("dtype", ctypes.c_char_p), ("shape", Ints))


def load_side(name: str, flags: Sequence[str]) -> ctypes.CDLL:
    sources = sorted((compiler.HERE / "sides").glob(f"{name}*.cpp"))
    library = ctypes.CDLL(str(compiler.build(name, sources, ["-shared", "-fPIC", *flags])))
    library.run.restype = ctypes.c_bool
    return library


def load_sides(flags: Sequence[str]) -> dict[str, ctypes.CDLL]:
    """`flags` are weft's."""
    peers = {name: load_side(name, ["-march=native", *libraries]) for name, libraries in CPP_PEERS.items()}
    return {**peers, "weft": load_side("weft", flags)}


def aligned(array: np.ndarray) -> np.ndarray:
    raw = np.empty(array.nbytes + 64, np.uint8)
    copy = raw[-raw.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def cpp_call(library: ctypes.CDLL, work: Work, outs: Sequence[np.ndarray]) -> Call | None:
    if hasattr(library, "forget"):
        library.forget()

    def ints(values: Sequence[int]) -> Ints:
        return Ints((ctypes.c_int64 * len(values))(*values), len(values))

    names = {np.dtype(dtype): name.encode() for name, dtype in DTYPES.items()}
    arrays = [outs[0], *work.inputs, *outs[1:]]
    tensors = (Tensor * len(arrays))(*[Tensor(a.ctypes.data, names[a.dtype], ints(a.shape)) for a in arrays])
    attrs = (Ints * len(work.attrs))(*map(ints, work.attrs))
    arguments = (work.op.encode(), tensors, ctypes.c_size_t(len(arrays)), attrs)
    return (lambda: library.run(*arguments) and outs[0]) if library.run(*arguments) else None


def onnx_call(work: Work, outs: Sequence[np.ndarray]) -> Call | None:
    if not work.onnx or outs[0].dtype.name in ("bfloat16", "complex128"):
        return None

    def describe(arrays: dict[str, np.ndarray]) -> list[Any]:
        return [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in arrays.items()
        ]

    inputs = {f"x{i}": x for i, x in enumerate(work.inputs)}
    outputs = {f"y{i}": y for i, y in enumerate(outs)}
    nodes, constants = work.onnx.flattened(list(outputs))
    graph = helper.make_graph(nodes, work.op, describe(inputs), describe(outputs), constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    for name, x in inputs.items():
        binding.bind_cpu_input(name, x)
    for name, y in outputs.items():
        binding.bind_output(name, "cpu", 0, y.dtype, y.shape, y.ctypes.data)
    return lambda: session.run_with_iobinding(binding) or outs[0]


def to_torch(x: np.ndarray) -> torch.Tensor:
    if x.dtype.name == "bfloat16":
        return torch.from_numpy(x.view(np.uint16)).view(torch.bfloat16)
    return torch.from_numpy(x)


def as_array(result: Any) -> np.ndarray:
    if isinstance(result, torch.Tensor) and result.dtype == torch.bfloat16:
        return result.view(torch.uint16).numpy().view(DTYPES["bf16"])
    return np.array(result)


def check(name: str, work: Work, call: Call, outs: Sequence[np.ndarray], expected: np.ndarray) -> None:
    for array in outs:
        array[...] = 0
    got = call()
    wide = np.complex128 if expected.dtype.kind == "c" else np.float32
    got = as_array(outs[0] if got is None else got).astype(wide)
    np.testing.assert_allclose(got, expected.astype(wide), rtol=1e-4, atol=work.tolerance, err_msg=name)
    if name == "weft" and work.locate:
        np.testing.assert_array_equal(work.locate(outs[1], *work.inputs), expected)


def contenders(work: Work, sides: dict[str, ctypes.CDLL]) -> dict[str, Call]:
    """The call of each library that can do the work, once it has given the right result, and memcpy's."""
    work.inputs = [aligned(x) for x in work.inputs]
    on_jax, on_torch = [jax.numpy.asarray(x) for x in work.inputs], list(map(to_torch, work.inputs))
    jitted = partial(jax.jit(work.jax), *on_jax) if work.jax else None
    blank = torch.zeros(work.out_shape or (), dtype=on_torch[0].dtype)
    expected = as_array(jitted() if jitted else work.torch(blank, *on_torch) if work.torch else work.expected)
    out = aligned(expected)
    outs = [out, aligned(np.zeros(out.shape, np.int64))] if work.locate else [out]
    candidates: dict[str, Call | None] = {
        "numpy": partial(work.numpy, out, *work.inputs) if work.numpy else None,
        "torch": partial(work.torch, to_torch(out), *on_torch) if work.torch else None,
        "onnxruntime": onnx_call(work, outs),
        "jax": (lambda: jitted().block_until_ready()) if jitted else None,
        "opencv": partial(work.opencv, out, *work.inputs) if work.opencv else None,
        **{name: cpp_call(library, work, outs) for name, library in sides.items()},
    }
    calls = {name: call for name, call in candidates.items() if call}
    if "weft" not in calls:
        raise SystemExit(f"weft's side has no {work.op} for {out.dtype}")
    for name, call in calls.items():
        check(name, work, call, outs, expected)
    read = work.bytes_read or sum(x.nbytes for x in work.inputs)
    half = (read + sum(y.nbytes for y in outs)) // 2
    source, target = aligned(np.ones(half, np.uint8)), aligned(np.ones(half, np.uint8))
    return {**calls, "memcpy": lambda: np.copyto(target, source)}


def compare(
    workloads: Mapping[str, Callable[[], Work]], only: str, flags: Sequence[str], seconds: float
) -> Iterator[tuple[str, dict[str, float]]]:
    """Yields each chosen workload's name, and the seconds that every library took for it."""
    sides = load_sides(flags)
    for name, make in workloads.items():
        if only in name:
            yield name, fastest(contenders(make(), sides), seconds)
