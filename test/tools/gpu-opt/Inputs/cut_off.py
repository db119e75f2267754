"""Text or bytecode that ends early gets an error and exit status 1."""

import subprocess
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_bytes().strip()
bytecode = subprocess.check_output(["gpu-opt", "--emit-bytecode"], input=text)
for whole in (text, bytecode):
    for size in range(len(whole) - 1, 0, -7):
        done = subprocess.run(["gpu-opt"], input=whole[:size], capture_output=True, check=False)
        assert done.returncode == 1 and b"error: " in done.stderr, (size, done)
