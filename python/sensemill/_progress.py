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
        self._line = ""
        self._stage = ""
        self._built = 0
        self._notes: list[str] = []

    def __call__(self, line: str) -> None:
        match json.loads(line):
            case {"event": "started", "stage": stage}:
                self._stage = stage
                self._write(f"{self._built} stages built; {stage}")
            # Stages overlap, and the line keeps to one until that ends.
            case {"event": "progress", "stage": stage, "fraction": fraction} if self._stage in ("", stage):
                self._stage = stage
                self._write(f"{self._built} stages built; {stage} {fraction:.0%}")
            case {"event": "finished", "stage": stage}:
                self._stage = "" if stage == self._stage else self._stage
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
        if self._is_shown and text != self._line:
            print(f"\r{text:<{len(self._line)}}", end="", file=sys.stderr, flush=True)
            self._line = text
