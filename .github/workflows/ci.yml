name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  posix:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make demo test
      - name: Install into a project, for Windows to clone
        if: runner.os == 'Linux'
        run: .venv/bin/python -m tests.windows.from_linux "$RUNNER_TEMP/from-linux"
      - uses: actions/upload-artifact@v4
        if: runner.os == 'Linux'
        with:
          name: from-linux
          path: ${{ runner.temp }}/from-linux
          include-hidden-files: true

  windows:
    needs: posix
    if: ${{ !cancelled() }}
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: from-linux
          path: ${{ runner.temp }}/from-linux
      - run: python scripts/tasks.py demo
      - run: python scripts/tasks.py test
        env:
          HUBBOUND_TEST_FROM_LINUX: ${{ runner.temp }}/from-linux
          HUBBOUND_TEST_SH: C:\Program Files\Git\bin
