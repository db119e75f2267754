"""Follows a page of docs/embedding/ in an empty directory, as a reader would.

A code block right after a line that ends in "`NAME`:" becomes the file NAME, and each `sh` block is
run. `$SOURCE` is a git repository that holds a copy of this checkout. It is deleted when the page ends,
and then the commands of the last argument run in the same directory.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.tools import ROOT, run

BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def script_of(page: Path) -> str:
    steps = []
    for name, language, body in BLOCK.findall(page.read_text()):
        if language == "sh":
            steps.append(body)
        elif name:
            steps.append(f"mkdir -p $(dirname {name})\ncat >{name} <<'END'\n{body}END\n")
    if not steps:
        sys.exit(f"{page} has no commands")
    return "".join(steps)


def copy_checkout(destination: Path, work: Path) -> None:
    """The same files always give the same commit, so Cargo reuses what it has built from them."""

    def unwanted(directory: str, names: list[str]) -> list[str]:
        built = ("target", "__pycache__", ".git", ".mypy_cache", ".ruff_cache")
        return [n for n in names if n in built or work.is_relative_to(Path(directory, n))]

    shutil.copytree(ROOT, destination, symlinks=True, ignore=unwanted)
    epoch = "2000-01-01T00:00Z"
    git = ["env", f"GIT_AUTHOR_DATE={epoch}", f"GIT_COMMITTER_DATE={epoch}", "git", "-C"]
    identity = ["-c", "user.name=test", "-c", "user.email=test", "-c", "commit.gpgsign=false"]
    run(*git, destination, "init", "--quiet")
    run(*git, destination, "add", "--all")
    run(*git, destination, *identity, "commit", "--quiet", "--no-verify", "--message=Copy")


def main(work: Path, name: str, afterwards: str = "") -> None:
    source = work / f"{name}-source"
    shutil.rmtree(source, ignore_errors=True)
    copy_checkout(source, work)
    script = script_of(ROOT / "docs" / "embedding" / f"{name}.md")
    environment = {**os.environ, "SOURCE": str(source)}
    # Inside the checkout, Cargo would find its workspace and its settings.
    with tempfile.TemporaryDirectory() as here:

        def shell(commands: str) -> None:
            command = ["bash", "-eux", "-o", "pipefail", "-c", commands]
            subprocess.run(command, cwd=here, env=environment, stdin=subprocess.DEVNULL, check=True)

        shell(script)
        shutil.rmtree(source)
        shell(afterwards)


main(Path(sys.argv[1]), *sys.argv[2:])
