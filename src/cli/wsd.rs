pub mod options;
mod source;
mod stream;

use std::fmt::{self, Display, Formatter};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use sensemill_base::AtPath;

use self::options::OptionArgs;
use self::source::lines_of;
use super::choice::some_of;
use super::output::{Meter, Output, STANDARD_OUTPUT};
use super::parse::corpus_of;
use super::show::list;
use crate::{Answer, Error, Lexicon, Method, Passage, Result};

/// In bytes. From here on, all senses are read at once, and progress is shown.
const LONG_TEXT: usize = 1 << 20;
/// Ample for most, in JSON.
const BYTES_PER_ANSWER: usize = 700;

/// Choose the sense of one word or of all words in a text, and say why
#[derive(clap::Args)]
pub struct Args {
    /// The text [default: standard input]
    text: Option<String>,
    /// Read the text from this file, in any format of a corpus
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    file: Option<PathBuf>,
    /// Tag a whole corpus into a table: a file, folder or glob in any format that `run` reads; repeatable
    #[arg(long, value_name = "PATH", requires = "to", conflicts_with_all = ["text", "file", "word", "json"])]
    corpus: Vec<PathBuf>,
    /// The Parquet file for that table
    #[arg(long, value_name = "FILE", requires = "corpus", conflicts_with_all = ["text", "file"])]
    to: Option<PathBuf>,
    /// Add to that table what spoke for each sense
    #[arg(long, requires = "to")]
    reasons: bool,
    /// How to read the corpus, file or input, as for `run`: sentences.column, id_column, format, encoding or skip_bad; repeatable
    #[arg(long, value_name = "sentences.KEY=VALUE", value_parser = super::run::setting, conflicts_with = "text")]
    set: Vec<(String, String)>,
    /// Only the uses of this word or term, in any of its forms
    #[arg(long, value_name = "WORD")]
    word: Option<String>,
    /// The folder of a build, or an exported lexicon
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How senses are chosen [default: the best that the build's tables allow]
    #[arg(long, value_name = "NAME", conflicts_with = "method", value_parser = some_of(Method::chooses_induced_senses))]
    model: Option<Method>,
    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let disambiguator = Lexicon::open(&args.out)?.disambiguator_with(&args.options.with_model(args.model))?;
    if let Some(to) = &args.to {
        let (corpus, meter) = (corpus_of(args.corpus, args.set), Meter::of_bytes("wsd"));
        let summary = disambiguator.tag_corpus(&corpus, to, args.reasons, &|bytes| meter.inc(bytes))?;
        drop(meter);
        _ = write!(std::io::stderr(), "{summary}");
        return Ok(());
    }
    let open = move || match (args.text.filter(|text| text != "-"), args.file) {
        (Some(text), _) => Ok(lines_of(Cursor::new(text), "the text".into())),
        (None, Some(file)) => source::of_file(file, &args.set),
        (None, None) => source::of_standard_input(&args.set),
    };
    let for_people = |answer: &Answer, out: &mut Vec<u8>| write!(out, "{answer}").expect("a vector takes any bytes");
    let spell = if args.output.json { Answer::write_json } else { for_people };
    let spell_all = |answers: Vec<Answer>| {
        let mut lines = Vec::with_capacity(answers.len() * BYTES_PER_ANSWER);
        for answer in answers {
            spell(&answer, &mut lines);
            lines.push(b'\n');
        }
        lines
    };
    let (mut meter, mut read, mut has_answers) = (None, 0, false);
    let parse = |piece: Vec<Passage>| Ok((stream::bytes_of(&piece), disambiguator.parse(piece, args.word.as_deref())?));
    stream::transform(open, parse, |(bytes, questions)| {
        read += bytes;
        if read > LONG_TEXT {
            meter.get_or_insert_with(|| Meter::of_bytes("wsd")).set_position(read as u64);
            args.word.is_none().then(|| disambiguator.expect_long_text()).transpose()?;
        }
        has_answers |= !questions.is_empty();
        let mut out = std::io::stdout().lock();
        disambiguator
            .answer_in_parts(&questions, spell_all, |lines| out.write_all(&lines).at(Path::new(STANDARD_OUTPUT)))
    })?;
    match args.word {
        Some(word) if !has_answers => Err(Error::NoTarget(format!("`{word}` does not occur in the text"))),
        _ => Ok(()),
    }
}

impl Display for Answer {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.document.iter().try_for_each(|document| write!(out, "{document}: "))?;
        write!(out, "{} [{}-{}]  ", self.text, self.span.start, self.span.end)?;
        self.within.iter().try_for_each(|term| write!(out, "in \"{term}\"  "))?;
        self.expansion.iter().try_for_each(|expansion| write!(out, "({})  ", expansion.long))?;
        let Some(sense) = self.sense() else { return writeln!(out, "no sense") };
        let others: Vec<String> = self
            .alternatives()
            .iter()
            .map(|(other, confidence)| format!("{} {:.0}%", other.name, confidence * 100.0))
            .collect();
        match self.confidence() {
            1.0 if others.is_empty() => writeln!(out, "{}  its only sense", sense.name)?,
            sure if others.is_empty() => writeln!(out, "{}  {:.0}%, its only sense", sense.name, sure * 100.0)?,
            0.0 => writeln!(out, "{}  a guess: the context tells nothing", sense.name)?,
            confidence => writeln!(out, "{}  {:.0}%", sense.name, confidence * 100.0)?,
        }
        list(out, "is a", &sense.hypernyms)?;
        list(out, "like", &sense.members)?;
        sense.link.iter().try_for_each(|synset| writeln!(out, "  {:<11}{synset}", "WordNet"))?;
        let features = self.features.iter().map(|clue| format!("{} {:+.2}", clue.feature, clue.weight));
        list(out, "because", &features.collect::<Vec<_>>())?;
        list(out, "and not", &others)
    }
}
