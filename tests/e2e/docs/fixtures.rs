//! Small files under the names that the manual's commands use.

use std::fs;
use std::io::Write;
use std::process::Command;
use std::sync::LazyLock;

use flate2::write::GzEncoder;

use crate::support::Space;
use crate::toy_corpus;

/// The manual's words, in the place of the toy corpus's.
const WORDS: &str = "cobra=snake viper=jaguar lizard=otter turtle=beaver gecko=bank iguana=shore chameleon=okapi \
    tortoise=Sea_Lions rattlesnake=light";

const WORDNET: &str = "synset\tlemmas\thypernyms\tgloss
thing\tthing\t\tan animal or a cup
animal\tanimal|reptile\tthing\ta dog or a cat by the river
dog\tdog|otter|beaver\tanimal\tan animal that chases a cat
cat\tcat|jaguar\tanimal\tan animal that eats a trout
snake\tsnake|python\tanimal\ta long animal
fish\tbass|trout\tanimal\tan animal of the river
river\triver\tthing\twater with a bank
bank\tbank|shore\tthing\tland by a river
cup\tcup\tthing\ta thing to drink from
face\tmug\tthing\tthe face of an animal
fool\tmug\tthing\ta fool
mugful\tmug\tthing\twhat a mug holds
mug\tmug\tcup\ta cup with a handle
";

const LMF: &str = r#"<LexicalResource><Lexicon id="oewn" language="en">
<LexicalEntry id="e"><Lemma writtenForm="python" partOfSpeech="n"/><Sense id="s" synset="snake"/></LexicalEntry>
<Synset id="snake" partOfSpeech="n"/></Lexicon></LexicalResource>"#;

const PAIRS: &str = "otter\tbeaver\t3\notter\tanimal\t2\nbeaver\tanimal\t4\npython\tsnake\t5\nsnake\tanimal\t2\n";

const VECTORS: &str =
    "6 3\notter 1 0.1 0\nbeaver 0.9 0.2 0\nanimal 0.7 0.7 0\npython 0 1 0.1\nsnake 0.1 1 0\nokapi 1 0 1\n";

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

static FILES: LazyLock<Space> = LazyLock::new(|| {
    let space = Space::new();
    let swaps = WORDS.split_whitespace().filter_map(|swap| swap.split_once('='));
    let text = swaps.fold(toy_corpus::text(1, 1500), |text, (toy, word)| text.replace(toy, &word.replace('_', " ")));
    let record = serde_json::json!({ "url": "a", "text": text }).to_string();
    let files: [(&str, Vec<u8>); 16] = [
        ("texts/a.txt general-text/a.txt manuals/a.txt", text.into()),
        ("crawl/a.jsonl.zst", zstd::encode_all(record.as_bytes(), 1).unwrap()),
        ("news.txt.gz", gzip("The farmer fed the python.\n")),
        ("wordnet.tsv", WORDNET.into()),
        ("ontology.obo", "[Term]\nid: A:1\nname: reptile\n".into()),
        ("oewn.xml", LMF.into()),
        ("edges.tsv pairs.tsv isas.tsv synonyms.tsv", PAIRS.into()),
        ("closure.tsv", format!("hyponym\thypernym\tcount\n{PAIRS}").into()),
        ("dt.csv.gz hearst_counts.txt.gz", gzip(PAIRS)),
        (
            "isa.tsv messy.taxo gold_science.taxo TAXI_science.taxo",
            "otter\tanimal\nbeaver\tanimal\npython\tsnake\nsnake\tfood\n".into(),
        ),
        ("terms.txt", "food\nfruit\napple\npear\n".into()),
        ("items.txt", "otter\npython\n".into()),
        ("edits.tsv", "stop\tetc\n".into()),
        ("triples.tsv", "snake\totter\tbeaver\t2\nsnake\tpython\totter\t1\n".into()),
        ("words.vec vectors.bin", VECTORS.into()),
        ("cc.de.300.vec.gz", gzip(VECTORS)),
    ];
    for (names, content) in files {
        names.split(' ').for_each(|name| space.write(name, &content));
    }
    space.run("run lexicon --corpus texts --input wordnet=wordnet.tsv --out build");
    space.run("snapshot out --out build");
    space.run("snapshot wikipedia --out build");
    let part = fs::read_dir(space.path("build/thesaurus")).unwrap().next().unwrap().unwrap();
    fs::copy(part.path(), space.path("thesaurus.parquet")).unwrap();
    space
});

/// A copy of the files, with a `lexicon` build of `texts` in `build`, `out` and `wikipedia`.
pub fn space() -> Space {
    let space = Space::new();
    assert!(Command::new("cp").arg("-a").arg(FILES.path(".")).arg(space.path("")).status().unwrap().success());
    space
}
