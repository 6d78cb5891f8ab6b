"""Runs weft's benchmarks, and writes their results as JSON, Markdown tables and a chart. See README.md."""

import argparse
import importlib
import json
import re
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import compiler
import report
import timing

EXTRAS = ["pixels", "returning", "small", "walking", "threads", "memory", "growth"]
WORKLOADS = {"standard": "workloads", "models": "model_workloads", "other": "other_workloads", "sweep": "sweep"}
# The comparisons come last because they confine this process, and so its children, to one core.
PARTS = [*EXTRAS, "compile", *WORKLOADS]
SECONDS = {"standard": 1.5, "models": 1.0, "other": 1.0, "sweep": 0.4} | dict.fromkeys(EXTRAS, 0.6)


def measure(part: str, args: argparse.Namespace) -> Iterable[tuple[str, report.Row]]:
    flags = args.flags.split()
    if part == "compile":
        return compiler.compile_times(flags).items()
    seconds = args.seconds or SECONDS[part]
    if part in EXTRAS:
        program = compiler.build("extras", sorted((compiler.HERE / "extras").glob("*.cpp")), ["-fopenmp", *flags])
        lines = subprocess.check_output([program, part, str(seconds), args.only], text=True).splitlines()
        return [json.loads(line) for line in lines]
    timing.prepare_for_peers()
    from compare import compare  # only now: the peers read their settings as they load

    module = importlib.import_module(WORKLOADS[part])
    return compare(module.workloads(args.seed) if part == "sweep" else module.WORKLOADS, args.only, flags, seconds)


def best_of_runs(part: str, args: argparse.Namespace) -> report.Rows:
    rows: report.Rows = {}
    for _ in range(args.runs):
        for name, row in measure(part, args):
            print(f"{part}: {name}", file=sys.stderr)
            rows[name] = {column: min(value, rows.get(name, row)[column]) for column, value in row.items()}
    return rows


def describe_setup(args: argparse.Namespace) -> str:
    processor = re.findall(r"Model name:\s*(.*)", subprocess.check_output(["lscpu"], text=True, env={"LC_ALL": "C"}))
    version = subprocess.check_output([compiler.CXX, "--version"], text=True).splitlines()[0]
    peers = [f"{name} {metadata.version(name)}" for name in ("numpy", "torch", "onnxruntime", "jax")]
    return f"{', '.join(processor)}; {version}, `-O3 {args.flags}`; {', '.join(peers)}; runs: {args.runs}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to measure (default: all)")
    parser.add_argument("--only", default="", help="run the workloads whose name contains this")
    parser.add_argument("--flags", default="-march=native", help="weft's compiler flags after -O3, written --flags=...")
    parser.add_argument("--seconds", type=float, help="time spent on each workload")
    parser.add_argument("--seed", type=int, default=1, help="picks the sweep's shapes")
    parser.add_argument("--runs", type=int, default=1, help="repeat everything and keep the best times")
    parser.add_argument("--out", type=Path, default=compiler.BUILD, help="folder for the results")
    args = parser.parse_args()

    args.out.mkdir(parents=True, exist_ok=True)
    setup = describe_setup(args)
    for part in PARTS:
        if part in args.parts and (rows := best_of_runs(part, args)):
            (args.out / f"{part}.json").write_text(json.dumps({"setup": setup, "rows": rows}, indent=1))
            print(report.section(part, rows), flush=True)
    report.write(args.out)


if __name__ == "__main__":
    main()
