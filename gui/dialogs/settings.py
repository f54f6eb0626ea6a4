"""The ending model's settings."""

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QSpinBox

from engine.endings.settings import DEFAULT, MOST_SEGMENTS, PUBLISHED, Settings
from gui.dialogs.common import Dialog
from gui.session import Session
from gui.widgets import STRETCH, button, card, choice, label

_MODELS = {DEFAULT: "Everafter's own model", PUBLISHED: "The published method (Zehe and colleagues, 2016)"}


class SettingsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.front, "Model settings")
        endings = session.project.endings
        self.model = choice("Suggestions come from", _MODELS)
        self.segments = QSpinBox(minimum=2, maximum=MOST_SEGMENTS)
        self.main_segments = QSpinBox(minimum=1, maximum=MOST_SEGMENTS)
        self.negation = QCheckBox("Turn and weaken negated words")
        self.c = QDoubleSpinBox(decimals=3, minimum=0.001, maximum=10_000, singleStep=0.5)
        self.gamma = QDoubleSpinBox(decimals=4, minimum=0.0001, maximum=100, singleStep=0.005)
        form = QFormLayout()
        form.addRow("Segments of a novel (n)", self.segments)
        form.addRow("Of those, in the main section (m)", self.main_segments)
        form.addRow("Negation", self.negation)
        form.addRow("Cost of a misjudged label (C)", self.c)
        form.addRow("Kernel coefficient (γ)", self.gamma)
        self.confirm_with("Retrain", lambda: session.perform(lambda: endings.configure(self._settings())))
        reset = button("The study's values", lambda: self._show(Settings(self.model.currentData())))
        self.buttons.addButton(reset, QDialogButtonBox.ButtonRole.ResetRole)
        published = card(label("The published method", "heading"), form)
        self.arrange(label("Suggestions for the ending come from"), self.model, published, STRETCH)

        def show_what_applies() -> None:
            for each in (published, reset):
                each.setVisible(self.model.currentData() == PUBLISHED)

        self.model.currentIndexChanged.connect(show_what_applies)
        show_what_applies()
        self._show(endings.settings())

    def _show(self, settings: Settings) -> None:
        self.model.setCurrentIndex(self.model.findData(settings.model))
        self.segments.setValue(settings.segments)
        self.main_segments.setValue(settings.main_segments)
        self.negation.setChecked(settings.negation)
        self.c.setValue(settings.c)
        self.gamma.setValue(settings.gamma)

    def _settings(self) -> Settings:
        return Settings(
            self.model.currentData(),
            self.segments.value(),
            self.main_segments.value(),
            self.negation.isChecked(),
            self.c.value(),
            self.gamma.value(),
        )
