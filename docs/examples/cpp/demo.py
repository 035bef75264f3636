from timeit import repeat

import numpy as np
from graphs import edge_table

edges = np.random.default_rng(0).permutation(4000).reshape(-1, 2)


def with_numpy():
    table = np.full((4000, 4000), -1, np.int32)
    table[tuple(edges.T)] = np.arange(len(edges))
    return table


assert np.array_equal(edge_table(edges, 4000), with_numpy())
calls = (with_numpy, lambda: edge_table(edges, 4000))
theirs, ours = (min(repeat(call, number=5)) for call in calls)
print(f"An edge table is built {theirs / ours:.1f} times as fast as with numpy.full.")
