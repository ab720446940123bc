//! `taxonomy_terms`: the user's list and the terms of the draft and the pins, or else a build's keywords.

use sensemill_base::{Error, Result};
use sensemill_runner::{Input, Job, OneTask, Part, settings};
use sensemill_table::Table;
use sensemill_text::{Language, Pos};

use crate::build::read_texts;
use crate::formats::taxonomies::read_taxonomy;
use crate::formats::terms::read_domain_terms;
use crate::senses::SenseName;
use crate::taxonomy::tree::Terms;

settings! {
    pub struct Stage {
        /// With no list and no draft: the best nouns and names of the table `keywords` that become the terms.
        keywords: usize = 500 => 1..,
    }
}

pub const DRAFT: Input = Input::files("draft").optional();
pub const PINS: Input = Input::files("pins").optional();

/// The edges of one of the inputs above.
pub fn read_edges(job: &Job, input: Input) -> Result<Vec<[String; 2]>> {
    Ok(job.files(input.name).iter().map(|file| read_taxonomy(&file.path)).collect::<Result<Vec<_>>>()?.concat())
}

pub fn read_terms(job: &Job) -> Result<Terms> {
    Ok(terms_of(read_texts(&job.table("taxonomy_terms")?, ["term"])?.as_flattened()))
}

/// The name "Giants" is no plural of the term "giant".
pub fn is_other_word(sense: &str, terms: &Terms) -> bool {
    SenseName::parse(sense).is_some_and(|it| it.pos == Pos::Propn && !terms.spells(it.word))
}

/// The clues of compounds were weighed on English terms, so those of any language are taken apart as English ones.
fn terms_of(names: &[String]) -> Terms {
    Terms::new(names.iter().map(String::as_str), Language::english())
}

impl OneTask for Stage {
    const NAME: &str = "taxonomy_terms";
    const VERSION: u32 = 3;
    const INPUTS: &[Input] =
        &[Input::files("domain_terms").optional(), DRAFT, PINS, Input::table("keywords").optional()];
    const OUTPUTS: &[&str] = &["taxonomy_terms"];

    fn run(&self, job: &Job, part: &Part) -> Result<()> {
        let lists = job.files("domain_terms").iter().map(|file| read_domain_terms(&file.path));
        let (mut listed, draft) = (lists.collect::<Result<Vec<_>>>()?.concat(), read_edges(job, DRAFT)?);
        if listed.is_empty() && draft.is_empty() {
            let how = "pass --input domain_terms=FILE, such as the CSV of `export glossary`, --input draft=FILE, \
                       or a build that has `keywords`";
            listed = self.best_keywords(
                &job.optional_table("keywords")?.ok_or(Error::Usage(format!("there are no terms: {how}")))?,
            )?;
        }
        let (listed, named) = (terms_of(&listed), [draft, read_edges(job, PINS)?].concat());
        let terms = listed.and(named.as_flattened().iter().map(String::as_str));
        part.rows("taxonomy_terms", &Vec::from_iter(terms.ids())).text("term", |&term| &terms[term]).write()
    }
}

impl Stage {
    fn best_keywords(&self, keywords: &Table) -> Result<Vec<String>> {
        let ranks = keywords.scan(&["rank"], |batch| Ok(batch.int32("rank").to_vec()))?.concat();
        let mut ranked: Vec<(i32, [String; 2])> =
            ranks.into_iter().zip(read_texts(keywords, ["word", "pos"])?).collect();
        ranked.retain(|(_, [_, pos])| matches!(Pos::from_name_or_x(pos), Pos::Noun | Pos::Propn | Pos::X));
        ranked.sort_unstable();
        Ok(ranked.into_iter().take(self.keywords).map(|(_, [word, _])| word).collect())
    }
}
