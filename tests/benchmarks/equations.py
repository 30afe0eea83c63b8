#!/usr/bin/env python3
"""Times the schedules of equations. Needs an idle machine.

    equations.py [--rounds N] TESSERA [affine] [uneven] [placement] [chains]

The programs run in turn, and the fastest run of each counts. Their outputs must agree.
"""
import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

from compare import FLAGS, fastest, launched  # noqa: E402

FOLDER = Path(__file__).resolve().with_name("equations")
CHAIN = "x @.i {} where dimension i; x = 1 fby.i (x * 31 + #.i) % 1000003; end\n"


def build(tessera: Path, scratch: Path, source: Path, schedule: str) -> Path:
    program = scratch / source.stem
    sources = [path for path in (source, source.with_suffix(".f90")) if path.exists()]
    subprocess.run([tessera, "build", *sources, f"--schedule={schedule}", "-o", program], check=True,
                   capture_output=True)
    return program


def show(name: str, left: float, right: float, remark: str = "") -> float:
    print(f"{name:12}{left:10.2f}{right:10.2f}{left / right:8.2f}{remark}", flush=True)
    return left / right


def affine(tessera: Path, scratch: Path, rounds: int) -> None:
    print(f"\n{'2 ranks':12}{'Tessera':>10}{'by hand':>10}{'ratio':>8}")
    for source in sorted(FOLDER.glob("*_by_hand.f90")):
        name = source.stem.removesuffix("_by_hand")
        subprocess.run(["mpifort", *FLAGS, source, "-o", scratch / "hand"], check=True)
        ours = build(tessera, scratch, FOLDER / f"{name}.luc", "auto")
        runs = fastest([launched(2, ours), launched(2, scratch / "hand")], FOLDER, rounds)
        show(name, runs[0].seconds, runs[1].seconds)


def uneven(tessera: Path, scratch: Path, rounds: int) -> None:
    print(f"\n{'dynamic':12}{'1 rank':>10}{'2 ranks':>10}{'ratio':>8}")
    program = build(tessera, scratch, FOLDER / "orbits.luc", "dynamic")
    runs = fastest([launched(1, program), launched(2, program)], FOLDER, rounds)
    show("orbits", runs[0].seconds, runs[1].seconds)


def placement(tessera: Path, scratch: Path, rounds: int) -> None:
    print(f"\n{'2 ranks':12}{'hashed':>10}{'guided':>10}{'ratio':>8}")
    ratios = []
    for name in ("sweeps", "table", "collatz", "quadrature"):
        command = launched(2, build(tessera, scratch, FOLDER / f"{name}.luc", "dynamic"))
        runs = fastest([["env", "TESSERA_PLACEMENT=hashed", *command], command], FOLDER, rounds)
        ratios.append(show(name, runs[0].seconds, runs[1].seconds))
    print(f"{'geometric mean':32}{statistics.geometric_mean(ratios):8.2f}")


def chains(tessera: Path, scratch: Path, rounds: int) -> None:
    print(f"\n{'demands':12}{'seconds':>10}{'MB':>10}")
    for length in (10**6, 10**7, 10**8):
        (scratch / "chain.luc").write_text(CHAIN.format(length))
        program = build(tessera, scratch, scratch / "chain.luc", "dynamic")
        run = fastest([launched(2, program)], FOLDER, rounds)[0]
        print(f"{length:<12,}{run.seconds:10.2f}{run.peak_bytes / 1e6:10.0f}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (affine, uneven, placement, chains)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("tessera", type=Path)
    parser.add_argument("parts", nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.parts or parts:
            parts[name](arguments.tessera.resolve(), Path(scratch), arguments.rounds)


if __name__ == "__main__":
    main()
