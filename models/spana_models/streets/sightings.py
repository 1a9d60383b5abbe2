"""Who can be seen from each piece of street and when, and a running count of who has been seen.

This is the planners' fast approximation: walkers are frozen at the middle of each slot of time. Plans are scored
by `scoring`, which follows everyone continuously.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from spana_models.arrays import Floats, Ints
from spana_models.jit import kernel, kernel_with
from spana_models.streets.graph import Pieces
from spana_models.streets.samples import Sample

_SHORTEST_SLOT_S = 60.0
_MOST_SLOTS = 48
_MOST_ROWS = 12_000_000
_ROW_OF_CELLS = 1 << 24

HOT = {"_nrt": False}
"""Options for kernels that allocate nothing: counting references to their arrays would cost more than their work."""
INLINED = HOT | {"forceinline": True}


class Sightings(NamedTuple):
    """Row r of the table holds `group[first[r]:first[r + 1]]`; a group is the people who are in the same rows.

    Each sight range has a layer of rows: one per piece for those at rest, then one per slot and piece for walkers.
    """

    first: Ints
    group: Ints
    weight: Floats
    pieces: int
    slots: int
    slot_s: float


class Tally(NamedTuple):
    """How often each row has been passed, and from how many passed rows each group is in sight."""

    passes: Ints
    views: Ints


def new_tally(sightings: Sightings) -> Tally:
    return Tally(np.zeros(len(sightings.first) - 1, np.int16), np.zeros(len(sightings.weight), np.int32))


def build_sightings(pieces: Pieces, sample: Sample, sights_m: list[float], duration_s: float) -> Sightings:
    """The table with a layer for each of `sights_m`. Tunnels see nothing."""
    ends_m, piece = pieces.segments
    open_air = ~pieces.network.tunnel[pieces.edge[piece]]
    ends_m, piece, count = ends_m[open_air], piece[open_air], len(pieces.edge)
    affordable = _MOST_ROWS // (count * len(sights_m))
    slots = int(np.clip(min(duration_s / _SHORTEST_SLOT_S, affordable), 1, _MOST_SLOTS)) if sample.walkers.count else 0
    slot_s = duration_s / max(slots, 1)
    walking_m = [sample.walkers.at((slot + 0.5) * slot_s) for slot in range(slots)]

    blocks = []
    for sight_m in sights_m:
        index = _SegmentIndex.of(ends_m, piece, sight_m)
        blocks.append(index.table(sample.resting_m, count, 0))
        blocks += [index.table(xy_m, count, len(sample.resting_m)) for xy_m in walking_m]
    weights = np.concatenate([sample.resting_weights, sample.walker_weights])
    for block in blocks:
        block.resize(count, len(weights))
    table, weights = _merge(sparse.vstack(blocks, format="csr"), weights)
    return Sightings(table.indptr.astype(np.int64), table.indices.astype(np.uint32), weights, count, slots, slot_s)


def _merge(table: sparse.csr_array, weights: Floats) -> tuple[sparse.csr_array, Floats]:
    """Merge people who are in the same rows, known by a random fingerprint, and drop those who are in none."""
    fingerprint = table.T @ np.random.default_rng(0).uniform(1, 2, table.shape[0])
    marks, example, group = np.unique(fingerprint, return_index=True, return_inverse=True)
    order = np.argsort(example)
    order = order[marks[order] > 0]
    return table[:, example[order]], np.bincount(group, weights)[order].astype(np.float64)


class _SegmentIndex(NamedTuple):
    """Segments in the order of the square cells that hold their middles."""

    ends_m: Floats
    piece: Ints
    cell: Ints
    cell_m: float
    sight_m: float

    @classmethod
    def of(cls, ends_m: Floats, piece: Ints, sight_m: float) -> _SegmentIndex:
        cell_m = sight_m + float(np.hypot(*(ends_m[:, 1] - ends_m[:, 0]).T).max(initial=0)) / 2
        cell = _cells(ends_m.mean(axis=1), cell_m)
        order = np.argsort(cell, kind="stable")
        return cls(ends_m[order], piece[order], cell[order], cell_m, float(sight_m))

    def table(self, xy_m: Floats, pieces: int, first_person: int) -> sparse.csr_array:
        """A row for each piece and a column for each person, after `first_person` empty columns."""
        first, piece = _pieces_in_sight(self, xy_m, _cells(xy_m, self.cell_m), pieces)
        first = np.concatenate([np.zeros(first_person, first.dtype), first])
        return sparse.csc_array((np.ones(len(piece), bool), piece, first), shape=(pieces, len(first) - 1)).tocsr()


def _cells(xy_m: Floats, cell_m: float) -> Ints:
    return np.asarray(np.floor(xy_m / cell_m).astype(np.int64) @ [1, _ROW_OF_CELLS])


@kernel
def _pieces_in_sight(index: _SegmentIndex, xy_m: Floats, cell: Ints, pieces: int) -> tuple[Ints, Ints]:
    first, found = np.zeros(len(xy_m) + 1, np.int32), np.empty(pieces, np.int32)
    last_person, count, ends_m = np.full(pieces, -1), 0, index.ends_m
    for person in range(len(xy_m)):
        if count + pieces > len(found):
            found = np.concatenate((found, found))
        for row in range(-1, 2):
            middle = cell[person] + row * _ROW_OF_CELLS
            segment = np.searchsorted(index.cell, middle - 1)
            while segment < len(ends_m) and index.cell[segment] <= middle + 1:
                x, y = xy_m[person, 0] - ends_m[segment, 0, 0], xy_m[person, 1] - ends_m[segment, 0, 1]
                dx, dy = ends_m[segment, 1, 0] - ends_m[segment, 0, 0], ends_m[segment, 1, 1] - ends_m[segment, 0, 1]
                share = min(max((x * dx + y * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
                piece = index.piece[segment]
                if (x - share * dx) ** 2 + (y - share * dy) ** 2 <= index.sight_m**2 and last_person[piece] != person:
                    last_person[piece], found[count] = person, piece
                    count += 1
                segment += 1
        first[person + 1] = count
    return first, found[:count]


@kernel_with(**INLINED)
def rows_seen(sightings: Sightings, layer: int, piece: int, slot: int) -> range:
    """The row of those at rest along a piece and, if anyone walks, the row of those who are there in `slot`."""
    resting, later = layer * (1 + sightings.slots) * sightings.pieces + piece, (1 + slot) * sightings.pieces
    return range(resting, resting + 1 + (later if sightings.slots else 0), later)


@kernel_with(**INLINED)
def slot_at(sightings: Sightings, time_s: float) -> int:
    return min(int(time_s / sightings.slot_s), sightings.slots - 1) if sightings.slots else 0


@kernel_with(**INLINED)
def count_pass(sightings: Sightings, tally: Tally, layer: int, piece: int, slot: int, change: int) -> float:
    """Add a pass along a piece (`change` 1) or take one away (-1). Returns the change in probability seen."""
    moved, before = 0.0, 0 if change > 0 else 1
    for row in rows_seen(sightings, layer, piece, slot):
        if tally.passes[row] == before:
            for entry in range(sightings.first[row], sightings.first[row + 1]):
                group = sightings.group[np.uint64(entry)]
                moved += sightings.weight[group] * (tally.views[group] == before)
                tally.views[group] += change
        tally.passes[row] += change
    return moved * change
