"""Runs each pass of gpu-opt on a module of many small functions."""

import re
import subprocess
import sys

from harness.tools import run

UNREGISTERED = "--allow-unregistered-dialect"
# An error is a clear refusal if it starts like this; any other one is a fault.
REFUSAL = re.compile(
    r"^<stdin>:(\d+):\d+: error: '[\w.]+' op cannot be (?:legalized|emulated|converted)"
)


def passes() -> list[str]:
    """Those that only gpu-opt lists, so that a new pass cannot be left out."""
    ours, upstream = (
        re.findall(r"^  --([\w-]+)", run(tool, "--list-passes"), re.MULTILINE)
        for tool in ("gpu-opt", "mlir-opt")
    )
    return [name for name in ours if name not in upstream]


def gpu_opt(text: str, *flags: str) -> subprocess.CompletedProcess[str]:
    command = ["gpu-opt", UNREGISTERED, *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def survivors(lines: list[str], flag: str) -> list[str]:
    """The lines that a pass does not refuse. Exits at any fault."""
    while (done := gpu_opt("\n".join(lines), flag)).returncode:
        errors = re.findall(r"^(?:\S+ )?error: .*", done.stderr, re.MULTILINE)
        refusals = [REFUSAL.match(error) for error in errors]
        if done.returncode != 1 or not refusals or not all(refusals):
            others = [error for error in errors if not REFUSAL.match(error)]
            shown = "\n".join(others[:20]) or done.stderr[:2000]
            at = re.match(r"<stdin>:(\d+)", shown)
            culprit = lines[int(at[1]) - 1] if at else ""
            sys.exit(f"{flag}: exit status {done.returncode}\n{shown}\n{culprit}")
        refused = {int(refusal[1]) for refusal in refusals if refusal}
        lines = [line for number, line in enumerate(lines, start=1) if number not in refused]
    return lines
