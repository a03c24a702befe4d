"""A random user who writes formulas, and does all the usual things to the nodes that have them."""

from PySide6.QtWidgets import QApplication

from bayesgui.formats import native
from bayesgui.model import Kind, Network
from bayesgui.model.edits.quantities import readers_of_intervals
from tests.support.quantities import with_table, written
from tests.support.random_user import RandomUser

NAMES = ["Price", "Volume", "Cost", "Over", "Market", "New"]
FORMULAS = [
    "12",
    "Normal(5, 1)",
    "{} * 2",
    "{} > 3",
    "sqrt({} - 3)",
    "if(Market = low, 1, {})",
    "{} +",
    "Tri\t",
    "{}[t-1] + 1",
    "total({})",
]
COMMANDS = [
    "Change to: ",
    "Duplicate",
    "Delete",
    "Add child",
    "Add quantity",
    "Reverse",
    "Undo",
    "Redo",
    "Cut",
]
COMMANDS += ["Paste", "Hide numbers", "Add numbers", "Edit formula", "Rename"]


class FormulaUser(RandomUser):
    def __init__(self, user, seed):
        super().__init__(user, seed)
        self._open_model(seed)

    def _open_model(self, seed):
        network = with_table(Network(), "Market", ["low", "middle", "high"], [0.3, 0.5, 0.2])
        lines = [
            "Price | Market = 1; Uniform(2, 4); 5",
            "Volume = 10",
            "Cost = Price * Volume",
            "Over = Cost > 35",
        ]
        self.user.open(written(*lines, network=network))

    def _check(self):
        user = self.user
        user.settle()
        assert not user.document.stale
        nodes = user.network.nodes
        assert len(native.read(native.write(user.network)).nodes) == len(nodes)
        for key in set(nodes.quantities) - set(nodes.constants):
            tables = [each for each in readers_of_intervals(nodes, key) if each.kind is not Kind.DECISION]
            assert nodes.is_graph or len(nodes[key].states) > 1 or not tables

    def _act(self, roll):
        user, rng = self.user, self.rng
        keys = list(user.network.nodes)
        if roll < 0.5 or len(keys) < 2 or user.window.is_covered or QApplication.activePopupWidget():
            super()._act(rng.uniform(0.06, 0.86))
            return
        present = [node.name for node in user.network.nodes.values() if node.name.isascii()]
        formula = rng.choice(FORMULAS).format(
            rng.choice([*present, *present, *NAMES[:2], "New"])
        ) + rng.choice(["", "\n", "\n\n"])
        user.canvas.go_to([rng.choice(keys)])
        if roll < 0.62:
            user.press(rng.choice(["N", "Q", "C", "U", "F2"]))
            user.type(f"{rng.choice(NAMES)} = {formula}")
        elif roll < 0.72:
            user.press("T")
            user.type(formula)
        elif roll < 0.84:
            user.press("A")
            user.type(f"{user.network.nodes[rng.choice(keys)].name[:6].encode('ascii', 'ignore').decode()}\n")
        else:
            commands = [
                found for found in user.window.menus.commands() if found.text.startswith(tuple(COMMANDS))
            ]
            rng.choice(commands).run()
