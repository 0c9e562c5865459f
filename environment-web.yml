# What checks and tests a capture's HTML page. The tests install it into .tools/web/.
channels:
  - conda-forge
dependencies:
  - nodejs
  - biome=2.4.10
  - typescript=5.9.3
  - playwright=1.60.0
