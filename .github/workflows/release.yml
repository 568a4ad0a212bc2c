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
      - uses: actions/upload-artifact@v6
        with:
          name: extension
          path: packages/*

  binary:
    needs: version
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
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
        if: matrix.os != 'ubuntu-24.04-arm'
        run: |
          archive=$(echo "$PWD"/packages/*)
          cd "$(mktemp -d)"
          if [[ $archive == *.zip ]]; then 7z x "$archive"; else tar -xzf "$archive"; fi
          cd tabwright-*
          ./tabwright demo
      - uses: actions/upload-artifact@v6
        with:
          name: binary-${{ matrix.os }}
          path: packages/*

  packages:
    needs: [extension, binary]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          path: packages
          merge-multiple: true
      - run: scripts/package "$GITHUB_REPOSITORY" packages
      - uses: actions/upload-artifact@v6
        with:
          name: packages
          path: packages/*

  # npm, PyPI and the MCP registry trust this workflow's identity, so it holds no token of theirs.
  publish:
    if: github.event_name == 'push'
    needs: [test, packages]
    runs-on: ubuntu-24.04
    permissions:
      attestations: write
      contents: write
      id-token: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
      PRERELEASE: ${{ contains(github.ref_name, '-') }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: packages
      - uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: SHA256SUMS
      - run: gh release create "$TAG" ./* --verify-tag --generate-notes --prerelease="$PRERELEASE"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Publish to npm, the platforms' packages first
        run: |
          channel=$([[ $PRERELEASE == true ]] && echo next || echo latest)
          for package in ./tabwright-[a-z]*.tgz ./tabwright-[0-9]*.tgz; do npm publish --tag "$channel" "$package"; done
      - run: mkdir dist && cp ./*.whl dist
      - uses: pypa/gh-action-pypi-publish@release/v1
      - name: Publish to the MCP registry
        if: env.PRERELEASE == 'false'
        run: |
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz --output - |
            tar -xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish
