"""Maths functions, reductions and resizing, as every Python peer would best run them."""

from typing import Any

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch.nn.functional as F

from work import Ints, Node, Work, by_image, data, i64, rng


def sigmoid(shape: Ints) -> Work:
    work = Work("sigmoid", [data(shape)], [], jax.nn.sigmoid, onnx=Node("Sigmoid", [0]))
    work.torch = lambda out, x: torch.sigmoid(x, out=out)
    return work


def gelu(shape: Ints) -> Work:
    return Work("gelu", [data(shape)], [], jax.nn.gelu, torch=lambda out, x: F.gelu(x, approximate="tanh"))


def magnitude(shape: Ints) -> Work:
    """The lengths of pairs."""
    work = Work("magnitude", [data([*shape, 2])], [], lambda x: jnp.sqrt(jnp.square(x[..., 0]) + jnp.square(x[..., 1])))
    work.numpy = lambda out, x: np.abs(x.view(np.complex64).squeeze(-1), out=out)
    work.torch = lambda out, x: torch.hypot(*x.unbind(-1), out=out)
    return work


def quantize(shape: Ints) -> Work:
    node = Node("QuantizeLinear", [0, np.array(2.0**-6, np.float32), np.array(128, np.uint8)])
    return Work(
        "quantize",
        [data(shape)],
        [],
        lambda x: jnp.rint(64 * x + 128).clip(0, 255).astype(jnp.uint8),
        onnx=node,
        tolerance=1,
    )


def reduce(name: str, shape: Ints, axes: Ints) -> Work:
    """`name` is the same in NumPy, JAX and PyTorch."""
    over = axes[0] if name == "argmax" else tuple(axes)
    work = Work(name, [data(shape)], [axes], lambda x: getattr(jnp, name)(x, over), tolerance=1e-3)
    work.numpy = lambda out, x: getattr(np, name)(x, over, out=out)
    work.torch = lambda out, x: getattr(torch, name)(x, over, out=out)
    if name == "argmax":
        work.onnx = Node("ArgMax", [0], {"axis": over, "keepdims": 0})
    else:
        work.onnx = Node("Reduce" + name.removeprefix("a").title(), [0, i64(axes)], {"keepdims": 0})
    return work


def top_k(shape: Ints, k: int) -> Work:
    work = Work("top_k", [data(shape)], [[k]], lambda x: jax.lax.top_k(x, k)[0], onnx=Node("TopK", [0, i64([k])]))
    work.torch = lambda out, x: x.topk(k).values
    work.locate = lambda indices, x: np.take_along_axis(x, indices, -1)
    return work


def cumsum(shape: Ints, axis: int) -> Work:
    work = Work("cumsum", [data(shape)], [[axis]], lambda x: x.cumsum(axis), onnx=Node("CumSum", [0, i64(axis)]))
    work.numpy = lambda out, x: x.cumsum(axis, out=out)
    work.torch = lambda out, x: torch.cumsum(x, axis, out=out)
    work.tolerance = 1e-2
    return work


def nonzero(shape: Ints, share: float) -> Work:
    work = Work("nonzero", [rng.random(shape) < share], [], None, onnx=Node("NonZero", [0]))
    work.numpy = lambda out, x: x.nonzero()
    work.torch = lambda out, x: x.nonzero().T
    return work


def resize(shape: Ints, sizes: Ints, first_axis: int, mode: str, dtype: str = "f32", antialias: bool = False) -> Work:
    """Two axes are resized. Any axis after them holds the channels."""
    result = [*shape[:first_axis], *sizes, *shape[first_axis + 2 :]]
    image_axes = len(shape) - first_axis
    torch_mode = mode if mode == "nearest" else f"bi{mode}"

    def with_torch(out: Any, x: torch.Tensor) -> torch.Tensor:
        if image_axes == 2:
            return F.interpolate(x, sizes, mode=torch_mode, antialias=antialias)
        planes = x.reshape(-1, *shape[-3:]).movedim(3, 1)
        return F.interpolate(planes, sizes, mode=torch_mode, antialias=antialias).movedim(1, 3).reshape(result)

    method = [["nearest", "linear", "cubic"].index(mode), antialias]
    work = Work("resize", [data(shape, dtype)], [sizes, [first_axis, first_axis + 1], method], None, torch=with_torch)
    work.tolerance = 2 if dtype == "u8" else 1e-3  # each library may round a byte either way
    if dtype == "f32":
        attributes = {"mode": mode, "antialias": int(antialias), "exclude_outside": int(antialias)}
        work.onnx = Node("Resize", [0, None, None, i64(result)], attributes)
    if dtype == "f32" and mode != "cubic":  # JAX's cubic filter is another one
        work.jax = lambda x: jax.image.resize(x, result, mode, antialias)
    if not antialias:
        flag = getattr(cv2, "INTER_" + mode.upper())
        work.opencv = by_image(image_axes, lambda x, out: cv2.resize(x, (sizes[1], sizes[0]), out, interpolation=flag))
    return work


def adaptive_average_pool(shape: Ints, sizes: Ints) -> Work:
    return Work(
        "adaptive_average_pool", [data(shape)], [sizes], None, torch=lambda out, x: F.adaptive_avg_pool2d(x, sizes)
    )
