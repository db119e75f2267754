"""Tests that see only the package, as another project does. `./x embedding` runs them all."""

import os
import sys
from pathlib import Path

import lit.formats

suite = Path(__file__).parent
dist = Path(lit_config.params["dist"])
work = dist.parent / "embedding"

config.name = "embedding"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(suite)
config.test_exec_root = str(work)

# Cargo may need proxies and certificates, but nothing that ./x set up for its own builds.
OURS = ("CARGO_TARGET_DIR", "LD_LIBRARY_PATH", "MLIR_SYS_", "TABLEGEN_", "GPU_OPT_")
config.environment = {k: v for k, v in os.environ.items() if not k.startswith(OURS)}
config.environment |= {
    "PYTHONPATH": str(suite.parent),
    # The names that the pages under docs/embedding/ use.
    "GPU_OPT": str(dist),
    "ARCHIVE": str(dist.parent / "gpu-opt.tar.gz"),
    "LLVM": os.environ["MLIR_SYS_220_PREFIX"],
    "CARGO_TARGET_DIR": str(work / "cargo"),
}
if lit_config.params.get("reuse"):
    # With the settings of the workspace, Cargo finds melior and its dependencies already built.
    config.environment |= {
        "CARGO_TARGET_DIR": str(dist.parent),
        "CARGO_PROFILE_DEV_DEBUG": "false",
        "MLIR_SYS_LINK_SHARED": "1",
        "LD_LIBRARY_PATH": os.environ["LD_LIBRARY_PATH"],
    }
config.substitutions += [
    ("%python", sys.executable),
    ("%root", str(suite.parent.parent)),
    ("%dist", str(dist)),
    ("%work", str(work)),
    ("%follow", f"{sys.executable} {suite}/Inputs/follow.py {work}"),
]
lit_config.load_config(config, str(dist / "share" / "gpu-opt" / "lit.cfg.py"))
