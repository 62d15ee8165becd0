"""Reading and pressing a page that `open_page` has run."""

import re
from xml.etree import ElementTree

import pandas as pd


def shown(app):
    """The page's prose, as a person sees it."""
    kinds = (app.markdown, app.caption, app.error, app.warning, app.success, app.info)
    text = "\n".join(element.value for kind in kinds for element in kind)
    return re.sub(r"\\(.)", r"\1", text).replace("\u2060", "")


def tables(app):
    """The page's plain tables, with each cell as text."""
    bodies = [element.proto.body for element in app.get("html")]
    found = [
        ElementTree.fromstring(body) for body in bodies if body.startswith('<div class="plain')
    ]
    grids = [[[cell.text or "" for cell in row] for row in table.iter("tr")] for table in found]
    return [pd.DataFrame(rows, columns=header) for header, *rows in grids]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception, app.exception[0]
    return app
