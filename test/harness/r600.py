"""Compiles the R600 examples with and without gpu-opt.

Run as a module, it fails if one lacks an instruction that its `// expect:` line names, or is longer
with gpu-opt than without.
"""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from harness.tools import ROOT, run

CHIPS = ("redwood", "cypress", "cayman")
# llc never ends on some inputs.
LLC_SECONDS = 60


class Compiled(NamedTuple):
    name: str
    chip: str
    expected: list[str]
    alone: list[str]
    with_passes: list[str]


def passes(chip: str) -> list[str]:
    return [f"--legalize-r600=chipset={chip}", "--convert-r600-to-llvm"]


def llvm_ir(source: str) -> str:
    return run("mlir-translate", "--mlir-to-llvmir", text=source)


def sources() -> dict[str, str]:
    """The examples, each of which holds one function of its own name."""
    paths = sorted((ROOT / "examples" / "r600").glob("*.mlir"))
    return {path.stem: path.read_text() for path in paths}


def copies(count: int) -> str:
    """`count` renamed copies of each example."""
    texts = sources().values()
    return "".join(re.sub(r"@\w+", rf"\g<0>_{n}", text) for n in range(count) for text in texts)


def functions(text: str) -> dict[str, str]:
    """The code of each function in some assembly."""
    return dict(re.findall(r"^(\w+):\s+; @\1$(.*?)^\.Lfunc_end", text, re.MULTILINE | re.DOTALL))


def assembly(source: str, chip: str) -> dict[str, str]:
    llc = ("llc", "-mtriple=r600", f"-mcpu={chip}")
    return functions(run(*llc, text=llvm_ir(source), timeout=LLC_SECONDS))


def instructions(code: str) -> list[str]:
    """The lines that are not padding, labels or literals."""
    lines = re.findall(r"^\s+([A-Z].*)$", code, re.MULTILINE)
    return [line for line in lines if "clause starting" not in line and line != "PAD"]


def examples() -> Iterator[Compiled]:
    named = sources()
    module = "".join(named.values())
    code = {
        chip: [
            assembly(each, chip) for each in (module, run("gpu-opt", *passes(chip), text=module))
        ]
        for chip in CHIPS
    }
    for name, source in named.items():
        expected = re.findall(r"^// expect: (.*)$", source, re.MULTILINE)[0].split()
        for chip in CHIPS:
            alone, with_passes = (instructions(functions[name]) for functions in code[chip])
            yield Compiled(name, chip, expected, alone, with_passes)


def faults(example: Compiled) -> Iterator[str]:
    for name in example.expected:
        if not any(name in line for line in example.with_passes):
            yield f"lacks {name}"
    if len(example.with_passes) > len(example.alone):
        yield f"grew from {len(example.alone)} to {len(example.with_passes)} instructions"


def main() -> None:
    compiled = list(examples())
    found = [f"{each.name} on {each.chip} {fault}" for each in compiled for fault in faults(each)]
    if found or not compiled:
        sys.exit("\n".join(found) or "there are no examples")


if __name__ == "__main__":
    main()
