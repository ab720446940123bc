//! Stretches a real corpus to any size, with its vocabulary and its word pairs growing as in real text.
//!
//!     cargo bench --no-default-features --features cli --bench stretch -- OUT TIMES FILE...
//!
//! Heaps' law, V = K·n^β, is fitted to the distinct words and the distinct bigrams of the source. Each copy after the
//! first then changes the text just enough to stay on both curves. The slots of words seen once, whose share estimates
//! that of unseen words (Good 1953), go to coined words; other words are swapped for ones that share a context.

use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

use clap::Parser;
use sensemill_base::{Grouped, Interner, Set, Strings};

const LINE_END: u32 = 0;
const WORDS_PER_FILE: usize = 5_000_000;
/// Words more frequent than this share hold the grammar together, and stay.
const FUNCTION_WORD_SHARE: f64 = 5e-4;

#[derive(Parser)]
struct Args {
    /// A folder for the compressed files
    out: PathBuf,
    /// The size of the result, in multiples of the source
    times: f64,
    /// Text files, plain or .zst, with a paragraph a line
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// V = K·n^β, through the counts at a quarter of the source and at its end.
#[derive(Clone, Copy)]
struct Heaps {
    size: f64,
    distinct: f64,
    beta: f64,
}

impl Heaps {
    fn fit(size: usize, at_quarter: usize, at_end: usize) -> Self {
        Self { size: size as f64, distinct: at_end as f64, beta: (at_end as f64 / at_quarter as f64).log(4.0) }
    }

    fn at(self, size: usize) -> usize {
        (self.distinct * (size as f64 / self.size).powf(self.beta)) as usize
    }
}

/// Estimates the number of distinct bigrams from the one in 64 whose hash is lowest.
#[derive(Default)]
struct Bigrams(Set<u64>);

impl Bigrams {
    fn add(&mut self, first: u32, second: u32) {
        let hash = xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&[first, second]));
        if hash >> 58 == 0 {
            self.0.insert(hash);
        }
    }

    fn distinct(&self) -> usize {
        self.0.len() * 64
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Fixed,
    Once,
    Lower,
    Capitalised,
}

struct Stretcher<'a> {
    words: Strings,
    /// How many of them are `Class::Fixed`, and so outside the fitted law.
    fixed_words: usize,
    classes: Vec<Class>,
    /// For each word, every swappable word that followed it.
    followers: Vec<&'a [[u32; 2]]>,
    /// For each swappable word, every word that it followed.
    leaders: Vec<&'a [[u32; 2]]>,
    /// Every use of a coined word so far: drawing from it makes the frequent more frequent.
    coined: Vec<u32>,
    bigrams: Bigrams,
    laws: [Heaps; 2],
    written: usize,
    rng: fastrand::Rng,
}

