"""Turns the arguments of a case into the words that a lowered function takes."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from harness.launch.cases import Argument, Buffer, CaseError

# Exponent and fraction bits.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
_MEMREF = re.compile(
    r"memref<((?:[\d?]+x)*)(?:vector<([\dx]+)x)?(\w+)>?(?:, strided<\[(.*?)\](?:, offset: (\S+?))?>)?"
)


@dataclass(frozen=True)
class Contents:
    """The size and the seeded contents of a buffer."""

    element: str
    count: int
    values: tuple[int, int] | None

    @property
    def element_bytes(self) -> int:
        width = re.match(r"\D+(\d+)", self.element)
        return min(1 << max((int(width[1]) - 1).bit_length() - 3, 0), 8) if width else 8

    def record(self, seed: int) -> tuple[int, ...]:
        """The fields of the runtime's `Buffer`."""
        low, count, mask = 0, 0, 1 if self.element == "i1" else -1
        if self.element in FLOATS:
            # Either sign, and magnitudes from 1/8 to 2: sums and products stay finite.
            exponent, fraction = FLOATS[self.element]
            low = (2 ** (exponent - 1) - 4) << fraction
            mask = 1 << (exponent + fraction) | (4 << fraction) - 1
        elif self.values:
            low, count = self.values[0], self.values[1] - self.values[0]
        return self.count * self.element_bytes, self.element_bytes, seed, low, count, mask


def _memref(type_: re.Match[str], buffer: Buffer) -> tuple[Contents, list[int]]:
    """The contents, and the descriptor's offset, sizes and strides."""
    shape, lanes, element, layout, layout_offset = type_.groups()
    sizes = list(buffer.sizes)
    dense = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    strides = dense if buffer.strides is None else list(buffer.strides)
    fields = [buffer.offset, *sizes, *strides]
    wanted = [layout_offset or "0", *shape.split("x")[:-1]]
    wanted += layout.split(", ") if layout else map(str, dense)
    if len(wanted) != len(fields) or any(
        text not in ("?", str(field)) for text, field in zip(wanted, fields, strict=True)
    ):
        raise CaseError(f"{buffer} does not suit {type_.string}")
    reach = sum(max((size - 1) * stride, 0) for size, stride in zip(sizes, strides, strict=True))
    count = buffer.offset + reach + 1 if all(sizes) else 0
    count *= math.prod(map(int, (lanes or "1").split("x")))
    return Contents(element, count, buffer.values), fields


def words(type_: str, argument: Argument, allocate: Callable[[Contents], int]) -> Iterator[Any]:
    """The `ctypes` values that stand for one argument."""
    if not isinstance(argument, Buffer):
        if type_ in ("f32", "f64"):
            yield (ctypes.c_float if type_ == "f32" else ctypes.c_double)(argument)
        elif isinstance(argument, int) and re.fullmatch(r"index|i(1|8|16|32|64)", type_):
            yield ctypes.c_int64(argument)
        else:
            raise CaseError(f"cannot pass {argument} as {type_}")
    elif memref := _MEMREF.match(type_):
        contents, fields = _memref(memref, argument)
        yield from map(ctypes.c_int64, [allocate(contents)] * 2 + fields)
    elif re.match(r"(!llvm\.)?ptr", type_):
        contents = Contents(argument.element, math.prod(argument.sizes), argument.values)
        yield ctypes.c_int64(allocate(contents) + argument.offset * contents.element_bytes)
    else:
        raise CaseError(f"cannot pass a buffer as {type_}")
