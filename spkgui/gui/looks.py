"""The light, dark and projector looks, for widgets and plots alike."""

from dataclasses import asdict, dataclass, replace
from string import Template

from PySide6.QtGui import QColor, QPalette

import resources


@dataclass(frozen=True)
class Look:
    window: str
    surface: str
    border: str
    text: str
    muted: str
    accent: str  # as text on the surface
    filled: str  # behind white text
    tint: str  # behind what is selected
    good: str
    warning: str
    warning_tint: str
    danger: str
    danger_tint: str
    shades: tuple[str, ...]  # of an image, from least to most
    projector: bool = False

    @property
    def axis_pt(self) -> int:
        return 18 if self.projector else 8


LIGHT = Look(
    window="#f2f4f7",
    surface="#ffffff",
    border="#d8dde5",
    text="#1a202a",
    muted="#5c6675",
    accent="#1563ab",
    filled="#1769b5",
    tint="#e0edfa",
    good="#0b7553",
    warning="#8f5a00",
    warning_tint="#fdf1d8",
    danger="#bb2d24",
    danger_tint="#fce5e2",
    shades=("#f7fafd", "#9cc8e8", "#2a7fc0", "#0a2a5e"),
)
DARK = Look(
    window="#15181d",
    surface="#1f232a",
    border="#363d48",
    text="#e7eaef",
    muted="#a1aab8",
    accent="#72b7f2",
    filled="#2273bf",
    tint="#203750",
    good="#55cfa2",
    warning="#f0bb5a",
    warning_tint="#3b3019",
    danger="#ff8d82",
    danger_tint="#45221f",
    shades=("#191d24", "#1d5080", "#4aa3e0", "#f2faff"),
)
PROJECTOR = replace(LIGHT, muted="#39414d", projector=True)


def palette_of(look: Look) -> QPalette:
    palette, role = QPalette(QColor(look.surface), QColor(look.window)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    colours = dict.fromkeys(texts, look.text) | {
        role.Base: look.surface,
        role.AlternateBase: look.window,
        role.ToolTipBase: look.surface,
        role.PlaceholderText: look.muted,
        role.Highlight: look.filled,
        role.Accent: look.filled,
        role.HighlightedText: "#ffffff",
        role.Link: look.accent,
    }
    for part, colour in colours.items():
        palette.setColor(part, QColor(colour))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, QColor("#8a93a1"))
    return palette


def style_sheet_of(look: Look, system_pt: float) -> str:
    base = 14 if look.projector else max(system_pt, 9.5)
    sizes = {
        "base_pt": base,
        "small_pt": 12 if look.projector else base - 1,
        "title_pt": 18 if look.projector else base,
        "lead_pt": 18 if look.projector else base + 2,
        "heading_pt": base * 1.8,
        "reading_pt": base * 1.7,
        "answer_pt": 72 if look.projector else 32,
    }
    template = Template((resources.FOLDER / "themes" / "window.qss").read_text(encoding="utf-8"))
    return template.substitute(asdict(look) | sizes, icons=resources.ICONS.as_posix())
