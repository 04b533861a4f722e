"""The style that all figures share, and their files."""

import logging
import textwrap
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from metaverb.io.inputs import get_file_format
from metaverb.io.output import open_output_path
from metaverb.io.unit_fields import describe_pos
from metaverb.io.writers.controls import escape_controls
from metaverb.parts_of_speech import VERB_POS, PosSet

logger = logging.getLogger(__name__)

# In inches: the text width of a one-column page.
WIDTH = 6.5
# Okabe and Ito's colours, which colour-blind readers can tell apart. The markers do the same in greyscale.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P")
MUTED_COLOR = "#555555"

_MAX_LABEL_LENGTH = 36
_NOTE_LINE_LENGTH = 125
_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.06,
    "figure.labelsize": 8,
    "font.size": 8,
    "grid.color": "#E3E3E3",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1,
    "lines.markersize": 4,
    "savefig.bbox": "tight",
    "savefig.dpi": 300,
    "savefig.pad_inches": 0.04,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    # Text stays text: "$" starts no formula, and labels can be selected and edited.
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    # Without the salt and the date, the same results give the same file.
    "svg.hashsalt": "metaverb",
}
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def save_figure(draw: Callable[[], Figure], path: Path) -> None:
    """Call `draw` under the shared style, and write its figure to `path`: .svg, .pdf or .png."""
    file_format = get_file_format(path)
    with (
        matplotlib.style.context(_STYLE, after_reset=True),
        warnings.catch_warnings(record=True, action="always") as caught_warnings,
        open_output_path(path) as temporary_path,
    ):
        draw().savefig(temporary_path, format=file_format, metadata=_METADATA[file_format])
    if file_format != "svg" and any("missing from font" in str(warning.message) for warning in caught_warnings):
        logger.warning("%s: the font lacks some characters of the labels. An .svg file keeps them.", path)


def format_label(text: str, max_length: int = _MAX_LABEL_LENGTH) -> str:
    """Return a user's `text` on one line, with no character that XML forbids, in at most `max_length` characters."""
    text = escape_controls(text).translate({0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD})
    half_length = (max_length - 1) // 2
    # File names often differ only at their end.
    return text if len(text) <= max_length else f"{text[:half_length]}…{text[-half_length:]}"


def add_note(figure: Figure, pos: PosSet, sentences: Iterable[str]) -> None:
    """Write `sentences` in small type below `figure`, after the counted parts of speech `pos` unless they are verbs."""
    sentences = ["" if pos == VERB_POS else f"The units are {describe_pos(pos)}.", *sentences]
    note = textwrap.fill(format_label(" ".join(filter(None, sentences)), 1000), _NOTE_LINE_LENGTH)
    figure.text(0.005, -0.06 / figure.get_figheight(), note, fontsize=6.5, color=MUTED_COLOR, va="top")
