"""Rendering a report as one HTML page that needs no other file, network or script."""

from base64 import b64encode
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from eranos.formats.output import open_atomic
from eranos.reports import Report, Table
from eranos.reports.charts import render_svg
from eranos.reports.tables import render_latex, render_markdown


def write_html(path: Path, report: Report) -> None:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        svg=render_svg, latex=render_latex, markdown=render_markdown, data_url=_to_data_url
    )
    templates.tests["table"] = lambda exhibit: isinstance(exhibit, Table)
    with open_atomic(path) as file:
        file.write(templates.get_template("page.html").render(report=report, version=version("eranos")))


def _to_data_url(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
