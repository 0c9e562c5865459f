# The tools that the tests and benchmarks use. `cargo xtask` installs them into .tools/.
channels:
  - conda-forge
dependencies:
  - mesa-lavapipe=26.2.3
  - vulkan-validation-layers=1.4.341
  - libvulkan-loader
  - shaderc
  - spirv-tools
  - sdl3
  - numpy
  - pillow
