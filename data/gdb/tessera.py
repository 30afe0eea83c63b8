"""Loads Tessera's extension into gdb: `gdb -x tessera.py PROGRAM`. See docs/debugging.md."""

import os
import sys

import gdb

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))

# With no locale, as in many batch jobs, gdb would refuse to tell Python a file name with an accent.
if "ANSI_X3.4-1968" in gdb.execute("show host-charset", to_string=True):
    gdb.execute("set host-charset UTF-8")

if "tessera_gdb" not in sys.modules:
    import tessera_gdb

    tessera_gdb.install()
