"""Gives each pass the code that it looks for, at unusual types or in unusual places.

    unusual.py HEADING [PASS...]

The heading is one of places.txt. The output of the passes that are named is also executed.
"""

import itertools
import re
import sys
from pathlib import Path

from every_pass import passes, survivors
from harness.fuzz.functions import sample
from harness.tools import run

SHAPES = ["vector<[4]x{}>", "vector<1x{}>", "vector<100x{}>", "vector<{}>", "vector<2x3x{}>"]
SHAPES += ["vector<2x[2]x{}>", "tensor<4x{}>", "tensor<0x{}>", "tensor<{}>"]


def shaped(elements: list[str], shapes: list[str] = SHAPES) -> list[str]:
    return [shape.format(element) for shape in shapes for element in elements]


WIDE = ["i24", "i32", "i33", "i64", "i65", "i128", "i129", "i256"]
INTEGERS = ["i1", "i2", *WIDE]
LLVM_FLOATS = ["bf16", "f16", "f32", "f64", "f80", "f128"]
FLOATS = ["f4E2M1FN", "f8E4M3FN", "f8E5M2", "tf32", *LLVM_FLOATS]
LLVM_INTEGERS = [*INTEGERS, "vector<2xi32>", *shaped(["i1", "i4", "i32", "i64"], SHAPES[:3])]
AGGREGATES = ["!llvm.struct<()>", "!llvm.array<0 x i8>", "!llvm.struct<(i1, vector<3xi8>)>"]
TYPES = {
    "index": ["index"],
    "scalar": ["i0", "index", *INTEGERS],
    "integer": ["index", *INTEGERS, "vector<2xi32>", *shaped(["i1", "i32", "i64", "index"])],
    "wide": [*WIDE, "vector<2xi32>", *shaped(["i32", "i64"])],
    "float": [*FLOATS, *shaped(["f32", "f64", "bf16"])],
    "vector": ["vector<2xi32>", *shaped(["i32", "i256", "index"], SHAPES[:3])],
    "llvm_vector": ["vector<2xi32>", *shaped(["i1", "i32", "bf16", "i256"], SHAPES[:3])],
    "llvm_integer": LLVM_INTEGERS,
    "llvm": ["i0", *LLVM_INTEGERS, *LLVM_FLOATS, "!llvm.ptr", *AGGREGATES],
    "element": ["i0", "i32", "si32", "ui64", "i256", "f8E5M2", "complex<f32>", "vector<[4]xi32>"],
}
ORDINARY = ["i32", "i64", "index", "f32", "vector<2xi32>"]

OTHERS = {
    "%n32": "i32",
    "%index": "index",
    "%flag": "i1",
    "%global": "!llvm.ptr<1>",
    "%local": "!llvm.ptr<3>",
}


def sections(file: str) -> dict[str, list[str]]:
    """The paragraphs under each heading, each on one line."""
    text = re.sub(r"//.*", "", Path(__file__).with_name(file).read_text())
    parts = (section.strip().split("\n\n") for section in text.split("\n# ")[1:])
    return {heading: [" ".join(each.split()) for each in rest if each] for heading, *rest in parts}


def instance(place: str, body: str, ty: str, name: str) -> str:
    shape = re.fullmatch(r"((?:vector|tensor)<(?:.*[\d\]]x)?)(\w+)>", ty)
    element = shape[2] if shape else ty

    def expand(match: re.Match[str]) -> str:
        if match[1][0] in "if":
            return f"{shape[1]}{match[1]}>" if shape else match[1]
        number = "1" if match[1] == "7" and element in ("i1", "i2") else match[1]
        return f"dense<{number}> : {ty}" if shape else f"{number} : {ty}"

    words = {
        "$B": body,
        "$L": re.sub(r"%r\b", "%a", body),
        "$P": ", ".join(map(": ".join, OTHERS.items())),
        "$V": f'{", ".join(OTHERS)} = "other.values"() : () -> ({", ".join(OTHERS.values())})',
        "$D": "arith.divf" if element in FLOATS else "arith.divui",
        "$F": name,
        "$E": element,
        "$T": ty,
    }
    for word, text in words.items():
        place = place.replace(word, text)
    return re.sub(r"\$\((.*?)\)", expand, place)


def functions(heading: str) -> list[str]:
    """Each body in each place under a heading. Unusual places get the ordinary types only."""
    bodies = [
        (body, ty)
        for types, paragraphs in sections("bodies.txt").items()
        for body, ty in itertools.product(paragraphs, TYPES[types])
        if heading in ("types", "kernels") or ty in ORDINARY
    ]
    pairs = itertools.product(sections("places.txt")[heading], bodies)
    made = (instance(place, *body, f"f{number}") for number, (place, body) in enumerate(pairs))
    return [text for text in made if not re.search(r"llvm\.mlir\.\w+ : index", text)]


def agreeing(lines: list[str], name: str) -> int:
    """How many functions could be executed. Exits if one of them gives another result."""
    # Long vectors would take most of the time, and neither memory nor ids are of interest.
    text = "\n".join(line for line in lines if not re.search(r"<100x|\.load |rocdl|\.id\.", line))
    findings = sample(text, run("gpu-opt", f"--{name}", text=text), count=4)
    if findings.different:
        sys.exit("\n".join(f"@{at}: {how}" for at, how in findings.different.items()))
    return len(findings.agreeing)


if __name__ == "__main__":
    lines = functions(sys.argv[1])
    print(f"{len(lines)} symbols")
    for name in passes():
        kept = survivors(lines, f"--{name}")
        print(f"{name} refuses {len(lines) - len(kept)}")
        if name in sys.argv[2:]:
            print(f"{name} keeps the results of {agreeing(kept, name)}")
