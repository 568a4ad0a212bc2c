# Pushing a tag publishes a release. A manual run is a dry run, which builds and tests everything but publishes nothing.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Refuse a tag that disagrees with the binary or the extension
        run: scripts/version "$TAG"
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}

  test:
    needs: version
    uses: ./.github/workflows/test.yml

  extension:
    needs: version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/package-extension packages
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: packages/*

  binary:
    needs: version
    strategy:
      matrix:
        # Use the oldest Ubuntu available, because a binary needs a glibc at least as new as the one it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@v1
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - run: scripts/package-binary packages
      - name: Run the demo from the archive, outside the checkout
        # That runner has no browser.
        if: matrix.os != 'ubuntu-22.04-arm'
        run: |
          archive=$(echo "$PWD"/packages/*)
          cd "$(mktemp -d)"
          if [[ $archive == *.zip ]]; then 7z x "$archive"; else tar -xzf "$archive"; fi
          cd tabwright-*
          ./tabwright demo
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.os }}
          path: packages/*

  publish:
    if: github.event_name == 'push'
    needs: [test, extension, binary]
    runs-on: ubuntu-24.04
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum tabwright-* > SHA256SUMS
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: SHA256SUMS
      - run: gh release create "$TAG" tabwright-* SHA256SUMS --verify-tag --generate-notes --prerelease="$PRERELEASE"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.ref_name }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
