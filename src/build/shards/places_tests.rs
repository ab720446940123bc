//! `shards` and `shard_pieces` lead from each token back to its document and characters.

use std::ops::Range;
use std::path::{Path, PathBuf};

use sensemill_table::{Rows, Table};
use sensemill_text::Language;

use super::pieces::{Origin, Pieces, place, write_extents, write_placed};
use crate::formats::corpus::{Format, Options, for_each_bundle};

/// Where a token was written.
#[derive(Clone, Debug, PartialEq)]
struct Place {
    /// Its number in the corpus.
    document: u32,
    characters: Range<usize>,
}

/// Each token's form and place, after a trip through both tables.
fn stored_places(files: &[(&str, &str)], options: &Options) -> Vec<(String, Place)> {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<PathBuf> = files.iter().map(|file| folder.path().join(file.0)).collect();
    paths.iter().zip(files).for_each(|(path, file)| std::fs::write(path, file.1).unwrap());
    let paths: Vec<&Path> = paths.iter().map(PathBuf::as_path).collect();
    let part = |table: &str, index: usize| {
        std::fs::create_dir_all(folder.path().join(table)).unwrap();
        (folder.path().join(format!("{table}/{index:06}.parquet")), crate::schemas::named(table).unwrap())
    };
    let (mut shards, mut origins) = (Vec::new(), Vec::new());
    for_each_bundle(&paths, options, |bundle| {
        let origin = |(_, first_line)| Origin { shard: shards.len() as u32, file: String::new(), first_line };
        origins.extend(bundle.origins().into_iter().map(origin));
        let (parsed, (path, schema)) =
            (bundle.read(&paths, options, None, Language::any())?, part("shard_pieces", shards.len()));
        shards.push(parsed.shard);
        write_extents(Rows::new(path, schema, &parsed.extents))
    })
    .unwrap();
    let open = |table| Table::open(&folder.path().join(table)).unwrap();
    let (path, schema) = part("shards", 0);
    write_placed(Rows::new(path, schema, &place(&origins, &open("shard_pieces")).unwrap()), "xx").unwrap();
    let mut found = Vec::new();
    for (index, shard) in shards.iter().enumerate() {
        let places = Pieces::read(&open("shards"), open("shard_pieces")).unwrap().places(index, shard).unwrap();
        assert_eq!(places.characters.len(), shard.tokens.len());
        let documents = shard.spans.iter().zip(places.documents).flat_map(|(span, it)| span.range().map(move |_| it));
        let places = documents.zip(places.characters).map(|(document, characters)| Place { document, characters });
        found.extend(shard.tokens.iter().map(|&token| shard.types.forms[token].to_owned()).zip(places));
    }
    found
}

fn slice(documents: &[String], place: &Place) -> String {
    let Range { start, end } = place.characters;
    documents[place.document as usize].chars().take(end).skip(start).collect()
}

#[test]
fn offsets_slice_each_token_out_of_its_document() {
    let words = ["otter", "ﬁrst", "🦦", "cafe\u{301}", "выдра", "well-known", "(eels)", "swam.", "It", "a\u{ad}b"];
    let gaps = [" ", " ", " ", "  ", "\t", "\r\n", "\n  ", " \u{200b} "];
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut document = |_| {
            let word = |_| [rng.choice(words).unwrap(), rng.choice(gaps).unwrap()].concat();
            format!(" {}end", (0..seed * 5).map(word).collect::<String>())
        };
        let documents: Vec<String> = (0..6).map(&mut document).collect();
        let records = documents[2..4].iter().map(|text| format!("{}\n", serde_json::json!({ "text": text })));
        let (blocks, records) =
            (format!("\u{feff}\r\n{}", documents[..2].join("\r\n \r\n")), records.collect::<String>());
        let table = format!("text,n\n\"{}\",1\n\"{}\",2\n", documents[4], documents[5]);
        let piece_bytes = if seed % 3 == 0 { 1 << 20 } else { 100 };
        let options = |format| Options { format, tokenized: seed % 2 == 0, piece_bytes, ..Options::default() };
        let cases = [
            (vec![("a", &*blocks), ("b", &*documents[2])], Format::Text, &documents[..3]),
            (vec![("a", &*documents[0]), ("b", &*documents[1])], Format::Wrapped, &documents[..2]),
            (vec![("a.jsonl", &*records), ("b.csv", &*table)], Format::Auto, &documents[2..]),
        ];
        for (files, format, documents) in cases {
            let places = stored_places(&files, &options(format));
            assert_eq!(places.iter().filter(|(form, _)| form == "end").count(), documents.len());
            for (form, place) in places {
                assert_eq!(slice(documents, &place), form, "{format:?}, seed {seed}");
            }
        }
    }
}

#[test]
fn offsets_count_the_markup_that_was_removed() {
    let text = "<p>🦦 caf&eacute;<br /><br />\x1b[1mAT&amp;T</b> <i>ot</i>ters<sup>2</sup> &lt;\r\nend";
    let places = stored_places(&[("a.jsonl", &serde_json::json!({ "text": text }).to_string())], &Options::default());
    let (forms, written): (Vec<_>, Vec<_>) =
        places.iter().map(|(form, place)| (form.as_str(), slice(&[text.into()], place))).unzip();
    assert_eq!(forms, ["🦦", "café", "AT&T", "otters", "<", "end"]);
    assert_eq!(written, ["🦦", "caf&eacute;", "AT&amp;T", "ot</i>ters", "&lt;", "end"]);
}

#[test]
fn offsets_of_markup_and_tokens_count_the_extracted_text() {
    let page = "<h1>Top</h1><p>Ötters   <b>swim</b>.<p>They eat.";
    let vertical = "<s>\nSeals\tNNS\tseal\n<g/>\n!\tSENT\t!\n</s>\n<doc>\n<s>\nÉels\tNNS\téel\ngo\tVV\tgo\n</s>\n<s>\nOn\tIN\ton\n</s>\n";
    let extracted = ["Ötters swim.\nThey eat.\n", "Seals!\n", "Éels go\nOn\n"].map(String::from);
    let places = stored_places(&[("a.html", page), ("b.vert", vertical)], &Options::default());
    assert_eq!(places.len(), 11);
    places.iter().for_each(|(form, place)| assert_eq!(&slice(&extracted, place), form));
}
