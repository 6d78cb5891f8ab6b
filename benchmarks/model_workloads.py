"""The calls round a language model or a detector. Shapes come from real models."""

import computing as c
import models as m
import vision as v

WORKLOADS = {
    "statistics/softmax": lambda: m.softmax([3072, 512]),
    "statistics/softmax of a vocabulary": lambda: m.softmax([8, 128_256]),
    "statistics/softmax of 16 bins": lambda: m.softmax([33_600, 16]),
    "statistics/causal attention weights": lambda: m.causal_softmax([12, 256, 256]),
    "statistics/log softmax": lambda: m.log_softmax([750, 1024]),
    "statistics/layer norm": lambda: m.layer_norm([2048, 768]),
    "statistics/rms norm": lambda: m.rms_norm([256, 4096]),
    "statistics/instance norm": lambda: m.instance_norm([2, 64, 112, 112]),
    "statistics/variance of columns": lambda: m.variance([2048, 768], 0),
    "statistics/swiglu": lambda: m.swiglu([128, 5632]),
    "statistics/dequantize 4 bits": lambda: m.dequantize(32_768),
    "ordering/sort long rows": lambda: m.ordered("sort", [16, 16_384]),
    "ordering/sort rows of 9": lambda: m.ordered("sort", [50_000, 9]),
    "ordering/argsort a vocabulary": lambda: m.ordered("argsort", [1, 128_256]),
    "ordering/searchsorted": lambda: m.searchsorted(4096, 200_000),
    "vision/NV12 to RGB 1080p": lambda: v.nv12(1080, 1920),
    "vision/NV12 to planes of 640": lambda: v.nv12_to_planes(1080, 1920, [360, 640]),
    "vision/align 16 faces": lambda: v.warp([1080, 1920, 3], 16, [112, 112]),
    "vision/rectify a page": lambda: v.warp([720, 1280, 3], 1, [640, 960], slant=1e-4),
    "vision/features along a flow": lambda: v.flow([1, 32, 128, 224]),
    "vision/roi_align 7x7": lambda: v.roi_align([1, 256, 50, 68], 100, 7),
    "vision/nms of 2000": lambda: v.nms(2000, 150),
    "vision/blur 720p u8": lambda: v.blur([720, 1280, 3], 2, "u8"),
    "vision/blur 11x11": lambda: v.blur([720, 1280], 5, "f32"),
    "vision/Sobel gradient": lambda: v.sobel([720, 1280]),
    "vision/shrink by area": lambda: v.area([1080, 1920, 3], [234, 416]),
    "vision/antialiased to 224 u8": lambda: c.resize([768, 1024, 3], [224, 298], 0, "linear", "u8", antialias=True),
}
