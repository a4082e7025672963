"""Rates a whole bestiary, and holds the ratings against the challenge ratings that they never read.

`bench/run rating --monsters FILE` takes the monsters of the SRD, as the 5e-bits database has them.
"""

import json
from collections.abc import Iterator

from timing import Bench, BenchmarkError, Table, duration

SLOW = True
SECONDS_TARGET = 120
CORRELATION_TARGET = 0.93


def run(bench: Bench) -> Iterator[Table]:
    if bench.monsters is None:
        raise BenchmarkError("this suite needs `--monsters FILE`")
    table = Table(
        "`rate fifth-edition` on two threads",
        ["Rated", "Not rated", "Pairs", "Plays", "Time", "CPU time", "Rank correlation"],
    )
    done = bench.once(
        [bench.oddsworth, "rate", "fifth-edition", "--data", bench.monsters, "--threads=2", "--format=json"]
    )
    found = json.loads(done.stdout)
    table.add(
        *(
            f"{count:,}"
            for count in (
                len(found["ratings"]),
                len(found["unrated"]),
                found["pairs"],
                done.result()["plays"],
            )
        ),
        table.judge(duration(done.wall), done.wall < SECONDS_TARGET),
        duration(done.cpu),
        table.judge(f"{found['correlation']:.3f}", found["correlation"] >= CORRELATION_TARGET),
    )
    yield table
