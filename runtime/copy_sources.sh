#!/bin/sh
# Copies the runtime's source to where `tessera --emit` finds it, and lists its modules for make.
# Usage: copy_sources.sh RUNTIME_FOLDER OUTPUT_FOLDER MODULE...
set -eu
source=$1 output=$2
shift 2
rm -rf "$output"
mkdir -p "$output"
cp -R "$source" "$output/runtime"
cd "$output/runtime"
rm copy_sources.sh
find . -name meson.build -delete
for module in "$@"; do
    [ ! -f "$module.f90" ] || echo "MODULES += \$(RUNTIME)/$module.f90"
done >modules.mk
