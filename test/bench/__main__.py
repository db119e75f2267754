"""Runs the named benchmarks, or all of them, and prints their tables as Markdown."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from harness.tools import ToolError


def main() -> int:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    topics = [m.name for m in modules if not m.name.startswith("_")]
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"one of: {', '.join(topics)}")
    names = parser.parse_args().names or topics
    for name in names:
        if name not in topics:
            sys.exit(f"bench: unknown benchmark '{name}'; the known ones are {', '.join(topics)}")

    status = 0
    for name in names:
        topic = importlib.import_module(f"bench.{name}")
        heading = (topic.__doc__ or name).splitlines()[0].rstrip(".")
        print(f"## {heading}\n", flush=True)
        try:
            topic.main()
        except ToolError as error:
            print(f"bench: {name}: {error}", file=sys.stderr)
            status = 1
    return status


sys.exit(main())
