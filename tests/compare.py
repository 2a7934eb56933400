#!/usr/bin/env python3
"""Run Java programs on a VM under test and on a reference VM, and compare them.

A case is a folder with:
  run       a bash script, started in an empty folder; its standard output and exit status are compared
  *.java    optional sources, compiled once into $CLASSES against the jars that the file `classpath` lists
  prepare   an optional bash script, run once with the reference JDK on PATH, that writes inputs into $DATA
The scripts see $JAVA (the launcher with its flags: leave it unquoted), $CASE, $CLASSES, $DATA, $JDK (the
reference JDK's home) and $CP ($CLASSES followed by the jars in `classpath`).

  tests/compare.py --java build/release/bin/jvmkit tests/cases/apps            # the same output as HotSpot?
  tests/compare.py --java build/release/bin/jvmkit --time 5 tests/cases/apps   # and how fast, how large, pair by pair
"""

import argparse
import difflib
import hashlib
import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "jvmkit-cases"
DEFAULT_JDK = "/usr/lib/jvm/java-17-openjdk-amd64"
LAUNCHER_SETTINGS = {"CLASSPATH", "JAVA_HOME", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}


@dataclass
class Outcome:
    status: int | None  # None: it ran past the time limit
    stdout: str
    stderr: str
    wall: float
    cpu: float
    rss: int  # KiB, of the largest process


