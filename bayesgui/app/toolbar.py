from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar

from bayesgui.analysis.highlights import Mode
from bayesgui.app.actions import TOOLBAR
from bayesgui.widgets.basics import STRETCH, Segmented, holding, label, row

if TYPE_CHECKING:
    from bayesgui.app.window import Window


class Toolbar(QToolBar):
    def __init__(self, window: "Window") -> None:
        super().__init__("Toolbar", movable=False)
        self.setObjectName("Toolbar")
        self._document = document = window.document
        self.toggleViewAction().setVisible(False)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        for action in TOOLBAR:
            if action is None:
                self.addSeparator()
            else:
                self.addAction(window.menus.actions[action])
        self.modes = Segmented(mode.value for mode in Mode)
        self.modes.chosen.connect(lambda index: document.set_mode(list(Mode)[index]))
        self.modes.chosen.connect(lambda: window.canvas.setFocus())
        rest = holding(
            row(
                STRETCH,
                label("Highlight", "muted", wrap=False),
                self.modes,
                STRETCH,
                window.finder,
                spacing=8,
            )
        )
        rest.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(rest)
        self.hide()
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        self.modes.set_index(list(Mode).index(self._document.mode))
