"""Asks a store the same thing through Python, HTTP and the command line."""

import functools
import json
import os
import re
import socket
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import cairn

Call = Callable[[], object]


@dataclass(frozen=True)
class Request:
    """A method of `cairn.Store` with its arguments. A dict among them is a visitor's profile."""

    method: str
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Place:
    binary: Path
    store: Path
    threads: int

    def command(self, name: str, *rest: str) -> list[str]:
        return [str(self.binary), name, str(self.store), "--threads", str(self.threads), *rest]


class Refused(Exception):
    """Holds Cairn's message."""


def as_text(value: object) -> str:
    return ",".join(value) if isinstance(value, list) else str(value)


class Python:
    """Opens the store in the first call, so that a cold time includes that."""

    def __init__(self, place: Place, writes: bool) -> None:
        self.place, self.writes = place, writes
        self.store: cairn.Store | None = None

    def prepare(self, request: Request) -> Call:
        def call() -> object:
            if self.store is None:
                self.store = cairn.open(self.place.store, threads=self.place.threads,
                                        mode="must_exist" if self.writes else "read_only")
            return getattr(self.store, request.method)(*request.arguments, **request.options)
        return call

    def close(self) -> None:
        if self.store is not None:
            self.store.close()


class Http:
    """A server of its own and one connection. Requests are made ahead, and answers not parsed."""

    PATHS = {
        "recommend": "users/{}/recommendations", "predict": "users/{}/predictions/{}",
        "neighbors": "users/{}/neighbors", "ratings_by": "users/{}/ratings",
        "similar": "items/{}/similar", "audience": "items/{}/audience",
        "rate": "users/{}/ratings/{}", "stats": "stats",
    }

    def __init__(self, place: Place, writes: bool) -> None:
        self.server = subprocess.Popen(
            place.command("serve", "--listen", "127.0.0.1:0"), stderr=subprocess.PIPE, text=True,
            env={name: value for name, value in os.environ.items() if name != "CAIRN_TOKEN"})
        notes = ""
        while not (port := re.search(r"http://127\.0\.0\.1:(\d+)", notes)):
            if not (note := self.server.stderr and self.server.stderr.readline()):
                raise RuntimeError(f"the server did not start: {notes}")
            notes += note
        self.socket = socket.create_connection(("127.0.0.1", int(port[1])))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def prepare(self, request: Request) -> Call:
        verb, body = "GET", ""
        if request.arguments and isinstance(request.arguments[0], dict):
            verb, path = "POST", "recommendations"
            body = json.dumps({"profile": request.arguments[0]})
        else:
            ids = (quote(name, safe="") for name in request.arguments[:2])
            path = self.PATHS[request.method].format(*ids)
        if request.method == "rate":
            verb, body = "PUT", json.dumps({"rating": request.arguments[2]})
        if request.options:
            path += "?" + urlencode(request.options, doseq=True).replace("=True", "=true")
        head = f"{verb} /v1/{path} HTTP/1.1\r\nHost: localhost\r\n"
        if body:
            head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        return functools.partial(self.exchange, f"{head}\r\n{body}".encode())

    def receive(self) -> bytes:
        if not (part := self.socket.recv(65536)):
            raise ConnectionError("the server closed the connection")
        return part

    def exchange(self, message: bytes) -> None:
        self.socket.sendall(message)
        answer = self.receive()
        while (head := answer.find(b"\r\n\r\n")) < 0:
            answer += self.receive()
        length = int(answer[:head].lower().partition(b"content-length:")[2].split()[0])
        while len(answer) < head + 4 + length:
            answer += self.receive()
        if not answer.startswith(b"HTTP/1.1 200"):
            raise Refused(answer[head + 4:].decode().strip())

    def close(self) -> None:
        self.socket.close()
        self.server.terminate()
        self.server.communicate()


class CommandLine:
    # A child's peak starts at its parent's, so the parent must be small.
    PEAK = ("import os, sys; child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ); "
            "print(os.wait4(child, 0)[2].ru_maxrss)")

    def __init__(self, place: Place, writes: bool) -> None:
        self.place = place

    def words(self, request: Request) -> list[str]:
        flags = [f"--{name}" if value is True else f"--{name}={as_text(value)}"
                 for name, value in request.options.items()]
        if request.method == "ratings_by":
            return self.place.command("export", f"--user={request.arguments[0]}")
        if request.arguments and isinstance(profile := request.arguments[0], dict):
            entries = [f"{item}={value}" for item, value in profile.items()]
            return self.place.command(request.method, f"--profile={as_text(entries)}", *flags)
        ids = ["--", *map(str, request.arguments)] if request.arguments else []
        return self.place.command(request.method, *flags, *ids)

    def prepare(self, request: Request) -> Call:
        words = self.words(request)

        def call() -> None:
            done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            if done.returncode != 0:
                raise Refused(done.stderr.decode().strip())
        return call

    def peak_bytes(self, request: Request) -> int:
        output = subprocess.check_output([sys.executable, "-S", "-c", self.PEAK,
                                          *self.words(request)], stderr=subprocess.DEVNULL)
        return int(output.split()[-1]) * 1024

    def close(self) -> None:
        pass
