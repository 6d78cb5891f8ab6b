channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy>=2.1
  - pytorch-cpu>=2.9
  - jax
  - jaxlib=*=cpu*
  - pybind11
  - dlpack=1
  - xtensor=0.27.1
  - xsimd
