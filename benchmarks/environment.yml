channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - ml_dtypes
  - onnx
  - onnxruntime=*=*cpu*
  - pytorch-cpu
  - torchvision=*=*cpu*
  - jax
  - jaxlib=*=*cpu*
  - py-opencv=*=*headless*
  - onednn
  - eigen
  - xtensor=0.27.1
  - xsimd
  - matplotlib-base
