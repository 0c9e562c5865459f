# Rust for other platforms, for machines whose own Rust lacks them. The tests install it into .tools/cross/.
channels:
  - conda-forge
dependencies:
  - rust=1.95.0
  # There is no compiled standard library for MinGW here, so cargo builds it from these sources.
  - rust-src=1.95.0
  - rust-std-x86_64-pc-windows-msvc=1.95.0
  - rust-std-aarch64-apple-darwin=1.95.0
  - rust-std-aarch64-unknown-linux-gnu=1.95.0
