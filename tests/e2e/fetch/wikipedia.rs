//! `fetch wikipedia`, from a mock of Wikimedia's monthly exports.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Arc, Mutex};

use super::{fetch_with, mock, sha256};
use crate::support::Space;

const WIKI: &str = "/dumps/other/mediawiki_content_current/dewiki/";

struct Mirror {
    space: Space,
    address: String,
    /// By their paths below `WIKI`.
    files: Arc<Mutex<BTreeMap<String, String>>>,
}

impl Mirror {
    fn new() -> Self {
        let files = Arc::new(Mutex::new(BTreeMap::<String, String>::new()));
        let shared = files.clone();
        let address = mock::serve(move |request| {
            let (files, path) = (shared.lock().unwrap(), request.path().strip_prefix(WIKI));
            let link = |file: &String| format!("<a href=\"{0}/\">{0}/</a> 02-Mar-2031 10:04 -\n", &file[..10]);
            match path.map(|path| (path, files.get(path))) {
                Some(("", _)) => mock::response("200 OK", files.keys().map(link).collect::<String>()),
                Some((_, Some(file))) => mock::response("200 OK", file),
                _ => mock::response("404 Not Found", ""),
            }
        });
        Self { space: Space::new(), address, files }
    }

    /// A part for each word.
    fn publish(&self, date: &str, words: &[&str], is_complete: bool) {
        let (mut files, mut list) = (self.files.lock().unwrap(), String::new());
        for (page, word) in words.iter().enumerate() {
            let name = format!("dewiki-{date}-p{page}p{page}.xml.bz2");
            let xml = format!("<mediawiki><page><title>{word}</title><text>Der [[{word}]].</text></page></mediawiki>");
            list += &format!("{}  {name}\n", sha256(xml.as_bytes()));
            files.insert(format!("{date}/xml/bzip2/{name}"), xml);
        }
        files.extend(is_complete.then(|| (format!("{date}/xml/bzip2/SHA256SUMS"), list)));
    }

    fn fetch(&self, language: &str) -> (i32, String) {
        let arguments = format!("wikipedia --language {language} --mirror {}/dumps/", self.address);
        fetch_with(&self.space, &arguments, &[("NO_PROXY", "*")])
    }

    fn words(&self) -> Vec<String> {
        assert_eq!(self.fetch("de").0, 0);
        self.space.run("run lexicon words --corpus data/wikipedia-de --set sentences.language=de --out out");
        self.space.rows("out/words", &["word"]).concat()
    }
}

#[test]
fn the_latest_complete_export_is_a_corpus_and_is_never_mixed_with_the_next() {
    let mirror = Mirror::new();
    mirror.publish("2030-12-01", &["Dachs"], true);
    mirror.publish("2031-01-01", &["Otter", "Biber"], true);
    mirror.publish("2031-02-01", &["Fuchs"], false);
    assert_eq!(mirror.words(), [".", "biber", "der", "otter"]);

    mirror.publish("2031-02-01", &["Fuchs"], true);
    let remove =
        |pages| fs::remove_file(mirror.space.path(&format!("data/wikipedia-de/dewiki-2031-01-01-{pages}.xml.bz2")));
    remove("p0p0").unwrap();
    assert_eq!(mirror.words(), [".", "biber", "der", "otter"]);
    remove("p0p0").and(remove("p1p1")).unwrap();
    assert_eq!(mirror.words(), [".", "der", "fuchs"]);
}

#[test]
fn a_wrong_wiki_a_damaged_part_and_another_dump_in_the_folder_are_named() {
    let mirror = Mirror::new();
    let fails = |language, status, cause| {
        let outcome = mirror.fetch(language);
        assert!(outcome.0 == status && outcome.1.contains(cause), "{outcome:?}");
    };
    fails("../de", 2, "--language");
    fails("xx", 1, "404");
    mirror.publish("2031-01-01", &["Otter"], false);
    fails("de", 1, "SHA256SUMS");
    mirror.publish("2031-01-01", &["Otter"], true);
    mirror.publish("2031-01-01", &["Biber"], false);
    fails("de", 1, "checksum");
    mirror.space.write("data/wikipedia-de/older.xml.bz2", "");
    fails("de", 1, "older.xml.bz2");
}
