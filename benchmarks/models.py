"""Statistics and ordering, as every Python peer would best run them."""

from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch
import torch.nn.functional as F

import chains
from work import Ints, Node, Work, data, rng


def softmax(shape: Ints) -> Work:
    return replace(chains.softmax(shape), op="softmax_call")


def layer_norm(shape: Ints) -> Work:
    return replace(chains.layer_norm(shape), op="layer_norm_call")


def log_softmax(shape: Ints) -> Work:
    work = Work("log_softmax", [data(shape)], [], jax.nn.log_softmax, onnx=Node("LogSoftmax", [0]))
    work.torch = lambda out, x: x.log_softmax(-1)
    return work


def causal_softmax(shape: Ints) -> Work:
    future = np.where(np.tri(*shape[-2:], dtype=bool), 0, -np.inf).astype(np.float32)
    work = Work("causal_softmax", [data(shape), future], [], lambda x, mask: jax.nn.softmax(x / 8 + mask))
    work.torch = lambda out, x, mask: mask.add(x, alpha=1 / 8).softmax(-1)
    work.onnx = Node("Softmax", [Node("Add", [Node("Mul", [0, np.array(1 / 8, np.float32)]), 1])])
    return work


def rms_norm(shape: Ints) -> Work:
    work = Work("rms_norm", [data(shape), data(shape[-1:])], [], None)
    work.jax = lambda x, gain: x * jax.lax.rsqrt(jnp.square(x).mean(-1, keepdims=True) + 1e-5) * gain
    work.torch = lambda out, x, gain: F.rms_norm(x, gain.shape, gain, eps=1e-5)
    return work


def instance_norm(shape: Ints) -> Work:
    work = Work("instance_norm", [data(shape), data([shape[1], 1, 1]), data([shape[1], 1, 1])], [], None)
    work.jax = lambda x, gain, bias: jax.nn.standardize(x, (2, 3), epsilon=1e-5) * gain + bias
    work.torch = lambda out, x, gain, bias: F.group_norm(x, len(gain), gain.ravel(), bias.ravel())
    return work


def variance(shape: Ints, axis: int) -> Work:
    work = Work("variance", [data(shape)], [[axis]], lambda x: jnp.var(x, axis))
    work.numpy = lambda out, x: np.var(x, axis, out=out)
    work.torch = lambda out, x: x.var(axis, correction=0)
    return work


def swiglu(shape: Ints) -> Work:
    work = Work("swiglu", [data(shape), data(shape)], [], lambda gate, up: jax.nn.silu(gate) * up)
    work.torch = lambda out, gate, up: F.silu(gate).mul_(up)
    work.onnx = Node("Mul", [Node("Mul", [0, Node("Sigmoid", [0])]), 1])
    return work


def dequantize(blocks: int) -> Work:
    """A block is 32 weights of four bits, and a scale."""

    def with_jax(packed: Any, scales: Any) -> Any:
        return (jnp.hstack([packed & 15, packed >> 4]).astype(jnp.float32) - 8) * scales

    return Work("dequantize", [data([blocks, 16], "u8"), data([blocks, 1])], [], with_jax)


def ordered(op: str, shape: Ints) -> Work:
    """`op` is sort or argsort. No two keys are equal, since the peers' sorts are not stable."""
    keys = rng.permutation(np.prod(shape)).astype(np.float32).reshape(shape)
    work = Work(op, [keys], [], None, numpy=lambda out, x: getattr(np, op)(x))
    work.torch = lambda out, x: getattr(x.sort(), "values" if op == "sort" else "indices")
    return work


def searchsorted(entries: int, count: int) -> Work:
    work = Work("searchsorted", [np.sort(data([entries])), data([count])], [], None)
    work.jax = lambda table, values: jnp.searchsorted(table, values).astype(jnp.int64)
    work.numpy = lambda out, table, values: table.searchsorted(values)
    work.torch = lambda out, table, values: torch.bucketize(values, table, out=out)
    return work
