"""Every ratio of one run, as tables. docs/performance.md keeps a few of them."""

import platform
from collections import defaultdict
from statistics import geometric_mean
from typing import NamedTuple

TIMES = defaultdict(dict)  # cell -> library -> seconds
MEMORY = []  # (work, megabytes, most allowed)


class Operation(NamedTuple):
    name: str
    entries: str
    size: int
    in_mean: bool


class Task(NamedTuple):
    """The target is the least speed that is wanted, as a multiple of the peer's."""

    work: str
    peer: str
    target: float | None


def compute_speedup(times):
    """Ours, as a multiple of that of the fastest pure-Python peer."""
    peers = [seconds for name, seconds in times.items() if name not in ("ours", "NumPy")]
    return min(peers) / times["ours"] if peers else None


def format_ratio(ratio, target):
    if ratio is None:
        return ""
    text = f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.2f}" if ratio < 2.1 else f"{ratio:.1f}"
    return f"**{text}**" if target and ratio < target else text


def format_duration(seconds):
    scale, unit = (
        (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.0009995 else (1e6, "us")
    )
    return f"{seconds * scale:.3g} {unit}"


def format_table(header, rows):
    if rows:
        for row in [header, ["---"] * len(header), *rows]:
            yield "| " + " | ".join(map(str, row)) + " |"
        yield ""


def lines():
    cells = {
        cell: times
        for cell, times in TIMES.items()
        if isinstance(cell, Operation) and "ours" in times
    }
    yield from ["", f"Python {platform.python_version()}. Bold figures miss their target.", ""]
    sizes = sorted({cell.size for cell in cells})
    rows = defaultdict(lambda: [""] * len(sizes))
    for cell, times in cells.items():
        if ratio := compute_speedup(times):
            rows[cell.entries, cell.name][sizes.index(cell.size)] = format_ratio(
                ratio, 2 if cell.size >= 16 else 1
            )
    yield from format_table(
        ["entries", "operation", *(f"n = {size}" for size in sizes)],
        [[*key, *row] for key, row in rows.items()],
    )
    for scope, selected in {
        "all operations": list(cells),
        "build to solve": [cell for cell in cells if cell.in_mean],
        "build to solve, from n = 16": [cell for cell in cells if cell.in_mean and cell.size >= 16],
    }.items():
        if ratios := list(filter(None, (compute_speedup(cells[cell]) for cell in selected))):
            yield from [f"Geometric mean, {scope}: {geometric_mean(ratios):.1f}.", ""]

    rows = []
    for name in dict.fromkeys(cell.name for cell, times in cells.items() if "NumPy" in times):
        pairs = [
            times
            for cell, times in cells.items()
            if cell[:2] == (name, "float") and cell.size in (3, 32, 200)
        ]
        if len(pairs) == 3:
            rows.append(
                [
                    name,
                    *(
                        f"{format_duration(times['ours'])} / {format_duration(times['NumPy'])}"
                        for times in pairs
                    ),
                ]
            )
    yield from format_table(["ours / NumPy", "n = 3", "n = 32", "n = 200"], rows)

    yield from format_table(
        ["work", "against", "ours", "theirs", "our speed", "target"],
        [
            [
                task.work,
                task.peer,
                format_duration(times["ours"]),
                format_duration(times["peer"]),
                format_ratio(compute_speedup(times), task.target),
                f"{task.target:.2g}" if task.target else "",
            ]
            for task, times in TIMES.items()
            if isinstance(task, Task) and len(times) == 2
        ],
    )
    yield from format_table(
        ["work", "peak MB", "target"],
        [
            [
                work,
                f"{peak_megabytes:.0f}"
                if peak_megabytes <= max_megabytes
                else f"**{peak_megabytes:.0f}**",
                max_megabytes,
            ]
            for work, peak_megabytes, max_megabytes in MEMORY
        ],
    )
