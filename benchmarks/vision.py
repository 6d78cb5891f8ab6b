"""The steps between a camera and a model, as OpenCV, PyTorch and ONNX Runtime would best run them."""

from typing import Any

import cv2
import numpy as np
import torch.nn.functional as F
from torchvision import ops

from work import Ints, Node, Peer, Work, data, i64, rng


def by_opencv(op: str, inputs: list[np.ndarray], attrs: list[Ints], out: np.ndarray, call: Peer) -> Work:
    """OpenCV gives the expected values too. Each library may round a byte either way."""
    call(out, *inputs)
    return Work(op, inputs, attrs, None, opencv=call, expected=out, tolerance=2 if out.dtype == np.uint8 else 1e-4)


def waves(shape: Ints) -> np.ndarray:
    """Bytes that change so slowly that rounding a place to 32nds, as OpenCV may, does not show."""
    rows, columns, channels = np.indices(shape, sparse=True)
    return np.asarray(128 + 90 * np.sin(rows / 23 + channels) * np.cos(columns / 17 - channels), np.uint8)


def nv12(height: int, width: int) -> Work:
    def call(out: np.ndarray, y: np.ndarray, uv: np.ndarray) -> None:
        cv2.cvtColorTwoPlane(y, uv, cv2.COLOR_YUV2RGB_NV12, out)

    planes = [data([height, width], "u8"), data([height // 2, width // 2, 2], "u8")]
    return by_opencv("nv12", planes, [], np.empty([height, width, 3], np.uint8), call)


def nv12_to_planes(height: int, width: int, sizes: Ints) -> Work:
    rgb = np.empty([height, width, 3], np.uint8)

    def call(out: np.ndarray, y: np.ndarray, uv: np.ndarray) -> None:
        cv2.cvtColorTwoPlane(y, uv, cv2.COLOR_YUV2RGB_NV12, rgb)
        for plane, channel in zip(out, cv2.split(cv2.resize(rgb, (sizes[1], sizes[0]))), strict=True):
            np.copyto(plane, channel)

    work = by_opencv("nv12_to_planes", nv12(height, width).inputs, [sizes], np.empty([3, *sizes], np.float32), call)
    work.tolerance = 3
    return work


def warp(shape: Ints, count: int, sizes: Ints, slant: float = 0) -> Work:
    """Crops round the middle of a picture. With a `slant` they are in perspective."""
    turns = rng.uniform(0.7, 1.2, count) * np.exp(1j * rng.uniform(-0.4, 0.4, count))
    shifts = complex(sizes[1], sizes[0]) / 2 - turns * complex(shape[1], shape[0]) * rng.uniform(0.4, 0.6, count)
    matrices = [
        [[t.real, -t.imag, s.real], [t.imag, t.real, s.imag], [slant, slant, 1]][: 3 if slant else 2]
        for t, s in zip(turns, shifts, strict=True)
    ]

    def call(out: np.ndarray, x: np.ndarray, listed: np.ndarray) -> None:
        function = cv2.warpPerspective if slant else cv2.warpAffine
        for crop, matrix in zip(out, listed, strict=True):
            function(x, matrix, (sizes[1], sizes[0]), crop, cv2.INTER_LINEAR, cv2.BORDER_REPLICATE)

    out = np.empty([count, *sizes, shape[2]], np.uint8)
    work = by_opencv("warp", [waves(shape), np.array(matrices)], [sizes], out, call)
    work.bytes_read = out.nbytes
    return work


def flow(shape: Ints) -> Work:
    across, down = np.meshgrid(np.linspace(-1, 1, shape[3]), np.linspace(-1, 1, shape[2]))
    grid = np.stack([across + np.sin(9 * down) / 20, down + np.sin(7 * across) / 20], -1)[None].astype(np.float32)
    work = Work("grid_sample", [data(shape), grid], [], None, onnx=Node("GridSample", [0, 1]), tolerance=1e-3)
    work.torch = lambda out, x, places: F.grid_sample(x, places, align_corners=False)
    return work


def boxes(count: int, objects: int, side: int) -> np.ndarray:
    """Several for each object."""
    corners = rng.uniform(0, 0.7, [objects, 2])
    exact = np.hstack([corners, corners + rng.uniform(0.04, 0.3, [objects, 2])])
    return np.asarray(side * (rng.choice(exact, count) + rng.normal(0, 0.003, [count, 4])), np.float32)


def roi_align(shape: Ints, count: int, side: int) -> Work:
    inputs = [data(shape), boxes(count, count, shape[2]), np.zeros(count, np.int64)]
    work = Work("roi_align", inputs, [[side, side]], None, tolerance=1e-3)
    work.torch = lambda out, x, regions, images: ops.roi_align(x, [regions], side, sampling_ratio=2, aligned=True)
    work.onnx = Node("RoiAlign", [0, 1, 2], {"output_height": side, "output_width": side, "sampling_ratio": 2})
    return work


def nms(count: int, objects: int) -> Work:
    work = Work("nms", [boxes(count, objects, 640), rng.permutation(count).astype(np.float32)], [], None)
    work.torch = lambda out, regions, scores: ops.nms(regions, scores, 0.5)
    batch = [Node("Unsqueeze", [0, i64([0])]), Node("Unsqueeze", [1, i64([0, 1])])]
    kept = Node("NonMaxSuppression", [*batch, i64([count]), np.array([0.5], np.float32)])
    work.onnx = Node("Gather", [kept, i64(2)], {"axis": 1})
    return work


def blur(shape: Ints, radius: int, dtype: str) -> Work:
    def call(out: np.ndarray, x: np.ndarray) -> None:
        cv2.GaussianBlur(x, (2 * radius + 1, 2 * radius + 1), radius / 2, out)

    return by_opencv("gaussian_blur", [data(shape, dtype)], [[radius]], data(shape, dtype), call)


def sobel(shape: Ints) -> Work:
    slopes = [data(shape), data(shape)]

    def call(out: np.ndarray, x: np.ndarray) -> None:
        cv2.Sobel(x, cv2.CV_32F, 1, 0, slopes[0])
        cv2.Sobel(x, cv2.CV_32F, 0, 1, slopes[1])
        cv2.magnitude(slopes[0], slopes[1], out)

    return by_opencv("sobel", [data(shape)], [], data(shape), call)


def area(shape: Ints, sizes: Ints) -> Work:
    def call(out: np.ndarray, x: np.ndarray) -> Any:
        return cv2.resize(x, (sizes[1], sizes[0]), out, interpolation=cv2.INTER_AREA)

    return by_opencv("resize", [data(shape, "u8")], [sizes, [0, 1], [3, 0]], data([*sizes, shape[2]], "u8"), call)
