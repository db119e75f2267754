"""Runs the command-line tools on the PATH."""

import shlex
import subprocess
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
ROOT = TESTS.parent
KERNELS = TESTS / "kernels"

Word = str | Path


class ToolError(Exception):
    """A tool is missing, failed or timed out. The message holds its diagnostics."""


def capture(
    *command: Word, text: str = "", timeout: float | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command, without a shell, with `text` as its standard input."""
    shown = shlex.join(map(str, command))
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, text=True, timeout=timeout, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(f"{shown}: {error}") from error
    if done.returncode:
        raise ToolError(f"{shown}: exit status {done.returncode}\n{done.stderr}")
    return done


def run(*command: Word, text: str = "", timeout: float | None = None) -> str:
    """The standard output of a command that must succeed."""
    return capture(*command, text=text, timeout=timeout).stdout
