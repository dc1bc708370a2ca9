#!/bin/sh
set -eu
cd "$(dirname "$0")/.."
PATH="$PWD/node_modules/.bin:$PATH"
rm -rf dist
tsc
chmod +x dist/harness/cli/main.js
