"""Times weft beside its peers and memcpy in one process, checking every result first."""

import ctypes
import runpy
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np
import onnxruntime
import torch
from onnx import helper, numpy_helper

import compiler
from operations import DTYPES, Work

Call = Callable[[], Any]


class Ints(ctypes.Structure):
    _fields_ = (("data", ctypes.POINTER(ctypes.c_int64)), ("size", ctypes.c_size_t))


class Tensor(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("dtype", ctypes.c_char_p), ("shape", Ints))


def load_side(name: str, flags: Sequence[str]) -> ctypes.CDLL:
    source = compiler.HERE / "sides" / f"{name}.cpp"
    library = ctypes.CDLL(str(compiler.build(name, [source], ["-shared", "-fPIC", *flags])))
    library.run.restype = ctypes.c_bool
    return library


def aligned(array: np.ndarray) -> np.ndarray:
    raw = np.empty(array.nbytes + 64, np.uint8)
    copy = raw[-raw.ctypes.data % 64 :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def cpp_call(library: ctypes.CDLL, work: Work, out: np.ndarray) -> Call | None:
    def ints(values: Sequence[int]) -> Ints:
        return Ints((ctypes.c_int64 * len(values))(*values), len(values))

    names = {np.dtype(dtype): name.encode() for name, dtype in DTYPES.items()}
    arrays = [out, *work.inputs, *work.extra_outputs]
    tensors = (Tensor * len(arrays))(*[Tensor(a.ctypes.data, names[a.dtype], ints(a.shape)) for a in arrays])
    attrs = (Ints * len(work.attrs))(*map(ints, work.attrs))
    arguments = (work.op.encode(), tensors, ctypes.c_size_t(len(arrays)), attrs)
    return (lambda: library.run(*arguments) and out) if library.run(*arguments) else None


def onnx_call(work: Work, out: np.ndarray) -> Call | None:
    if not work.onnx or out.dtype.name in ("bfloat16", "complex128"):
        return None

    def describe(arrays: dict[str, np.ndarray]) -> list[Any]:
        return [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in arrays.items()
        ]

    op, attributes, constants = work.onnx
    inputs = {f"x{i}": x for i, x in enumerate(work.inputs)}
    outputs = {f"y{i}": y for i, y in enumerate([out, *work.extra_outputs])}
    weights = [numpy_helper.from_array(c, f"c{i}") for i, c in enumerate(constants)]
    node = helper.make_node(op, [*inputs, *[w.name for w in weights]], list(outputs), **attributes)
    graph = helper.make_graph([node], op, describe(inputs), describe(outputs), weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 19)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    for name, x in inputs.items():
        binding.bind_cpu_input(name, x)
    for name, y in outputs.items():
        binding.bind_output(name, "cpu", 0, y.dtype, y.shape, y.ctypes.data)
    return lambda: session.run_with_iobinding(binding) or out


def to_torch(x: np.ndarray) -> torch.Tensor:
    if x.dtype.name == "bfloat16":
        return torch.from_numpy(x.view(np.uint16)).view(torch.bfloat16)
    return torch.from_numpy(x)


def check(name: str, work: Work, call: Call, out: np.ndarray, expected: np.ndarray) -> None:
    for array in (out, *work.extra_outputs):
        array[...] = 0
    got = call()
    got = out if got is None else got[0] if isinstance(got, tuple) else got
    if isinstance(got, torch.Tensor) and got.dtype == torch.bfloat16:
        got = got.float()
    wide = np.complex128 if out.dtype.kind == "c" else np.float32
    np.testing.assert_allclose(np.asarray(got).astype(wide), expected.astype(wide), rtol=1e-4, atol=1e-4, err_msg=name)
    if name == "weft" and work.extra_outputs:
        np.testing.assert_array_equal(work.inputs[0].ravel()[work.extra_outputs[0]], expected)


def fastest(calls: dict[str, Call], seconds: float) -> dict[str, float]:
    """Each call's best time over short alternating bursts, so a busy spell on the machine hits all alike."""
    best = dict.fromkeys(calls, float("inf"))
    deadline, rounds = time.perf_counter() + seconds, 0
    while rounds == 0 or time.perf_counter() < deadline:
        leader = min(t for name, t in best.items() if name not in ("memcpy", "weft"))
        for name, call in calls.items():
            if rounds >= 2 and best[name] > 8 * leader and name != "weft":
                continue
            burst_end = time.perf_counter() + 0.01
            while (start := time.perf_counter()) < burst_end:
                call()
                best[name] = min(best[name], time.perf_counter() - start)
        rounds += 1
    return best


def measure(work: Work, sides: dict[str, ctypes.CDLL], seconds: float) -> dict[str, float]:
    work.inputs = [aligned(x) for x in work.inputs]
    jitted, on_jax = jax.jit(work.jax), [jax.numpy.asarray(x) for x in work.inputs]
    expected = np.array(jitted(*on_jax))
    out = aligned(expected)
    candidates: dict[str, Call | None] = {
        "numpy": partial(work.numpy, out, *work.inputs) if work.numpy else None,
        "torch": partial(work.torch, *map(to_torch, (out, *work.inputs))) if work.torch else None,
        "onnxruntime": onnx_call(work, out),
        "jax": None if work.extra_outputs else lambda: jitted(*on_jax).block_until_ready(),
        **{name: cpp_call(library, work, out) for name, library in sides.items()},
    }
    calls = {name: call for name, call in candidates.items() if call}
    if "weft" in sides and "weft" not in calls:
        raise SystemExit(f"sides/weft.cpp has no {work.op} for {out.dtype}")
    for name, call in calls.items():
        check(name, work, call, out, expected)
    read = work.bytes_read or sum(x.nbytes for x in work.inputs)
    half = (read + sum(y.nbytes for y in (out, *work.extra_outputs))) // 2
    source, target = aligned(np.ones(half, np.uint8)), aligned(np.ones(half, np.uint8))
    return fastest({**calls, "memcpy": lambda: np.copyto(target, source)}, seconds)


def compare(workloads: Path, only: str, flags: Sequence[str], seconds: float) -> Iterator[tuple[str, dict[str, float]]]:
    """Yields each chosen workload's name, and the seconds that every library took for it."""
    sides = {name: load_side(name, flags) for name in ("xtensor", "eigen", "weft")}
    for name, make in runpy.run_path(str(workloads))["WORKLOADS"].items():
        if only in name:
            yield name, measure(make(), sides, seconds)
