#!/usr/bin/env python3
"""Checks that the C++ compiler left each handler of a threaded interpreter an indirect jump of its own.

usage: check_jumps.py BINARY...

A jump that handlers share is predicted badly, and nothing but a timing would show it.
"""

import collections
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Code = dict[int, tuple[str, int]]


def matches(pattern: str, *command: str) -> list[Any]:
    return re.findall(pattern, subprocess.run(command, check=True, capture_output=True, text=True).stdout, re.M)


def dispatch_tables(binary: str) -> Iterator[set[int]]:
    """The handlers' addresses, as the loader will write them. A table's last entry only leaves the loop."""
    relocations = matches(r"^(\w+) +\w+ R_X86_64_RELATIVE +(\w+)", "readelf", "-rW", binary)
    pointers = {int(place, 16): int(value, 16) for place, value in relocations}
    for start, size in matches(r"^(\w+) (\w+) \w _ZZ\w*threaded_loop\w*handlers\b", "nm", "-S", binary):
        yield {pointers[int(start, 16) + offset] for offset in range(0, int(size, 16) - 8, 8)}


def disassemble(binary: str, first: int, last: int) -> Code:
    """Maps each instruction's address to its text and the address of the next."""
    lines = matches(r"^ +(\w+):\t(.*)", "objdump", "-d", "--no-show-raw-insn", f"--start-address={first}",
                    f"--stop-address={last}", binary)
    return {int(at, 16): (text, int(after, 16)) for (at, text), (after, _) in zip(lines, lines[1:])}


def final_jump(code: Code, start: int) -> int | None:
    """The indirect jump that a handler comes to, taking a conditional branch only to leave a loop; None if none."""
    pending = [start]
    seen: set[int] = set()
    while pending:
        at = pending.pop()
        if at in seen or at not in code:
            continue
        seen.add(at)
        text, after = code[at]
        if re.search(r"\bjmp +\*", text):
            return at
        if branch := re.match(r"j\w+ +(\w+)", text):
            pending.append(int(branch[1], 16))
        if not text.startswith(("jmp", "ret")):
            pending.append(after)
    return None


def check(binary: str, handlers: set[int]) -> bool:
    code = disassemble(binary, min(handlers), max(handlers) + 0x10000)
    users = collections.Counter(final_jump(code, handler) for handler in handlers)
    own = sum(count == 1 for jump, count in users.items() if jump is not None)
    print(f"{binary}: {own} of {len(handlers)} handlers end in an indirect jump of their own")
    return own == len(handlers)


if __name__ == "__main__":
    verdicts = [[check(binary, table) for table in dispatch_tables(binary)] for binary in sys.argv[1:]]
    sys.exit(not all(tables and all(tables) for tables in verdicts))
