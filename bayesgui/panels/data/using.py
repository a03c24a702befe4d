"""Stepping through the cases, predicting for them all, and drawing new ones."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QSpinBox

from bayesgui.cases.writing import Rows
from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.inference import Engine, Progress, part_of
from bayesgui.learning.prediction import predicted_rows, simulated_rows
from bayesgui.model import Evidence, Kind
from bayesgui.panels.data.source import DataSection
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.section import Section
from bayesgui.widgets import dialogs
from bayesgui.widgets.basics import STRETCH, button, label, row
from bayesgui.wording import counted, listed, percent_of

# Gives the rows, and what else to say of them.
Work = Callable[[Progress], tuple[Rows, str]]


def _writing_buttons(section: Section, ending: str, prepare: Callable[[], Work]) -> QBoxLayout:
    def write(extension: str, kind: str) -> None:
        document = section.document
        section.refusal.hide()
        try:
            work = prepare()
        except BayesError as error:
            section.refuse(error)
            return
        if (
            path := dialogs.file_to_save(section, document.suggested_path(f" {ending}{extension}"), kind)
        ) is None:
            return
        if document.data.matching and path.resolve() == document.data.matching.records.path:
            section.refuse(
                BayesError(f"{path.name} holds your cases, and is not overwritten. Choose another name.")
            )
            return

        def run(progress: Progress) -> str:
            rows, remark = work(part_of(progress, 0, 2))
            rows.save(path, part_of(progress, 1, 2))
            return f"Wrote {counted(len(rows), 'row')} to {path.name}.{remark}"

        document.jobs.submit(f"write {path}", run, document.tell, section.refuse, f"Writing {path.name}")

    excel = button("Write for Excel…", partial(write, ".xlsx", "Excel workbooks"), "primary")
    return row(excel, button("Write CSV…", partial(write, ".csv", "CSV files")), STRETCH)


class UsingSection(DataSection):
    title = "Predict a target"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.target, self.number, self.sentence = (
            NodePicker(document, "Target"),
            QSpinBox(),
            label(),
        )
        self.number.setKeyboardTracking(False)
        self.number.setAccessibleName("Case")
        self.number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.number.setSpecialValueText("–")
        self._count = label(kind="muted", wrap=False)
        steps = row(
            label("Case", "muted", False),
            self.number,
            self._count,
            STRETCH,
            button("Previous", partial(self.number.stepBy, -1)),
            button("Next", partial(self.number.stepBy, 1)),
        )
        every = label(
            "Or write every case again, with the target's probabilities given its other cells.", "muted"
        )
        self.add(
            self.target, steps, self.sentence, every, _writing_buttons(self, "predictions", self._prepare)
        )
        self.number.valueChanged.connect(self._enter)
        self.target.chosen.connect(self._enter)

    def applies(self) -> bool:
        return super().applies() and bool(self._targets())

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.document.answer

    def refresh(self) -> None:
        self._target, records = self.target.pick_among(self._targets()), self.matching.records
        with QSignalBlocker(self.number):
            self.number.setMaximum(len(records))
        self._count.setText(f"of {len(records):,}")
        beliefs = None if self.document.stale else self.document.answer.posterior(self._target)
        evidence, truth = self._case()
        if beliefs is None or not self.number.value() or evidence != self.document.network.evidence:
            self.sentence.setText(
                "Step through the cases to enter each as the evidence, with the target held back."
            )
            return
        best = int(beliefs.argmax())
        words = (
            f"For line {records.lines[self.number.value() - 1]:,}, "
            f"it predicts {self._target.statement(best)}, at {percent_of(beliefs, best)}."
        )
        if truth is not None:
            words += (
                " That is right."
                if truth == best
                else f" In truth it was {self._target.states[truth]}, at {percent_of(beliefs, truth)}."
            )
        self.sentence.setText(words)

    def _targets(self) -> list[int]:
        return [node.id for node in self.document.network.nodes.values() if node.kind is Kind.CHANCE]

    def _case(self) -> tuple[Evidence, int | None]:
        evidence = dict(self.matching.evidence(max(self.number.value() - 1, 0), self.document.network.nodes))
        held_back = evidence.pop(self._target.id, None)
        return evidence, held_back.state if held_back else None

    def _enter(self) -> None:
        self.refresh()
        if self.number.value():
            self.apply(
                "Enter a case", lambda network: replace(network, evidence=self._case()[0]), gesture="case"
            )
            self.refresh()

    def _prepare(self) -> Work:
        nodes, matching, target = self.document.network.nodes, self.matching, self._target

        def work(progress: Progress) -> tuple[Rows, str]:
            rows, impossible = predicted_rows(nodes, matching, target, progress)
            return (
                rows,
                f" The network cannot give {impossible:,} of them, so those have no prediction."
                * bool(impossible),
            )

        return work


class SimulationSection(Section):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.count, self.seed, self.meaning = QLineEdit("1000"), QLineEdit(placeholderText="any"), label()
        self.count.setAccessibleName("Number of cases")
        self.seed.setAccessibleName("Seed")
        self.seed.setToolTip("The same seed gives the same cases")
        fields = row(label("Cases", "muted", False), self.count, label("Seed", "muted", False), self.seed)
        self.add(self.meaning, fields, _writing_buttons(self, "cases", self._prepare))

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        return self.document.network.nodes, self.document.network.evidence

    def refresh(self) -> None:
        network = self.document.network
        findings = listed(finding.describe(network.nodes[key]) for key, finding in network.evidence.items())
        given = (
            f", given {findings}."
            if findings
            else ". Enter findings or interventions first to draw under those."
        )
        self.meaning.setText(f"Draws cases at random from the network{given}")

    def _prepare(self) -> Work:
        network, count = self.document.network, _whole(self.count.text(), "The number of cases")
        seed = _whole(self.seed.text(), "The seed") if self.seed.text().strip() else None
        return lambda progress: (simulated_rows(Engine(network), network.evidence, count, seed, progress), "")


def _whole(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}|[0-9]{1,3}([,. ][0-9]{3}){1,4}", text.strip()):
        raise BayesError(f"{what} is a whole number, such as 1000.")
    return int(re.sub(r"\D", "", text))
