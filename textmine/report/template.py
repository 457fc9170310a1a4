"""A page that holds its own scripts and styles, and may load no others. The report and the workbench are such pages."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2

ASSETS = Path(__file__).with_name("assets")
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def render_page(template: Path, *, has_server: bool = False, **values: Any) -> Iterator[str]:
    """Fill a template in. Its script has the template's name, and so has its style sheet, if it has one of its own."""
    loader = jinja2.FileSystemLoader([template.parent, ASSETS])
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    styles = (ASSETS / "style.css", template.with_suffix(".css"))
    return templates.get_template(template.name).generate(
        version=import_module("textmine").__version__,
        script="\n".join(_modules(template.with_suffix(".js").resolve(), set())),
        style="\n".join(path.read_text("utf-8") for path in styles if path.exists()),
        connects="'self'" if has_server else "'none'",
        as_data=lambda value: as_json(value).replace("<", "\\u003c"),  # so that no text can close its script element
        allowed=_allowed,
        **values,
    )


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def _modules(path: Path, seen: set[Path]) -> Iterator[str]:
    """A module after those that it imports. They end up in one scope, so no two may declare the same name."""
    if path not in seen:
        seen.add(path)
        source = path.read_text("utf-8")
        for imported in _IMPORT.findall(source):
            yield from _modules((path.parent / imported).resolve(), seen)
        yield _EXPORT.sub("", _IMPORT.sub("", source))


def _allowed(source: str) -> str:
    """How the Content-Security-Policy names the one script, and the one style sheet, that may run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
