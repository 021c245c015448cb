"""A world on a server."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any, Literal
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import Request, urlopen

from kith._errors import KithError, error_of
from kith._library import encode
from kith._world import DAY, Args, BaseWorld, Part


def connect(url: str, token: str | None = None, timeout: float = 600) -> ServedWorld:
    """The world at a URL such as http://127.0.0.1:8080/v1/worlds/town. `timeout` is in seconds."""
    world = ServedWorld(url, token, timeout)
    world.summary()
    return world


class ServedWorld(BaseWorld):
    """What `connect` gives."""

    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        self.url = url.rstrip("/")
        self._token = token
        self._timeout = timeout
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https") or "/v1/worlds/" not in parts.path:
            raise KithError(f"{url} is not a world's URL, such as http://HOST/v1/worlds/town")

    def _request(self, path: str, query: Args | None = None, body: Args | None = None) -> bytes:
        texts = {k: v if isinstance(v, str) else encode(v) for k, v in (query or {}).items()}
        url = self.url + quote(path) + (f"?{urlencode(texts)}" if texts else "")
        request = Request(url, None if body is None else encode(body))
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token.strip()}")
        try:
            with urlopen(request, timeout=self._timeout) as response:
                return bytes(response.read())
        except HTTPError as error:
            if error.headers.get_content_type() == "application/problem+json":
                raise error_of(json.load(error)) from None
            raise KithError(f"{self.url}: {error}", status=error.code) from None
        except (OSError, HTTPException) as error:
            raise KithError(f"{self.url}: {error}") from error

    def summary(self) -> Any:
        """The world's name, time, speed and counts."""
        return json.loads(self._request(""))

    @property
    def t(self) -> float:
        return float(self.summary()["t"])

    def fork(self, name: str | None = None) -> ServedWorld:
        """A new world on the server, with this one's history. It stays until it is deleted."""
        name = name or f"fork-{uuid.uuid4().hex[:12]}"
        self._request("/forks", body={"name": name})
        return ServedWorld(f"{self.url.rpartition('/')[0]}/{name}", self._token, self._timeout)

    def _advance(self, minutes: float) -> None:
        # A server finishes an advance whose client has gone, so each is a day at most.
        days, rest = divmod(minutes, DAY)
        for _ in range(int(days)):
            self._request("/advance", body={"minutes": DAY})
        if rest:
            self._request("/advance", body={"minutes": rest})

    def _call(self, kind: Literal["input", "look", "view"], name: str, args: Args) -> Any:
        if kind == "input":
            return json.loads(self._request(f"/inputs/{name}", body=args))
        given = {key: value for key, value in args.items() if value is not None}
        return json.loads(self._request(f"/looks/{name}" if kind == "look" else f"/{name}", given))

    def _events(self, filters: Args) -> Iterator[dict[str, Any]]:
        after, last = 0, self.summary()["cursor"]
        while after < last:
            page = json.loads(self._request("/events", {**filters, "after": after}))
            yield from page["events"]
            if page["next"] == after:
                return
            after = page["next"]

    def _download(self, part: Part) -> bytes:
        return self._request(f"/{part}")
