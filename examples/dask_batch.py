"""usage: dask_batch.py CASES REPOS RESULTS [--scheduler ADDRESS] [--shards N]

Spreads a file of cases over a Dask cluster, or without --scheduler over this machine. Every worker needs tracevic, and
must see CASES, REPOS and the folder of RESULTS under the same paths. After an interruption, run it again.
"""

import argparse
from pathlib import Path

from distributed import Client

import tracevic


def run_shard(cases: Path, repos: Path, shard: str, output: Path) -> None:
    """A shard holds few repositories, so each worker reads few. Dask gives a task one thread."""
    for _ in tracevic.batch(cases, repos, shard=shard, output=output, jobs=1):
        pass


def run(client: Client, cases: Path, repos: Path, results: Path, shards: int) -> list[tracevic.CaseResult]:
    parts = {f"{i}/{shards}": Path(f"{results}.{i}-of-{shards}") for i in range(1, shards + 1)}
    client.gather([client.submit(run_shard, cases, repos, *part, pure=False) for part in parts.items()])
    results.write_bytes(b"".join(part.read_bytes() for part in parts.values()))
    # This restores the order of the cases, and tries the failed ones again.
    done = list(tracevic.batch(cases, repos, output=results))
    for part in parts.values():
        part.unlink()
    return done


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__.removeprefix("usage: "))
    for name in ("cases", "repos", "results"):
        parser.add_argument(name, type=lambda path: Path(path).absolute())
    parser.add_argument("--scheduler")
    parser.add_argument("--shards", type=int, default=16)
    given = parser.parse_args()
    with Client(given.scheduler) if given.scheduler else Client(dashboard_address=None) as client:
        done = run(client, given.cases, given.repos, given.results, given.shards)
    print(f"{len(done)} results are in {given.results}; {sum(bool(result.error) for result in done)} failed")


if __name__ == "__main__":
    main()
