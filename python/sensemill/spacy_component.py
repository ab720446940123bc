"""A component for spaCy: `nlp.add_pipe("sensemill", config={"lexicon": "build"})`."""

import itertools
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from sensemill.lexicon import Lexicon

EXTENSIONS = ("sense", "sense_id", "sense_confidence")
SPANS = "sensemill"


@Language.factory("sensemill", assigns=[*(f"token._.{name}" for name in EXTENSIONS), "doc.spans"])
def make_component(nlp: Language, name: str, lexicon: str) -> "SenseTagger":
    return SenseTagger(Lexicon(lexicon))


class SenseTagger:
    """Gives each token the sense of the word or term that it lies in. Each term becomes a span, labelled with its sense."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        for name in EXTENSIONS:
            Token.set_extension(name, default=None, force=True)
            Span.set_extension(name, default=None, force=True)

    def __reduce__(self) -> tuple[type["SenseTagger"], tuple[Lexicon]]:
        # A spawned process must register the extensions too.
        return SenseTagger, (self.lexicon,)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(itertools.islice(remaining, batch_size)):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        tags = self.lexicon.tag([doc.text for doc in docs]).to_dict()
        for doc in docs:
            doc.spans[SPANS] = []
        columns = (tags[name] for name in ("document", "start", "end", "word", "sense", "sense_id", "confidence"))
        for place, start, end, word, *values in zip(*columns):
            doc = docs[int(place)]
            # The two may cut words differently.
            span = doc.char_span(start, end, label=values[0], alignment_mode="expand")
            if span is None:
                continue
            is_term = " " in word
            owners: list[Token | Span] = [*span, span] if is_term else [*span]
            for owner, (name, value) in itertools.product(owners, zip(EXTENSIONS, values)):
                owner._.set(name, value)
            if is_term:
                doc.spans[SPANS].append(span)
