#!/bin/sh
# Installs Tabwright into ~/.local/bin, or into TABWRIGHT_INSTALL_DIR. TABWRIGHT_DOWNLOAD_URL names a mirror.
set -eu

fail() {
  echo "tabwright: $1" >&2
  exit 1
}

# Everything is inside a function, so that a download that breaks off runs nothing.
main() {
  case $(uname -s) in
    Linux) system=unknown-linux-gnu ;;
    Darwin) system=apple-darwin ;;
    *) system=$(uname -s) ;;
  esac
  target=$(uname -m | sed 's/arm64/aarch64/')-$system
  expected=$(echo '@CHECKSUMS@' | tr ' ' '\n' | sed -n "s/^$target=//p")
  [ -n "$expected" ] || fail "there is no build for $target. The README says how to build one."

  name=tabwright-@VERSION@-$target
  folder=${TABWRIGHT_INSTALL_DIR:-$HOME/.local/bin}
  mkdir -p "$folder"
  stage=$(mktemp -d "$folder/.tabwright.XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  curl --fail --silent --show-error --location --output "$stage/archive" "${TABWRIGHT_DOWNLOAD_URL:-@DOWNLOADS@}/$name.tar.gz"
  actual=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$stage/archive")
  [ "${actual%% *}" = "$expected" ] || fail "the download is not the released file, so nothing was installed."

  tar -xzf "$stage/archive" -C "$stage" "$name/tabwright"
  "$stage/$name/tabwright" --version || fail "the program does not run on this system, so it was not installed."
  # Moving replaces the file even while the old one is running.
  mv -f "$stage/$name/tabwright" "$folder/tabwright"
  case :$PATH: in
    *:"$folder":*) echo "Installed. Next, run: tabwright setup" ;;
    *) echo "Installed. $folder is not on your PATH. Next, run: \"$folder/tabwright\" setup" ;;
  esac
}

main
