"""Keep users' text literal: one function for each place that would interpret it."""

import html
import re

_MARKDOWN_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
_AUTOMATIC_MARKUP = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])")
_WORD_JOINER = "\u2060"


def for_markdown(text: str) -> str:
    """For st.write, alerts, widget labels, radio options, tabs, expanders and metrics.

    Links, emoji codes and arrows are recognised after backslashes are removed, so an invisible
    character breaks those up.
    """
    broken = _AUTOMATIC_MARKUP.sub(_WORD_JOINER, " ".join(text.split()))
    return _MARKDOWN_PUNCTUATION.sub(r"\\\1", broken)


def for_plotly(text: str) -> str:
    """For titles, ticks, legends and hover text, which read tags and %{} templates."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def for_html(text: str) -> str:
    return html.escape(text)


def for_spreadsheet(text: str) -> str:
    """For a CSV cell: text that a spreadsheet would run as a formula gets a leading apostrophe."""
    runs = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if runs else text
