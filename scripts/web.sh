# shellcheck shell=bash
# The tools that only the studio needs. Source it after common.sh.

# is_at_least FOUND WANTED, for versions.
is_at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | head -n 1)" = "$2" ]; }

has_emscripten() { command -v emcmake >/dev/null && is_at_least "$(emcc -dumpversion 2>/dev/null)" 4.0.0; }
has_node() { command -v npm >/dev/null && is_at_least "$(node --print process.versions.node 2>/dev/null)" 20.19.0; }

# use_tool CHECK NAME PACKAGE. Debian 12's Emscripten and Node are both too old, so they come from conda-forge.
use_tool() {
  local check=$1 name=$2 package=$3
  "$check" && return 0
  local home=${root:?}/.cache/${package%%[=>]*}
  if [ ! -e "$home/installed" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "The studio needs $name or later. Install that, or micromamba so that this script can fetch it."
      return 1
    fi
    echo "Installing $package into $home"
    micromamba create --yes --quiet --prefix "$home" --channel conda-forge "$package"
    touch "$home/installed"
  fi
  # Its own compilers and Python must not hide the system's, so at first it goes last.
  PATH=$PATH:$home/bin
  "$check" || PATH=$home/bin:$PATH
} >&2 </dev/null

use_emscripten() { use_tool has_emscripten "Emscripten 4" emscripten=4.0.9; }
use_node() { use_tool has_node "Node 20.19" 'nodejs>=22'; }

install_web_packages() {
  use_node
  local web=${root:?}/web
  [ "$web/node_modules/.package-lock.json" -nt "$web/package-lock.json" ] && return 0
  (cd "$web" && npm ci --no-audit --no-fund --loglevel=error)
} >&2 </dev/null
