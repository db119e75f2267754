import os
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).parent
build = Path(lit_config.params["build"])
llvm = Path(os.environ["MLIR_SYS_220_PREFIX"])

config.name = "gpu-opt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ll", ".test"]
config.excludes = ["Inputs", "bench", "embedding", "harness", "kernels"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit")

config.environment["PATH"] = os.pathsep.join([str(build), os.environ["PATH"]])
config.environment["GPU_OPT_BUILD"] = str(build)
if dist := lit_config.params.get("dist"):
    # Each run of gpu-opt is repeated with the packaged tool and plugin, which must agree with it.
    config.environment["GPU_OPT_DIST"] = dist
    wrapper = tests / "embedding" / "Inputs" / "comparing"
    config.environment["PATH"] = os.pathsep.join([str(wrapper), config.environment["PATH"]])
config.environment["PYTHONPATH"] = str(tests)
config.substitutions += [
    ("%python", sys.executable),
    ("%plugin", str(build / "libgpu_opt_plugin.so")),
    ("%llvm_lib", str(llvm / "lib")),
    ("%kernels", str(tests / "kernels")),
    ("%root", str(tests.parent)),
]
