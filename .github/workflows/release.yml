# Builds the binary, the C library and the Python wheel for each platform, and tries them there.
# A tag such as v0.4.0 puts them into a draft release. Started by hand, it only builds.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs at least the C library of the Linux that it was built on.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      # Files are built into the binary, so they must be the same bytes on Windows.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}

      - name: Build the binary and the C library
        run: cargo build --release --locked --target "$TARGET" -p hivetune -p hivetune-c

      - name: Try the binary
        run: |
          binary=$PWD/target/$TARGET/release/hivetune
          if [[ $GITHUB_REF_TYPE == tag ]]; then
            test "$("$binary" --version)" = "hivetune ${GITHUB_REF_NAME#v}"
          fi
          mkdir signatures
          "$binary" bench --signature > "signatures/$TARGET"
          cd "$RUNNER_TEMP"
          "$binary" tune --features network --minutes 0.5 --listen 127.0.0.1:0
          "$binary" match champion.json hand --depth 1 --pairs 5

      - name: Pack them
        run: |
          name=hivetune-$TARGET
          mkdir dist "$name"
          shopt -s nullglob
          cp target/"$TARGET"/release/*hivetune_c.{a,so,dylib,dll,dll.lib,lib} "$name"
          cp crates/c/include/hivetune.h LICENSE README.md CHANGELOG.md "$name"
          cp -R docs examples features weights "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            cp "target/$TARGET/release/hivetune.exe" "$name"
            python -m zipfile -c "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/hivetune" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      # The wheel has the stable ABI, so one serves every Python from 3.10 on.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --locked --manifest-path crates/python/Cargo.toml --target-dir target/wheel --out dist

      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          echo Base+MLP | python crates/python/examples/best_move.py

      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.target }}
          path: dist
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: signature-${{ matrix.target }}
          path: signatures
          if-no-files-found: error

  # A server refuses a worker whose signature differs from its own.
  same-play:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: signature-*
          merge-multiple: true
      - name: Check that every platform has the same signature
        run: |
          grep . ./*
          test "$(sort --unique ./* | wc --lines)" = 1

  draft:
    if: github.ref_type == 'tag'
    needs: same-play
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag \
            --title "hivetune ${GITHUB_REF_NAME#v}" --notes "CHANGELOG.md has the steps to take when you upgrade."
