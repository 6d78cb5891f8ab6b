# What the tests and tutorials use. CMake installs this under build/ when it finds a conda client and misses a package.
channels:
  - conda-forge
dependencies:
  # The library. Without the pin the solver pairs an old xtensor with the newest xsimd.
  - xtensor=0.27.1
  - xsimd=13.2
  # Tests
  - doctest=2.5
  # Optional headers under weft/interop/
  - dlpack=1
  - mdspan=0.6
  - nlohmann_json=3.12
  - tbb-devel
  # The demo's PNG and JPEG files
  - libgd=2.3
