#!/usr/bin/env python3
"""Run clang-tidy on C++ files, named from the top of the repository.

Most of clang-tidy's time goes to the system's headers, so the files of a folder are checked as one unit. Where they do
not compile together, as when two have a private function of the same name, the group is halved until they do.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JDK = Path("/usr/lib/jvm/java-17-openjdk-amd64")
FLAGS = [
    "-std=c++20", "-Wall", "-Wextra", "-Wno-invalid-offsetof",
    *(f"-I{ROOT / folder}" for folder in ("include", "modules", "reference-vm", "tests")),
    *(f"-isystem{JDK / folder}" for folder in ("include", "include/linux")),
    '-DJVMKIT_TEST_JDK=""', '-DJVMKIT_TEST_LAUNCHER=""', '-DJVMKIT_TEST_CLASSES=""',
]
START_OF_FINDING = re.compile(r"^(?=\S.*: (?:warning|error): )", re.MULTILINE)


def is_source(file: Path) -> bool:
    return file.suffix != ".hpp"


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def check(files: list[Path]) -> list[str]:
    """Return the findings in these files and in the project's headers that they include."""
    sources = [file for file in files if is_source(file)]
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{ROOT / file}"\n' for file in files)
        unit.flush()
        if len(sources) > 1 and run("clang++-19", "-fsyntax-only", *FLAGS, unit.name).returncode:
            second = sources[len(sources) // 2:]
            return check([file for file in files if file not in second]) + check(second)
        tidied = run("clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", unit.name, "--", *FLAGS)
    if tidied.returncode == 0:
        return []
    return [finding for finding in START_OF_FINDING.split(tidied.stdout) if finding] or [tidied.stderr]


def main() -> int:
    groups: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for file in sorted(map(Path, sys.argv[1:])):
        groups[file.parent.parts[:3 if file.parts[0] == "include" else 2]].append(file)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        reports = pool.map(check, sorted(groups.values(), key=len, reverse=True))
        # A finding in a header turns up in every group that includes it.
        findings = {finding.partition("\n")[0]: finding for report in reports for finding in report}
    print(*(findings[heading] for heading in sorted(findings)), sep="", end="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
