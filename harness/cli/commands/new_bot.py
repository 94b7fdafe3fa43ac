from pathlib import Path
from typing import Annotated

import typer


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder, which gives the bot its name.")],
    lang: Annotated[str, typer.Option(metavar="LANGUAGE", help="python, go, node, java or rust.")] = "python",
) -> None:
    """Write a small bot that plays at once, in the language of your choice."""
    import shlex

    from harness.starters import DECISIONS, language_named, write_starter
    from harness.text import one_line

    language = language_named(lang)
    name = write_starter(language, folder)
    # A bare word could be taken for a house robot, or for NAME=SPEC.
    path = str(folder) if folder.is_absolute() or folder.parts[:1] in ((), ("..",)) else f"./{folder}"
    spec = one_line(shlex.quote(path))
    print(f"Wrote {name}. Its two decisions are in {one_line(str(folder / DECISIONS[language]))}. Next:\n")
    print(f"  bridge-harness check {spec}\n  bridge-harness match {spec} beginner")
