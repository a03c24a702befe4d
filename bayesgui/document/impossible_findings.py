"""What the user is told when a finding that they have just entered cannot hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

from PySide6.QtCore import SignalInstance

from bayesgui.analysis.questions.decisions.first_choices import FirstChoices, first_choices
from bayesgui.document.answers import Answer
from bayesgui.document.history import UndoStep
from bayesgui.document.jobs import Jobs
from bayesgui.document.view_state import ViewState
from bayesgui.errors import BayesError
from bayesgui.inference import ImpossibleEvidence
from bayesgui.inference.decisions.order import TooEarly
from bayesgui.model import Network


class _Document(Protocol):
    """The parts of `Document` that are used here. It imports this module, so this cannot import it."""

    network: Network
    jobs: Jobs
    view_state: ViewState

    @property
    def reply_wanted(self) -> SignalInstance: ...

    def apply(self, label: str, edit: Callable[[Network], Network]) -> bool: ...

    def tell(self, message: str) -> None: ...

    def offer(self, text: str, run: Callable[[], object]) -> None: ...

    def refuse(self, error: BayesError) -> None: ...


def entered_by(step: UndoStep, impossible: ImpossibleEvidence) -> bool:
    """Return whether a step left the nodes alone, and entered one of the findings that clash."""
    if step.before.nodes is not step.after.nodes:
        return False
    before, after = step.before.flattened.evidence, step.after.flattened.evidence
    return any(before.get(key) != after[key] for key in impossible.clash)


def refuse_finding(document: _Document, failed: Answer) -> None:
    """Say why a finding was taken back, or offer a way to enter it if it only waits for decisions."""
    assert failed.error is not None
    # The best options could give a hidden belief away.
    if isinstance(failed.error, TooEarly) and not document.view_state.hidden:
        _offer_first_choices(document, failed)
    else:
        _say_not_entered(document, failed.error)


def _say_not_entered(document: _Document, error: BayesError) -> None:
    document.refuse(BayesError(f"{error} The finding was not entered."))


def _offer_first_choices(document: _Document, too_early: Answer) -> None:
    """Offer to make the decisions that a finding waits for, and to enter it, as one undo step."""
    engine = too_early.engine
    assert engine is not None
    network = document.network

    def offer(found: FirstChoices) -> None:
        if document.network is not network or document.view_state.hidden:
            return
        document.tell(f"{too_early.error} {found.in_words(engine.nodes)}")
        edit = partial(replace, evidence=found.evidence)
        document.offer(found.invitation, partial(document.apply, "Decide and observe", edit))
        document.reply_wanted.emit()

    work = partial(first_choices, engine, too_early.network.flattened.evidence)
    failed = partial(_say_not_entered, document)
    document.jobs.submit("first choices", work, offer, failed, "Finding the best options")
