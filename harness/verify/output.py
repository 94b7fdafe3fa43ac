"""Verifies a run or a file, and writes the findings as they come, for people or as JSON."""

import json
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from harness.common.errors import InputError
from harness.common.text import one_line, plural
from harness.formats.game import Problem
from harness.runs.files import is_run
from harness.verify.file import FileVerifier
from harness.verify.game import Verdict
from harness.verify.run import RunVerifier

Verifier = FileVerifier | RunVerifier


def open_verifier(path: Path, seed_hash: str | None = None) -> Verifier:
    if is_run(path):
        return RunVerifier(path, seed_hash)
    if seed_hash is not None:
        raise InputError(f"--seed-hash is for a run, and {path} is not one. Name the run's folder or its log.jsonl.")
    return FileVerifier(path)


def write_text(verifier: Verifier, out: TextIO) -> int:
    """Writes the findings for people, and returns the number of problems."""
    deals = problems = 0
    for verdict in verifier:
        deals += verdict.has_deal or verdict.has_copied_deal
        problems += len(verdict.problems)
        for findings, kind in ((verdict.problems, ""), (verdict.remarks, "note: ")):
            for line, rule, message in findings:
                board = "" if verdict.board is None else f"board {verdict.board}"
                where = ", ".join(filter(None, (board, verdict.table)))
                place = f"{verifier.path}, line {line}" + (f" ({where})" if where else "")
                print(one_line(f"{place}: {kind}{message} [{rule}]"), file=out)
    for text in verifier.summary():
        print(one_line(text), file=out)
    print(f"Checked {plural(deals, 'deal')}: {plural(problems, 'problem') if problems else 'no problems'}.", file=out)
    return problems


def write_json(verifier: Verifier, out: TextIO) -> int:
    """Writes the findings as JSON, and returns the number of problems. Those of no deal are listed separately."""
    verdicts = iter(verifier)
    first = next(verdicts)  # A file that is refused leaves no half of an object.
    others: dict[str, list[dict[str, Any]]] = {"problems": [], "remarks": []}
    problems, comma = 0, ""
    out.write('{"deals": [')
    try:
        for verdict in chain([first], verdicts):
            problems += len(verdict.problems)
            if verdict.has_deal:
                out.write(f"{comma}\n{json.dumps(_deal_json(verdict))}")
                comma = ","
            else:
                others["problems"] += map(Problem._asdict, verdict.problems)
                others["remarks"] += map(Problem._asdict, verdict.remarks)
    except InputError:  # The file was refused part of the way through.
        out.write("\n], " + json.dumps({"ok": False} | others | {"matches": []})[1:] + "\n")
        raise
    out.write("\n], " + json.dumps({"ok": not problems} | others | verifier.to_json())[1:] + "\n")
    return problems


def _deal_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "board": verdict.board,
        "line": verdict.line,
        "contract": verdict.contract and str(verdict.contract),
        "declarer": verdict.declarer and verdict.declarer.value,
        "tricks": verdict.tricks,
        "score_ns": verdict.score_ns,
        "problems": [problem._asdict() for problem in verdict.problems],
        "remarks": [remark._asdict() for remark in verdict.remarks],
    }
