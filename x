#!/usr/bin/env bash
# The one entry point. Each command first installs what it is missing.
set -euo pipefail

root=$(cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")" && pwd)
CARGO_TARGET_DIR=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-$root/target}")
export CARGO_TARGET_DIR
dist=$CARGO_TARGET_DIR/dist
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"
# shellcheck source=scripts/tally.sh
source "$root/scripts/tally.sh"

usage() {
  cat >&2 <<'TEXT'
usage: ./x run ARGS      build gpu-opt and run it
       ./x test          format check, linters, unit tests, lit suite, proofs, embedding
       ./x bench [NAME]  every published figure, beside its peer
       ./x build         release products in target/dist/, and an archive of them
       ./x lint          format check and linters only
       ./x lit [PATH]    the lit suite only, or a part of it
       ./x embedding     slow tests too: installs from source, and the lit suite through the plugin
       ./x exec COMMAND  run a command, such as cargo, with the toolchain set up
TEXT
  exit 1
}

# Naming the workspace keeps the features of dependencies, and so their builds, the same throughout.
# Cargo finds .cargo/config.toml from the working directory, and `run` must keep the user's.
build() { (cd "$root" && cargo build --workspace "$@" >&2); }

# The products do without melior, which is slow to build.
release() { build --release --exclude gpu-opt-melior --exclude tiny-compiler "$@"; }

lint() {
  use_rust_linters
  cargo fmt --all --check
  cargo clippy --workspace --all-targets -- --deny warnings
  ruff format --check .
  ruff check .
  mypy
  shellcheck --external-sources x .ci/run scripts/*.sh cmake/llvm-config.in
}

lit_suite() {
  build
  lit --verbose --param "build=$CARGO_TARGET_DIR/debug" "$@"
}

package() {
  use_programs cmake
  release
  local version
  version=$(cargo pkgid gpu-opt)
  version=${version##*[#@]}
  cmake -D "BUILD=$CARGO_TARGET_DIR/release" -D "PREFIX=$dist" -D "VERSION=$version" \
    -D "Z3=$(command -v z3)" -P cmake/install.cmake
  tar --create --directory "$CARGO_TARGET_DIR" --transform "s/^dist/gpu-opt-$version/" dist |
    gzip --fast >"$CARGO_TARGET_DIR/gpu-opt.tar.gz"
  say "built $dist and $CARGO_TARGET_DIR/gpu-opt.tar.gz"
}

embedding_suite() {
  use_programs git make valgrind
  lit --verbose --param "dist=$dist" test/embedding "$@"
}

command=${1:-}
[[ $command =~ ^(run|test|bench|build|lint|lit|embedding|exec)$ ]] || usage
shift
use_rust
use_llvm
if [[ $command == run ]]; then
  release --bin gpu-opt
  exec "$CARGO_TARGET_DIR/release/gpu-opt" "$@"
fi
use_python_tools
[[ $command == exec ]] && exec "$@"

cd "$root"
case $command in
  lint) lint ;;
  lit) lit_suite "${@:-test}" ;;
  build) package ;;
  embedding)
    package
    embedding_suite "$@"
    (($# > 0)) || lit_suite --param "dist=$dist" test
    ;;
  bench)
    release --bins
    cd test
    PATH=$CARGO_TARGET_DIR/release:$PATH exec python -m bench "$@"
    ;;
  test)
    step lint
    step cargo test --workspace --no-fail-fast
    step package
    step lit_suite test
    step embedding_suite --param reuse=1 --filter-out '(install|subproject)\.test'
    report_tally
    ;;
esac
