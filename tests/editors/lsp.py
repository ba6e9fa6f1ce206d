"""As much of a client of the Language Server Protocol as the tests need."""

import json
import os
import subprocess
import threading
from pathlib import Path
from typing import Any

CONTENT_MODIFIED, SERVER_CANCELLED = -32801, -32802
PATIENCE_SECONDS = 600


class Server:
    def __init__(self, root: Path) -> None:
        self.process = subprocess.Popen(
            ["rust-analyzer"],
            cwd=root,
            env={**os.environ, "CARGO_TARGET_DIR": str(root / "target"), "RA_LOG": "error"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        # A server that hangs is ended, which fails the read that waits for it.
        self.watchdog = threading.Timer(PATIENCE_SECONDS, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()
        self.count = 0
        self.opened: set[Path] = set()
        options = {
            "checkOnSave": False,
            "cachePriming": {"enable": False},
            "completion": {"autoimport": {"enable": False}},
            "diagnostics": {"experimental": {"enable": True}},
        }
        capabilities = {
            "experimental": {"serverStatusNotification": True},
            "textDocument": {"diagnostic": {}},
            "workspace": {"workspaceEdit": {"documentChanges": True}},
        }
        self.request(
            "initialize",
            {
                "rootUri": root.as_uri(),
                "capabilities": capabilities,
                "initializationOptions": options,
            },
        )
        self.send({"method": "initialized", "params": {}})
        while not (status := self.receive().get("params") or {}).get("quiescent"):
            pass
        assert status["health"] == "ok", status

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        header = self.process.stdout.readline()
        assert header, "rust-analyzer has ended"
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(int(header.split(b":")[1])))

    def request(self, method: str, params: dict[str, Any]) -> Any:
        while True:
            self.count += 1
            self.send({"id": self.count, "method": method, "params": params})
            while "method" in (reply := self.receive()) or reply["id"] != self.count:
                pass
            if "error" not in reply:
                return reply.get("result")
            assert reply["error"]["code"] in (CONTENT_MODIFIED, SERVER_CANCELLED), (params, reply)

    def show(self, file: Path, text: str) -> None:
        """Puts `text` in the editor's buffer for `file`."""
        self.count += 1
        document = {"uri": file.as_uri(), "version": self.count}
        if file in self.opened:
            params: dict[str, Any] = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.send({"method": "textDocument/didChange", "params": params})
        else:
            params = {"textDocument": {**document, "languageId": "rust", "text": text}}
            self.send({"method": "textDocument/didOpen", "params": params})
        self.opened.add(file)

    def ask(self, method: str, file: Path, line: int = 0, column: int = 0, **more: str) -> Any:
        place = {
            "textDocument": {"uri": file.as_uri()},
            "position": {"line": line, "character": column},
        }
        return self.request(f"textDocument/{method}", {**place, **more})

    def close(self) -> None:
        self.watchdog.cancel()
        self.send({"id": 0, "method": "shutdown"})
        self.send({"method": "exit"})
        self.process.communicate()
