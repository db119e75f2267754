"""Checks that each pass gives the same result however a file is saved."""

import codecs
import sys
from pathlib import Path

from every_pass import passes
from harness.tools import run

SOURCE = Path(__file__).with_name("kernels.mlir")


def saved_forms(text: str) -> dict[str, bytes]:
    return {
        "windows": text.replace("\n", "\r\n").encode(),
        "marked": codecs.BOM_UTF8 + text.encode(),
        "tabs and no last newline": text.replace("  ", "\t").strip().encode(),
        "latin-1 comment": "// Größe\n".encode("latin-1") + text.encode(),
        "générique 核": run("gpu-opt", "--mlir-print-op-generic", text=text).encode(),
    }


def main(folder: Path) -> None:
    flags = [f"--{name}" for name in passes()]
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"empty": "", "comment": "// Größe", "blank": " \r\n\t"}.items():
        print(f"{name}:", *run("gpu-opt", *flags, text=text).split())

    expected = run("gpu-opt", SOURCE, *flags)
    for name, contents in saved_forms(SOURCE.read_text(encoding="utf-8")).items():
        source, output = folder / f"{name}.mlir", folder / f"{name} ✓.mlir"
        source.write_bytes(contents)
        run("gpu-opt", source, *flags, "-o", output)
        print(f"{name}: {'same' if output.read_text() == expected else 'different'}")


main(Path(sys.argv[1]))
