"""Run a command with its errors in its output, then print its exit status."""

import subprocess
import sys

done = subprocess.run(sys.argv[1:], stderr=subprocess.STDOUT, check=False)
print(f"exit status {done.returncode}")
