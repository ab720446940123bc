//! The readers of small lists and tables, on files as people save them.

use std::path::Path;

use sensemill_base::Result;

use super::input::files_in;
use super::pairs::read_item_pairs;
use super::substitutes::{answers, probabilities};
use super::taxonomies::read_taxonomy;
use super::terms::read_domain_terms;

pub(super) fn read<T>(reader: impl Fn(&Path) -> Result<T>, text: &str) -> Result<T, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    reader(file.path()).map_err(|error| error.to_string())
}

#[track_caller]
pub(super) fn assert_refused<T>(reader: impl Fn(&Path) -> Result<T>, text: &str, cause: &str) {
    let message = read(reader, text).err().expect("the file is refused");
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_row_that_looks_like_a_header_loses_no_rows() {
    let pairs = [["cat", "dog"], ["sea otter", "seal"], ["first", "second"], ["child", "parent"]];
    for separator in ["\t", ",", ";"] {
        let text = pairs.map(|pair| pair.join(separator)).join("\n");
        assert_eq!(read(read_item_pairs, &text).unwrap(), pairs);
        assert_eq!(read(read_taxonomy, &text).unwrap(), pairs);
    }
    let titled = "Pairs, by me\nWord 1,Word 2\nice\u{a0}cream,cafe\u{301}\n";
    assert_eq!(read(read_item_pairs, titled).unwrap(), [["ice cream", "café"]]);
}

#[test]
fn the_separator_is_the_one_that_most_lines_have() {
    assert_eq!(read(read_item_pairs, "a,b\nc;d,e\nf,g\n").unwrap(), [["a", "b"], ["c;d", "e"], ["f", "g"]]);
    let spaced = read(read_item_pairs, "a b\nc d\n1,000 e\nf g\n").unwrap();
    assert_eq!(spaced, [["a", "b"], ["c", "d"], ["1,000", "e"], ["f", "g"]]);
}

#[test]
fn a_cell_that_is_cut_short_or_missing_is_named() {
    assert_refused(read_taxonomy, "term,parent\nWashington, D.C.,city\n", "line 2: 3 cells under 2 columns");
    assert_refused(read_taxonomy, "term,parent\nanimal,\n,animal\n", "no row has both");
    assert_eq!(read(read_taxonomy, "1\tcat\tpet\n2\t\tpet\n").unwrap(), [["cat", "pet"]]);
    assert_eq!(read(read_taxonomy, "?\tcat\tpet\n2\tdog\tpet\n3\tpet\tanimal\n").unwrap()[0], ["cat", "pet"]);
    assert_eq!(read(read_taxonomy, "Broader;Narrower\npet;cat\n").unwrap(), [["cat", "pet"]]);
    assert_refused(read_taxonomy, "term,count\ncat,3\n", "needs a column `parent`");
    let stopped = read(read_taxonomy, "cat\tpet.\npet\tanimal\nWashington D.C.\tcity\n").unwrap();
    assert_eq!(stopped, [["cat", "pet"], ["pet", "animal"], ["Washington D.C.", "city"]]);
    let guesses = |path: &Path| probabilities::read(path, false);
    assert_refused(guesses, "id,substitute,probability\n1,,0.5\n", "line 2: the row has no `substitute`");
}

#[test]
fn a_list_reads_the_same_in_any_layout() {
    for text in [
        "café\nsea otter\n",
        "Term\r\n\r\ncafe\u{301}\r\n\"sea\u{a0}otter\"\r\n",
        "café,12\nsea otter,3\n",
        "count;word\n12;café\n3;sea otter\n",
    ] {
        assert_eq!(read(read_domain_terms, text).unwrap(), ["café", "sea otter"], "{text:?}");
    }
    assert_eq!(read(read_domain_terms, "word\t9\nnoun\t2\n").unwrap(), ["word", "noun"]);
    assert_eq!(read(read_domain_terms, "1,2-diol\nSoyuz,4\n").unwrap(), ["1,2-diol", "Soyuz,4"]);
}

#[test]
fn substitutes_are_not_taken_for_one_long_answer() {
    let found = read(answers::read, "bright.a 1 :: clever\tsmart\n").unwrap();
    assert_eq!(found[&answers::key("bright.a", "1")], ["clever", "smart"]);
    assert_refused(answers::read, "bright.a 1 :: clever,smart\n", "parted by commas");
    assert_refused(answers::read, "bright.a 1 :: clever\nbright.a 1 :: smart\n", "line 2");
}

#[test]
fn a_folder_stands_for_its_files_without_markers() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("year=1")).unwrap();
    assert!(files_in(folder.path()).is_err());
    let paths = ["part", "year=1/part", "_SUCCESS", ".part.crc"].map(|name| folder.path().join(name));
    paths.iter().for_each(|path| std::fs::write(path, "").unwrap());
    assert_eq!(files_in(folder.path()).unwrap(), paths[..2]);
}
