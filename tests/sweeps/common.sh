# Sourced by the sweeps, which run in the repository's root.
set -euo pipefail

# build_in NAME TARGETS [CMAKE_OPTION...]: builds in build/sweeps/NAME, beside the main build.
build_in() {
  local folder=build/sweeps/$1
  [[ -d build/share ]] || scripts/setup
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING "${@:3}"
  ln -sfn ../../share "$folder/share"
  # shellcheck disable=SC2086
  cmake --build "$folder" --parallel "$(nproc)" --target $2
}
