# What tools/run, tools/test and .ci/run share. All that it prints goes to standard error.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# shellcheck disable=SC2034  # For the scripts that source this.
build_packages=(g++ cmake ninja-build tao-pegtl-dev libfast-float-dev libcli11-dev libspdlog-dev libhwy-dev
  nlohmann-json3-dev libtinygltf-dev libgtest-dev libgmock-dev)
# shellcheck disable=SC2034
test_packages=("${build_packages[@]}" python3)

say() { echo "tween: $*" >&2; }

# install_packages PACKAGE...
# Installs the Debian packages that are missing. Elsewhere it leaves the libraries to CMake, which fetches them.
install_packages() {
  command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
  local package missing=() admin=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "going on without some packages; to install them, run as root: apt-get install ${missing[*]}"
      return 0
    fi
    admin=(sudo "${admin[@]}")
  fi
  say "installing ${missing[*]}"
  "${admin[@]}" apt-get update -qq </dev/null >&2 || say "apt-get update failed; trying with the package lists as they are"
  "${admin[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}" </dev/null >&2
}

# quietly COMMAND...
# Shows the command's output only if it fails, but for CMake's word on what it leaves out or fetches.
quietly() {
  local output status=0
  output=$("$@" </dev/null 2>&1) || status=$?
  if ((status != 0)); then
    echo "$output" >&2
    return "$status"
  fi
  sed -n 's/^-- tween: /tween: /p' <<<"$output" >&2
}

# configure_release [CMAKE_OPTION...]
configure_release() {
  # CMake heeds this only in a new build folder.
  if command -v ninja >/dev/null; then local -x CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  quietly cmake -S "$root" -B "$root/build" -DCMAKE_BUILD_TYPE=Release "$@"
}

# build_release [CMAKE_BUILD_OPTION...]
build_release() { cmake --build "$root/build" --parallel "$jobs" "$@" </dev/null >&2; }
