"""The worked examples of docs/, done in the real window. The tests and the pictures both come from these.

Each function is named after its page, and yields once for each numbered step there. A step that the page
has a picture of yields that picture's name.
"""

from PySide6.QtCore import QPointF


def explanations(user):
    user.menu("File", "Open example", "Computer failure")
    yield
    user.select("Malfunction")
    yield
    user.observe("Computer", "fails")
    yield
    user.observe("Light", "fails")
    yield "editor"


def at_work(user):
    """The README's working model: Project risk, with a choice of contract added."""
    user.window.resize(1500, 860)
    user.menu("File", "Open example", "Project risk")
    user.press("D")
    user.type("Contract: fixed, open\n")
    user.press("Escape", "U")
    user.type("Profit = 750 - if(Contract = fixed, 620, Total cost)\n")
    user.press("Ctrl+0")
    user.move("Profit", QPointF(870, 250))
    user.move("Contract", QPointF(850, 60))
    user.select("Contract")
    user.press("W", "Escape", "Ctrl+0")
    user.observe("Bore hole", "soft")
    user.press("Alt+3")
    yield "at-work"


PAGES = [explanations]
