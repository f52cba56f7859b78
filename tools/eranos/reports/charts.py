"""Rendering bar charts as standalone SVG, which can be saved for a paper."""

from collections.abc import Iterator
from math import ceil

from markupsafe import Markup

from eranos.reports import Chart

# The colours also differ in lightness, for greyscale printing and colour-blind readers.
_COLOURS = ("#14566e", "#e3a52a", "#7fb2c4", "#a82f22")
_TEXT_COLOUR, _AXIS_COLOUR, _GRID_COLOUR = "#1f2529", "#5a6167", "#e4e1da"
_WIDTH = 480
_CHARACTER_WIDTH = 6.6
"""An estimate, since no font metrics are available."""


def render_svg(chart: Chart) -> Markup:
    legend = list(_draw_legend(chart)) if len(chart.series) > 1 else []
    top = 32 if legend else 12
    height, shapes = (
        _draw_vertical_bars(chart, top) if chart.is_vertical else _draw_horizontal_bars(chart, top)
    )
    return Markup(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" '
        'font-family="Helvetica, Arial, sans-serif" font-size="12"><title>{2}</title>{3}</svg>'
    ).format(_WIDTH, height, chart.caption, Markup().join(legend + shapes))


def _draw_vertical_bars(chart: Chart, top: int) -> tuple[int, list[Markup]]:
    left, right, bottom = 50, _WIDTH - 6, top + 200
    ticks = _compute_ticks(chart)
    scale = (bottom - top) / ticks[-1]
    shapes = []
    for tick in ticks:
        y = bottom - tick * scale
        shapes += [
            _draw_line(left, y, right, y, _GRID_COLOUR if tick else _AXIS_COLOUR),
            _draw_text(left - 6, y + 4, tick, "end"),
        ]
    slot = (right - left) / len(chart.categories)
    width = slot * 0.78 / len(chart.series)
    for column, category in enumerate(chart.categories):
        start = left + column * slot
        shapes.append(_draw_text(start + slot / 2, bottom + 16, category))
        for series_index, series in enumerate(chart.series):
            x, length = start + slot * 0.11 + series_index * width, series.values[column] * scale
            shapes.append(_draw_bar(chart, series_index, column, (x, bottom - length, width, length)))
    shapes.append(_draw_text((left + right) / 2, bottom + 36, chart.category_axis))
    axis_label = _draw_text(-(top + bottom) / 2, 13, chart.value_axis)
    return bottom + 44, [*shapes, Markup('<g transform="rotate(-90)">{}</g>').format(axis_label)]


def _draw_horizontal_bars(chart: Chart, top: int) -> tuple[int, list[Markup]]:
    names = [_truncate_label(category) for category in chart.categories]
    thickness = 18 if len(chart.series) == 1 else 13
    slot = thickness * len(chart.series) + 8
    left, right, bottom = 14 + _CHARACTER_WIDTH * max(map(len, names)), _WIDTH - 40, top + slot * len(names)
    ticks = _compute_ticks(chart)
    scale = (right - left) / ticks[-1]
    shapes = []
    for tick in ticks:
        x = left + tick * scale
        shapes += [
            _draw_line(x, top, x, bottom, _GRID_COLOUR if tick else _AXIS_COLOUR),
            _draw_text(x, bottom + 15, tick),
        ]
    for row, name in enumerate(names):
        shapes.append(_draw_text(left - 8, top + (row + 0.5) * slot + 4, name, "end", _TEXT_COLOUR))
        for series_index, series in enumerate(chart.series):
            y, value = top + row * slot + 4 + series_index * thickness, series.values[row]
            middle, end = y + thickness / 2, left + value * scale
            shapes.append(_draw_bar(chart, series_index, row, (left, y, value * scale, thickness - 1)))
            if series.intervals and (interval := series.intervals[row]):
                start, end = (left + bound * scale for bound in interval)
                shapes.append(_draw_line(start, middle, end, middle, "#000"))
                shapes += [_draw_line(x, middle - 4, x, middle + 3, "#000") for x in (start, end)]
            shapes.append(_draw_text(end + 5, middle + 3.5, f"{value:.1f}", "start", _TEXT_COLOUR))
    return bottom + 42, [*shapes, _draw_text((left + right) / 2, bottom + 34, chart.value_axis)]


def _compute_ticks(chart: Chart) -> range:
    maximum = max(
        max([*series.values, *(interval[1] for interval in series.intervals if interval)])
        for series in chart.series
    )
    step = next((step for step in (1, 2, 5, 10) if maximum <= 6 * step), 20)
    return range(0, max(ceil(round(maximum / step, 6)), 1) * step + 1, step)


def _draw_legend(chart: Chart) -> Iterator[Markup]:
    x = 50.0
    for series, colour in zip(chart.series, _COLOURS, strict=False):
        name = _truncate_label(series.name)
        yield Markup('<rect x="{:.1f}" y="5" width="11" height="11" fill="{}"/>').format(x, colour)
        yield _draw_text(x + 16, 15, name, "start", _TEXT_COLOUR)
        x += 34 + _CHARACTER_WIDTH * len(name)


def _truncate_label(name: str) -> str:
    return name if len(name) <= 26 else f"{name[:25]}…"


def _draw_bar(
    chart: Chart, series_index: int, category: int, box: tuple[float, float, float, float]
) -> Markup:
    series = chart.series[series_index]
    tooltip = f"{series.name}, {chart.categories[category]}: {series.values[category]:.1f}%"
    return Markup(
        '<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"><title>{}</title></rect>'
    ).format(*box, _COLOURS[series_index], tooltip)


def _draw_line(x1: float, y1: float, x2: float, y2: float, colour: str) -> Markup:
    line = Markup('<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="{}"/>')
    return line.format(x1, y1, x2, y2, colour)


def _draw_text(
    x: float, y: float, text: object, anchor: str = "middle", colour: str = _AXIS_COLOUR
) -> Markup:
    element = Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>')
    return element.format(x, y, anchor, colour, text)
