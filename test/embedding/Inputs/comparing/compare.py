#!/usr/bin/env python3
"""Stands in for gpu-opt in the lit suite. It runs the tool under test, and aborts unless the packaged
tool, and stock mlir-opt with the packaged plugin, give the same status, output and diagnostics."""

import os
import re
import subprocess
import sys
from pathlib import Path

TOOL = f"{os.environ['GPU_OPT_BUILD']}/gpu-opt"
PACKAGED = f"{os.environ['GPU_OPT_DIST']}/bin/gpu-opt"
PLUGIN = f"{os.environ['GPU_OPT_DIST']}/lib/libGpuOptPlugin.so"

# What these print differs from tool to tool, or from run to run.
INCOMPARABLE = re.compile(r"--?(help.*|version|list-passes|show-dialects|mlir-timing)")

Result = tuple[int, bytes, bytes]


def run(command: list[str], source: bytes = b"") -> Result:
    done = subprocess.run(command, input=source, capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr


def same_log(ours: bytes, theirs: bytes) -> bool:
    """Threads write log records in any order."""
    return "RUST_LOG" in os.environ and sorted(ours.splitlines()) == sorted(theirs.splitlines())


def through_plugin(arguments: list[str]) -> list[str] | None:
    """A plugin's passes have no flags, so all passes become one pipeline. `None` if gpu-opt refuses
    the command line, since the two tools word that differently."""
    listing = run([PACKAGED, "--list-passes"])[1].decode()
    passes = set(re.findall(r"^  --([\w-]+)", listing, re.MULTILINE))
    flags = [a for a in arguments if a[:1] == "-" and a.lstrip("-").split("=")[0] in passes]
    rest = [argument for argument in arguments if argument not in flags]
    if flags:
        dump = run([PACKAGED, *flags, "--dump-pass-pipeline"])[2].decode()
        pipeline = re.search(r"^builtin\.module\(.*\)$", dump, re.MULTILINE | re.DOTALL)
        if not pipeline:
            return None
        rest.append(f"--pass-pipeline={pipeline[0]}")
    return ["mlir-opt", f"--load-dialect-plugin={PLUGIN}", f"--load-pass-plugin={PLUGIN}", *rest]


def main(arguments: list[str]) -> int:
    if any(map(INCOMPARABLE.fullmatch, arguments)):
        os.execv(TOOL, [TOOL, *arguments])
    output = None
    if "-o" in arguments:
        at = arguments.index("-o")
        output, arguments = arguments[at + 1], arguments[:at] + arguments[at + 2 :]
    names_file = any(os.path.exists(argument) for argument in arguments)
    source = b"" if names_file else sys.stdin.buffer.read()

    expected = run([TOOL, *arguments], source)
    for command in filter(None, [[PACKAGED, *arguments], through_plugin(arguments)]):
        found = run(command, source)
        for part, ours, theirs in zip(("status", "output", "errors"), expected, found, strict=True):
            if ours != theirs and not (part == "errors" and same_log(expected[2], found[2])):
                print(f"{command}: other {part}\n{ours!r:.3000}\n{theirs!r:.3000}", file=sys.stderr)
                # `not` would take any exit status for the failure that the test expects.
                os.abort()

    status, printed, errors = expected
    sys.stderr.buffer.write(errors)
    sys.stderr.flush()
    if output in (None, "-"):
        sys.stdout.buffer.write(printed)
    elif output and status == 0:
        Path(output).write_bytes(printed)
    if status < 0:
        os.abort()
    return status


sys.exit(main(sys.argv[1:]))
