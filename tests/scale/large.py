#!/usr/bin/env python3
"""Times `tessera check` on a large generated program. Needs an idle machine.

    large.py TESSERA          compares it with gfortran, with a tenth of the program, and with one worker
    large.py --write DIR N    only writes the program of N procedures

The program has 20 lines for each procedure, and 50 procedures in each module and file.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PER_MODULE = 50
BODIES = ["""\
    do j = 2, n - 1
      do i = 2, n - 1
        b(i, j) = {k}.0d-3*(a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1))
      end do
    end do
    total = 0
    do j = 1, n
      do i = 1, n
        total = total + b(i, j)**2
      end do
    end do
    if (total > {k}) a = b/sqrt(total)
""", """\
    do j = 1, n
      total = {k}
      do i = 2, n
        a(i, j) = 0.5d0*a(i - 1, j) + b(i, j)/total
      end do
    end do
    where (a > {k})
      b = a - {k}
    elsewhere
      b = exp(-abs(a))
    end where
    b(1, :) = b(n, :)
""", """\
    total = maxval(abs(a))
    do j = 1, n
      do i = 1, n
        if (a(i, j) > 0.5d0*total) then
          b(i, j) = a(i, j) - {k}
        else
          b(i, j) = min(a(i, j), b(i, j))
        end if
      end do
    end do
    a(:, 2:n) = b(:, 1:n - 1)
    a(:, 1) = total
"""]


def procedure(number: int, count: int) -> str:
    """The procedures form a tree, in which each calls two later ones."""
    calls = "".join(f"    call step_{callee}(a, b, n)\n" if callee < count else "    total = 0\n"
                    for callee in (2 * number + 1, 2 * number + 2))
    return (f"  subroutine step_{number}(a, b, n)\n    integer, intent(in) :: n\n"
            "    real(8), intent(inout) :: a(n, n), b(n, n)\n    real(8) :: total\n    integer :: i, j\n"
            f"{BODIES[number % len(BODIES)].format(k=number + 1)}{calls}  end subroutine step_{number}\n")


def write(folder: Path, count: int) -> list[str]:
    """Returns the files in the order that gfortran needs."""
    folder.mkdir(parents=True, exist_ok=True)
    names = []
    for first in reversed(range(0, count, PER_MODULE)):
        numbers = range(first, min(first + PER_MODULE, count))
        used = {callee // PER_MODULE for number in numbers for callee in (2 * number + 1, 2 * number + 2)
                if callee < count} - {first // PER_MODULE}
        names.append(f"part_{first // PER_MODULE}.f90")
        (folder / names[-1]).write_text(
            f"module part_{first // PER_MODULE}\n" + "".join(f"  use part_{other}\n" for other in sorted(used))
            + f"  implicit none\n  private\n  public :: {', '.join(f'step_{n}' for n in numbers[:10])}\n"
            + "".join(f"  public :: step_{number}\n" for number in numbers[10:]) + "contains\n"
            + "".join(procedure(number, count) for number in reversed(numbers)) + "end module\n")
    (folder / "main.f90").write_text(
        "program main\n  use part_0\n  integer, parameter :: n = 1000\n  real(8) :: a(n, n), b(n, n)\n"
        "!HPF$ DISTRIBUTE (*, BLOCK) :: a, b\n  a = 1\n  b = 2\n  call step_0(a, b, n)\n  print *, sum(a)\nend\n")
    return [*names, "main.f90"]


def measure(title: str, command: list[str], folder: Path) -> float:
    best, peak = float("inf"), 0
    for _ in range(3):
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{title} ended with status {child.returncode}")
        best, peak = min(best, time.perf_counter() - start), usage.ru_maxrss
    print(f"{title:36}{best:8.2f} s{peak / 1e3:8.0f} MB", flush=True)
    return best


def main() -> None:
    if sys.argv[1] == "--write":
        write(Path(sys.argv[2]), int(sys.argv[3]))
        return
    check = [os.path.abspath(sys.argv[1]), "check"]
    with tempfile.TemporaryDirectory() as name:
        small, large = Path(name, "small"), Path(name, "large")
        tenth = measure("check, 500 procedures", [*check, "-j2", *write(small, 500)], small)
        files = write(large, 5000)
        whole = measure("check, 5,000 procedures", [*check, "-j2", *files], large)
        alone = measure("the same with one worker", [*check, "-j1", *files], large)
        theirs = measure("gfortran -fsyntax-only", ["gfortran", "-fsyntax-only", *files], large)
    print(f"\n{whole / theirs:.2f} times gfortran's time, and {whole / tenth:.1f} times that of a tenth. "
          f"Two workers are {alone / whole:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
