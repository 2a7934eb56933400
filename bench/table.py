"""Print a Markdown table of wall time and peak memory. Run it through bench/configurations."""

import signal
import statistics
import sys
import tempfile
from pathlib import Path

from compare import DEFAULT_JDK, Case, absolute, difference, ring

# Each case with its options, cut down so that the interpreters finish soon.
SLICE = {
    "startup/hello": "",
    "startup/javac-one-file": "",
    "kernels/collections": "-Dpercent=5",
    "gc/trees": "-Dpercent=5",
}
RUNS = 3
TIME_LIMIT = 300
HOTSPOT = f"{DEFAULT_JDK}/bin/java"


def measure(name: str, java: str) -> str:
    """Give the medians of one case, having checked its output against HotSpot's."""
    case = Case(Path("tests/cases") / name, Path(DEFAULT_JDK))
    case.prepare()
    want = case.expected(f"{HOTSPOT} {SLICE[name]}", TIME_LIMIT)
    outcomes = [case.run(f"{java} {SLICE[name]}", TIME_LIMIT) for _ in range(RUNS)]
    for got in outcomes:
        if problem := difference(want, got):
            sys.exit(f"{name} fails on {java}: {problem}")
    seconds = statistics.median(got.wall for got in outcomes)
    megabytes = statistics.median(got.rss for got in outcomes) / 1024
    return f"{seconds:.2f} s, {megabytes:.0f} MB"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main(launcher: str, configurations: list[str]) -> None:
    signal.signal(signal.SIGALRM, ring)
    rows = {"HotSpot": HOTSPOT, "HotSpot `-Xint`": f"{HOTSPOT} -Xint"}
    rows |= {f"`{name}`": f"{launcher} --vm={name}" for name in configurations}
    print_row("VM", *(f"{name} {options}".strip() for name, options in SLICE.items()))
    print_row("---", *("--:" for _ in SLICE))
    for label, java in rows.items():
        print_row(label, *(measure(name, java) for name in SLICE))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as links:
        main(absolute(sys.argv[1], Path(links)), sys.argv[2:])
