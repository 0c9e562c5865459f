# The tools that the tests and benchmarks use. `cargo xtask` installs them into .tools/.
channels:
  - conda-forge
dependencies:
  - mesa-lavapipe=26.2.3
  - vulkan-validation-layers=1.4.341
  - libvulkan-loader
  # The committed SPIR-V is compared byte for byte, so its compiler is pinned.
  - shaderc=2026.3
  - glslang=16.6.0
  - spirv-tools=2026.4
  - sdl3
  - glfw
  - libvulkan-headers
  - dotnet-sdk=8
  - cmake
  - ninja
  - numpy
  - pillow
