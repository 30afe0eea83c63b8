#!/usr/bin/env python3
"""Checks that imports run one way: a file includes only from its own layer, or from one before it."""
import re
import sys
from pathlib import Path

# A file belongs to the entry that is the longest start of its path.
ORDER = """
    runtime/
    ir/
    engines/
    engines/parser/
    engines/semantics/exports.
    engines/equations/
    engines/semantics/
    engines/dependence/
    engines/distribution/
    engines/partition/
    engines/vectorizer/
    engines/cost/
    engines/distribution/selection/
    engines/sharing/
    engines/transform/
    engines/obstacles/
    engines/profile/
    engines/codegen/
    engines/report/
    engines/atlas/
    compiler/system/
    compiler/store/
    compiler/
    compiler/program/
    compiler/explain/
    compiler/rewrite/
    compiler/fix/
    compiler/equations/
    compiler/plan/
    compiler/report/
    compiler/profile/
    compiler/debug/
    compiler/executable/
    compiler/calibrate/
    compiler/translate/
    compiler/verify/
    compiler/live/
    compiler/lsp/
    compiler/fc/
    compiler/main.c
    gui/parts/
    gui/model/
    gui/editor/
    gui/panels/
    gui/
"""
LAYERS = {entry: number for number, entry in enumerate(ORDER.split())}
ROOT = Path(__file__).resolve().parent.parent


def entry_of(path):
    return max((entry for entry in LAYERS if path.startswith(entry)), key=len)


def may_include(path, header):
    return not header.startswith("tests/") and LAYERS[entry_of(header)] <= LAYERS[entry_of(path)]


def main():
    faults = []
    for folder in "ir", "engines", "compiler", "gui", "runtime":
        for file in sorted((ROOT / folder).rglob("*.[ch]")):
            path = str(file.relative_to(ROOT))
            for name in re.findall(r'^#include ["<](.*)[">]', file.read_text(), re.MULTILINE):
                for header in (file.parent / name).resolve(), ROOT / name:
                    if header.is_file() and not may_include(path, str(header.relative_to(ROOT))):
                        faults.append(f"{path} includes {name}, against the order in tests/imports.py")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
