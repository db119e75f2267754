"""What a run leaves behind, and how two runs differ."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.launch.arguments import FLOATS, Contents

# The runtime's `Line`: an address and the bytes there.
LINE = struct.Struct("<Q32s")


@dataclass(frozen=True)
class Launch:
    module: str
    kernel: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    shared_bytes: int

    def __str__(self) -> str:
        grid, block = ("x".join(map(str, sizes)) for sizes in (self.grid, self.block))
        shared = f", {self.shared_bytes} bytes" if self.shared_bytes else ""
        return f"@{self.module}::@{self.kernel} [{grid}, {block}{shared}]"


@dataclass
class Outcome:
    fault: str | None = None
    """Why the run did not finish: a trap, an access out of bounds, a false assumption, a hang."""
    launches: list[Launch] = field(default_factory=list)
    result: int | None = None
    saw_poison: bool = False
    bytes_stored: int = 0
    buffers: dict[int, Contents] = field(default_factory=dict)
    """By address."""
    changed: bytes = b""
    """Each `LINE` that no longer holds its seeded contents."""


def _elements(line: bytes, contents: Contents) -> Iterator[float]:
    size = contents.element_bytes
    for at in range(0, len(line), size):
        data = line[at : at + size]
        if contents.element == "bf16":
            data = b"\0\0" + data
        if contents.element in FLOATS:
            yield struct.unpack({2: "<e", 4: "<f", 8: "<d"}[len(data)], data)[0]
        else:
            yield int.from_bytes(data, "little", signed=True)


def difference(before: Outcome, after: Outcome, tolerance: float = 0.0) -> str | None:
    """The first difference. Floats may be `tolerance` apart, relatively once above 1."""
    if after.fault:
        return after.fault
    if before.result != after.result:
        return f"the result is {after.result}, not {before.result}"
    if before.changed == after.changed:
        return None
    old, new = (dict(LINE.iter_unpack(outcome.changed)) for outcome in (before, after))
    for address in sorted(a for a in old.keys() | new.keys() if old.get(a) != new.get(a)):
        number, base = max((n, b) for n, b in enumerate(before.buffers) if b <= address)
        contents = before.buffers[base]
        first = (address - base) // contents.element_bytes
        if address not in old or address not in new:
            changer = "original" if address in old else "rewritten module"
            return f"only the {changer} changes buffer {number} near element {first}"
        pairs = zip(
            _elements(old[address], contents), _elements(new[address], contents), strict=True
        )
        inexact = tolerance > 0 and contents.element in FLOATS
        for at, (x, y) in enumerate(pairs, first):
            if repr(x) != repr(y) and not (inexact and abs(x - y) <= tolerance * max(abs(x), 1)):
                return f"element {at} of buffer {number} is {y}, not {x}"
    return None
