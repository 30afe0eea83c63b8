#!/usr/bin/env python3
"""Runs generated equations under each schedule on 1 to 4 ranks, and with `tessera verify`'s
sequential evaluator, against the oracle.

Usage: generated.py TESSERA FIRST_SEED COUNT [JOBS]
A program that fails the test is kept, and named.
"""
import concurrent.futures
import math
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import threading

sys.dont_write_bytecode = True

import generator  # noqa: E402
import oracle  # noqa: E402

GRANULES = pathlib.Path(__file__).resolve().parent / "granules.f90"
FAILURES = ("division by zero", "integer overflow", "a circular demand", "ERROR STOP")
# The second divides arrays of any size among the ranks.
SCHEDULES = (["--schedule=auto"], ["--schedule=static", "--auto=always"], ["--schedule=dynamic"])


def expectation(seed):
    """The first program from this seed that the oracle finishes, and its value or failure."""
    for attempt in range(1000):
        tree = generator.generate(seed * 1000 + attempt)
        try:
            return tree, oracle.evaluate(tree, 400000)
        except oracle.Failure as failure:
            return tree, failure
        except oracle.TooLong:
            continue


def agrees(expected, run):
    # Of several failures, any may come first.
    if isinstance(expected, oracle.Failure):
        return run.returncode != 0 and any(failure in run.stderr for failure in FAILURES)
    if run.returncode != 0:
        return False
    if isinstance(expected, float):
        return math.isclose(float(run.stdout), expected, rel_tol=1e-11, abs_tol=1e-11)
    return run.stdout == f"{expected}\n"


def execute(command, folder, **settings):
    return subprocess.run(["timeout", "60", *command], cwd=folder, capture_output=True, text=True,
                          stdin=subprocess.DEVNULL, env={**os.environ, **settings})


def runs_of(tessera, seed, sources, folder):
    yield "the evaluator", execute([tessera, "run", "--sequential", *sources], folder)
    for schedule in SCHEDULES:
        level = "-O2" if seed % 8 == 0 else "-O0"
        build = execute([tessera, "build", *sources, level, *schedule, "-o", "program"], folder)
        if build.returncode != 0:
            build.stderr = "the build failed: " + build.stderr.replace("circular demand", "")
            yield schedule[0], build
        for ranks in range(1, 5):
            placement = "hashed" if (seed + ranks) % 5 == 0 else "guided"
            yield (f"{schedule[0]} on {ranks} ranks, {placement}",
                   execute(["mpiexec", "-n", str(ranks), "./program"], folder, TESSERA_PLACEMENT=placement))


def fault_in(tessera, seed):
    tree, expected = expectation(seed)
    text = oracle.text(tree)
    folder = pathlib.Path(tempfile.mkdtemp(prefix=f"equations-{seed}-"))
    (folder / "program.luc").write_text(text + "\n")
    sources = ["program.luc"] + [str(GRANULES)] * any(f"{name}(" in text for name in ("mixed", "orbit", "tabled"))
    for title, run in runs_of(tessera, seed, sources, folder):
        if not agrees(expected, run):
            return f"{folder}/program.luc, {title}: expected {expected}, got {run.stdout}{run.stderr[-600:]}"
    shutil.rmtree(folder)
    return None


def main():
    tessera, first, count = os.path.abspath(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    sys.setrecursionlimit(30000)
    threading.stack_size(512 << 20)
    failed = 0
    with concurrent.futures.ThreadPoolExecutor(int(sys.argv[4]) if len(sys.argv) > 4 else 1) as pool:
        for fault in pool.map(lambda seed: fault_in(tessera, seed), range(first, first + count)):
            if fault is not None:
                print(fault, flush=True)
                failed += 1
    print(f"{count - failed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
