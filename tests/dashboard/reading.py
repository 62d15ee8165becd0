"""Reading and pressing a page that `open_page` has run."""

import re


def shown(app):
    """The page's prose, as a person sees it."""
    kinds = (app.markdown, app.caption, app.error, app.warning, app.success, app.info)
    text = "\n".join(element.value for kind in kinds for element in kind)
    return re.sub(r"\\(.)", r"\1", text).replace("\u2060", "")


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception, app.exception[0]
    return app
