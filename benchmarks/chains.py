"""Whole jobs of several operations. Each peer gets its fused operator where it has one."""

from functools import partial
from typing import Any

import cv2
import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch.nn.functional as F

from operations import Window
from work import Ints, Node, Work, by_image, data, i64, rng

GREY = 0.5
TO_UNIT = np.float32(1 / 255)


def letterbox(frame: Ints, bar: int, sizes: Ints = ()) -> Work:
    """BGR bytes, resized to any `sizes`, become RGB planes from 0 to 1 with a grey bar above and below."""
    height, width = sizes or frame[:2]
    resized, planes = np.empty((height, width, 3), np.uint8), np.empty((3, height, width), np.uint8)

    def picture_in(out: Any) -> Any:
        out[:, :bar] = GREY
        out[:, bar + height :] = GREY
        return out[:, bar : bar + height]

    def with_jax(x: Any) -> Any:
        x = x.astype(jnp.float32)
        if sizes:
            x = jnp.round(jax.image.resize(x, resized.shape, "linear", antialias=False))
        return jnp.pad(jnp.moveaxis(jnp.flip(x, 2), 2, 0) * TO_UNIT, ((0, 0), (bar, bar), (0, 0)), constant_values=GREY)

    def with_torch(out: torch.Tensor, x: torch.Tensor) -> None:
        x = x.movedim(2, 0)
        if sizes:
            x = F.interpolate(x.unsqueeze(0), sizes, mode="bilinear").squeeze(0)
        picture_in(out).copy_(x.flip(0)).mul_(TO_UNIT)

    def with_opencv(out: np.ndarray, x: np.ndarray) -> None:
        cv2.split(cv2.resize(x, (width, height), resized) if sizes else x, [planes[2], planes[1], planes[0]])
        np.multiply(planes, TO_UNIT, out=picture_in(out))

    work = Work("letterbox", [data(frame, "u8")], [[bar], sizes], with_jax, torch=with_torch, opencv=with_opencv)
    work.tolerance += TO_UNIT.item() if sizes else 0
    return work


def bias_relu_pool(shape: Ints, window: Window) -> Work:
    work = Work("bias_relu_pool", [data(shape), data([shape[1], 1, 1])], window.attrs, None)
    work.jax = lambda x, bias: window.jax_max(jax.nn.relu(x + bias))
    work.torch = lambda out, x, bias: window.torch_max(torch.relu_(x + bias))
    work.onnx = Node("MaxPool", [Node("Relu", [Node("Add", [0, 1])])], window.onnx)
    return work


def reflect_blur(shape: Ints, window: Window) -> Work:
    work = Work("reflect_blur", [data(shape)], window.attrs, None)
    work.jax = lambda x: window.jax_average(jnp.pad(x, ((0, 0), (0, 0), (1, 1), (1, 1)), "reflect"))
    work.torch = lambda out, x: F.avg_pool2d(F.pad(x, (1, 1, 1, 1), "reflect"), window.side, window.stride)
    work.onnx = Node("AveragePool", [Node("Pad", [0, i64([0, 0, 1, 1, 0, 0, 1, 1])], {"mode": "reflect"})], window.onnx)
    return work


def edges(shape: Ints, window: Window) -> Work:
    """The range of each window's values."""
    element = np.ones((window.side, window.side), np.uint8)
    work = Work("edges", [data(shape)], window.attrs, lambda x: window.jax_max(x) + window.jax_max(-x))
    work.torch = lambda out, x: torch.add(window.torch_max(x), window.torch_max(-x), out=out)
    work.onnx = Node("Add", [Node("MaxPool", [x], window.onnx) for x in (0, Node("Neg", [0]))])
    work.opencv = by_image(2, lambda x, out: cv2.morphologyEx(x, cv2.MORPH_GRADIENT, element, out))
    return work


def pool_pyramid(shape: Ints, window: Window) -> Work:
    def pooled_thrice(x: Any, pool: Any) -> list[Any]:
        levels = [x]
        while len(levels) < 4:
            levels.append(pool(levels[-1]))
        return levels

    work = Work("pool_pyramid", [data(shape)], window.attrs, lambda x: jnp.hstack(pooled_thrice(x, window.jax_max)))
    work.torch = lambda out, x: torch.cat(pooled_thrice(x, window.torch_max), 1, out=out)
    work.onnx = Node("Concat", pooled_thrice(0, lambda x: Node("MaxPool", [x], window.onnx)), {"axis": 1})
    return work


