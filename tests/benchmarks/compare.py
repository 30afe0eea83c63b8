#!/usr/bin/env python3
"""Times Tessera against the sequential build and hand-written MPI. Needs an idle machine.

    compare.py [--rounds N] [--contributions] TESSERA FOLDER...

Each folder holds hpf.f90, mpi.f90 and their input large.stdin. All are built with -O3 -march=native
and run in turn, and the fastest run of each counts. Their outputs must agree.
"""
import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True

from work import WORK  # noqa: E402

FLAGS = ["-O3", "-march=native"]


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    peak_bytes: int  # of the largest rank
    output: str


def run(command: list, folder: Path) -> Run:
    given = folder / "large.stdin"
    with open(given if given.exists() else os.devnull, "rb") as source:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, text=True)
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{folder.name}: {command[-1]} ended with status {child.returncode}")
    return Run(time.perf_counter() - start, 1024 * usage.ru_maxrss, output)


def words_agree(left: str, right: str) -> bool:
    try:
        return math.isclose(float(left), float(right), rel_tol=1e-8)
    except ValueError:
        return left == right


def check_agreement(name: str, left: str, right: str) -> None:
    if len(left.split()) != len(right.split()) or not all(map(words_agree, left.split(), right.split())):
        sys.exit(f"{name}: the outputs differ:\n{left}{right}")


def fastest(commands: list[list], folder: Path, rounds: int) -> list[Run]:
    runs: list[list[Run]] = [[] for _ in commands]
    for turn in range(rounds):
        for number in sorted(range(len(commands)), reverse=turn % 2 == 1):
            runs[number].append(run(commands[number], folder))
            check_agreement(folder.name, runs[number][-1].output, runs[0][0].output)
    return [min(of_one) for of_one in runs]


def launched(ranks: int, program: Path) -> list:
    return ["mpiexec", "-n", str(ranks), program]


def build(tessera: Path, folder: Path, program: Path, *flags: str) -> Path:
    subprocess.run([tessera, "build", folder / "hpf.f90", "-o", program, *flags], check=True,
                   capture_output=True)
    return program


def measure_limits(scratch: Path) -> tuple[float, float]:
    program = scratch / "limits"
    subprocess.run(["mpicc", *FLAGS, Path(__file__).with_name("limits.c"), "-o", program], check=True)
    bandwidth, rate = subprocess.run(launched(2, program), check=True, capture_output=True).stdout.split()
    return float(bandwidth), float(rate)


def compare(tessera: Path, folder: Path, scratch: Path, rounds: int, limits: tuple[float, float]) -> float:
    ours, hand, alone = build(tessera, folder, scratch / "ours"), scratch / "hand", scratch / "alone"
    subprocess.run(["mpifort", *FLAGS, "-J", scratch, folder / "mpi.f90", "-o", hand], check=True)
    subprocess.run(["gfortran", *FLAGS, "-J", scratch, folder / "hpf.f90", "-o", alone], check=True)
    runs = fastest([[alone], launched(1, hand), launched(1, ours), launched(2, hand), launched(2, ours)],
                   folder, rounds)
    ratio = runs[3].seconds / runs[4].seconds
    line = f"{folder.name:10}" + "".join(f"{one.seconds:8.2f}" for one in runs)
    line += f"{ratio:7.2f}{runs[3].peak_bytes / 1e6:8.0f}{runs[4].peak_bytes / 1e6:8.0f}"
    if folder.name in WORK:
        amounts = WORK[folder.name](*map(int, (folder / "large.stdin").read_text().split()))
        line += "".join(f"{amount / runs[4].seconds / limit:8.0%}" for amount, limit in zip(amounts, limits))
    print(line, flush=True)
    return ratio


def show_contributions(tessera: Path, folder: Path, scratch: Path, rounds: int) -> None:
    """How much longer the program takes on 2 ranks without each optimization that it gets."""
    report = subprocess.run([tessera, "check", "--json", folder / "hpf.f90"], check=True, capture_output=True)
    notes = " ".join(note["message"] for note in json.loads(report.stdout)["diagnostics"]
                     if note["code"] == "optimized")
    names = [*sorted(set(re.findall(r"\((\w+)\)", notes))), "huge-pages"]
    programs = [build(tessera, folder, scratch / "ours"),
                *(build(tessera, folder, scratch / name, f"--without={name}") for name in names)]
    whole, *others = fastest([launched(2, program) for program in programs], folder, rounds)
    print(f"{folder.name:10}", *(f"{name} {other.seconds / whole.seconds:.2f}"
                                 for name, other in zip(names, others)), sep="  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--contributions", action="store_true", help=show_contributions.__doc__)
    parser.add_argument("tessera", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    tessera = arguments.tessera.resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if arguments.contributions:
            for folder in arguments.folders:
                show_contributions(tessera, folder, scratch, arguments.rounds)
            return
        limits = measure_limits(scratch)
        print(f"2 cores have {limits[0] / 1e9:.1f} GB/s of memory and {limits[1] / 1e9:.0f} GFLOP/s.\n")
        print(f"{'seconds':10}{'':8}{'1 rank':>16}{'2 ranks':>16}{'':7}{'MB a rank':>16}{'of the limit on':>16}")
        print(f"{'':10}   alone    hand Tessera    hand Tessera  ratio    hand Tessera  memory   FLOPs")
        ratios = [compare(tessera, folder, scratch, arguments.rounds, limits) for folder in arguments.folders]
    print(f"\nOn 2 ranks Tessera is {statistics.geometric_mean(ratios):.2f} times as fast as hand-written MPI.")


if __name__ == "__main__":
    main()
