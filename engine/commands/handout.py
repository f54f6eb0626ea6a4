from pathlib import Path

import click

from engine.commands.shared import PATH, answer, json_option, opened, project_argument, show_progress


@click.command()
@project_argument
@click.argument("target", type=PATH)
@click.option("--to", "colleagues", metavar="NAME", multiple=True, help="A colleague. Repeat it for each.")
@click.option(
    "--overlap",
    metavar="PERCENT",
    type=click.IntRange(0, 100),
    default=100,
    show_default=True,
    help="The novels that everybody gets. The rest is dealt out.",
)
@click.option("--keep-share", is_flag=True, help="Deal a share to yourself too.")
@click.option(
    "--name-chapters",
    metavar="N",
    type=click.IntRange(0),
    default=0,
    help="Sample N chapters in which everybody marks the names without proposals.",
)
@click.option("--with-work", is_flag=True, help="Include everybody's labels, notes, evidence and characters.")
@click.option("--assisted", is_flag=True, help="Let them see suggestions. Otherwise they label blind.")
@click.option("--message", default="", help="What your colleagues read when they open the file.")
@click.option("--seed", default=0, show_default=True, help="Another seed deals otherwise.")
@json_option
def handout(
    path: Path,
    target: Path,
    colleagues: tuple[str],
    overlap: int,
    keep_share: bool,
    name_chapters: int,
    with_work: bool,
    assisted: bool,
    message: str,
    seed: int,
    as_json: bool,
) -> None:
    """Write fresh projects for colleagues. TARGET is a folder or, for one colleague, a .everafter file."""
    if overlap < 100 and len(colleagues) < 2 and not keep_share:
        raise click.UsageError(
            "An overlap needs two annotators. Add --keep-share, or name two colleagues with --to."
        )
    with opened(path) as project:
        shares = project.team.share_out(
            colleagues, overlap=overlap / 100, keep_share=keep_share, name_chapters=name_chapters, seed=seed
        )
        files = project.team.hand_out(
            target, shares, with_work=with_work, assisted=assisted, message=message, progress=show_progress
        )
        novels = project.novels.by_id()
    result = {
        "files": [
            {"file": str(file), "colleague": name or None, "novels": [novels[novel].file for novel in share]}
            for file, (name, share) in zip(files, shares.colleagues.items(), strict=True)
        ],
        "own": [novels[novel].file for novel in shares.own],
        "common": len(shares.common),
        "name_chapters": len(shares.chapters),
    }
    answer(as_json, result, "\n".join([shares.summary, *(f"Wrote {file}." for file in files)]))
