"""Meshes and layouts, which say how `layout=` cuts an array into shards.

>>> mesh = ff.dtensor.create_mesh([("x", 2), ("y", 3)])
>>> ff.zeros([4, 6], layout=ff.dtensor.Layout(["x", "y"], mesh)).chunks
((2, 2), (2, 2, 2))
"""

import math
import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import SupportsIndex

__all__ = ["UNSHARDED", "Layout", "Mesh", "create_mesh"]

UNSHARDED = "unsharded"

MeshDims = Mapping[str, SupportsIndex] | Iterable[tuple[str, SupportsIndex]]


def _read_dim(pair: object) -> tuple[str, int]:
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise TypeError(f"mesh_dims must hold (name, size) pairs, not {pair!r}")
    name, size = pair
    if not isinstance(name, str):
        raise TypeError(f"a mesh dimension's name must be a string, not {name!r}")
    if name in ("", UNSHARDED):
        raise ValueError(f"a mesh dimension cannot be named {name!r}")
    if isinstance(size, bool) or not isinstance(size, SupportsIndex):
        raise TypeError(f"mesh dimension {name!r} must have an integer size, not {size!r}")
    if operator.index(size) < 1:
        raise ValueError(f"mesh dimension {name!r} must have a positive size, not {size}")
    return name, operator.index(size)


def _checked_axis(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise ValueError(f"axis {axis} is out of range for rank {rank}")
    return axis


@dataclass(frozen=True, init=False)
class Mesh:
    """Named dimensions with sizes. It holds no devices: Dask's scheduler places the shards."""

    dims: tuple[tuple[str, int], ...]
    name: str

    def __init__(self, mesh_dims: MeshDims, mesh_name: str = "") -> None:
        pairs = mesh_dims.items() if isinstance(mesh_dims, Mapping) else mesh_dims
        object.__setattr__(self, "dims", tuple(map(_read_dim, pairs)))
        object.__setattr__(self, "name", mesh_name)
        if len(set(self.dim_names)) < len(self.dims):
            raise ValueError(f"a mesh dimension is repeated in {self.dim_names}")

    @property
    def dim_names(self) -> list[str]:
        return [name for name, _ in self.dims]

    @property
    def size(self) -> int:
        return math.prod(self.shape())

    def shape(self) -> list[int]:
        return [size for _, size in self.dims]

    def dim_size(self, dim_name: str) -> int:
        if dim_name not in self:
            raise ValueError(f"unknown mesh dimension {dim_name!r}: the mesh has {self.dim_names}")
        return dict(self.dims)[dim_name]

    def __contains__(self, dim_name: object) -> bool:
        return dim_name in self.dim_names


def create_mesh(
    mesh_dims: MeshDims, mesh_name: str = "", devices: object = None, device_type: object = None
) -> Mesh:
    """A mesh from (name, size) pairs or a mapping. `devices` and `device_type` have no effect."""
    return Mesh(mesh_dims, mesh_name)


@dataclass(frozen=True, init=False, repr=False)
class Layout:
    """For each axis of an array, the mesh dimension that it is cut along, or `UNSHARDED`."""

    _specs: tuple[str, ...]
    mesh: Mesh

    def __init__(self, sharding_specs: Iterable[str], mesh: Mesh) -> None:
        if not hasattr(mesh, "dim_size"):
            raise TypeError(f"mesh must be a Mesh, not {mesh!r}")
        specs = tuple(sharding_specs)
        if isinstance(sharding_specs, str) or not all(isinstance(spec, str) for spec in specs):
            raise TypeError(
                "sharding_specs must be a list of mesh dimension names or UNSHARDED, "
                f"not {sharding_specs!r}"
            )
        for spec in specs:
            if spec != UNSHARDED:
                mesh.dim_size(spec)
                if specs.count(spec) > 1:
                    raise ValueError(f"mesh dimension {spec!r} is repeated in {list(specs)}")
        object.__setattr__(self, "_specs", specs)
        object.__setattr__(self, "mesh", mesh)

    @classmethod
    def replicated(cls, mesh: Mesh, rank: int) -> "Layout":
        """No axis is cut."""
        if rank < 0:
            raise ValueError(f"rank must not be negative: {rank}")
        return cls([UNSHARDED] * rank, mesh)

    @classmethod
    def batch_sharded(cls, mesh: Mesh, batch_dim: str, rank: int, axis: int = 0) -> "Layout":
        """Only `axis` is cut, along `batch_dim`."""
        specs = [UNSHARDED] * rank
        specs[_checked_axis(axis, rank)] = batch_dim
        return cls(specs, mesh)

    @classmethod
    def inner_sharded(cls, mesh: Mesh, inner_dim: str, rank: int) -> "Layout":
        """Only the last axis is cut, along `inner_dim`."""
        return cls.batch_sharded(mesh, inner_dim, rank, axis=-1)

    @property
    def sharding_specs(self) -> list[str]:
        return list(self._specs)

    @property
    def rank(self) -> int:
        return len(self._specs)

    def num_shards(self, idx: int) -> int:
        """How many parts an axis is cut into."""
        spec = self._specs[_checked_axis(idx, self.rank)]
        return 1 if spec == UNSHARDED else self.mesh.dim_size(spec)

    def is_fully_replicated(self) -> bool:
        return all(spec == UNSHARDED for spec in self._specs)

    def __repr__(self) -> str:
        return f"Layout({self.sharding_specs}, {self.mesh!r})"
