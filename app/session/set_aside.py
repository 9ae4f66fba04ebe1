"""The unsaved runs that are in no tab."""

from pathlib import Path

from kinelab.app.session.draft import Draft


class SetAside:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []  # runs that another was opened over, while they need a copy
        self.copies: list[Path] = []  # the recovery copies on offer, of this launch or another, newest first

    def add(self, draft: Draft) -> None:
        if draft.unsaved or draft.copy or draft.restored_from:
            self.drafts.append(draft)

    def take_back(self, draft: Draft) -> None:
        """For a run that is in a tab again."""
        self.drafts = [other for other in self.drafts if other is not draft]
        self.copies = [copy for copy in self.copies if copy != draft.copy]

    def withdraw(self, copy: Path) -> None:
        """Stops offering a recovery copy, which has been restored or discarded."""
        self.copies = [other for other in self.copies if other != copy]
        for draft in [draft for draft in self.drafts if draft.copy == copy]:
            self.drafts.remove(draft)
            draft.copy = draft.copied = None
