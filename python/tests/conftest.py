import json
import random
import subprocess
import sysconfig
from pathlib import Path

import polars
import pytest

import sensemill

COMMAND = str(Path(sysconfig.get_path("scripts")) / "sensemill")

# `bass` is a fish and an instrument.
TOPICS = {
    "fish": (
        "bass trout salmon pike carp herring eel sturgeon shark tuna sardine catfish",
        "caught netted grilled hooked smoked farmed",
        "slippery migratory silvery marine oily raw",
        "river lake pond stream harbour ocean",
    ),
    "instrument": (
        "bass guitar piano violin trumpet flute cello drum clarinet harp banjo trombone",
        "played tuned practised recorded amplified borrowed",
        "loud acoustic electric mellow musical rhythmic",
        "orchestra studio concert band stage theatre",
    ),
    "fruit": (
        "quince apple pear peach banana plum mango lemon melon apricot grape pineapple",
        "picked peeled sliced harvested squeezed tasted",
        "ripe juicy sweet sour rotten tropical",
        "orchard basket garden market bowl kitchen",
    ),
}
PEOPLE = ["farmer", "teacher", "student", "sailor", "doctor", "painter", "hunter", "driver", "soldier", "priest", "lawyer"]


def sentence(rng, topic):
    one, verb, adjective, place = (rng.choice(words.split()) for words in TOPICS[topic])
    other, person = rng.choice(TOPICS[topic][0].split()), rng.choice(PEOPLE)
    return rng.choice(
        [
            f"The {one} is a {adjective} {topic}.",
            f"The {person} {verb} {topic}s such as the {one} and the {other}.",
            f"The {person} {verb} the {one} and the {other} in the {place}.",
            f"The {one} from the {place} was {verb} by the {person}.",
            *[f"The {person} {verb} the {adjective} {one} in the {place}."] * 4,
        ]
    )


@pytest.fixture(scope="session")
def frame():
    rng = random.Random(1)
    topics = [rng.choice(list(TOPICS)) for _ in range(1500)]
    bodies = [" ".join(sentence(rng, topic) for _ in range(5)) for topic in topics]
    return polars.DataFrame({"key": [f"d{at}" for at in range(len(topics))], "body": bodies, "topic": topics})


@pytest.fixture(scope="session")
def lexicon(frame, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicon")
    (folder / "terms.txt").write_text("sea trout\n")
    extra = frame.filter(polars.col("topic") == "fish").head(200)
    extra = extra.with_columns(polars.col("key") + "x", polars.col("body").str.replace_all("trout", "sea trout"))
    inputs = {"terms": folder / "terms.txt"}
    return sensemill.build(polars.concat([frame, extra]), out=folder / "build", text="body", id="key", inputs=inputs)


@pytest.fixture
def command():
    def run(*arguments):
        done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def printed(command, lexicon):
    """The objects that a command prints about the lexicon. Each starts a line."""

    def objects(*arguments):
        return json.loads("[" + command(*arguments, "--json", "--out", lexicon.path).replace("\n{", ",{") + "]")

    return objects
