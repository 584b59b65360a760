"""Fit across a Dask cluster, and get the same bits as on one machine.

A model stores only exact sufficient statistics, which add in any order. So each worker fits its
own rows, and the client merges the models. This needs: pip install "dask[distributed]"
"""

import random
from functools import reduce

from dask.distributed import Client, LocalCluster

from regression import FormulaRegression

FORMULA = "y ~ a + b + site"


def read_partition(index):
    """Simulate reading one of many files: y = 2 + 3 a - b, with noise.

    The site "east" reads 1 lower, and only the last file has it.
    """
    rng = random.Random(index)
    a, b = ([rng.gauss(0, 1) for _ in range(5000)] for _ in range(2))
    site, offset = ("east", 1) if index == 7 else ("west", 2)
    y = [offset + 3 * first - second + rng.gauss(0, 0.2) for first, second in zip(a, b)]
    return {"a": a, "b": b, "site": [site] * len(y), "y": y}


def fit_partition(index):
    return FormulaRegression(FORMULA).partial_fit(read_partition(index))


def main():
    partitions = range(8)
    with (
        LocalCluster(
            n_workers=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        merged = reduce(
            FormulaRegression.merge, client.gather(client.map(fit_partition, partitions))
        )

    sequential = FormulaRegression(FORMULA)
    for index in reversed(partitions):
        sequential.partial_fit(read_partition(index))
    print(f"on the cluster: {merged.parameters}\nin one process: {sequential.parameters}")
    return merged, sequential


if __name__ == "__main__":
    main()
