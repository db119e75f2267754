# shellcheck shell=bash
# Finds or installs what ./x needs. Standard output stays clean for `./x run`.

# Private installs live here. Several checkouts can share one by setting GPU_OPT_TOOLS.
tools=${GPU_OPT_TOOLS:-$CARGO_TARGET_DIR/tools}

say() { echo "x: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

use_rust() {
  command -v cargo >/dev/null || fail "install Rust 1.90 or later, for example with rustup"
}

use_llvm() {
  local prefix=${MLIR_SYS_220_PREFIX:-/usr/lib/llvm-22}
  export MLIR_SYS_220_PREFIX=$prefix TABLEGEN_220_PREFIX=$prefix PATH=$prefix/bin:$PATH
  export LIBCLANG_PATH=${LIBCLANG_PATH:-$prefix/lib}
  export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

use_python_tools() {
  local wanted=${root:?}/scripts/requirements.txt environment=$tools/python
  if ! cmp -s "$wanted" "$environment/installed.txt"; then
    say "installing the Python tools of scripts/requirements.txt into $environment"
    python3 -m venv "$environment" >&2
    "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted" >&2
    cp "$wanted" "$environment/installed.txt"
  fi
  export PATH=$environment/bin:$PATH
}
