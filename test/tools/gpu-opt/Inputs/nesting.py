"""Each kind of nesting works up to the limit, and is refused at once far past it."""

import resource
import subprocess
import unittest
from collections.abc import Callable

LIMIT = 4096
REFUSAL = b"error: nesting is deeper than the limit of 4096 levels"


def nest(opening: str, core: str, closing: str, count: int) -> str:
    return opening * count + core + closing * count


def chain(first: str, link: str, count: int) -> str:
    links = (link.format(this=n + 1, previous=n) for n in range(count))
    return "\n".join([first, *links, ""])


def holding(attribute: str) -> str:
    return f"module attributes {{my.a = {attribute}}} {{}}"


def affine(expression: str) -> str:
    return holding(f"affine_map<(d0)[s0] -> ({expression})>")


def two_functions(body: str) -> str:
    """Passes hand two functions to worker threads."""
    return "\n".join(f"func.func @{name}(%c: i1, %x: i32) {{{body} return}}" for name in "fg")


NAME, HERE, AT_HERE = '"name"(', '"f":1:1', ' at "f":1:1)'
RCP = '%f = arith.sitofp %x : i32 to f32 %r = amdgcn.rcp %f : f32 "my.use"(%r) : (f32) -> ()'

# For each kind, the levels that one step counts as, and the text of so many steps.
KINDS: dict[str, tuple[int, Callable[[int], str]]] = {
    "modules": (1, lambda n: nest("module {", "", "}", n)),
    "generic regions": (2, lambda n: nest('"my.op"() ({', "", "}) : () -> ()", n)),
    "branches": (1, lambda n: two_functions(nest("scf.if %c {", RCP, "}", n))),
    "arrays": (1, lambda n: holding(nest("[", "", "]", n))),
    "dictionaries": (1, lambda n: holding(nest("{a = ", "1", "}", n))),
    "tuples": (1, lambda n: holding(nest("tuple<", "i1", ">", n))),
    "function types": (1, lambda n: holding(nest("(", "i1", ") -> i1", n))),
    "LLVM types": (1, lambda n: holding(f"!llvm.{nest('array<1 x ', 'i1', '>', n)}")),
    "named locations": (1, lambda n: f"module {{}} loc({nest(NAME, 'unknown', ')', n)})"),
    "call sites": (1, lambda n: f"module {{}} loc({nest('callsite(', HERE, AT_HERE, n)})"),
    "affine quotients": (1, lambda n: affine("d0" + " floordiv s0" * n)),
    "affine negations": (1, lambda n: affine("- " * n + "d0")),
    "affine parentheses": (1, lambda n: affine(nest("(", "d0", ")", n))),
    "attribute aliases": (
        1,
        lambda n: chain("#a0 = 1", "#a{this} = [#a{previous}]", n) + holding(f"#a{n}"),
    ),
    "type aliases": (
        1,
        lambda n: chain("!a0 = i1", "!a{this} = () -> !a{previous}", n) + holding(f"!a{n}"),
    ),
}

# These leave nothing deep behind once they are parsed.
FLAT_IN_BYTECODE = {"affine negations", "affine parentheses"}


def run(tool: str, source: bytes, *flags: str, stack: int) -> subprocess.CompletedProcess[bytes]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_STACK, (stack << 20, stack << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [tool, "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=source, capture_output=True, preexec_fn=cap, check=False)


def gpu_opt(source: bytes, *flags: str) -> subprocess.CompletedProcess[bytes]:
    return run("gpu-opt", source, *flags, stack=8)


def bytecode(text: str, *flags: str) -> bytes:
    done = run("mlir-opt", text.encode(), "--emit-bytecode", *flags, stack=256)
    done.check_returncode()
    return done.stdout


class Nesting(unittest.TestCase):
    def assert_refused(self, source: bytes) -> None:
        done = gpu_opt(source)
        self.assertEqual(done.returncode, 1)
        self.assertIn(REFUSAL, done.stderr)

    def test_works_near_the_limit(self) -> None:
        for kind, (levels, text) in KINDS.items():
            with self.subTest(kind):
                source = text((LIMIT - 8) // levels).encode()
                passes = ["--emulate-target-ops", "--legalize-amdgpu", "--cse"]
                stored = gpu_opt(source, *passes, "--emit-bytecode")
                self.assertEqual(stored.returncode, 0, stored.stderr[:500])
                printed = gpu_opt(stored.stdout, "--mlir-print-debuginfo", "-o", "/dev/null")
                self.assertEqual(printed.returncode, 0, printed.stderr[:500])

    def test_refuses_text(self) -> None:
        for kind, (_, text) in KINDS.items():
            with self.subTest(kind):
                self.assert_refused(text(50_000).encode())

    def test_names_the_place(self) -> None:
        done = gpu_opt(b"\n" + nest("module {\n", "", "}", LIMIT + 1).encode())
        self.assertEqual(done.stderr, b"<stdin>:4098:8: " + REFUSAL + b"\n")

    def test_refuses_bytecode(self) -> None:
        for kind, (_, text) in KINDS.items():
            if kind not in FLAT_IN_BYTECODE:
                with self.subTest(kind):
                    self.assert_refused(bytecode(text(LIMIT + 8).replace("amdgcn.rcp", "math.exp")))

    def test_reads_past_every_part_of_an_op_in_every_version(self) -> None:
        before = """
            func.func @f(%a: i32, %b: i32 loc(unknown)) -> i32 {
              cf.br ^second
            ^first:
              %p:2 = "my.pair"(%a, %b, %u#0, %u#1, %v) {flag} : (i32, i32, i32, i32, i32) -> (i32, i32)
              return %a : i32
            ^second:
              %u:2 = "my.pair"(%b, %a) ({}, {}) : (i32, i32) -> (i32, i32)
              %v = arith.addi %u#0, %u#1 overflow<nsw> : i32
              "my.use"(%v, %v) {data = dense_resource<blob> : tensor<1xi64>} : (i32, i32) -> ()
              cf.br ^first
            }
            {-# dialect_resources: {builtin: {blob: "0x100000000100000000000000"}} #-}
        """
        for version in range(7):
            flag = f"--emit-bytecode-version={version}"
            with self.subTest(version):
                self.assertEqual(gpu_opt(bytecode(before, flag)).returncode, 0)
                self.assert_refused(bytecode(before + nest("module {", "", "}", LIMIT), flag))


unittest.main()
