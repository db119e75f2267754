"""`-o` changes its file only when the run succeeds, and then only its contents."""

import os
import resource
import signal
import stat
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

GOOD, PRINTED = "module{}", "module {\n}\n\n"
ILL_TYPED = "func.func @f(%x: i32) { %r = amdgcn.rcp %x : i32 return }"


def gpu_opt(*arguments: str | Path, source: str = GOOD) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["gpu-opt", *arguments], input=source, capture_output=True, text=True, check=False
    )


class OutputFile(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.directory / "résultat 出力.mlir"
        self.out.write_text("old")

    def assert_alone_with(self, contents: str) -> None:
        self.assertEqual(self.out.read_text(), contents)
        self.assertEqual(list(self.directory.iterdir()), [self.out])

    def test_success_replaces_and_keeps_the_mode(self) -> None:
        self.out.chmod(0o640)
        self.assertEqual(gpu_opt("-o", self.out).returncode, 0)
        self.assert_alone_with(PRINTED)
        self.assertEqual(stat.S_IMODE(self.out.stat().st_mode), 0o640)

    def test_new_file_follows_the_umask(self) -> None:
        self.out.unlink()
        command = ["gpu-opt", "-o", self.out.name]
        subprocess.run(command, input=b"", cwd=self.directory, umask=0o027, check=True)
        self.assert_alone_with(PRINTED)
        self.assertEqual(stat.S_IMODE(self.out.stat().st_mode), 0o640)

    def test_failure_leaves_it(self) -> None:
        for source, flag in [
            ("module {", "--cse"),
            (ILL_TYPED, "--cse"),
            (GOOD, "--emulate-target-ops=rcp=sideways"),
            (f"{GOOD}\n// -----\n{ILL_TYPED}", "--split-input-file"),
        ]:
            self.assertEqual(gpu_opt("-o", self.out, flag, source=source).returncode, 1)
            self.assert_alone_with("old")

    def test_failure_creates_nothing(self) -> None:
        self.assertEqual(gpu_opt("-o", self.directory / "new", source=ILL_TYPED).returncode, 1)
        self.assert_alone_with("old")

    def test_in_place(self) -> None:
        # Long enough that the input is mapped, not read.
        padding = "// padding\n" * 5000
        for source, status, after in [(ILL_TYPED, 1, ILL_TYPED + padding), (GOOD, 0, PRINTED)]:
            self.out.write_text(source + padding)
            self.assertEqual(gpu_opt(self.out, "-o", self.out).returncode, status)
            self.assert_alone_with(after)

    def test_killed_while_writing(self) -> None:
        # The second part stalls on a full standard error, after the first is written.
        long = f'module attributes {{my.a = "{"x" * 200_000}"}} {{}}'
        source = f"{long}\n// -----\n{long} oops"
        for how in (signal.SIGTERM, signal.SIGKILL):
            command = ["gpu-opt", "--split-input-file", "-o", str(self.out)]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as tool:
                assert tool.stdin
                tool.stdin.write(source.encode())
                tool.stdin.close()
                while not any(draft.stat().st_size for draft in self.directory.glob(".*")):
                    self.assertIsNone(tool.poll())
                    time.sleep(0.01)
                tool.send_signal(how)
                self.assertEqual(tool.wait(), -how)
            self.assertEqual(self.out.read_text(), "old")
            if how == signal.SIGTERM:
                self.assert_alone_with("old")

    def test_file_too_large(self) -> None:
        def cap() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (4, 4))

        command = ["gpu-opt", "-o", str(self.out)]
        done = subprocess.run(command, input=b"", capture_output=True, preexec_fn=cap, check=False)
        self.assertNotEqual(done.returncode, 0)
        self.assert_alone_with("old")

    def test_links_are_followed(self) -> None:
        for target in (self.out.name, "dangling"):
            link = self.directory / f"to {target}"
            link.symlink_to(target)
            self.assertEqual(gpu_opt("-o", link).returncode, 0)
            self.assertTrue(link.is_symlink())
            self.assertEqual((self.directory / target).read_text(), PRINTED)

    def test_streams(self) -> None:
        for name, printed in [("-", PRINTED), ("/dev/stdout", PRINTED), ("/dev/null", "")]:
            done = gpu_opt("-o", name)
            self.assertEqual((done.returncode, done.stdout), (0, printed))
        self.assertTrue(stat.S_ISCHR(os.stat("/dev/null").st_mode))

    def test_redirected_standard_output_stays_the_same_file(self) -> None:
        with self.out.open("a") as appended:
            subprocess.run(["gpu-opt", "-o", "/dev/stdout"], input=b"", stdout=appended, check=True)
        self.assert_alone_with("old" + PRINTED)

    def test_unwritable(self) -> None:
        for name, cause in [
            (self.directory / "missing" / "out", "No such file or directory"),
            (self.directory, "Is a directory"),
            (Path("/dev/full"), "No space left on device"),
        ]:
            done = gpu_opt("-o", name)
            self.assertEqual(done.returncode, 1)
            self.assertIn(f"output file '{name}': {cause}", done.stderr)


unittest.main()