impl Stretcher<'_> {
    fn vary(&mut self, line: &mut [u32]) {
        let [words_wanted, bigrams_wanted] = self.laws.map(|law| law.at(self.written));
        let swaps = if self.bigrams.distinct() < bigrams_wanted { 0.9 } else { 0.0 };
        // Every sentence changes, or it would be dropped as a repeat.
        let mut unchanged = true;
        for at in 0..line.len() {
            let (before, word) = (at.checked_sub(1).map_or(LINE_END, |before| line[before]), line[at]);
            line[at] = match self.classes[word as usize] {
                Class::Fixed => word,
                Class::Once => self.coin(word, self.words.len() - self.fixed_words < words_wanted),
                class if self.rng.f32() < swaps => self.substitute(word, class).unwrap_or(word),
                class if unchanged => self.follower(before, class).unwrap_or(word),
                _ => word,
            };
            unchanged = unchanged && line[at] == word || self.words[word].ends_with('.');
            self.bigrams.add(before, line[at]);
        }
    }

    /// A word that follows something that this one follows elsewhere, so that its pairs here are likely to be new.
    fn substitute(&mut self, word: u32, class: Class) -> Option<u32> {
        let [leader, _] = *self.rng.choice(self.leaders[word as usize])?;
        self.follower(leader, class)
    }

    fn follower(&mut self, before: u32, class: Class) -> Option<u32> {
        let [_, word] = *self.rng.choice(*self.followers.get(before as usize)?)?;
        (self.classes[word as usize] == class).then_some(word)
    }

    fn coin(&mut self, model: u32, new: bool) -> u32 {
        let word = match self.rng.choice(&self.coined) {
            Some(&earlier) if !new => earlier,
            _ => {
                let mut letters: Vec<char> = self.words[model].chars().collect();
                let middle = letters.len().div_ceil(2);
                letters.splice(middle..middle, [(); 3].map(|()| self.rng.lowercase()));
                self.words.push(&String::from_iter(letters))
            }
        };
        self.coined.push(word);
        word
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let args = Args::parse();
    let (mut words, mut text) = (Interner::from_iter(["\n"]), Vec::new());
    for path in &args.files {
        let file = File::open(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        let is_packed = path.extension().is_some_and(|ending| ending == "zst");
        let file: Box<dyn Read> = if is_packed { Box::new(zstd::Decoder::new(file)?) } else { Box::new(file) };
        for line in BufReader::new(file).lines() {
            text.extend(line?.split_whitespace().map(|word| words.intern(word)).chain([LINE_END]));
        }
    }
    let mut counts = vec![0; words.len()];
    text.iter().for_each(|&word| counts[word as usize] += 1);
    let classify = |(word, &count): (&str, &usize)| match count {
        _ if !word.chars().all(char::is_alphabetic) || count as f64 > FUNCTION_WORD_SHARE * text.len() as f64 => {
            Class::Fixed
        }
        1 => Class::Once,
        _ if word.starts_with(char::is_uppercase) => Class::Capitalised,
        _ => Class::Lower,
    };
    let classes: Vec<Class> = words.iter().zip(&counts).map(classify).collect();

    let (quarter, mut bigrams) = (text.len() / 4, Bigrams::default());
    let [early_bigrams, all_bigrams] = [&text[..quarter], &text[quarter..]].map(|part| {
        part.array_windows().for_each(|&[first, second]| bigrams.add(first, second));
        bigrams.distinct()
    });
    // Punctuation stays glued to words here, so only plain words are fitted.
    let plain_words = |ids: u32| classes[..ids as usize].iter().filter(|&&class| class != Class::Fixed).count();
    let early_words = plain_words(text[..quarter].iter().copied().max().ok_or("the source is empty")?);
    let word_law = Heaps::fit(text.len(), early_words, plain_words(words.len() as u32));
    let laws = [word_law, Heaps::fit(text.len(), early_bigrams, all_bigrams)];
    let fixed_words = words.len() - word_law.distinct as usize;

    let swappable = |pair: &&[u32; 2]| matches!(classes[pair[1] as usize], Class::Lower | Class::Capitalised);
    let pairs: Vec<[u32; 2]> = text.array_windows().filter(swappable).copied().collect();
    let grouped = [0, 1].map(|side| Grouped::new(&pairs, |pair| pair[side]));
    let [followers, leaders] = grouped.each_ref().map(|grouped| {
        let mut by_word = vec![&[][..]; words.len()];
        grouped.groups().for_each(|(word, pairs)| by_word[word as usize] = pairs);
        by_word
    });
    let (words, rng) = (words.into_strings(), fastrand::Rng::with_seed(1));
    let mut stretcher = Stretcher {
        words,
        fixed_words,
        classes,
        followers,
        leaders,
        coined: Vec::new(),
        bigrams,
        laws,
        written: 0,
        rng,
    };

    std::fs::create_dir_all(&args.out)?;
    let (wanted, mut line) = ((args.times * text.len() as f64) as usize, Vec::new());
    let mut lines = text.split(|&word| word == LINE_END).cycle();
    for number in 0..wanted.div_ceil(WORDS_PER_FILE) {
        let file = File::create(args.out.join(format!("part-{number:05}.txt.zst")))?;
        let mut out = BufWriter::with_capacity(1 << 20, zstd::Encoder::new(file, 1)?);
        while stretcher.written < wanted.min((number + 1) * WORDS_PER_FILE) {
            lines.next().unwrap_or_default().clone_into(&mut line);
            if stretcher.written >= text.len() {
                stretcher.vary(&mut line);
            }
            for (at, &word) in line.iter().enumerate() {
                out.write_all(&b" "[..at.min(1)])?;
                out.write_all(stretcher.words[word].as_bytes())?;
            }
            out.write_all(b"\n")?;
            stretcher.written += line.len() + 1;
        }
        out.into_inner().map_err(|error| error.into_error())?.finish()?;
    }
    let reached = [stretcher.words.len() - fixed_words, stretcher.bigrams.distinct()];
    for ((name, law), reached) in ["words", "bigrams"].into_iter().zip(laws).zip(reached) {
        println!("{name}: β = {:.3}; {reached} distinct, and Heaps' law predicts {}", law.beta, law.at(wanted));
    }
    Ok(())
}