class Case:
    def __init__(self, folder: Path, jdk: Path) -> None:
        self.folder, self.jdk = folder.resolve(), jdk
        self.name = f"{self.folder.parent.name}/{self.folder.name}"
        digest = hashlib.sha256((jdk / "release").read_bytes() + bytes(self.folder))
        for file in sorted(p for p in self.folder.rglob("*") if p.is_file()):
            digest.update(file.name.encode() + file.read_bytes())
        self.home = CACHE / f"{self.folder.name}-{digest.hexdigest()[:12]}"
        listed = self.folder / "classpath"
        self.jars = listed.read_text().split() if listed.exists() else []

    def environment(self, java: str) -> dict[str, str]:
        classes = str(self.home / "classes")
        return {name: value for name, value in os.environ.items() if name not in LAUNCHER_SETTINGS} | {
            "JAVA": java, "JDK": str(self.jdk), "CASE": str(self.folder), "CLASSES": classes,
            "DATA": str(self.home / "data"), "CP": ":".join([classes, *self.jars]), "LC_ALL": "C.UTF-8", "TZ": "UTC",
        }

    def prepare(self) -> None:
        if (self.home / "ready").exists():
            return
        shutil.rmtree(self.home, ignore_errors=True)
        for part in ("classes", "data"):
            (self.home / part).mkdir(parents=True)
        env = self.environment(f"{self.jdk}/bin/java")
        env["PATH"] = f"{self.jdk}/bin:{env['PATH']}"
        if sources := sorted(self.folder.glob("*.java")):
            javac = [f"{self.jdk}/bin/javac", "-nowarn", "-proc:none", "-cp", env["CP"], "-d", env["CLASSES"]]
            subprocess.run([*javac, *sources], env=env, check=True, capture_output=True, text=True)
        if (self.folder / "prepare").exists():
            script = ["bash", "-e", str(self.folder / "prepare")]
            subprocess.run(script, cwd=env["DATA"], env=env, check=True, capture_output=True, text=True)
        (self.home / "ready").touch()

    def run(self, java: str, limit: float) -> Outcome:
        with tempfile.TemporaryDirectory() as scratch:
            work, out, err, usage = (Path(scratch) / name for name in ("work", "out", "err", "usage"))
            work.mkdir()
            # GNU time, because a direct child would report this interpreter's peak memory as its own.
            command = ["/usr/bin/time", "-q", "-o", str(usage), "-f", "%U %S %M", "bash", str(self.folder / "run")]
            with out.open("wb") as stdout, err.open("wb") as stderr:
                signal.setitimer(signal.ITIMER_REAL, limit)
                start = time.perf_counter()
                child = subprocess.Popen(command, cwd=work, env=self.environment(java), start_new_session=True,
                                         stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
                status = finish(child)
                wall = time.perf_counter() - start
            user, system, rss = usage.read_text().split() if status is not None else ("0", "0", "0")
            output, errors = (f.read_bytes().decode(errors="backslashreplace") for f in (out, err))
            return Outcome(status, output, errors, wall, float(user) + float(system), int(rss))

    def expected(self, reference: str, limit: float) -> Outcome:
        saved = self.home / f"expected-{hashlib.sha256(reference.encode()).hexdigest()[:8]}.json"
        if not saved.exists():
            outcome = self.run(reference, limit)
            if outcome.status != 0 or not outcome.stdout:
                raise RuntimeError(f"the case fails or prints nothing on the reference VM:\n{outcome.stderr[-800:]}")
            if problem := difference(outcome, self.run(reference, limit)):
                raise RuntimeError(f"the reference VM differs from itself: {problem}")
            saved.write_text(json.dumps(asdict(outcome)))
        return Outcome(**json.loads(saved.read_text()))


def finish(child: subprocess.Popen[bytes]) -> int | None:
    """Wait for a case until the alarm rings, then end whatever it left running."""
    try:
        return child.wait()
    except TimeoutError:
        return None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        try:
            os.killpg(child.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        child.wait()


def ring(*_: object) -> None:
    raise TimeoutError


def difference(want: Outcome, got: Outcome) -> str | None:
    if (got.status, got.stdout) == (want.status, want.stdout):
        return None
    wanted_lines, got_lines = want.stdout.splitlines(), got.stdout.splitlines()
    diff = difflib.unified_diff(wanted_lines, got_lines, "reference", "tested", n=0, lineterm="")
    head = "timed out" if got.status is None else f"exit status {got.status}"
    return "\n    ".join([head, *(line[:200] for line in [*list(diff)[:14], *got.stderr.splitlines()[-6:]])])


def check(case: Case, args: argparse.Namespace) -> dict[str, float]:
    """Return the median tested/reference ratios (none without --time); raise where the two VMs differ."""
    case.prepare()
    want = case.expected(args.reference, args.timeout)
    pairs = []
    for round_number in range(args.time + 1):  # round 0 warms the file cache and whatever a VM keeps between runs
        got = case.run(args.java, args.timeout)
        if problem := difference(want, got):
            raise RuntimeError(problem)
        if args.time:
            reference = case.run(args.reference, args.timeout)
            if problem := difference(want, reference):
                raise RuntimeError(f"the reference VM differs from itself: {problem}")
            if round_number:
                pairs.append((got, reference))
    if not pairs:
        return {}
    figures = {
        key: statistics.median(max(getattr(a, key), 1e-3) / max(getattr(b, key), 1e-3) for a, b in pairs)
        for key in ("wall", "cpu", "rss")
    }
    return figures | {
        "reference_s": statistics.median(b.wall for _, b in pairs),
        "reference_mb": statistics.median(b.rss for _, b in pairs) / 1024,
    }


def absolute(command: str, links: Path) -> str:
    """Make a launcher's command work from any folder, and survive being split at spaces as $JAVA is."""
    launcher, _, flags = command.partition(" ")
    found = shutil.which(launcher)
    if not found:
        sys.exit(f"compare: no launcher at {launcher}")
    path = Path(os.path.abspath(found))
    if " " in str(path):
        link = Path(tempfile.mkdtemp(dir=links)) / path.name
        link.symlink_to(path)
        path = link
    return f"{path} {flags}".strip()


def main(links: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="cases, or folders of cases")
    parser.add_argument("--java", required=True, help="the launcher under test, with its flags")
    parser.add_argument("--jdk", type=Path, default=DEFAULT_JDK, help="the JDK that compiles and prepares the cases")
    parser.add_argument("--reference", help="the launcher to compare with (default: that JDK's java)")
    parser.add_argument("--time", type=int, default=0, metavar="PAIRS", help="also time this many alternating pairs")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one run")
    args = parser.parse_args()
    args.java = absolute(args.java, links)
    args.reference = absolute(args.reference or f"{args.jdk}/bin/java", links)
    signal.signal(signal.SIGALRM, ring)

    cases = [Case(run.parent, args.jdk) for path in args.paths for run in sorted(path.rglob("run"))]
    if not cases:
        sys.exit("compare: no cases found")
    passed = []
    for case in cases:
        try:
            figures = check(case, args)
        except subprocess.CalledProcessError as error:
            print(f"FAIL {case.name}: could not be prepared (see tests/cases/packages.txt)")
            print(error.stderr[-800:], flush=True)
        except RuntimeError as error:
            print(f"FAIL {case.name}: {error}", flush=True)
        else:
            passed.append(figures)
            print(f"ok   {case.name:34}", *(f"{key} {value:.2f} " for key, value in figures.items()), flush=True)

    print(f"{len(passed)} passed, {len(cases) - len(passed)} failed")
    if args.time and passed:
        means = (f"{key} {statistics.geometric_mean(f[key] for f in passed):.2f}" for key in ("wall", "cpu", "rss"))
        print("tested/reference, geometric mean:", *means, f"worst-wall {max(f['wall'] for f in passed):.2f}")
    return 0 if len(passed) == len(cases) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder_for_links:
        sys.exit(main(Path(folder_for_links)))
