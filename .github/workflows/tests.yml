name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu's chromium package only installs a snap.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  others:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - name: Install as the README says
        run: |
          uv tool install --python 3.11 --constraints pins.txt --excludes unused.txt .
          "$(uv tool dir --bin)/cityw" demo --out "$RUNNER_TEMP/demo"
      - name: Test
        # Without CI set, the tests that need Xvfb, Chromium or LaTeX skip.
        run: |
          uv venv
          uv pip install --constraints pins.txt --editable . --group test
          env -u CI uv run --no-sync pytest
