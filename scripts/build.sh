#!/bin/sh
set -eu
cd "$(dirname "$0")/.."
PATH="$PWD/node_modules/.bin:$PATH"

# The SIMD kernels take longer to compile than everything else, so they are kept until a source changes.
kernels=estimators/linalg/assembly
if [ ! -e build/kernels.wasm ] || [ -n "$(find $kernels scripts/build.sh -newer build/kernels.wasm)" ]; then
  asc $kernels/kernels.ts --outFile build/kernels.wasm --optimizeLevel 3 --runtime stub --noAssert --disableWarning 112 \
    --enable simd,threads --importMemory --sharedMemory --initialMemory 1 --maximumMemory 32768
fi

rm -rf dist
tsc
cp build/kernels.wasm dist/estimators/linalg/
chmod +x dist/harness/cli/main.js
