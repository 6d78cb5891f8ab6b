"""Builds the C++ parts of the benchmarks, and times the compiler itself."""

import hashlib
import os
import resource
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
WEFT = HERE.parent / "include"
BUILD = HERE.parent / "build" / "benchmarks"
CXX = os.environ.get("CXX", "g++")
PACKAGES = Path(sys.prefix) / "include"
COMMAND = [CXX, "-std=c++20", "-DNDEBUG", f"-I{WEFT}", f"-isystem{PACKAGES}", f"-isystem{PACKAGES / 'eigen3'}"]


def build(name: str, sources: Sequence[Path], flags: Sequence[str]) -> Path:
    """Links `sources` at -O3, unless the same text has been built with the same command before."""
    command = [*COMMAND, "-O3", *map(str, sources), f"-L{PACKAGES.parent / 'lib'}", *flags]
    files = [*sources, *sorted(sources[0].parent.glob("*.hpp")), *(Path(flag) for flag in flags if flag.endswith(".a"))]
    if any(b"weft::" in source.read_bytes() for source in sources):
        files += sorted(WEFT.rglob("*.hpp"))
    text = b"".join(file.read_bytes() for file in files)
    output = BUILD / "cache" / f"{name}-{hashlib.sha256(repr(command).encode() + text).hexdigest()[:16]}"
    if not output.exists():
        print(f"building {name}", file=sys.stderr)
        output.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*command, "-o", output], check=True)
    return output


def seconds_to_compile(source: Path, flags: Sequence[str]) -> float:
    """Processor time rather than elapsed time, which would count the machine's other work."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*COMMAND, "-O2", *flags, "-c", source, "-o", os.devnull], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compile_times(flags: Sequence[str]) -> dict[str, dict[str, float]]:
    files = {"xarray": "xarray_only.cpp", "weft": "weft_included.cpp", "operations": "three_operations.cpp"}
    return {
        " ".join(["-O2", *extra]): {
            name: seconds_to_compile(HERE / "compile_time" / file, extra) for name, file in files.items()
        }
        for extra in dict.fromkeys([(), tuple(flags), ("-DWEFT_COMPILED",)])
    }
