"""The manual's page for the API runs in a real Jupyter kernel."""

import re

import pytest

from tests.support import ROOT


@pytest.mark.slow
def test_the_examples_run_as_a_notebook(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    cells = re.findall(r"```python\n(.*?)```", (ROOT / "docs/reference/api.md").read_text(), re.DOTALL)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.NotebookClient(notebook, timeout=200, resources={"metadata": {"path": str(tmp_path)}}).execute()
    shown = [output["data"] for cell in notebook.cells for output in cell.outputs if "data" in output]
    assert "<caption>Standings</caption>" in shown[0]["text/html"] and "MyBot" in shown[0]["text/plain"]
    assert any("score_ns" in each.get("text/html", "") for each in shown)
