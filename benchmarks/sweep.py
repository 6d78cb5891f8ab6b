"""Single operations at random shapes, to find the layouts that are slow. run.py's --seed picks them."""

import math
import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import computing as c
import operations as o
from operations import Window
from work import Work

ROUNDS = 6
SHORT = (2, 3, 3, 4, 5, 6, 8, 12, 16, 19)
LONG = (24, 32, 49, 64, 77, 80, 128, 197, 256, 384, 512, 1000, 1024, 4096, 30_000, 100_000)
TYPES = ("u8", "f16", "f32", "f32", "f32", "f64")


class Dice(random.Random):
    """Each tensor has from a tenth of `most` elements to that many."""

    def shape(self, rank: int, most: int = 2_000_000) -> list[int]:
        shapes = iter(lambda: self.choices(SHORT + LONG, k=rank), None)
        return next(shape for shape in shapes if most <= 10 * math.prod(shape) <= 10 * most)

    def along(self, most: int = 2_000_000) -> dict[str, Any]:
        rank = self.choice((2, 3, 3, 4))
        return {"shape": self.shape(rank, most), "axis": self.randrange(rank)}

    def image(self, most: int = 2_000_000) -> tuple[list[int], Window]:
        """The count includes an eighth of what the windows read."""
        while True:
            height = self.choice((4, 7, 13, 14, 20, 28, 32, 56, 75, 112, 224, 640))
            shape = [self.choice((1, 1, 2, 8, 32)), self.choice((1, 3, 3, 16, 24, 64, 256, 512, 2048)), height, height]
            shape[3] += height // 3 if self.random() < 1 / 3 else 0
            side = self.choice((2, 2, 3, 3, 3, 4, 5, 7, 9, 14, 16))
            stride = self.choice((side, side, side // 2) if side > 7 else (side, side, 1, 2))
            padding = (side - 1) // 2 if stride < side and self.random() < 0.5 else 0
            size = math.prod(shape) * (8 + side**2 / stride**2) / 8
            if side <= height and most <= 10 * size <= 10 * most:
                return shape, Window(side, stride, padding)

    def calls(self) -> Iterator[tuple[str, partial[Work]]]:
        """One round: each operation once, and three transpositions."""
        for _ in range(3):
            axes = list(range(self.choice((2, 3, 3, 4, 4, 5, 8))))
            order = next(order for order in iter(lambda: self.sample(axes, len(axes)), None) if order != axes)  # noqa: B023
            yield "view", partial(o.transpose, self.shape(len(axes)), order, self.choice(TYPES))
        yield "view", partial(o.reverse, **self.along(), dtype=self.choice(TYPES[1:]))
        yield "view", partial(o.subsample, self.shape(3), [self.randint(1, n) for n in (2, 3, 4)], self.choice(TYPES))

        widths, mode = [0, 0, self.randint(1, 3), self.randint(1, 3)], self.choice(("constant", "reflect"))
        yield "assemble", partial(o.pad, self.image()[0], widths, mode=mode)
        for copies, counts in ((o.concatenate, (2, 3, 8)), (o.repeat, (2, 3, 4))):
            yield (
                "assemble",
                partial(copies, **self.along(500_000), count=self.choice(counts), dtype=self.choice(TYPES)),
            )
        shape, axis = self.along().values()
        yield "assemble", partial(o.roll, shape, [shape[axis] // 3 + 1], [axis])

        for slices in (o.take, o.put):
            shape, axis = self.along().values()
            yield "index", partial(slices, shape, max(shape[axis] // self.randint(1, 2), 2), axis, self.choice(TYPES))
        for elements in (o.take_along_axis, o.put_along_axis):
            yield "index", partial(elements, **self.along(1_000_000))
        yield "index", partial(o.compress, **self.along(), kept=self.choice((0.1, 0.5, 0.9)), dtype=self.choice(TYPES))

        yield "window", partial(o.pool, *self.image(), self.choice(TYPES))
        yield "window", partial(o.pool, *self.image(), kind=self.choice(("average", "average", "indices")))
        shape, window = self.image()
        yield "window", partial(o.pool_channels_last, [shape[0], *shape[2:], shape[1]], window, self.random() < 1 / 3)
        yield "window", partial(o.patches, *self.image(1_000_000), fold=self.random() < 0.5)

    def computations(self) -> Iterator[tuple[str, partial[Work]]]:
        """One round of reductions, scans and resizes."""
        shape, axis = self.along().values()
        axes = sorted({axis, self.randrange(len(shape))})
        yield "reduce", partial(c.reduce, self.choice(("sum", "mean", "amax")), shape, axes)
        shape, axis = self.along(500_000).values()
        yield "reduce", partial(c.reduce, "argmax", shape, [axis])
        yield "reduce", partial(c.cumsum, **self.along(500_000))
        shape = self.image(1_000_000)[0]
        sizes = [max(round(extent * self.choice((0.4, 0.7, 1.5, 2))), 2) for extent in shape[2:]]
        yield "resize", partial(c.resize, shape, sizes, 2, self.choice(("linear", "linear", "cubic")))


def workloads(seed: int) -> dict[str, Callable[[], Work]]:
    dice = Dice(seed)
    return {
        f"{family}/{call.func.__name__} {' '.join(map(str, (*call.args, *call.keywords.values())))}": call
        for one_round in (dice.calls, dice.computations)
        for _ in range(ROUNDS)
        for family, call in one_round()
    }
