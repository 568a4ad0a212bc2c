name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

jobs:
  everything:
    runs-on: ubuntu-24.04
    # Debian packages a Chromium that loads unpacked extensions. Ubuntu's is a snap.
    container:
      image: node:22-trixie
      options: --init --shm-size=2g
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@v1
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          components: clippy, rustfmt, rust-docs
      - uses: Swatinem/rust-cache@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  other-platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@v1
        with:
          toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          components: rust-docs
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: cargo test --workspace --locked
      - name: Run the demo in the runner's Google Chrome
        run: cargo run --locked -- demo
      - run: npm ci
      # Google Chrome ignores --load-extension, which the tests use.
      - name: Install Chrome for Testing
        run: |
          npx playwright install --no-shell chromium
          echo "CHROMIUM=$(node -p "require('@playwright/test').chromium.executablePath()")" >>"$GITHUB_ENV"
      - name: Add the loopback addresses that the tests use as other sites
        if: runner.os == 'macOS'
        run: for address in 127.0.0.2 127.0.0.3; do sudo ifconfig lo0 alias "$address" up; done
      # The files share the one desktop, so they run one at a time.
      - run: node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.mjs
