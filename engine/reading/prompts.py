"""All that the language model is told. It is told in English, whatever the novel's language."""

from dataclasses import dataclass

from engine.codebook.questions import AT_ENDING, AT_OPENING, FIRST_QUESTION, Question, capitalised
from store.cache import key_of

# Raise it when the passages or their introductions change, so that novels are read again.
_VERSION = 1
PAGE_TOKENS, APPEARANCE_TOKENS = 640, 100


@dataclass(frozen=True)
class Prompt:
    part: str  # of the novel: AT_ENDING or AT_OPENING
    question: str
    reply: str  # how the model's reply is made to begin
    answers: tuple[tuple[str, ...], ...]  # for each answer, the ways in which the reply may go on

    @property
    def key(self) -> str:
        return key_of(_VERSION, self.part, self.question, self.reply, self.answers)[:12]


HAPPY_OR_SAD = Prompt(
    AT_ENDING,
    "Is the ending happy or sad for the main characters?",
    "The ending of this novel is",
    ((" happy",), (" sad",)),
)


def prompt_for(question: Question) -> Prompt:
    """A question about the whole novel is asked of its first page, which shows the voice and the setting."""
    if (question.wording, question.names) == (FIRST_QUESTION.wording, FIRST_QUESTION.names):
        return HAPPY_OR_SAD
    return Prompt(
        AT_ENDING if question.about == AT_ENDING else AT_OPENING,
        f"{question.wording} Answer {', '.join(question.names[:-1])} or {question.names[-1]}.",
        "Answer:",
        tuple(tuple(sorted({f" {name}.", f" {capitalised(name)}."})) for name in question.names),
    )


def before_page(part: str, names: list[str]) -> str:
    page = f"This is the {'end' if part == AT_ENDING else 'beginning'} of a novel"
    return f"{page} about {' and '.join(names)}:\n\n" if names else f"{page}:\n\n"


def before_appearance(name: str) -> str:
    return f"\n\nEarlier in the novel, this is the last that is told of {name}:\n\n"
