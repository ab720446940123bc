import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_the_stubs_fit_the_module(tmp_path):
    check = [sys.executable, "-m", "mypy.stubtest", "sensemill._native"]
    done = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, frame, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "text.txt").write_text("\n\n".join(frame["body"]))
    frame.rename({"topic": "source"}).write_parquet(tmp_path / "articles.parquet")
    done = subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()
