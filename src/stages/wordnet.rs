//! The user's lexical resource, as tables of the build.

use sensemill_base::Result;
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_text::Pos;

use crate::build::resource::WORDNET_TABLES;
use crate::formats::resource::{self, Resource};
use crate::wordnet::Wordnet;

const HOW_TO_GET: &str = "give a lexical resource with --input wordnet=PATH: `apt-get install wordnet-base` puts \
                          WordNet in /usr/share/wordnet, and `sensemill fetch wordnet` downloads it";

settings! {
    pub struct Stage {
        /// For WN-LMF or tab files in several languages: the code of the one whose words are kept. Empty keeps them all.
        language: String = String::new(),
    }
}

impl OneTask for Stage {
    const NAME: &str = "wordnet_synsets";
    const VERSION: u32 = 2;
    const INPUTS: &[Input] = &[Input::files("wordnet").or_skip(HOW_TO_GET)];
    const OUTPUTS: &[&str] = &WORDNET_TABLES;

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let files: Vec<_> = job.files("wordnet").iter().map(|file| file.path.clone()).collect();
        let language = Some(self.language.as_str()).filter(|language| !language.is_empty());
        let Resource { wordnet, notes } = resource::read(&files, language)?;
        notes.into_iter().for_each(|note| job.note(note));
        write(&wordnet, part)
    }
}

fn write(wordnet: &Wordnet, part: &Part) -> Result<()> {
    let id = |synset: u32| &wordnet.ids[synset];
    part.rows("wordnet_synsets", &wordnet.synsets().collect::<Vec<_>>())
        .text("synset", |&synset| id(synset))
        .ids("pos", |&synset| wordnet.pos[synset as usize] as u32, Pos::name_at)
        .text("lemmas", |&synset| wordnet.lemmas(synset).collect::<Vec<_>>().join(", "))
        .text("gloss", |&synset| &wordnet.glosses[synset])
        .write()?;
    part.rows("wordnet_senses", &(0..wordnet.senses.len() as u32).collect::<Vec<_>>())
        .ids("synset", |&sense| wordnet.sense(sense).synset, id)
        .text("word", |&sense| &wordnet.words[wordnet.sense(sense).word])
        .text("form", |&sense| &wordnet.forms[sense])
        .text("sense_key", |&sense| &wordnet.keys[sense])
        .int32("rank", |&sense| wordnet.sense(sense).rank as i32)
        .int64("count", |&sense| wordnet.sense(sense).count.into())
        .write()?;
    part.rows("wordnet_relations", &wordnet.pointers)
        .ids("synset", |pointer| pointer.source, id)
        .ids("relation", |pointer| pointer.relation, |relation| &wordnet.relations[relation])
        .ids("target", |pointer| pointer.target, id)
        .write()
}
