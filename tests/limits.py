#!/usr/bin/env python3
"""Passes each limit of the manual under a cap of 1 GB, in the present folder: limits.py TESSERA [--times]

Each input must be refused with an error. --times prints how long that took.
"""
import resource
import subprocess
import sys
import time
from pathlib import Path


def program(body: str) -> str:
    return f"program p\n{body}\nend program\n"


def continued(text: str) -> str:
    return "&\n&".join(text[start:start + 100] for start in range(0, len(text), 100))


def included(depth: int, fan: int) -> str:
    for level in range(depth):
        Path(f"{fan}-{level}.inc").write_text(f"include '{fan}-{level + 1}.inc'\n" * fan)
    Path(f"{fan}-{depth}.inc").write_text("x = 1\n")
    return program(f"include '{fan}-0.inc'")


INPUTS = {
    "size.f90": None,
    "size.luc": None,
    "statement.f90": lambda: program(continued("x = [" + "1," * 2100000 + "1]")),
    "errors.f90": lambda: "this is no Fortran\n" * 1000000,
    "parentheses.f90": lambda: program(continued("x = " + "(" * 100000 + "1" + ")" * 100000)),
    "constructs.f90": lambda: program("if (x > 0) then\n" * 100000 + "end if\n" * 100000),
    "expression.f90": lambda: program(continued("x = " + "x + " * 100000 + "1")),
    "branches.f90": lambda: program("if (x > 0) then\n" + "else if (x > 1) then\n" * 100000 + "end if"),
    "depth.f90": lambda: included(200, 1),
    "inclusions.f90": lambda: included(30, 2),
    "itself.f90": lambda: "include 'itself.f90'\n",
    "device.f90": lambda: program("include '/dev/zero'"),
    "modules.f90": lambda: "module a\nuse b\nend module\nmodule b\nuse a\nend module\n",
    "binary.f90": lambda: "\x7fELF\0\0\1" * 1000,
    "nesting.luc": lambda: "(" * 100000 + "1" + ")" * 100000,
    "operators.luc": lambda: "1 + " * 100000 + "1",
    "tokens.luc": lambda: "x where\n" + "".join(f"x{k} = 1;\n" for k in range(500000)) + "end",
    "dimensions.luc": lambda: "1 where dimension " + ", ".join(f"d{k}" for k in range(100)) + "; end",
    "axes.luc": lambda: "x where x = " + " + ".join(f"#.d{k}" for k in range(20)) + "; dimension "
                        + ", ".join(f"d{k}" for k in range(20)) + "; end",
    "calls.luc": lambda: "f0(1) where f40(x) = x; " + "".join(f"f{k}(x) = f{k + 1}(x) + f{k + 1}(x + 1); " for k in range(40)) + "end",
    "rules/nesting.rule": lambda: "rule deep\nsummary \"Deep\"\nmatch\nl: do\nbody...\nend do\nrequire\n" + "(" * 100000,
}


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def main() -> int:
    faults = 0
    Path("rules").mkdir(exist_ok=True)
    for name, make in INPUTS.items():
        with open(name, "w") as file:
            file.truncate(3 << 30) if make is None else file.write(make())
        words = ["transform", "--list", "--rules", "rules"] if name.endswith(".rule") else ["check", name]
        start = time.perf_counter()
        run = subprocess.run([sys.argv[1], *words], capture_output=True, text=True, errors="replace",
                             preexec_fn=cap, timeout=120)
        is_refused = run.returncode == 1 and ": error: " in run.stderr
        faults += not is_refused
        if not is_refused or "--times" in sys.argv:
            print(f"{name:20}{time.perf_counter() - start:6.2f} s  status {run.returncode}  {run.stderr.partition(chr(10))[0][:130]}")
        Path(name).unlink()
    return faults > 0


if __name__ == "__main__":
    sys.exit(main())
