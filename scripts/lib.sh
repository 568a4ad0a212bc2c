# shellcheck shell=bash
# Shared by the scripts: changes to the repository's root, and has functions that install missing tools.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH="$PATH:$HOME/.cargo/bin"

has() { command -v "$1" >/dev/null; }

die() {
  echo "$1" >&2
  exit 1
}

# Asks for permission to run a command that changes the machine. Root and CI are not asked.
confirm() {
  if [[ $EUID == 0 || -n ${CI:-} ]]; then return; fi
  [[ -t 0 ]] && read -rp "Run \`$1\`? [y/N] " answer && [[ $answer == [Yy]* ]]
}

# install_package DEBIAN_PACKAGES ADVICE_FOR_OTHER_SYSTEMS
install_package() {
  has apt-get || die "$2"
  local sudo=
  [[ $EUID == 0 ]] || sudo=sudo
  confirm "$sudo apt-get install $1" || die "Run \`sudo apt-get install $1\`, then try again."
  $sudo apt-get update -qq
  # shellcheck disable=SC2086 # $1 is a list of packages, so it must be split.
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $1
}

# `cargo fmt` misses the tools, because a macro declares their modules. Arguments are passed to rustfmt.
format_tools() {
  find crates/tools/src/tools -name '*.rs' -exec rustfmt "$@" {} +
}

need_rust() {
  has cargo || die "Install Rust 1.95 or later from https://rustup.rs, then try again."
  # On Windows, Rust finds Visual Studio's compiler by itself.
  has cc || [[ ${OS:-} == Windows_NT ]] || install_package build-essential "Install a C compiler (on macOS: xcode-select --install), then try again."
}

need_node_packages() {
  has npm || die "Install Node.js 20.19 or later from https://nodejs.org, then try again."
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]] && ! npm ls >/dev/null 2>&1; then
    confirm "npm ci" || die "Run \`npm ci\`, then try again."
    npm ci --no-audit --no-fund
  fi
}

need_browser_tests() {
  need_rust
  need_node_packages
  if [[ $(uname) != Linux ]]; then
    [[ -n ${CHROMIUM:-} ]] || die "Name Chromium or Chrome for Testing in CHROMIUM. CONTRIBUTING.md says how to get one."
    return
  fi
  has "${CHROMIUM:-chromium}" || install_package chromium "Install Chromium, or name it in CHROMIUM, then try again."
  has Xvfb || install_package xvfb "Install Xvfb, then try again."
  { has openbox && has xdotool && has xev; } ||
    install_package "openbox xdotool x11-utils" "Install openbox, xdotool and xev, then try again."
  { has zip && has unzip; } || install_package "zip unzip" "Install zip and unzip, then try again."
}

need_release_build() {
  if [[ -z ${TABWRIGHT_BIN:-} ]]; then
    cargo build --workspace --release --locked
    export TABWRIGHT_BIN=${CARGO_TARGET_DIR:-target}/release/tabwright
  fi
}
