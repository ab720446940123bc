use super::accounting::{SAMPLES, generate};
use super::try_read;
use crate::formats::corpus::{Format, Options};

/// Overwrites a few places of a file, with its own bytes and with others.
fn damage(file: &mut Vec<u8>, rng: &mut fastrand::Rng) {
    let inserts = [
        "\n", "\r", "\t", "\"", "#", ",", "-1", "я", "<", ">", "{{", "]]", "&", "&#0;", "\0", "\x1b", "\u{a0}",
        "\u{200b}", "-\n",
    ];
    for _ in 0..rng.usize(1..6) {
        let (at, from) = (rng.usize(..=file.len()), rng.usize(..=file.len()));
        let new: Vec<u8> = match rng.u8(..8) {
            0 => return file.truncate(at),
            1 => vec![rng.u8(..)],
            2 | 3 => file[from..].iter().copied().take(rng.usize(..20)).collect(),
            _ => rng.choice(inserts).unwrap().into(),
        };
        file.splice(at..file.len().min(at + rng.usize(..3)), new);
    }
}

/// Set `FUZZ_ROUNDS` for a longer run.
#[test]
fn damaged_files_never_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    for (sample, &(format, ..)) in SAMPLES.iter().enumerate().filter(|(_, sample)| sample.0 != Format::Parquet) {
        for seed in 0..rounds {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (mut file, _) = generate(sample, &mut rng);
            damage(&mut file, &mut rng);
            let format = if seed % 7 == 0 { Format::Auto } else { format };
            let options = Options {
                format,
                tokenized: seed % 5 == 0,
                skip_bad: seed % 4 > 0,
                piece_bytes: 200,
                ..Options::default()
            };
            let shards = try_read("a", &file, &options).unwrap_or_default();
            for sentence in shards.iter().flat_map(|parsed| parsed.shard.sentences()) {
                let ends = |at| std::iter::successors(Some(at), |&at| sentence.head(at)).nth(sentence.len()).is_none();
                let is_sound = |at| ends(at) && !sentence.form(at).is_empty() && !sentence.form(at).contains('\0');
                assert!((0..sentence.len()).all(is_sound), "{format:?}, seed {seed}");
            }
        }
    }
}
