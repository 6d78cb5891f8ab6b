"""Leaves out each of the kernels' strategies in turn, and says whether any workload needs it. See README.md."""

import argparse
import ctypes
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import compiler
import timing
from timing import Call

SLOWDOWN = 1.3  # a strategy stays if some row is this many times slower without it
NOISE = 1.1  # or if one falls behind the best peer, by more than a repeated measurement would
SEEDS = (1, 2, 3)
SMALL_JOBS = {"map/one_tile", "pool/one_sweep"}  # weft_small_calls judges these


class Steering(ctypes.Structure):
    """`weft::kernel::steering`."""

    WITHOUT = 2
    _fields_ = (("applied", ctypes.c_uint8), ("named", ctypes.c_uint16), ("taken", ctypes.c_bool * 512))


Steer = Callable[[Steering | None], Any]


@dataclass
class Verdict:
    """The row that needs a strategy, or else the one that gains most from it."""

    outcome: str = "unused"
    row: str = ""
    slowdown: float = 0


def strategies() -> dict[int, str]:
    """By number, the names of all that a family can do without, which leaves out the first of each."""
    text = (compiler.WEFT / "weft/kernel/strategies.hpp").read_text()
    names = {}
    for family, body in re.findall(r"enum class (\w+)_strategy[^{]*{(.*?)}", text, re.DOTALL):
        first = int(body.split("=")[1].split(",")[0], 16)
        for i, name in enumerate(re.findall(r"^    (\w+)", body, re.MULTILINE)[1:], start=1):
            names[first + i] = f"{family}/{name}"
    return {number: name for number, name in names.items() if name not in SMALL_JOBS}


def steered(call: Call, steer: Steer, steering: Steering | None) -> Call:
    def run() -> None:
        steer(steering)
        call()
        steer(None)

    return run


def taken_by(call: Call, steer: Steer, steering: Steering) -> set[int]:
    steered(call, steer, steering)()
    return {number for number, was_taken in enumerate(steering.taken) if was_taken}


def judge(row: str, calls: Mapping[str, Call], steer: Steer, number: int) -> Verdict:
    """A difference counts only if it shows again in a longer measurement."""
    steering = Steering(Steering.WITHOUT, number)
    if number in taken_by(calls["weft"], steer, steering):
        return Verdict("stays: nothing else does the job", row)
    both = {"weft": steered(calls["weft"], steer, None), "without": steered(calls["weft"], steer, steering)}
    times = timing.fastest(both, 0.05)
    if times["without"] > NOISE * times["weft"]:
        times = timing.fastest({**calls, **both}, 0.6)
    slowdown = times["without"] / times["weft"]
    peer = min((time for name, time in times.items() if name not in (*both, "memcpy")), default=float("inf"))
    if slowdown >= SLOWDOWN:
        return Verdict("stays: slower without it", row, slowdown)
    if slowdown >= NOISE and times["weft"] <= peer < times["without"]:
        return Verdict("stays: behind a peer without it", row, slowdown)
    return Verdict("not needed", row, slowdown)


def verdicts(rows: Iterable[tuple[str, Mapping[str, Call]]], steer: Steer, only: str) -> dict[str, Verdict]:
    """Each row has every library's call for one workload."""
    names = {number: name for number, name in strategies().items() if only in name}
    found = {number: Verdict() for number in names}
    for row, calls in rows:
        print(row, file=sys.stderr)
        for number in taken_by(calls["weft"], steer, Steering()) & found.keys():
            if not found[number].outcome.startswith("stays"):
                verdict = judge(row, calls, steer, number)
                if verdict.outcome.startswith("stays") or verdict.slowdown > found[number].slowdown:
                    found[number] = verdict
        if all(verdict.outcome.startswith("stays") for verdict in found.values()):
            break
    return {names[number]: verdict for number, verdict in found.items()}


def table(found: Mapping[str, Verdict]) -> str:
    lines = [f"| {name} | {each.outcome} | {each.slowdown:.2f} | {each.row} |" for name, each in found.items()]
    return "\n".join(["| Strategy | Verdict | without / with | Row |", "| --- | --- | --: | --- |", *lines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="judge the strategies whose name contains this")
    parser.add_argument("--flags", default="-march=native", help="weft's compiler flags after -O3, written --flags=...")
    args = parser.parse_args()

    timing.prepare_for_peers()
    import compare  # only now: the peers read their settings as they load
    import model_workloads
    import sweep
    import workloads

    sides = compare.load_sides(args.flags.split())
    sides["weft"].steer.argtypes = (ctypes.POINTER(Steering),)

    def rows() -> Iterator[tuple[str, Mapping[str, Call]]]:
        for listed in (workloads.WORKLOADS, model_workloads.WORKLOADS, *map(sweep.workloads, SEEDS)):
            for name, make in listed.items():
                yield name, compare.contenders(make(), sides)

    print(table(verdicts(rows(), sides["weft"].steer, args.only)))


if __name__ == "__main__":
    main()
