"""Run the functions of an MLIR file on the CPU after gpu-opt has transformed them.

    python -m harness.execute FILE [--compare] [OPTIONS] -- GPU-OPT-FLAGS

Lines such as `// run: @f(1, [2, 3], 0x3F800000) == 7` give a call and its only right result.
Integers are decimal or hexadecimal, floats are bit patterns, and brackets are for the reader.
`// run(32):` holds at that width of `index` only.

With --compare, each public function that takes and gives numbers or vectors is also called on
seeded edge and random inputs, and must give what it gave before. Inputs on which the original
meets undefined behaviour or makes integer poison are left out.

If the flags hold `{rcp}`, they run once for each rounding of the reciprocal.
"""

import argparse
import itertools
import random
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from harness.execution import inputs
from harness.execution.program import Lanes, Program, Signature
from harness.tools import ToolError, run

RCP_MODELS = ("nearest", "down", "up")
RUN_LINE = re.compile(r"^\s*// run(?:\((\d+)\))?: *@([\w$.]+)\((.*)\) *== *(.*)$", re.MULTILINE)
NUMBER = re.compile(r"-?(?:0x[0-9a-fA-F]+|\d+)")
SHOWN_FAILURES = 20


class Case(NamedTuple):
    arguments: Lanes
    expected: Lanes
    listed: bool


Cases = dict[str, list[Case]]


def parse_lanes(text: str, types: list[str]) -> Lanes:
    numbers = [int(number, 0) for number in NUMBER.findall(text)]
    if len(numbers) != len(types):
        sys.exit(f"error: '{text}' should hold {len(types)} numbers")
    return tuple(n % (1 << inputs.width(ty)) for n, ty in zip(numbers, types, strict=True))


def listed_cases(source: str, signatures: dict[str, Signature], index_width: int) -> Cases:
    cases: Cases = {}
    for only_at, name, arguments, results in RUN_LINE.findall(source):
        if name not in signatures:
            sys.exit(f"error: there is no public function @{name} on numbers")
        if only_at in ("", str(index_width)):
            takes, gives = signatures[name].argument_lanes, signatures[name].result_lanes
            case = Case(parse_lanes(arguments, takes), parse_lanes(results, gives), listed=True)
            cases.setdefault(name, []).append(case)
    return cases


def sampled_cases(original: Program, only: str, count: int, seed: int) -> Cases:
    calls = {
        name: inputs.sample(signature.argument_lanes, count, random.Random(f"{seed} {name}"))
        for name, signature in original.signatures.items()
        if re.fullmatch(only, name)
    }
    cases: Cases = {}
    for name, results in original.call(calls, poison_is_undefined=True).items():
        pairs = zip(calls[name], results, strict=True)
        cases[name] = [Case(given, got, listed=False) for given, got in pairs if got is not None]
        if not cases[name]:
            sys.exit(f"error: @{name} is undefined on every input that was tried")
    return cases


def show(lanes: Lanes) -> str:
    return ", ".join(hex(lane) for lane in lanes)


def failures(program: Program, cases: Cases, ulps: int) -> Iterator[str]:
    calls = {name: [case.arguments for case in each] for name, each in cases.items()}
    for name, results in program.call(calls, poison_is_undefined=False).items():
        types = program.signatures[name].result_lanes
        for case, got in zip(cases[name], results, strict=True):
            if got == case.expected:
                continue
            if got is not None and not case.listed:
                lanes = zip(types, got, case.expected, strict=True)
                if all(inputs.agree(ty, a, b, ulps) for ty, a, b in lanes):
                    continue
            outcome = "has undefined behaviour" if got is None else f"gives {show(got)}"
            yield f"@{name}({show(case.arguments)}) {outcome}, expected {show(case.expected)}"


def index_widths(source: str) -> list[int]:
    code = re.sub(r"//.*", "", source)
    if stated := re.search(r"dl_spec<.*?\bindex *[=,] *(\d+)", code):
        return [int(stated[1])]
    return [64, 32] if re.search(r"index\b", code) else [64]


def parse_command_line() -> tuple[argparse.Namespace, list[str]]:
    formatter = argparse.RawDescriptionHelpFormatter
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    cli.add_argument("file", help="or - for standard input")
    cli.add_argument("--compare", action="store_true", help="compare with the original too")
    cli.add_argument("--cases", type=int, default=400, help="inputs for each function")
    cli.add_argument("--seed", type=int, default=0)
    cli.add_argument("--ulps", type=int, default=0, help="how far compared floats may differ")
    cli.add_argument("--index-width", type=int, help="default: each that the file allows")
    cli.add_argument("--reference", default="", help="gpu-opt flags that make the original run")
    cli.add_argument("--original", help="compare with this file and not with the input")
    cli.add_argument("--only", default=".*", help="compare the functions that match this pattern")
    cli.add_argument("--then", help="more flags; the result is checked without and with them")
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    return cli.parse_args(words[:split]), words[split + 1 :]


def transformed(source: str, flags: list[str], then: str | None) -> dict[str, str]:
    """Map each distinct output of gpu-opt to flags that give it."""
    variants = [flags]
    if then is not None:
        # Emulation comes last, so the extra flags go before it.
        at = next((i for i, flag in enumerate(flags) if "--emulate" in flag), len(flags))
        variants.append([*flags[:at], *shlex.split(then), *flags[at:]])
    commands = dict.fromkeys(
        tuple(flag.replace("{rcp}", model) for flag in variant)
        for variant, model in itertools.product(variants, RCP_MODELS)
    )
    return {run("gpu-opt", *words, text=source): shlex.join(words) for words in commands}


def main() -> None:
    options, flags = parse_command_line()
    with open(0 if options.file == "-" else options.file) as file:
        source = file.read()
    reference = Path(options.original).read_text() if options.original else source
    if options.reference:
        reference = run("gpu-opt", *shlex.split(options.reference), text=reference)
    outputs = transformed(source, flags, options.then)
    calls, wrong = 0, list[str]()
    for width in [options.index_width] if options.index_width else index_widths(source):
        programs = {how: Program(output, width) for output, how in outputs.items()}
        cases = listed_cases(source, next(iter(programs.values())).signatures, width)
        if options.compare:
            sampled = sampled_cases(
                Program(reference, width), options.only, options.cases, options.seed
            )
            for name, each in sampled.items():
                cases.setdefault(name, []).extend(each)
        for how, program in programs.items():
            calls += sum(map(len, cases.values()))
            found = failures(program, cases, options.ulps)
            wrong += [f"{failure} [{width}-bit index, {how}]" for failure in found]
    if wrong:
        first_of_each = {failure.partition("(")[0]: failure for failure in reversed(wrong)}
        shown = list(first_of_each.values())[-SHOWN_FAILURES:]
        sys.exit("\n".join([*shown, f"error: {len(wrong)} of {calls} calls are wrong"]))
    if not calls:
        sys.exit("error: nothing was run")
    print(f"{calls} calls are right")


if __name__ == "__main__":
    try:
        main()
    except ToolError as error:
        sys.exit(f"error: {error}")
