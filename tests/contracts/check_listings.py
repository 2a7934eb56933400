#!/usr/bin/env python3
"""Check that each C++ or CMake listing in the tutorials is part of the file that it names, and the examples' sizes."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LISTING = re.compile(r"^(?:<!-- (\S+) -->\n)?```(?:cpp|cmake)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINE_LIMITS = {"stock_vm": 10, "semispace": 150, "sticky_marks": 300, "pair_counter": 100}


def stale_listings(page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    for listing in LISTING.finditer(text):
        name, code = listing.groups()
        line = text.count("\n", 0, listing.start()) + 1
        if name is None:
            yield f"{page}:{line}: the listing needs `<!-- its file -->` on the line before it"
        elif code not in (ROOT / name).read_text(encoding="utf-8"):
            yield f"{page}:{line}: the listing is not in {name}"


def check_example(name: str, limit: int) -> Iterator[str]:
    lines = sum(file.read_bytes().count(b"\n") for file in (ROOT / "examples" / name).glob("*.[ch]pp"))
    if lines >= limit:
        yield f"examples/{name} has {lines} lines of C++, and should have under {limit}"
    yield from stale_listings(ROOT / "docs/tutorials" / f"{name.replace('_', '-')}.md")


def main() -> int:
    faults = [fault for name, limit in LINE_LIMITS.items() for fault in check_example(name, limit)]
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
