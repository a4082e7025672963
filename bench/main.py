"""Runs suites of benchmarks and prints their tables in Markdown.

A suite is a module in this folder with a function `run(bench: Bench) -> Iterator[Table]`. One that sets
`SLOW = True` runs only when it is named.
"""

import argparse
import importlib
import os
import platform
import sys
from pathlib import Path

from timing import Bench, BenchmarkError


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def main() -> int:
    modules = [importlib.import_module(path.stem) for path in sorted(Path(__file__).parent.glob("*.py"))]
    suites = {module.__name__: module for module in modules if hasattr(module, "run")}
    usual = [name for name, suite in suites.items() if not getattr(suite, "SLOW", False)]

    parser = argparse.ArgumentParser(prog="bench/run", description="Exits with 1 if a target is missed.")
    parser.add_argument(
        "suites", nargs="*", help=f"any of {', '.join(suites)}; by default {', '.join(usual)}"
    )
    parser.add_argument("--build", type=Path, required=True, help="the folder with the built programs")
    parser.add_argument("--repeats", type=int, default=5, help="how many runs to take the best of")
    parser.add_argument("--peer", type=Path, help="another tool to measure, for the suites that know one")
    parser.add_argument("--seconds", type=float, default=60, help="how long the cluster's sweep should take")
    parser.add_argument("--monsters", type=Path, help="the file of monsters for the suite `rating`")
    options = parser.parse_args()
    if unknown := [name for name in options.suites if name not in suites]:
        parser.error(f"there is no suite {unknown[0]}; choose from {', '.join(suites)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    bench = Bench(options.build.resolve(), options.repeats, options.peer, options.seconds, options.monsters)
    print(f"{processor()}, {os.cpu_count()} cores; the best of {bench.repeats} runs.\n")
    misses = 0
    try:
        for name in options.suites or usual:
            for table in suites[name].run(bench):
                print(table.markdown(), flush=True)
                misses += table.misses
    except BenchmarkError as error:
        print(error, file=sys.stderr)
        return 2
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
