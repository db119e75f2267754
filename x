#!/usr/bin/env bash
# The one entry point. Each command first installs what it is missing.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

usage() {
  cat >&2 <<'TEXT'
usage: ./x run ARGS      build gpu-opt and run it
       ./x test          format check, linters, unit tests, lit suite, proofs
       ./x bench [NAME]  every published figure, beside its peer
       ./x build         release products in target/dist/
       ./x lint          format check and linters only
       ./x lit [PATH]    the lit suite only, or a part of it
       ./x exec COMMAND  run a command, such as cargo, with the toolchain set up
TEXT
  exit 1
}

# Cargo finds .cargo/config.toml from the working directory, and `run` must keep the user's.
cargo_here() { (cd "$root" && cargo "$@"); }

lint() {
  use_rust_linters
  cargo fmt --all --check
  cargo clippy --workspace --all-targets -- --deny warnings
  ruff format --check .
  ruff check .
  mypy
  shellcheck --external-sources x .ci/run scripts/*.sh
}

lit_suite() {
  cargo build --workspace
  lit --verbose --param "build=$CARGO_TARGET_DIR/debug" "${@:-test}"
}

command=${1:-}
[[ $command =~ ^(run|test|bench|build|lint|lit|exec)$ ]] || usage
shift
use_rust
use_llvm
if [[ $command == run ]]; then
  # Naming the workspace keeps the features of dependencies, and so their builds, the same throughout.
  cargo_here build --release --workspace --bin gpu-opt >&2
  exec "$CARGO_TARGET_DIR/release/gpu-opt" "$@"
fi
[[ $command == build ]] || use_python_tools
[[ $command == exec ]] && exec "$@"

cd "$root"
case $command in
  lint) lint ;;
  lit) lit_suite "$@" ;;
  bench)
    cargo build --release --workspace --bins >&2
    cd test
    PATH=$CARGO_TARGET_DIR/release:$PATH exec python -m bench "$@"
    ;;
  test)
    lint
    cargo test --workspace
    lit_suite
    ;;
esac
