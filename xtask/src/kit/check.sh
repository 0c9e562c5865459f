#!/bin/sh
# Runs Scoria's tests or benchmarks on this machine's GPU, and writes a report. `./check --help` says how.
kit=$(cd "$(dirname "$0")" && pwd -P) || exit
SCORIA_CHECKOUT=$kit exec "$kit/programs/xtask" check "$@"
