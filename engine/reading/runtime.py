"""The language model itself. Only this module and `integers` need the optional libraries."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import safe_open

from engine.errors import Problem
from engine.reading import integers
from engine.reading.prompts import Prompt

_USER = "\0"
# Some templates tell the model the date, and a reading must not depend on it.
_FIXED_DAY = "{% macro strftime_now(form) %}01 January 2027{% endmacro %}"


class LanguageModel:
    """It reads one text piece by piece, and can be asked about it in between. It never writes anything."""

    def __init__(self, folder: Path, exact: bool = False) -> None:
        """`exact` computes in float32, to measure what rounding changes."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        only_data = {"local_files_only": True, "trust_remote_code": False}
        self._tokeniser: Any = transformers.AutoTokenizer.from_pretrained(folder, **only_data)
        if not self._tokeniser.chat_template:
            raise Problem("it has no chat template")
        turn = [{"role": "user", "content": _USER}]
        template = _FIXED_DAY + self._tokeniser.get_chat_template()
        chat = self._tokeniser.apply_chat_template(
            turn, chat_template=template, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        opening, self._closing = (
            self._tokeniser.encode(part, add_special_tokens=False) for part in chat.split(_USER)
        )
        model, report = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype="auto", use_safetensors=True, output_loading_info=True, **only_data
        )
        if report["missing_keys"]:
            raise Problem("some of its weights are missing")
        self._model: Any = model.float() if exact else _made_fast(model, folder)
        self._opened = self._run(opening, None).cache if opening else None
        self.begin()

    def begin(self) -> None:
        """Forget the text so far."""
        self._memory: Any = deepcopy(self._opened)

    def fitting(self, text: str, tokens: int, at_end: bool) -> int:
        """How many letters at the start or end of the text make no more than so many tokens."""
        spans = self._tokenised(text, return_offsets_mapping=True)["offset_mapping"]
        if len(spans) <= tokens:
            return len(text)
        return len(text) - spans[-tokens][0] if at_end else spans[tokens][0]

    def read(self, text: str) -> None:
        self._memory = self._run(self._tokens(text), self._memory).cache

    def ask(self, prompt: Prompt) -> list[float]:
        """The logarithm of each answer's probability as the reply. The question is then forgotten."""
        asked = self._tokens(f"\n\n{prompt.question}") + self._closing + self._tokens(prompt.reply)
        replies = [[tuple(self._tokens(way)) for way in ways] for ways in prompt.answers]
        following: dict[tuple[int, ...], torch.Tensor] = {}

        def chance(reply: Sequence[int]) -> float:
            if (begun := tuple(reply[:-1])) not in following:
                logits = self._run([*asked, *begun], deepcopy(self._memory)).logits
                following[begun] = logits[0, -1].float().log_softmax(0).cpu()
            return float(following[begun][reply[-1]]) + (chance(begun) if begun else 0)

        found = []
        for ways in replies:
            rivals = [way for others in replies if others is not ways for way in others]
            found.append(float(np.logaddexp.reduce([*map(chance, {_telling(way, rivals) for way in ways})])))
        if not np.isfinite(found).all():
            raise Problem("it gives no usable numbers on this computer")
        return found

    def _tokens(self, text: str) -> list[int]:
        return self._tokenised(text)["input_ids"]

    def _tokenised(self, text: str, **options: bool) -> Any:
        # A novel's words must never become the marks that end a turn.
        return self._tokeniser(text, add_special_tokens=False, split_special_tokens=True, **options)

    @torch.inference_mode()
    def _run(self, tokens: list[int], memory: Any) -> Any:
        inputs = torch.tensor([tokens], device=self._model.device)
        return self._model(inputs, cache=memory, use_cache=True, logits_to_keep=1)


def _made_fast(model: Any, folder: Path) -> Any:
    if card := torch.accelerator.current_accelerator(check_available=True):
        try:
            return model.to(card)
        except torch.OutOfMemoryError:
            model = model.cpu()
    if not integers.is_possible():
        return model
    integers.convert(model, partial(_stored, folder))
    return model.float()


def _stored(folder: Path, name: str) -> torch.Tensor | None:
    """Read apart from the loaded model, which would keep in memory all of the file that it has touched."""
    for path in folder.glob("model*.safetensors"):
        with safe_open(path, "pt") as file:
            if name in file.keys():  # noqa: SIM118 (it is no dict)
                return file.get_tensor(name)
    return None


def _telling(reply: tuple[int, ...], rivals: list[tuple[int, ...]]) -> tuple[int, ...]:
    """As much of a reply as tells it from the other answers', so that a long name is no less likely."""
    starts = (reply[:length] for length in range(1, len(reply)))
    return next((start for start in starts if all(rival[: len(start)] != start for rival in rivals)), reply)
