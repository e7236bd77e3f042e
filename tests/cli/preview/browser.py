"""Drives headless Chromium through its DevTools pipe, and keeps what the page logged and requested."""

import fcntl
import json
import os
import select
import subprocess
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 180
FLAGS = [
    "--headless", "--remote-debugging-pipe", "--no-first-run", "--disable-quic", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--disable-extensions", "--disable-dev-shm-usage",
    "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing", "--disable-gpu-watchdog",
    # The page then opens paused, and draws only on demand.
    "--force-prefers-reduced-motion",
]


class Browser:
    def __init__(self, program: str, profile: Path, width: int, height: int) -> None:
        commands, self._commands = os.pipe()
        self._replies, replies = os.pipe()

        def place_pipes() -> None:
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, replies)]
            for number, copy in enumerate(copies, 3):
                os.dup2(copy, number)

        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self._process = subprocess.Popen(
            [program, *FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"], preexec_fn=place_pipes,
            close_fds=False, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(replies)
        self._unread = b""
        self._sent = 0
        self._session: dict[str, str] = {}
        self._events: list[Any] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def close(self) -> None:
        os.close(self._commands)  # Chromium ends when its pipe does.
        try:
            self._process.wait(30)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        os.close(self._replies)

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            ready = select.select([self._replies], [], [], PATIENCE_SECONDS)[0]
            more = os.read(self._replies, 1 << 20) if ready else b""
            if not more:
                raise RuntimeError("Chromium stopped answering")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        self._sent += 1
        message = {"id": self._sent, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._sent:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def _heard(self, method: str) -> list[Any]:
        return [event["params"] for event in self._events if event["method"] == method]

    def open(self, url: str) -> None:
        # By way of a blank page, since a change of fragment alone loads nothing.
        for place in ("about:blank", url):
            self._events = []
            self.call("Page.navigate", url=place)
            while not self._heard("Page.loadEventFired"):
                self._receive()

    def run(self, body: str) -> Any:
        """The result of the body of an async function."""
        reply = self.call("Runtime.evaluate", expression=f"(async () => {{{body}}})()", awaitPromise=True,
                          returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{reply['exceptionDetails']} {self.complaints()}")
        return reply["result"].get("value")

    def requests(self) -> list[str]:
        return [event["request"]["url"] for event in self._heard("Network.requestWillBeSent")]

    def complaints(self) -> list[str]:
        """Everything in the console since the page opened, but for the driver's remarks on its own speed."""
        entries = [event["entry"]["text"] for event in self._heard("Log.entryAdded")]
        others = self._heard("Runtime.exceptionThrown") + self._heard("Runtime.consoleAPICalled")
        return [text for text in entries if "Performance" not in text] + [str(event) for event in others]
