"""The requests that the page makes. Each checks its parameters and calls one method."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from textmine.errors import InputError, ResourceError, TextmineError
from textmine.report.template import as_json, render_page
from textmine.review.decisions import Decision
from textmine.runtime.progress import Watcher, log, watched_by
from textmine.workbench.session import Session
from textmine.workbench.tasks import describe, notes_of

_LONGEST_BODY = 8_000_000  # bytes; tens of thousands of decisions at once
_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
_Word = Annotated[_Text, StringConstraints(min_length=1)]
_Number = Annotated[int, Field(ge=0, lt=2**40)]
_Few = Annotated[int, Field(ge=0, le=1000)]


class _Change(BaseModel):
    model_config = ConfigDict(extra="ignore")

    term: _Word
    synonym: _Text = ""
    pos: _Text = ""
    decision: Literal["accept", "reject", ""]
    relation: _Text = ""


class Api:
    """A method's parameters come from the path, the query and the JSON body, and are checked by their annotations."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def page(self) -> Response:
        setup = self._session.setup()
        template = Path(__file__).with_name("assets") / "workbench.html"
        page = "".join(render_page(template, has_server=True, title=setup["title"], setup=setup))
        return HTMLResponse(page.encode(errors="replace"))

    def corpus(self) -> Any:
        return self._session.corpus_status()

    def start(self, command: _Word, options: dict[_Word, _Text]) -> Any:
        return self._session.start(command, options).status()

    def status(self, run: str) -> Any:
        return self._session.run(run).status()

    def cancel(self, run: str) -> Any:
        self._session.run(run).task.cancel()
        return self.status(run)

    def section(self, run: str) -> Response:
        return Response(self._session.run(run).task.result.json, media_type="application/json")

    def examples(self, run: str, table: _Word, row: _Number) -> Any:
        return self._session.run(run).task.result.examples(table, row)

    def ranking(self, run: str) -> Any:
        return self._session.run(run).task.result.order(self._session.loading.result.review.decisions())

    def rows_with(self, run: str, word: _Word) -> Any:
        return self._session.run(run).task.result.rows_with(word)

    def word(self, word: _Word) -> Any:
        return self._session.loading.result.words.profile(word)

    def concordance(
        self, word: _Word, sort: Literal["corpus", "left", "right"] = "corpus", offset: _Number = 0, limit: _Few = 100
    ) -> Any:
        return self._session.loading.result.words.concordance(word, sort, offset, limit)

    def document(self, sentence: _Number, before: _Few = 0, after: _Few = 0) -> Any:
        return self._session.loading.result.words.document(sentence, before, after)

    def decisions(self, known: _Text = "") -> Any:
        return self._session.loading.result.review.listing(known)

    def decide(self, changes: list[_Change]) -> Any:
        return self._session.loading.result.review.change([Decision(**dict(change)) for change in changes])

    def groups(self) -> Any:
        return self._session.loading.result.review.groups()

    def split(self, words: list[_Word], leaving: list[_Word], pos: _Text = "") -> Any:
        return self._session.loading.result.review.split(words, leaving, pos)

    def export(self, to: _Word) -> Response:
        with watched_by(watcher := Watcher()):
            content = self._session.loading.result.review.export(to)
        notes = json.dumps([note[:1000] for note in notes_of(watcher)[:10]])
        return Response(content, headers={"Textmine-Notes": notes}, media_type="application/octet-stream")


def make_app(session: Session) -> Starlette:
    api = Api(session)
    routes: list[tuple[str, str, Callable[..., Any]]] = [
        ("GET", "/", api.page),
        ("GET", "/api/corpus", api.corpus),
        ("POST", "/api/runs", api.start),
        ("GET", "/api/runs/{run}", api.status),
        ("POST", "/api/runs/{run}/cancel", api.cancel),
        ("GET", "/api/runs/{run}/section", api.section),
        ("GET", "/api/runs/{run}/examples", api.examples),
        ("GET", "/api/runs/{run}/ranking", api.ranking),
        ("GET", "/api/runs/{run}/word", api.rows_with),
        ("GET", "/api/word", api.word),
        ("GET", "/api/concordance", api.concordance),
        ("GET", "/api/document", api.document),
        ("GET", "/api/decisions", api.decisions),
        ("POST", "/api/decisions", api.decide),
        ("GET", "/api/groups", api.groups),
        ("POST", "/api/groups/split", api.split),
        ("GET", "/api/export", api.export),
    ]
    return Starlette(
        routes=[Route(path, _endpoint(method), methods=[verb]) for verb, path, method in routes],
        exception_handlers={HTTPException: _unknown},
    )


def _endpoint(method: Callable[..., Any]) -> Callable[[Request], Any]:
    checked = validate_call(method)

    def answer(parameters: dict[str, Any]) -> Response:
        outcome = checked(**parameters)
        return outcome if isinstance(outcome, Response) else _json(outcome)

    async def endpoint(request: Request) -> Response:
        try:
            query = {name: value for name, value in request.query_params.items() if name != "token"}
            return await run_in_threadpool(answer, query | await _body(request) | request.path_params)
        except ValidationError as error:
            problem = error.errors()[0]
            return _json({"error": f"Bad parameter '{'.'.join(map(str, problem['loc']))}': {problem['msg']}."}, 400)
        except TextmineError as error:
            return _json({"error": describe(error)}, 500 if isinstance(error, ResourceError) else 400)
        except Exception as error:
            log.exception("The workbench met an unexpected error.")
            return _json({"error": describe(error)}, 500)

    return endpoint


async def _body(request: Request) -> dict[str, Any]:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > _LONGEST_BODY:
            raise InputError(f"A request may have {_LONGEST_BODY:,} bytes at most.")
    try:
        return {**json.loads(content or "{}")}
    except (ValueError, TypeError, RecursionError):
        raise InputError("The body of a request must be a JSON object.") from None


def _json(value: Any, status: int = 200) -> Response:
    return Response(as_json(value).encode(errors="replace"), status, media_type="application/json")


def _unknown(request: Request, error: Exception) -> Response:
    return _json(
        {"error": f"There is no {request.method} {request.url.path} here."}, getattr(error, "status_code", 404)
    )
