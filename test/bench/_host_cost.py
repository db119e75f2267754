"""Times a module's host function with a runtime that does nothing."""

import ctypes
import re
import tempfile
from pathlib import Path

from harness.launch import build
from harness.launch.cases import Case
from harness.launch.program import Program
from harness.measure import best_of, cpu_time
from harness.tools import run

_CALLS = 2_000_000
_C_TYPES = {ctypes.c_int64: "long", ctypes.c_float: "float", ctypes.c_double: "double"}


def seconds_per_call(source: str, program: Program, case: Case) -> float:
    host, _ = build.llvm_modules(source, build.IndexWidth.WIDE, "gfx942")
    words = program.words(case, allocate=lambda _: 1 << 40)
    runtime = re.findall(r"^declare .*@(mgpu\w+)", host, re.MULTILINE)
    driver = "".join(f"void *{name}(void) {{ return 0; }}\n" for name in runtime)
    driver += f"""void {case.function}({", ".join(_C_TYPES[type(word)] for word in words)});
        int main(void) {{
          for (int i = 0; i < {_CALLS}; i++)
            {case.function}({", ".join(str(word.value) for word in words)});
        }}"""
    with tempfile.TemporaryDirectory() as directory:
        compiled, executable = Path(directory) / "host.o", Path(directory) / "host"
        optimized = run("opt", "-S", "-O3", text=host)
        run("llc", "-O3", "-relocation-model=pic", "-filetype=obj", "-o", compiled, text=optimized)
        run("cc", "-O1", "-o", executable, compiled, "-xc", "-", text=driver)
        return best_of(lambda: cpu_time(executable)) / _CALLS
