//! The glosses and the tagged corpora as lines of content words, and the collocations of the words that are tagged.

use sensemill_base::{Error, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Model;

use super::rows::write_text;
use super::{RELATIONS, SENSES, SYNSETS, TEXT};
use crate::build::resource::read_wordnet;
use crate::formats::sense_tagged::{Document, TaggedWord, key_file_beside, read_corpus};
use crate::wordnet::Wordnet;
use crate::wordnet::text::Cleaner;
use crate::wordnet::wsd::Collocations;

const CORPORA: [&str; 2] = ["glosstag", "semcor"];

settings! { pub struct Stage {} }

impl OneTask for Stage {
    const NAME: &str = "clean_text";
    const VERSION: u32 = 1;
    const INPUTS: &[Input] = &[SYNSETS, SENSES, RELATIONS, corpus(CORPORA[0]), corpus(CORPORA[1])];
    const OUTPUTS: &[&str] = &[TEXT, "synset_collocations"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let wordnet = read_wordnet(|name| job.table(name))?;
        let mut cleaner = Cleaner::new(&wordnet);
        for input in CORPORA {
            let files: Vec<_> = job.files(input).iter().map(|file| file.path.clone()).collect();
            add_corpus(&read_corpus(&files)?, input, &mut cleaner, job)?;
        }
        cleaner.add_other_glosses(Model::english());
        write_text(&cleaner.take_lines(), &wordnet, part)?;
        write_collocations(cleaner.collocations.finish(), &wordnet, part)
    }
}

const fn corpus(name: &'static str) -> Input {
    Input::files(name).optional().with_companion(key_file_beside)
}

fn add_corpus(documents: &[Document], input: &str, cleaner: &mut Cleaner, job: &Job) -> Result<()> {
    for document in documents {
        for sentence in &document.sentences {
            let words: Vec<_> = sentence.iter().map(TaggedWord::word).collect();
            let keys: Vec<&str> = sentence.iter().map(|word| word.key.as_str()).collect();
            cleaner.add_tagged(&words, &keys, document.gloss_of.as_deref());
        }
    }
    let tagged = documents.iter().flat_map(Document::words).filter(|word| !word.key.is_empty()).count();
    match &std::mem::take(&mut cleaner.unknown_keys)[..] {
        [] => {}
        unknown @ [first, ..] if unknown.len() == tagged => {
            return Err(Error::Failed(format!(
                "the lexical resource has no sense key of `{input}`, such as `{first}`"
            )));
        }
        unknown @ [first, ..] => job.note(format!(
            "the resource lacks the sense of {} of the {tagged} tagged words of `{input}`, such as `{first}`; they \
             count as untagged",
            unknown.len()
        )),
    }
    job.go_on()
}

fn write_collocations(
    Collocations { features, mut counts, .. }: Collocations,
    wordnet: &Wordnet,
    part: &Part,
) -> Result<()> {
    let [word_places, feature_places] = [&wordnet.words, &features].map(|strings| strings.sorted().1);
    counts
        .sort_unstable_by_key(|row| (word_places[row.word as usize], feature_places[row.feature as usize], row.synset));
    part.rows("synset_collocations", &counts)
        .ids("word", |row| row.word, |word| &wordnet.words[word])
        .ids("feature", |row| row.feature, |feature| &features[feature])
        .ids("synset", |row| row.synset, |synset| &wordnet.ids[synset])
        .int64("count", |row| row.count.into())
        .write()
}
