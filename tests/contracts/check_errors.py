#!/usr/bin/env python3
"""check_errors.py SOURCE COMPILER [FLAG...]: each `// error: TEXT` in SOURCE must give one short error, and no more."""

import re
import subprocess
import sys
from pathlib import Path

MOST_LINES_FOR_AN_ERROR = 10  # Not counting the source that is quoted.
QUOTED_SOURCE = re.compile(r" *\d* \|")


def main(source: str, *compiler: str) -> int:
    expected = re.findall(r"^// error: (.*)", Path(source).read_text(encoding="utf-8"), re.MULTILINE)
    output = subprocess.run([*compiler, "-fsyntax-only", source], capture_output=True, text=True, check=False).stderr
    lines = [line for line in output.splitlines() if not QUOTED_SOURCE.match(line)]
    errors = [line for line in lines if " error: " in line]

    faults = [f"no error says: {text}" for text in expected if not any(text in error for error in errors)]
    if len(errors) != len(expected):
        faults.append(f"{len(errors)} errors, not {len(expected)}")
    if len(lines) > MOST_LINES_FOR_AN_ERROR * len(expected):
        faults.append(f"more than {MOST_LINES_FOR_AN_ERROR} lines for each error")
    if faults:
        print(output, *faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
