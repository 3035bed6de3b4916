#!/usr/bin/env bash
# The steps of action.yml, which passes its inputs as environment variables.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
prefix=$RUNNER_TEMP/shapeproof

fail() {
  local message=${1//%/%25}
  message=${message//$'\r'/%0D}
  echo "::error title=shapeproof::${message//$'\n'/%0A}"
  exit 2
}

# An action is downloaded without its git history, and hashFiles() reads only the workspace.
source_hash() {
  cd "$root"
  find CMakeLists.txt analyzer dev environment.yml frontends include ir packaging python runner solver \
    -name __pycache__ -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -d ' ' -f 1
}

install_wheel() {
  local wheels
  mapfile -t wheels < <(compgen -G "$WHEEL")
  [ "${#wheels[@]}" = 1 ] || fail "the input 'wheel' must match one file, and $WHEEL matches ${#wheels[@]}"
  python3 -m pip install --quiet --no-index --upgrade --target "$prefix" -- "${wheels[0]}"
}

# Outputs `program`, and also `cache-key` if that program is yet to be built.
locate() {
  local program=$prefix/bin/shapeproof
  [ "$RUNNER_OS" = Linux ] || fail "shapeproof runs on Linux, and this job runs on $RUNNER_OS"
  if [ -n "$WHEEL" ]; then
    install_wheel
  elif command -v shapeproof >/dev/null; then
    program=$(command -v shapeproof)
  else
    echo "cache-key=shapeproof-$(uname -m)-$(getconf GNU_LIBC_VERSION | tr ' ' -)-$(source_hash)" >>"$GITHUB_OUTPUT"
  fi
  echo "program=$program" >>"$GITHUB_OUTPUT"
}

has_merge_base() {
  git merge-base "refs/remotes/origin/$BASE" HEAD >/dev/null 2>&1
}

fetch_base() {
  git fetch --quiet --no-tags --no-recurse-submodules origin "+refs/heads/$BASE:refs/remotes/origin/$BASE" "$@" ||
    fail "cannot fetch the branch $BASE; if it exists, give actions/checkout 'fetch-depth: 0'"
}

# A pull request is checked out as a merge into its base, so two commits are nearly always enough.
fetch_merge_base() {
  local head depth
  head=$(git rev-parse --verify --quiet HEAD) || fail "there is no git repository here; run actions/checkout first"
  if [ "$(git rev-parse --is-shallow-repository)" = false ]; then
    has_merge_base || fetch_base
    return
  fi
  for depth in 2 32 512 2147483647; do
    fetch_base "$head" --depth="$depth"
    if has_merge_base; then return; fi
  done
}

check() {
  local arguments=() status=0 summary
  # xargs splits at spaces and honours quotes as a shell does, but evaluates nothing.
  xargs true <<<"$ARGS" || fail "the input 'args' has an unmatched quote"
  mapfile -d '' arguments < <(xargs --no-run-if-empty printf '%s\0' <<<"$ARGS")
  if [ -n "$BASE" ]; then
    fetch_merge_base
    arguments=(--base "origin/$BASE" "${arguments[@]}")
  fi
  if [ -n "$SARIF_FILE" ]; then
    mkdir -p -- "$(dirname -- "$SARIF_FILE")"
    arguments=(--output "sarif=$SARIF_FILE" "${arguments[@]}")
  fi
  summary=$(mktemp -p "$RUNNER_TEMP")
  "$SHAPEPROOF" check --format github --output "markdown=$summary" "${arguments[@]}" || status=$?
  cat "$summary" >>"$GITHUB_STEP_SUMMARY"
  return "$status"
}

case $1 in
  locate) locate ;;
  build) "$root/dev" install "$prefix" checker ;;
  check) check ;;
esac
