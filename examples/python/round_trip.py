"""Builds bridge.cpp, then sends NumPy, PyTorch and JAX tensors through weft and back, checking each trip."""

import importlib
import os
import subprocess
import sys
import sysconfig
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import jax.numpy as jnp
import numpy as np
import pybind11
import torch

HERE = Path(__file__).resolve().parent


def build_bridge() -> ModuleType:
    packages = [Path(sys.prefix) / "include", pybind11.get_include(), sysconfig.get_path("include")]
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-O1", "-shared", "-fPIC", "-fvisibility=hidden"]
    command += [f"-I{HERE.parent.parent / 'include'}", *(f"-isystem{folder}" for folder in packages)]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, HERE / "bridge.cpp", "-o", Path(folder) / "bridge.so"], check=True)
        sys.path.insert(0, folder)
        return importlib.import_module("bridge")


def check(holds: Any, claim: str) -> None:
    print("ok     " if holds else "FAILED ", claim)
    if not holds:
        sys.exit(1)


def refusal(call: Callable[[Any], Any], tensor: Any) -> str:
    try:
        call(tensor)
    except ValueError as error:
        print("       ", error)
        return str(error)
    return ""


def numpy_trips(weft: ModuleType) -> None:
    x = np.arange(48, dtype=np.complex128).reshape(6, 8).copy()  # its own memory, which slices then refer to
    back = np.from_dlpack(weft.transpose(x[::-1, 1::3], [1, 0]))
    check(np.array_equal(back, x[::-1, 1::3].T), "a reversed, strided NumPy array comes back transposed")
    check(np.shares_memory(back, x), "without a copy")

    original = weakref.ref(x)
    del x
    check(original() is not None, "the result keeps the original alive")
    del back
    check(original() is None, "and lets it go afterwards")

    y = np.arange(6, dtype=np.float32)
    weft.flip_in_place(y[::2])
    check(y.tolist() == [4, 1, 2, 3, 0, 5], "weft writes through a strided view")

    y.flags.writeable = False
    check(not np.from_dlpack(weft.transpose(y, [0])).flags.writeable, "a read-only array stays read-only")
    check("read-only" in refusal(weft.flip_in_place, y), "and is refused as a destination")
    check("int16" in refusal(weft.halve, np.zeros((1, 1, 2, 2), np.int16)), "a wrong type is refused by name")


def torch_trips(weft: ModuleType) -> None:
    x = torch.randn(2, 10, 12, 3).bfloat16().permute(0, 3, 1, 2)[:, :, ::2]
    back = torch.from_dlpack(weft.transpose(x, [3, 2, 1, 0]))
    check(torch.equal(back, x.permute(3, 2, 1, 0)), "a strided bfloat16 PyTorch tensor comes back transposed")
    check(back.data_ptr() == x.data_ptr(), "without a copy")

    pooled = torch.from_dlpack(weft.halve(x))
    check(
        pooled.dtype == torch.bfloat16 and torch.equal(pooled, torch.max_pool2d(x, 2)), "weft pools it as PyTorch does"
    )

    crossed = np.from_dlpack(weft.halve(x.float()))
    check(np.array_equal(crossed, pooled.float().numpy()), "a tensor goes in from PyTorch and comes out in NumPy")


def jax_trips(weft: ModuleType) -> None:
    x = jnp.arange(48, dtype=jnp.bfloat16).reshape(1, 2, 4, 6)
    back = jnp.from_dlpack(weft.transpose(x, [3, 2, 1, 0]))
    check(back.dtype == x.dtype and jnp.array_equal(back, x.T), "a bfloat16 JAX array comes back transposed")
    check(jnp.array_equal(jnp.from_dlpack(weft.halve(x)), x[:, :, 1::2, 1::2]), "and pooled")

    y = jnp.arange(6, dtype=jnp.float32)
    seen = np.from_dlpack(weft.transpose(y, [0]))
    check(seen.ctypes.data == y.unsafe_buffer_pointer(), "a JAX array goes in without a copy")
    check("read-only" in refusal(weft.flip_in_place, y), "and is refused as a destination")

    z = np.arange(6, dtype=np.int32).reshape(2, 1, 3)
    check(jnp.array_equal(jnp.from_dlpack(weft.transpose(z, [2, 1, 0])), z.T), "a NumPy array comes out in JAX")


if __name__ == "__main__":
    bridge = build_bridge()
    numpy_trips(bridge)
    torch_trips(bridge)
    jax_trips(bridge)
