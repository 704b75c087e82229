name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
      - run: bash .ci/run

  jar:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: tests/platforms/check linux
      - uses: actions/upload-artifact@v4
        with:
          name: jars
          path: build-platforms/*.jar
      - uses: actions/upload-artifact@v4
        with:
          name: suite
          path: build-platforms/stage

  # The one jar, on each system. These machines have no GPU, so each gets a driver for its CPU.
  suite:
    needs: jar
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: suite
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y pocl-opencl-icd
      - if: runner.os == 'macOS'
        run: |
          brew install pocl
          echo "OCL_ICD_FILENAMES=$(brew --prefix pocl)/lib/libpocl.dylib" >>"$GITHUB_ENV"
          echo "JCL_DEVICE=Portable" >>"$GITHUB_ENV"
      - if: runner.os == 'Windows'
        run: |
          python -m venv intel
          intel/Scripts/python -m pip install intel-opencl-rt==2026.2.1
          echo "OCL_ICD_FILENAMES=$(cygpath -w "$PWD/intel/Library/bin/intelocl64.dll")" >>"$GITHUB_ENV"
      - run: bash suite

  # CMake and Clang on the system itself.
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-14
            shell: bash
          - os: windows-2022
            shell: msys2 {0}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: ${{ matrix.shell }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - if: runner.os == 'macOS'
        run: |
          brew install ninja pkgconf libzip uthash opencl-headers
          echo "CMAKE_PREFIX_PATH=$(brew --prefix opencl-headers)" >>"$GITHUB_ENV"
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: CLANG64
          path-type: inherit
          pacboy: clang:p cmake:p ninja:p pkgconf:p libzip:p uthash:p opencl-headers:p
      - name: Fetch ASM
        run: |
          for name in asm asm-tree asm-analysis; do
            mvn -B -q dependency:copy -Dartifact=org.ow2.asm:$name:9.4 -Dmdep.stripVersion -DoutputDirectory=build-asm
          done
      - run: |
          cmake -S . -B build -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_INCLUDE_PATH="$PWD/build-asm"
          cmake --build build --target products
          build/jcl-translate --version
