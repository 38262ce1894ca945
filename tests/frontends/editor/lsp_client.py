"""An editor's side of the Language Server Protocol, talking to a real `zxbasic lsp`."""

import itertools
import json
import os
import subprocess
import sys
import threading

PATIENCE = 60  # seconds, after which the server is killed so that a test fails and does not hang


class Client:
    def __init__(self, *options, patience=PATIENCE):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen([sys.executable, "-m", "zxbasic", "lsp", *options], **pipes)
        self.diagnostics = {}  # the latest, by URI
        self.others = []  # the server's requests and its other notifications
        self._ids, self._patience = itertools.count(1), patience

    def initialize(self, **params):
        answer = self.ask("initialize", **{"processId": None, "rootUri": None, "capabilities": {}} | params)
        self.tell("initialized")
        return answer["capabilities"]

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method, **params):
        self.write(
            json.dumps({"jsonrpc": "2.0", "method": method, "params": params}, ensure_ascii=False).encode()
        )

    def request(self, method, **params):
        """The whole response."""
        message = {"jsonrpc": "2.0", "id": next(self._ids), "method": method, "params": params or None}
        self.write(json.dumps(message).encode())
        response = self.response()
        assert response["id"] == message["id"]
        return response

    def ask(self, method, **params):
        response = self.request(method, **params)
        assert "error" not in response, response["error"]
        return response["result"]

    def response(self):
        while "method" in (message := self.read()):
            pass
        return message

    def read(self):
        timer = threading.Timer(self._patience, self.process.kill)
        timer.start()
        try:
            headers = dict(
                row.split(b": ") for row in iter(lambda: self.process.stdout.readline().strip(), b"")
            )
            assert headers, self.process.stderr.read().decode()
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
        finally:
            timer.cancel()
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif "method" in message:
            self.others.append(message)
        return message

    def settle(self):
        """Wait until all that was sent has been dealt with. An unknown request gets an answer in its turn."""
        assert self.request("test/nothing")["error"]["code"] == -32601

    def open(self, uri, text):
        document = {"uri": uri, "languageId": "zxbasic", "version": 1, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)
        self.settle()

    def change(self, uri, *changes):
        self.tell("textDocument/didChange", textDocument={"uri": uri, "version": 2}, contentChanges=changes)
        self.settle()

    def close(self, uri):
        self.tell("textDocument/didClose", textDocument={"uri": uri})
        self.settle()

    def finish(self):
        """The server's exit status, and what it wrote to standard error."""
        errors = self.process.communicate(timeout=self._patience)[1]
        return self.process.returncode, errors.decode().replace(os.linesep, "\n")
