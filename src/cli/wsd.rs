mod stream;

use std::fmt::{self, Display, Formatter};
use std::io::{BufRead, BufReader, Cursor, Write};
use std::path::{Path, PathBuf};

use sensemill_base::in_order;
use sensemill_base::{AtPath, Error, Result};
use sensemill_runner::Build;

use self::stream::Piece;
use super::output::{Meter, Output, STANDARD_OUTPUT};
use super::show::list;
use crate::formats::input::open_text;
use crate::lexicon::wsd::{Answer, Disambiguator, Method, Options, Questions};

/// In characters. From here on, all senses are read at once, and progress is shown.
const LONG_TEXT: usize = 1 << 20;
const ANSWERS_AT_ONCE: usize = 500;
/// Ample for most, in JSON.
const BYTES_PER_ANSWER: usize = 700;

/// Choose the sense of one word or of all words in a text, and say why
#[derive(clap::Args)]
pub struct Args {
    /// The text [default: standard input]
    text: Option<String>,
    /// Read the text from this file of plain text, which may be compressed
    #[arg(long, alias = "input", value_name = "FILE", conflicts_with = "text")]
    file: Option<PathBuf>,
    /// Only the uses of this word or term, in any of its forms
    #[arg(long, value_name = "WORD")]
    word: Option<String>,
    /// The folder of a build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How senses are chosen [default: the best that the build's tables allow]
    #[arg(long, value_name = "NAME", conflicts_with = "method")]
    model: Option<Method>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let (source, name): (Box<dyn BufRead + Send>, _) = match (args.text.filter(|text| text != "-"), args.file) {
        (Some(text), _) => (Box::new(Cursor::new(text)), "the text".into()),
        (None, Some(file)) if file.is_dir() => {
            let advice =
                "this is a folder; give one file, or tag a whole corpus with `sensemill run lexicon sense_tags`";
            return Err(Error::bad_file(&file, advice));
        }
        (None, Some(file)) => (Box::new(open_text(&file)?), file),
        (None, None) => (Box::new(BufReader::with_capacity(1 << 16, std::io::stdin())), "standard input".into()),
    };
    let disambiguator = Disambiguator::open(Build::open(&args.out)?, &Options { model: args.model, ..args.options })?;
    let for_people = |answer: &Answer, out: &mut Vec<u8>| write!(out, "{answer}").expect("a vector takes any bytes");
    let spell = if args.output.json { Answer::write_json } else { for_people };
    let (mut meter, mut has_answers) = (None, false);
    let ask = |piece: Piece| Ok((disambiguator.ask(&piece.text, args.word.as_deref())?, piece));
    stream::transform(source, name, ask, |(questions, piece)| {
        if piece.characters_before + piece.text.len() > LONG_TEXT {
            meter.get_or_insert_with(|| Meter::counting("wsd", "lines")).set_position(piece.lines_before as u64);
            args.word.is_none().then(|| disambiguator.expect_long_text()).transpose()?;
        }
        has_answers |= !questions.targets.is_empty();
        print_answers(&disambiguator, &questions, &piece, spell)
    })?;
    match args.word {
        Some(word) if !has_answers => Err(Error::Failed(format!("`{word}` does not occur in the text"))),
        _ => Ok(()),
    }
}

/// The output may be fifty times as long as the text, so it is made in parts that stay in the cache.
fn print_answers(
    disambiguator: &Disambiguator,
    questions: &Questions,
    piece: &Piece,
    spell: fn(&Answer, &mut Vec<u8>),
) -> Result<()> {
    let (parts, mut out) = (questions.parts(ANSWERS_AT_ONCE), std::io::stdout().lock());
    let lines = |index: usize| {
        let mut lines = Vec::with_capacity(parts[index].len() * BYTES_PER_ANSWER);
        for mut answer in disambiguator.answer_part(questions, parts[index])? {
            answer.shift(piece.characters_before, piece.lines_before);
            spell(&answer, &mut lines);
            lines.push(b'\n');
        }
        Ok(lines)
    };
    in_order(parts.len(), lines, |lines| out.write_all(&lines).at(Path::new(STANDARD_OUTPUT)))
}

impl Display for Answer {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} [{}-{}]  ", self.text, self.span.start, self.span.end)?;
        let Some(sense) = self.sense() else { return writeln!(out, "no sense") };
        let others: Vec<String> = self
            .alternatives()
            .iter()
            .map(|(other, confidence)| format!("{} {:.0}%", other.name, confidence * 100.0))
            .collect();
        match self.confidence() {
            _ if others.is_empty() => writeln!(out, "{}  its only sense", sense.name)?,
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
