"""An editor's side of the Debug Adapter Protocol."""

import json
import os
import queue
import threading

from zxbasic.frontends.dap import serve

PATIENCE = 30  # seconds


class Refused(Exception):  # noqa: N818
    def __init__(self, response):
        super().__init__(response["message"])
        self.body = response["body"]


class Client:
    def __init__(self, to_server, from_server):
        self.to_server, self._from_server = to_server, from_server
        self._messages, self._number = queue.SimpleQueue(), 0
        self.events, self.printed, self.said = [], "", ""
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        """Anything but well-formed messages ends the reading, and so fails the test."""
        with self._from_server as stream:
            while header := stream.readline():
                assert header.startswith(b"Content-Length: ") and stream.readline() == b"\r\n"
                self._messages.put(json.loads(stream.read(int(header.split()[1]))))

    def send_bytes(self, content):
        self.to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))

    def _receive(self):
        message = self._messages.get(timeout=PATIENCE)
        if message.get("event") == "output":
            is_printed = message["body"]["category"] == "stdout"
            self.printed += message["body"]["output"] * is_printed
            self.said += message["body"]["output"] * (not is_printed)
        elif message["type"] == "event":
            self.events.append(message)
        return message

    def ask(self, command, **arguments):
        self._number += 1
        request = {"seq": self._number, "type": "request", "command": command, "arguments": arguments}
        self.send_bytes(json.dumps(request, ensure_ascii=False).encode())
        while (message := self._receive()).get("request_seq") != self._number:
            pass
        if not message["success"]:
            raise Refused(message)
        return message["body"]

    def event(self, name):
        while not (found := [event for event in self.events if event["event"] == name]):
            self._receive()
        self.events.remove(found[0])
        return found[0]["body"]

    def await_words(self, words):
        while words not in self.said:
            self._receive()
        self.said = self.said.partition(words)[2]

    def break_at(self, path, *rows):
        wanted = [row if isinstance(row, dict) else {"line": row} for row in rows]
        return self.ask("setBreakpoints", source={"path": str(path)}, breakpoints=wanted)["breakpoints"]

    def go(self, command):
        """Returns why it stopped, and the name of the top frame."""
        self.ask(command, threadId=1)
        return self.event("stopped")["reason"], self.frames()[0]["name"]

    def frames(self, **paging):
        return self.ask("stackTrace", threadId=1, **paging)["stackFrames"]

    def variables(self, reference=1, **paging):
        found = self.ask("variables", variablesReference=reference, **paging)["variables"]
        return {variable["name"]: variable for variable in found}

    def value(self, expression, context="watch"):
        return self.ask("evaluate", expression=expression, context=context)["result"]


def served_in_thread():
    """A client, joined by pipes to a server in this process, and that server's thread."""
    (server_in, client_out), (client_in, server_out) = os.pipe(), os.pipe()

    def run():
        with open(server_in, "rb", 0) as source, open(server_out, "wb") as sink:
            serve(source, sink)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return Client(open(client_out, "wb", 0), open(client_in, "rb")), thread  # noqa: SIM115
