"""Turns a folder of results from run.py into tables.md and performance.svg, in that folder."""

import argparse
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

Row = dict[str, float]
Rows = dict[str, Row]
Column = Callable[[Row], str]

PEERS = {
    "numpy": "NumPy",
    "torch": "PyTorch",
    "onnxruntime": "ONNX Runtime",
    "jax": "JAX",
    "opencv": "OpenCV",
    "onednn": "oneDNN",
    "xnnpack": "XNNPACK",
    "xtensor": "xtensor",
    "eigen": "Eigen",
}
COMPARISONS = {
    "standard": "Standard workloads",
    "models": "Statistics, ordering and vision",
    "other": "Other shapes and element types",
    "sweep": "Random shapes",
}


def best_peer(row: Row) -> str:
    return min((peer for peer in PEERS if peer in row), key=row.__getitem__)


def speedup(row: Row) -> float:
    return row[best_peer(row)] / row["weft"]


def scaled(key: str, factor: float = 1e6, digits: int = 0) -> Column:
    return lambda row: f"{row[key] * factor:.{digits}f}" if key in row else ""


def ratio(above: str, below: str) -> Column:
    return lambda row: f"{row[above] / row[below]:.2f}" if above in row else ""


def growth(row: Row) -> str:
    return f"{row['weft x10'] / row['memcpy x10'] / (row['weft'] / row['memcpy']):.2f}"


# Each part's title, and its table's columns by heading.
TABLES: dict[str, tuple[str, dict[str, Column]]] = {
    **{
        part: (
            f"{title} (microseconds)",
            {
                "weft": scaled("weft"),
                "memcpy": scaled("memcpy"),
                **{name: scaled(peer) for peer, name in PEERS.items()},
                "best peer / weft": lambda row: f"{speedup(row):.2f}",
                "weft / memcpy": ratio("weft", "memcpy"),
            },
        )
        for part, title in COMPARISONS.items()
    },
    "pixels": (
        "Float planes to saturated 8-bit pixels (microseconds)",
        {
            "weft": scaled("weft"),
            "memcpy": scaled("memcpy"),
            "xtensor": scaled("xtensor"),
            "xtensor / weft": ratio("xtensor", "weft"),
        },
    ),
    "returning": (
        "Returning forms, allocation included (microseconds)",
        {
            "into a buffer": scaled("into"),
            "returning": scaled("returning"),
            "returning / into": ratio("returning", "into"),
        },
    ),
    "small": (
        "Small tensors (nanoseconds per call)",
        {
            "weft": scaled("weft", 1e9),
            "xtensor, `xarray`": scaled("xarray", 1e9),
            "xtensor, fixed rank": scaled("fixed rank", 1e9),
            "weft's heap bytes": scaled("heap", 1),
        },
    ),
    "walking": (
        "Walking a dense view (microseconds)",
        {"view": scaled("weft"), "pointer": scaled("pointer"), "view / pointer": ratio("weft", "pointer")},
    ),
    "threads": (
        "Two threads (microseconds)",
        {"one thread": scaled("one"), "two threads": scaled("two"), "speed-up": ratio("one", "two")},
    ),
    "memory": (
        "Peak heap memory beyond the inputs and the result (KiB)",
        {
            "size of the result": scaled("result", 2**-10),
            "into a buffer": scaled("into", 2**-10, 1),
            "returning": scaled("returning", 2**-10, 1),
        },
    ),
    "growth": (
        "Ten times the data (time relative to memcpy of that size)",
        {"usual size": ratio("weft", "memcpy"), "ten times": ratio("weft x10", "memcpy x10"), "growth": growth},
    ),
    "compile": (
        "Compile time (seconds)",
        {
            "including `xarray`": scaled("xarray", 1, 2),
            "including weft too": scaled("weft", 1, 2),
            "transpose, pool and scatter": scaled("operations", 1, 2),
            "weft / `xarray`": ratio("weft", "xarray"),
            "operations / `xarray`": ratio("operations", "xarray"),
            "operations / weft": ratio("operations", "weft"),
        },
    ),
}


def markdown(headings: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(headings) - 1)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, rule, *lines])


def families(rows: Rows) -> dict[str, Rows]:
    grouped: dict[str, Rows] = {}
    for name, row in rows.items():
        family, workload = name.split("/", 1)
        grouped.setdefault(family, {})[workload] = row
    return grouped


def summary(rows: Rows) -> str:
    """Geometric means by family, then every workload that a peer wins."""
    means = markdown(
        ["Geometric mean", "workloads", "best peer / weft", "lowest row", "weft / memcpy"],
        (
            [
                family,
                str(len(members)),
                f"{geometric_mean(map(speedup, members.values())):.2f}",
                f"{min(map(speedup, members.values())):.2f}",
                f"{geometric_mean(row['weft'] / row['memcpy'] for row in members.values()):.2f}",
            ]
            for family, members in (families(rows) | {"all": rows}).items()
        ),
    )
    lost = [[name, PEERS[best_peer(row)], f"{speedup(row):.2f}"] for name, row in rows.items() if speedup(row) < 1]
    return means + ("\n" + markdown(["A peer is faster", "peer", "peer / weft"], lost) if lost else "")


def section(part: str, rows: Rows) -> str:
    title, columns = TABLES[part]
    lines = ([name, *(cell(row) for cell in columns.values())] for name, row in rows.items())
    text = f"## {title}\n\n{markdown(['', *columns], lines)}"
    return f"{text}\n{summary(rows)}" if part in COMPARISONS else text


def draw(rows: Rows, path: Path) -> None:
    """One bar per workload, growing right from 1 where weft is faster and left where a peer is."""
    # Imported here because it loads NumPy, which must wait until run.py has prepared for the peers.
    import matplotlib as mpl
    from matplotlib.figure import Figure

    mpl.rcParams.update({"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "weft"})
    figure = Figure(figsize=(8, 1.2 + 0.19 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for family, members in families(rows).items():
        ratios = [speedup(row) for row in members.values()]
        label = f"{family}: {geometric_mean(ratios):.1f} times"
        bars = axes.barh(list(members), [r - 1 for r in ratios], left=1, label=label)
        for bar, r, row in zip(bars, ratios, members.values(), strict=True):
            axes.text(max(r, 1) * 1.05, bar.get_center()[1], f"{r:.1f} {PEERS[best_peer(row)]}", va="center")
    ratios = [speedup(row) for row in rows.values()]
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(1, *ratios) / 1.2, max(1, *ratios) * 4)
    axes.set_ylim(len(rows), -1)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Time of the fastest peer (named) over weft's, on one core")
    axes.set_title(f"weft against the fastest of {len(PEERS)} peers: {geometric_mean(ratios):.1f} times overall")
    axes.legend(title="Geometric mean", loc="upper right", frameon=False)
    figure.savefig(path, metadata={"Date": None})


def write(folder: Path) -> None:
    results = {part: json.loads(file.read_text()) for part in TABLES if (file := folder / f"{part}.json").exists()}
    setups = dict.fromkeys(f"{result['setup']}\n" for result in results.values())
    sections = [section(part, result["rows"]) for part, result in results.items()]
    (folder / "tables.md").write_text("\n".join([*setups, *sections]))
    if "standard" in results:
        draw(results["standard"]["rows"], folder / "performance.svg")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write(parser.parse_args().folder)
