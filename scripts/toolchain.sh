# shellcheck shell=bash
# Finds or installs what ./x needs. Standard output stays clean for `./x run`.

# Private installs live here. Several checkouts can share one by setting GPU_OPT_TOOLS.
tools=${GPU_OPT_TOOLS:-$CARGO_TARGET_DIR/tools}

DEBIAN_LLVM=(
  libmlir-22-dev mlir-22-tools llvm-22-dev llvm-22-tools libpolly-22-dev lld-22
  clang-22 libclang-22-dev libzstd-dev zlib1g-dev libxml2-dev libz3-dev
)
CONDA_LLVM=(mlir=22 llvmdev=22 llvm-tools=22 lld=22 libclang=22 clang-22 zlib zstd libxml2-devel)

say() { echo "x: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    # Only a person at a terminal can answer a password prompt.
    has sudo && { [[ -t 0 ]] || sudo --non-interactive true 2>/dev/null; } && sudo "$@"
  fi
}

# Fails where Debian's packages cannot be had: another system, an older release, no root.
debian_install() {
  has apt-get || return
  say "installing Debian's packages: $*"
  as_root apt-get update --quiet=2 >&2 || true
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --quiet=2 --no-install-recommends "$@" >&2 </dev/null
}

conda_install() {
  local prefix=$1 verb=create
  shift
  has micromamba || return
  say "installing conda-forge's packages into $prefix: $*"
  [[ -d $prefix/conda-meta ]] && verb=install
  micromamba "$verb" --yes --prefix "$prefix" --channel conda-forge "$@" >&2 </dev/null
}

# Makes sure of programs whose packages have their names.
use_programs() {
  local program missing=()
  export PATH=$PATH:$tools/programs/bin
  for program; do has "$program" || missing+=("$program"); done
  ((${#missing[@]} == 0)) || debian_install "${missing[@]}" ||
    conda_install "$tools/programs" "${missing[@]}" ||
    fail "install ${missing[*]}, or put micromamba on the path"
}

use_rust() {
  has cargo || export PATH=$PATH:${CARGO_HOME:-${HOME:-/root}/.cargo}/bin
  has cargo || fail "install Rust 1.90 or later, for example with rustup"
  has c++ || debian_install g++ || fail "install a C++17 compiler, such as g++"
}

use_rust_linters() {
  cargo fmt --version &>/dev/null && cargo clippy --version &>/dev/null && return
  say "installing rustfmt and clippy with rustup"
  rustup component add rustfmt clippy >&2 || fail "install rustfmt and clippy"
}

is_mlir_22() {
  [[ $("$1/bin/llvm-config" --version 2>/dev/null) == 22.* ]] &&
    [[ -f $1/include/mlir-c/IR.h && -f $1/lib/libMLIR.so && -x $1/bin/mlir-opt ]]
}

# Prints the prefix of an MLIR 22 that is already on this machine.
find_mlir() {
  local prefix
  for prefix in "$tools/llvm" "$(llvm-config-22 --prefix 2>/dev/null)" \
    "$(llvm-config --prefix 2>/dev/null)" /usr/lib/llvm-22; do
    is_mlir_22 "$prefix" && echo "$prefix" && return
  done
  return 1
}

# Debian splits LLVM into packages, of which a machine may have only some.
debian_llvm_is_whole() {
  local states
  states=$(dpkg-query --show --showformat '${db:Status-Status}\n' "${DEBIAN_LLVM[@]}" 2>/dev/null) &&
    ! grep -qvx installed <<<"$states"
}

use_llvm() {
  local prefix=${MLIR_SYS_220_PREFIX:-}
  if [[ $prefix ]]; then
    is_mlir_22 "$prefix" || fail "MLIR_SYS_220_PREFIX is $prefix, which holds no MLIR 22 with libMLIR.so"
  elif ! prefix=$(find_mlir); then
    debian_install "${DEBIAN_LLVM[@]}" || conda_install "$tools/llvm" "${CONDA_LLVM[@]}" || true
    prefix=$(find_mlir) || fail "could not install MLIR 22. As root, install ${DEBIAN_LLVM[*]};" \
      "or put micromamba on the path; or set MLIR_SYS_220_PREFIX to your own build"
  elif [[ $prefix == /usr/lib/llvm-22 ]] && has dpkg-query && ! debian_llvm_is_whole; then
    debian_install "${DEBIAN_LLVM[@]}" || say "going on with the part of LLVM that is installed"
  fi
  export MLIR_SYS_220_PREFIX=$prefix TABLEGEN_220_PREFIX=$prefix
  # conda-forge keeps FileCheck and its kin in libexec.
  export PATH=$prefix/bin:$PATH:$prefix/libexec/llvm
  export LIBCLANG_PATH=${LIBCLANG_PATH:-$prefix/lib}
  export LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

use_python_tools() {
  local wanted=${root:?}/scripts/requirements.txt environment=$tools/python
  if ! cmp -s "$wanted" "$environment/installed.txt"; then
    python3 -c 'import ensurepip' 2>/dev/null || debian_install python3-venv ||
      fail "install Python 3.11 or later, with its venv module"
    say "installing the Python tools of scripts/requirements.txt into $environment"
    python3 -m venv "$environment" >&2
    "$environment/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted" >&2
    cp "$wanted" "$environment/installed.txt"
  fi
  export PATH=$environment/bin:$PATH
}
