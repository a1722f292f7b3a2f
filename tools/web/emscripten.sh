# Builds targets of the preset `web`. For scripts that have sourced tools/setup.sh.
# shellcheck shell=bash disable=SC2154  # That file has `root` and `jobs`.

use_emscripten() {
  command -v emcmake >/dev/null && return
  local prefix=$root/build-emscripten
  if [[ ! -x $prefix/bin/emcmake ]]; then
    if ! command -v micromamba >/dev/null; then
      say "the web build needs Emscripten 4: put its emcmake on the PATH, or install micromamba, with which this" \
        "script takes it from conda-forge"
      return 1
    fi
    say "installing Emscripten into build-emscripten/ (2 GB)"
    rm -rf "$prefix"
    quietly micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge emscripten=4.0.9
  fi
  # Last, since it has a node and a clang of its own.
  PATH=$PATH:$prefix/bin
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
  command -v npm >/dev/null || install_packages nodejs npm
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    (cd "$1" && quietly npm ci --ignore-scripts --no-audit --no-fund)
}

# embed_wasm NAME FILE
# Writes a built module as TypeScript, in the form that Machine.load takes.
embed_wasm() {
  mkdir -p "$(dirname "$2")"
  printf 'export default "%s" as string;\n' "$(gzip -9n <"$root/build-web/bin/$1.wasm" | base64 | tr -d '\n')" >"$2"
}
