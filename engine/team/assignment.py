"""What is left to do in a file that was handed out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.characters import sections
from engine.codebook.visibility import HANDOUT
from engine.team.kinds import MESSAGE
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project


@dataclass(frozen=True)
class Assignment:
    unlabelled: int  # novels that lack an answer to some question
    unmarked: list[int]  # the novel of each sampled chapter that is not done
    questions: int = 1
    tags: tuple[str, ...] = ()  # a search has no end that could be counted
    message: str = ""

    @property
    def summary(self) -> str:
        asked = "label the ending of" if self.questions == 1 else f"answer {self.questions} questions about"
        tasks = [f"{asked} {counted(self.unlabelled, 'novel')}"] * bool(self.unlabelled)
        if self.unmarked:
            tasks.append(f"mark the names in {counted(len(self.unmarked), 'chapter')}")
        if self.tags:
            tasks.append(f"look for passages ({', '.join(self.tags)})")
        left = f"Still to do: {' and '.join(tasks)}. Then" if tasks else "All is done. Now"
        task = f"{left} choose Send back, and send the file that it writes. Your work is already saved."
        return f"“{self.message}”\n\n{task}" if self.message else task


def assignment_in(project: Project) -> Assignment | None:
    if not project.store.state.get(HANDOUT):
        return None
    questions = project.codebook.of_novels()
    (done, total), sampled = project.labels.progress(questions), project.store.state.get(sections.SAMPLE, {})
    novels = [novel for novel in project.novels.all() if any(each.hash in sampled for each in novel.volumes)]
    unmarked = [novel.id for novel in novels for part in sections.sections(project, novel) if not part.done]
    tags = tuple(tag.name for tag in project.codebook.of_passages())
    return Assignment(total - done, unmarked, len(questions), tags, project.store.state.get(MESSAGE, ""))
