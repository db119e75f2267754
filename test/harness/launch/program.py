"""A compiled module, and its runs. Each run has a process of its own, which may crash."""

import ctypes
import os
import pickle
import re
import resource
import shutil
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.launch import build
from harness.launch.arguments import Contents, words
from harness.launch.build import IndexWidth
from harness.launch.cases import Case, CaseError
from harness.launch.outcome import LINE, Launch, Outcome
from harness.syntax import enclosed, split_list
from harness.tools import ToolError, run

# A launch of more threads than this runs only a sample of its blocks.
THREAD_LIMIT = 1 << 14
_CPU_SECONDS = 20
_SIGNALS: dict[int, str] = {
    signal.SIGFPE: "a division traps",
    signal.SIGSEGV: "access to a wild address",
    signal.SIGXCPU: f"still running after {_CPU_SECONDS} s",
}
_OUTLINE = re.compile(r'^( *)(?:"(gpu\.module|\w+\.func)"\(\)|}\)).*', re.MULTILINE)


def _functions(source: str) -> dict[tuple[str, bool], tuple[str | None, str]]:
    """The `gpu.module` and type of each function in generic form, by name and being in one."""
    found: dict[tuple[str, bool], tuple[str | None, str]] = {}
    opened: dict[str, re.Match[str]] = {}
    module = None
    for line in _OUTLINE.finditer(source):
        indent, op = line.groups()
        start = line if op else opened.pop(indent, None)
        # A `gpu.func` has its name after its body, and the others before.
        name = start and re.search(r'sym_name = "([^"]*)"', start[0] + line[0])
        if op:
            opened[indent] = line
        if start and name and start[2] == "gpu.module":
            module = name[1] if op else None
        elif start and name:
            found[name[1], module is not None] = module, start[0].partition("function_type = ")[2]
    return found


def _as_device_code(source: str) -> str:
    """Puts the contents of a module in generic form into a `gpu.module`."""
    body = source.strip().splitlines()[1:-1]
    return "\n".join(['"gpu.module"() <{sym_name = "kernels"}> ({', *body, "}) : () -> ()"])


