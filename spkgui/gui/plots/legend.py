"""A figure's legend, as markup. It sits beside the plot, where it hides no data."""

import html

from engine.figure import Figure
from engine.words import shortened
from spkgui.gui.looks import Look
from spkgui.gui.plots.canvas import image_levels, series_colours

_SIGNS = {"line": "━━", "dashed": "╍╍", "dots": "●", "marks": "◆", "bars": "■"}
_MOST_ENTRIES = 14


def _sign(sign: str, colour: str) -> str:
    return f'<span style="color: {colour}">{sign}</span>'


def _words(text: str) -> str:
    return html.escape(shortened(text, 44)).replace(" ", "&nbsp;")


def legend(figure: Figure, look: Look) -> str:
    entries = [
        f"{_sign(_SIGNS[series.style], colour)}&nbsp;{_words(series.label)}"
        for series, colour in zip(figure.series, series_colours(figure), strict=True)
        if series.label and series.style in _SIGNS
    ]
    if len(entries) > _MOST_ENTRIES:
        entries[_MOST_ENTRIES:] = [f"and {len(entries) - _MOST_ENTRIES} more"]
    if figure.image:
        low, high = image_levels(figure.image)
        scale = "".join(_sign("█", shade) for shade in look.shades)
        entries.append(f"{_words(figure.image.label)}:&nbsp;{low:.3g}&nbsp;{scale}&nbsp;{high:.3g}")
    return " &nbsp; ".join(entries)
