"""Load this from a lit suite's configuration to use gpu-opt in its RUN lines:

    lit_config.load_config(config, "<prefix>/share/gpu-opt/lit.cfg.py")

It puts the package's tools on the path, and adds the feature `gpu-opt` and these substitutions:

    %gpu-opt-plugin   the plugin
    %load-gpu-opt     the flags that make mlir-opt load it
"""

import os
import shlex
from pathlib import Path

prefix = Path(__file__).resolve().parents[2]
plugin = shlex.quote(str(prefix / "lib" / "libGpuOptPlugin.so"))

config.environment["PATH"] = os.pathsep.join([str(prefix / "bin"), config.environment["PATH"]])
config.available_features.add("gpu-opt")
config.substitutions += [
    ("%gpu-opt-plugin", plugin),
    ("%load-gpu-opt", f"--load-dialect-plugin={plugin} --load-pass-plugin={plugin}"),
]
