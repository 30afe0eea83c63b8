#!/usr/bin/env python3
"""Speaks to `tessera lsp` as an editor does, in the present folder: protocol.py TESSERA"""
import json
import subprocess
import sys
from pathlib import Path

MODULE = """module fields
  real :: heat(4000, 4000)
!HPF$ DISTRIBUTE heat(*, BLOCK)
end module
"""
MAIN = """program main
  use fields
  implicit none
  integer :: i, j
  do j = 1, 4000 ! größe 😀
    do i = 2, 4000
      heat(i, j) = heat(i - 1, j) + 1
    end do
  end do
  print *, '😀', heat(1, 1)
end program
"""


class Editor:
    def __init__(self, program):
        self.server = subprocess.Popen(["timeout", "60", program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0

    def send(self, method, parameters, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self, is_wanted):
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            while self.server.stdout.readline().strip():
                pass
            message = json.loads(self.server.stdout.read(length))
            if is_wanted(message):
                return message

    def ask(self, method, parameters):
        self.count += 1
        self.send(method, parameters, id=self.count)
        return self.receive(lambda message: message.get("id") == self.count)

    def diagnostics(self, uri):
        return self.receive(lambda message: message.get("params", {}).get("uri") == uri)["params"]["diagnostics"]


def at(line, character):
    return {"line": line, "character": character}


def main():
    Path("fields.f90").write_text(MODULE)
    Path("another.f90").write_text("program another\n  this is no Fortran\nend\n")
    Path("my größe.f90").write_text(MAIN)
    uri = Path("my größe.f90").resolve().as_uri()
    document = {"textDocument": {"uri": uri}}
    editor = Editor(sys.argv[1])
    assert editor.ask("initialize", {"processId": None, "capabilities": {}})["result"]["capabilities"]["inlayHintProvider"]
    editor.send("initialized", {})
    editor.send("textDocument/didOpen", {"textDocument": {"uri": uri, "text": MAIN}})
    assert not [one for one in editor.diagnostics(uri) if one["severity"] == 1]

    hints = editor.ask("textDocument/inlayHint", {**document, "range": {"start": at(0, 0), "end": at(20, 0)}})["result"]
    assert [(hint["position"], hint["label"]) for hint in hints] == [
        (at(4, 27), "parallel, divided among the ranks"), (at(5, 18), "serial")], hints
    hover = editor.ask("textDocument/hover", {**document, "position": at(9, 17)})["result"]
    assert "(*,BLOCK)" in hover["contents"]["value"], hover
    place = editor.ask("textDocument/definition", {**document, "position": at(9, 17)})["result"]
    assert place["uri"].endswith("/fields.f90") and place["range"]["start"] == at(1, 10), place
    assert editor.ask("textDocument/hover", {**document, "position": at(900, 900)})["result"] is None
    assert editor.ask("textDocument/hover", {"textDocument": 7})["result"] is None
    assert editor.ask("no/such/method", {})["error"]["code"] == -32601

    editor.send("textDocument/didChange", {**document, "contentChanges": [{"text": MAIN.replace("heat(1, 1)", "cold")}]})
    error, = editor.diagnostics(uri)
    assert (error["code"], error["range"]) == ("undeclared", {"start": at(9, 17), "end": at(9, 21)}), error
    editor.send("textDocument/didClose", document)
    assert editor.diagnostics(uri) == []

    Path("series.luc").write_text("1")
    new = Path("series.luc").resolve().as_uri()
    editor.send("textDocument/didOpen", {"textDocument": {"uri": new, "text": "1 + nothing"}})
    assert editor.diagnostics(new)[0]["code"] == "undefined-name"
    assert editor.ask("shutdown", None)["result"] is None
    editor.send("exit", None)
    assert editor.server.wait() == 0


if __name__ == "__main__":
    main()
