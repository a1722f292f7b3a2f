# What the builds for the web share. For scripts that have sourced tools/setup.sh.
# shellcheck shell=bash disable=SC2154  # That file has `root` and `jobs`.

# from_conda FOLDER PACKAGE WHAT
# Installs a package of conda-forge's into a folder of the checkout, unless it is there.
from_conda() {
  [[ ! -f $root/$1/installed ]] || return 0
  if ! command -v micromamba >/dev/null; then
    say "the web build needs $3 on the PATH; or install micromamba, with which this script takes it from conda-forge"
    return 1
  fi
  say "installing $2 into $1/"
  rm -rf "${root:?}/$1"
  quietly micromamba create --yes --prefix "$root/$1" --override-channels --channel conda-forge "$2"
  touch "$root/$1/installed"
}

use_emscripten() {
  command -v emcmake >/dev/null && return
  from_conda build-emscripten emscripten=4.0.9 "Emscripten 4 (emcmake)"
  # Last, since it has a node and a clang of its own.
  PATH=$PATH:$root/build-emscripten/bin
}

use_node() {
  # Vite needs this one, and Debian 12 has Node 18.
  command -v npm >/dev/null && printf 'v20.19\n%s\n' "$(node --version)" | sort -CV && return
  from_conda build-node nodejs=22 "Node 20.19 or later, with npm,"
  PATH=$root/build-node/bin:$PATH
}

# build_wasm TARGET...
build_wasm() {
  use_emscripten
  install_packages cmake ninja-build python3 tao-pegtl-dev libfast-float-dev nlohmann-json3-dev libtinygltf-dev
  if [[ ! -f $root/build-web/build.ninja ]]; then
    say "building the WebAssembly, which takes some minutes the first time"
    # Debian 12's Highway is too old for WebAssembly. Without micromamba, CMake fetches one.
    if command -v micromamba >/dev/null; then
      rm -rf "$root/build-web"
      quietly micromamba create --yes --prefix "$root/build-web/highway" --override-channels --channel conda-forge \
        --no-deps libhwy=1.3.0
    fi
    (cd "$root" && quietly emcmake cmake --preset web)
  fi
  quietly cmake --build "$root/build-web" --parallel "$jobs" --target "$@"
}

# install_modules FOLDER
# Installs a package's dependencies, unless they are newer than its lock file.
install_modules() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    (cd "$1" && quietly npm ci --ignore-scripts --no-audit --no-fund)
}

# embed_wasm NAME FILE
# Writes a built module as TypeScript, in the form that Machine.load takes.
embed_wasm() {
  mkdir -p "$(dirname "$2")"
  printf 'export default "%s" as string;\n' "$(gzip -9n <"$root/build-web/bin/$1.wasm" | base64 | tr -d '\n')" >"$2"
}
