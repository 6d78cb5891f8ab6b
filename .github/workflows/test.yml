name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.os }}, compiled kernels ${{ matrix.compiled }} ${{ matrix.flags }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2022, windows-2025] # the last two have Visual Studio 2022 and 2026
        compiled: ["OFF", "ON"]
        flags: [""]
        include:
          - {os: windows-2025, compiled: "OFF", flags: "/arch:AVX2"}
    steps:
      - uses: actions/checkout@v6

      # The dependencies come through FetchContent.
      - name: Configure
        env:
          CXXFLAGS: ${{ matrix.flags }}
        run: >
          cmake -B build -DCMAKE_BUILD_TYPE=Release -DWEFT_CONDA=OFF -DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_EXAMPLES=ON
          -DWEFT_COMPILED=${{ matrix.compiled }}

      - name: Build
        run: cmake --build build --config Release --parallel 3

      - name: Test
        run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error --parallel 3
