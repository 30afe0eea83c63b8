#!/usr/bin/env python3
"""Follows a page of the manual in the current folder, with the tessera on the PATH.

A block whose fence names a file is saved as that file. An `sh` block is run, and must succeed. The lines
of a `text` block must then be found in its output, in order; there `~` marks a figure that may differ.
"""
import re
import subprocess
import sys
from pathlib import Path

FIGURE = r"[0-9.]+(?: [mun]?s\b)?"


def expect(lines, output):
    position = 0
    for line in lines:
        pattern = FIGURE.join(re.escape(part) for part in re.split("~" + FIGURE, line))
        found = re.compile("^" + pattern, re.MULTILINE).search(output, position)
        if found is None:
            sys.exit(f"the output lacks the line\n{line}\nIt is:\n{output}")
        position = found.end()


def main():
    blocks = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```$", Path(sys.argv[1]).read_text(), re.MULTILINE | re.DOTALL)
    assert any(language == "text" for language, _, _ in blocks), "the page shows no output"
    output = ""
    for language, name, text in blocks:
        if name:
            Path(name).write_text(text)
        elif language == "sh":
            run = subprocess.run(["sh", "-ec", text], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            output = run.stdout.replace("\N{NO-BREAK SPACE}", " ")
            if run.returncode != 0:
                sys.exit(f"{text}ended with status {run.returncode}:\n{output}")
        elif language == "text":
            expect(text.splitlines(), output)


if __name__ == "__main__":
    main()
