"""Everything that a user can ask for, as data, with a module for each menu.

Menus, toolbar, shortcuts and the finder read this. In the lambdas, `w` is the window in which the user asked.
An entry is greyed while the selection does not suit it, and left out while the model lacks what it controls.
"""

from bayesgui.app.actions.edit import EDIT
from bayesgui.app.actions.evidence import EVIDENCE
from bayesgui.app.actions.file import FILE
from bayesgui.app.actions.layout import LAYOUT
from bayesgui.app.actions.network import NETWORK
from bayesgui.app.actions.questions import ANALYSE, DATA, EXPLAIN
from bayesgui.app.actions.view import HELP, VIEW

MENU_BAR = (FILE, EDIT, NETWORK, EVIDENCE, EXPLAIN, ANALYSE, DATA, LAYOUT, VIEW, HELP)