def upsample_add(shape: Ints) -> Work:
    def doubled(x: Any) -> Any:
        return x.repeat(2, axis=3).repeat(2, axis=2)

    large = [shape[0], shape[1], 2 * shape[2], 2 * shape[3]]
    work = Work("upsample_add", [data(shape), data(large)], [], lambda x, y: doubled(x) + y)
    work.numpy = lambda out, x, y: np.add(doubled(x), y, out=out)
    work.torch = lambda out, x, y: torch.add(F.interpolate(x, large[2:]), y, out=out)
    work.onnx = Node("Add", [Node("Resize", [0, None, None, i64(large)]), 1])
    return work


def shifted_windows(shape: Ints, side: int) -> Work:
    batch, height, width, channels = shape

    def partitioned(library: Any, x: Any) -> Any:
        rolled = library.roll(x, (-(side // 2), -(side // 2)), (1, 2))
        return rolled.reshape(batch, height // side, side, width // side, side, channels).swapaxes(2, 3)

    work = Work("shifted_windows", [data(shape)], [[side]], partial(partitioned, jnp))
    work.numpy = lambda out, x: np.copyto(out, partitioned(np, x))
    work.torch = lambda out, x: out.copy_(partitioned(torch, x))
    return work


def channel_shuffle(shape: Ints) -> Work:
    groups = (shape[0], 2, *shape[1:])

    def shuffled(library: Any, *halves: Any) -> Any:
        return library.concatenate(halves, 1).reshape(groups).swapaxes(1, 2)

    work = Work("channel_shuffle", [data(shape), data(shape)], [], partial(shuffled, jnp))
    work.numpy = lambda out, *halves: np.copyto(out, shuffled(np, *halves))
    work.torch = lambda out, *halves: out.copy_(shuffled(torch, *halves))
    joined = Node("Reshape", [Node("Concat", [0, 1], {"axis": 1}), i64(groups)])
    work.onnx = Node("Transpose", [joined], {"perm": [0, 2, 1, 3, 4]})
    return work


def rotary(shape: Ints) -> Work:
    half = shape[2] // 2

    def rotated(library: Any, x: Any, cosines: Any, sines: Any) -> Any:
        return x * cosines + library.concatenate((-x[:, :, half:], x[:, :, :half]), 2) * sines

    work = Work("rotary", [data(shape), data(shape[1:]), data(shape[1:])], [], partial(rotated, jnp))
    work.numpy = lambda out, *inputs: rotated(np, *inputs)
    work.torch = lambda out, *inputs: rotated(torch, *inputs)
    low, high = (Node("Slice", [0, i64([first]), i64([first + half]), i64([2])]) for first in (0, half))
    turned = Node("Concat", [Node("Neg", [high]), low], {"axis": 2})
    work.onnx = Node("Add", [Node("Mul", [0, 1]), Node("Mul", [turned, 2])])
    return work


def embedding_bag(table: Ints, bags: Ints) -> Work:
    rows = rng.integers(0, table[0], bags)
    work = Work("embedding_bag", [data(table), rows], [], lambda x, i: x.take(i, axis=0, mode="clip").sum(axis=1))
    work.numpy = lambda out, x, i: np.sum(x[i], axis=1, out=out)
    work.torch = lambda out, x, i: F.embedding_bag(i, x, mode="sum")
    work.onnx = Node("ReduceSum", [Node("Gather", [0, 1]), i64([1])], {"keepdims": 0})
    work.bytes_read = rows.nbytes + rows.size * work.inputs[0][0].nbytes
    return work


def softmax(shape: Ints) -> Work:
    work = Work("softmax", [data(shape)], [], jax.nn.softmax, onnx=Node("Softmax", [0]), tolerance=1e-5)
    work.torch = lambda out, x: x.softmax(-1)
    return work


def layer_norm(shape: Ints) -> Work:
    work = Work("layer_norm", [data(shape), data(shape[-1:]), data(shape[-1:])], [], None)
    work.jax = lambda x, gain, bias: jax.nn.standardize(x, epsilon=1e-5) * gain + bias
    work.torch = lambda out, x, gain, bias: F.layer_norm(x, gain.shape, gain, bias)
    work.onnx = Node("LayerNormalization", [0, 1, 2])
    return work


def distances(points: Ints, centres: Ints) -> Work:
    """Squared, and from differences, since a matrix product would lose digits."""
    work = Work("distances", [data(points), data(centres)], [], lambda x, y: jnp.square(x[:, None] - y).sum(-1))
    work.numpy = lambda out, x, y: np.sum(np.square(x[:, None] - y), -1, out=out)
    work.torch = lambda out, x, y: torch.cdist(x, y, compute_mode="donot_use_mm_for_euclid_dist").square_()
    return work
