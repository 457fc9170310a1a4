"""Who may use the server: only a page or program on this computer that has the key."""

import secrets

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class AccessKeys:
    """The key is never a cookie, since a browser would show that to every other server on this computer."""

    def __init__(self, port: int) -> None:
        self.port, self.key = port, secrets.token_urlsafe(24)
        self.launch_key = secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{port}/?token={self.key}"
        # Other users can read a browser's command line, so the address in it is good for one visit.
        self.launch_address = f"http://{LOOPBACK}:{port}/?token={self.launch_key}"


class Guard:
    def __init__(self, app: ASGIApp, keys: AccessKeys) -> None:
        self._app, self._keys, self._is_launched = app, keys, False
        port = "" if keys.port == 80 else f":{keys.port}"
        self._hosts = (f"{LOOPBACK}{port}", f"localhost{port}")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await (self._instead(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _instead(self, request: Request) -> Response | None:
        """The answer to a request that does not get through."""
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return _refusal(f"This server answers only as {self._hosts[0]}.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal("This server answers only its own page.")
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        given = (request.query_params.get("token") or bearer).encode(errors="replace")
        if not self._is_launched and secrets.compare_digest(given, self._keys.launch_key.encode()):
            self._is_launched = True
            return RedirectResponse(self._keys.address)
        if not secrets.compare_digest(given, self._keys.key.encode()):
            return _refusal("The key is missing or out of date. Open the whole address that textmine serve printed.")
        return None


def _refusal(message: str) -> Response:
    return JSONResponse({"error": message}, 403)
