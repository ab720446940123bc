"""Prints how many tokens a second spaCy's en_core_web_sm annotates on one core.

It does the work of the `sentences` stage: tokens, sentences, tags, lemmas and dependencies. Named entities are off,
and loading the model is not timed.
"""

import argparse
import itertools
import json
import os
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="plain UTF-8 text, a paragraph a line")
    parser.add_argument("--paragraphs", type=int, default=2000, help="how many to take from the start")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    with args.text.open(encoding="utf-8-sig") as lines:
        paragraphs = list(itertools.islice(filter(None, map(str.strip, lines)), args.paragraphs))
    if not paragraphs:
        parser.error(f"{args.text} holds no text")

    # The numerical libraries read these when they are imported.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", BLIS_NUM_THREADS="1")
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp("The first call is slower than the rest.")
    start = time.process_time()
    tokens = sum(len(doc) for doc in nlp.pipe(paragraphs))
    seconds = time.process_time() - start
    if args.json:
        print(json.dumps({"tokens": tokens, "seconds": seconds, "tokens_per_second": tokens / seconds}))
    else:
        print(f"{tokens / seconds:.0f} tokens/s a core ({tokens} tokens in {seconds:.1f} s of processor time)")


if __name__ == "__main__":
    main()