class Program:
    """With `kernels_only`, a module without a `gpu.module` is device code and not host code."""

    def __init__(
        self,
        source: str,
        width: IndexWidth = IndexWidth.WIDE,
        chip: str = "gfx942",
        rcp: str = "nearest",
        kernels_only: bool = False,
    ) -> None:
        generic = ("--mlir-print-op-generic", "--mlir-print-local-scope")
        source = run("gpu-opt", f"--convert-amdgcn-to-llvm=chipset={chip}", *generic, text=source)
        if kernels_only and '"gpu.module"' not in source:
            source = _as_device_code(source)
        self._directory = tempfile.TemporaryDirectory(prefix="launch-")
        self._library = Path(self._directory.name) / "module.so"
        self._runtime = build.runtime()
        build.library(source, width, chip, rcp, self._library)
        self._functions = _functions(source)

    def _function(self, case: Case) -> tuple[str | None, str]:
        """The `gpu.module` around a case's function, if any, and the function's type."""
        if found := self._functions.get((case.function, case.geometry is not None)):
            return found
        kind = "kernel" if case.geometry else "host function"
        raise CaseError(f"case {case.name}: there is no {kind} @{case.function}")

    def words(self, case: Case, allocate: Callable[[Contents], int]) -> list[Any]:
        """The `ctypes` values with which a case calls its function."""
        types = split_list(enclosed(self._function(case)[1]))
        if len(types) != len(case.arguments):
            raise CaseError(f"case {case.name}: @{case.function} takes {len(types)} arguments")
        pairs = zip(types, case.arguments, strict=True)
        return [word for type_, argument in pairs for word in words(type_, argument, allocate)]

    def run(self, case: Case, seed: int = 0, thread_limit: int = THREAD_LIMIT) -> Outcome:
        with tempfile.TemporaryFile() as answer, tempfile.TemporaryFile() as errors:
            if (child := os.fork()) == 0:
                try:
                    os.dup2(errors.fileno(), 2)
                    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS + 1))
                    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                    pickle.dump(self._call(case, seed, thread_limit), answer)
                except (CaseError, ToolError) as error:
                    pickle.dump(error, answer)
                finally:
                    if sys.exc_info()[0]:
                        pickle.dump(ToolError(traceback.format_exc()), answer)
                    answer.flush()
                    os._exit(0)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            answer.seek(0)
            errors.seek(0)
            if status < 0:
                return Outcome(fault=_SIGNALS.get(-status) or signal.strsignal(-status))
            if status > 0:
                return Outcome(fault=errors.read().decode() or f"exit status {status}")
            outcome: Outcome | Exception = pickle.load(answer)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _load(self) -> tuple[ctypes.CDLL, ctypes.CDLL]:
        # MLIR's library has the bf16 conversions that older C compilers lack.
        bf16 = Path(shutil.which("llc") or "").resolve().parent / "../lib/libmlir_float16_utils.so"
        try:
            runtime = ctypes.CDLL(str(self._runtime), ctypes.RTLD_GLOBAL)
            if bf16.exists():
                ctypes.CDLL(str(bf16), ctypes.RTLD_GLOBAL)
            library = ctypes.CDLL(str(self._library), ctypes.RTLD_GLOBAL)
        except OSError as error:
            raise ToolError(f"the module cannot run on a CPU: {error}") from error
        for name in ("new_buffer", "changed_lines", "mgpuModuleGetFunction", "mgpuStreamCreate"):
            getattr(runtime, name).restype = ctypes.c_uint64
        return runtime, library

    def _call(self, case: Case, seed: int, thread_limit: int) -> Outcome:
        module, signature = self._function(case)
        runtime, library = self._load()
        ctypes.c_uint64.in_dll(runtime, "thread_limit").value = thread_limit
        outcome = Outcome()

        def allocate(contents: Contents) -> int:
            address: int = runtime.new_buffer((ctypes.c_uint64 * 6)(*contents.record(seed)))
            outcome.buffers[address] = contents
            return address

        values = self.words(case, allocate)
        if module and case.geometry:
            kernel = runtime.mgpuModuleGetFunction(module.encode(), case.function.encode())
            launch = [kernel, *case.geometry[0], *case.geometry[1], 0, runtime.mgpuStreamCreate()]
            pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
            runtime.mgpuLaunchKernel(*map(ctypes.c_uint64, launch), pointers)
        else:
            outcome.result = _call_host(library[case.function], signature, values)
        _collect(runtime, outcome)
        return outcome


def _call_host(function: Any, signature: str, values: list[Any]) -> int | None:
    """Calls a function that returns nothing or one integer."""
    after = signature.partition(f"({enclosed(signature)})")[2]
    result = re.match(r" -> (?:\(\)|index|i(\d+))", after) or re.match(
        r"!llvm\.func<(?:void|i(\d+))", signature
    )
    if not result:
        raise CaseError("a host function must return nothing or one integer")
    function.restype = ctypes.c_uint64
    bits: int = function(*values)
    return None if result[0].endswith(("()", "void")) else bits % 2 ** int(result[1] or 64)


def _collect(runtime: ctypes.CDLL, outcome: Outcome) -> None:
    log = ctypes.string_at(ctypes.addressof(ctypes.c_char.in_dll(runtime, "launch_log")))
    for line in log.decode().splitlines():
        name, *figures = line.rsplit(" ", 7)
        module, _, kernel = name.partition("::")
        sizes = tuple(map(int, figures))
        outcome.launches.append(Launch(module, kernel, sizes[:3], sizes[3:6], sizes[6]))
    outcome.saw_poison = bool(ctypes.c_uint64.in_dll(runtime, "rt_saw_poison").value)
    outcome.bytes_stored = ctypes.c_uint64.in_dll(runtime, "bytes_stored").value
    count = ctypes.c_uint64()
    lines = runtime.changed_lines(ctypes.byref(count))
    outcome.changed = ctypes.string_at(lines, count.value * LINE.size)
