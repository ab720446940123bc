"""Shows a run's events in a terminal or a notebook, as one line that is written over."""

import json
import sys
import warnings

from sensemill.errors import SensemillWarning


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    def __init__(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._width = 0
        self._built = 0
        self._notes: list[str] = []

    def __call__(self, line: str) -> None:
        match json.loads(line):
            case {"event": "started", "stage": stage}:
                self._write(f"{self._built} stages built; {stage}")
            case {"event": "progress", "stage": stage, "fraction": fraction}:
                self._write(f"{self._built} stages built; {stage} {fraction:.0%}")
            case {"event": "finished"}:
                self._built += 1
            case {"event": "note", "message": message}:
                self._notes.append(message)

    def finish(self, warned: list[str]) -> None:
        """Leaves the count of stages and the notes on the screen."""
        self._write(f"{self._built} stages built")
        if self._is_shown:
            print("", *(note for note in self._notes if note not in warned), sep="\n", file=sys.stderr)
        for message in warned:
            warnings.warn(message, SensemillWarning, stacklevel=3)

    def _write(self, text: str) -> None:
        if self._is_shown:
            print(f"\r{text:<{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)
