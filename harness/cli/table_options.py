"""The options of a table with people, which `play` and `resume` share."""

from typing import Annotated

import typer

Host = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Where the table for people listens. Default: 127.0.0.1.")
]
Port = Annotated[int | None, typer.Option(metavar="N", min=0, max=65535, help="Its port. Default: a free one.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Print a person's link without opening it.")]
