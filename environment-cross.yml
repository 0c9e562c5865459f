# Rust for other platforms, for machines whose own Rust lacks them. The tests install it into .tools/cross/.
channels:
  - conda-forge
dependencies:
  - rust=1.95.0
  # Cargo builds the standard library from these sources for MinGW, macOS and Arm, which have no package of this version.
  - rust-src=1.95.0
  - rust-std-x86_64-pc-windows-msvc=1.95.0
