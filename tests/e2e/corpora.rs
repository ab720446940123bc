//! Corpus formats, shards, repeated sentences and languages.

mod small_files;

use std::io::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, Date32Array, Int64Array, LargeStringArray, RecordBatch, StructArray};
use sensemill_table::Table;
use sensemill_text::{Link, Pos, Relation, Shard};

use crate::support::Space;
use crate::toy_corpus;

pub fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// Damages a sample in a few places, with its own bytes and with others.
pub fn mutated(sample: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let inserts =
        ["\n", "\t", "\"", "#", ":", ",", "0", "-1", "1e99", "я", "<", ">", "{{", "}}", "[[", "]]", "&", "_", "\0"];
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(1..6) {
        let at = rng.usize(..=bytes.len());
        let (end, from) = (bytes.len().min(at + rng.usize(..3)), rng.usize(..sample.len()));
        match rng.u8(..8) {
            0 => bytes.truncate(at),
            1 => drop(bytes.splice(at..end, [rng.u8(..)])),
            2 | 3 => drop(bytes.splice(at..end, sample[from..].iter().copied().take(rng.usize(..20)))),
            _ => drop(bytes.splice(at..end, rng.choice(inserts).unwrap().bytes())),
        }
    }
    bytes
}

/// How many mutations of each sample to try; set `FUZZ_ROUNDS` for a longer run.
pub fn fuzz_rounds() -> u64 {
    std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap())
}

/// Decoded as docs/tables.md describes them.
fn shards(space: &Space) -> Vec<Shard> {
    let [sentences, types] = ["out/sentences", "out/token_types"].map(|name| Table::open(&space.path(name)).unwrap());
    let read = |index| {
        let mut shard = Shard::default();
        for batch in types.part(index).batches(&["form", "word", "pos"]).map(Result::unwrap) {
            for row in 0..batch.len() {
                let [form, word, pos] = ["form", "word", "pos"].map(|column| batch.text(column).get(row));
                shard.types.push(form, if word.is_empty() { form } else { word }, Pos::from_name_or_x(pos));
            }
        }
        for batch in
            sentences.part(index).batches(&["line", "document", "tokens", "heads", "relations"]).map(Result::unwrap)
        {
            for row in 0..batch.len() {
                let units =
                    |column| batch.bytes(column).value(row).as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit));
                shard.tokens.extend(units("tokens").map(u32::from));
                shard.links.extend(units("heads").zip(batch.bytes("relations").value(row)).map(|(head, &relation)| {
                    Link {
                        head_offset: head as i16,
                        relation: Relation::ALL[usize::from(relation % 128)],
                        space_after: relation < 128,
                    }
                }));
                shard.documents.push(batch.text("document").get(row));
                shard.end_sentence(batch.int32("line")[row] as u32);
            }
        }
        shard
    };
    (0..sentences.part_count()).map(read).collect()
}

/// Each sentence's document, line in its file, and text.
fn sentences(space: &Space) -> Vec<(String, u32, String)> {
    let (shards, mut found) = (shards(space), Vec::new());
    let mut spans = shards.iter().flat_map(|shard| shard.spans.iter().map(move |span| (shard, span)));
    for piece in space.rows("out/shards", &["first_line", "shard_line", "sentences"]) {
        let [first_line, shard_line, count] = [0, 1, 2].map(|column| piece[column].parse::<u32>().unwrap());
        for (shard, span) in spans.by_ref().take(count as usize) {
            let text = shard.sentence(span).text(0..span.range().len());
            found.push((shard.document(span).to_owned(), first_line + span.line - shard_line, text));
        }
    }
    found
}

/// Documents of three sentences each, in every format that has running text, by file name.
fn running_formats(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let lines: Vec<&str> = text.lines().collect();
    let documents: Vec<String> = lines.chunks(3).map(|sentences| sentences.join("\n")).collect();
    let each = |head: &str, write: &dyn Fn(usize, &str) -> String| {
        documents.iter().enumerate().fold(head.to_owned(), |all, (id, text)| all + &write(id, text)).into_bytes()
    };
    let page = |id, text: &str| {
        let markup =
            text.replace("The ", "''The'' ").replace(" the ", " [[article|the]]{{sfn|x}} ").replace('\n', "\n\n");
        format!(
            "<page><title>T</title><ns>0</ns><id>{id}</id><revision><id>7</id><text>{markup}&lt;ref&gt;a&lt;/ref&gt;</text></revision></page>\n"
        )
    };
    let ids = Arc::new(Int64Array::from_iter_values(0..documents.len() as i64));
    vec![
        ("a.txt", each("", &|_, text| format!("{text}\n\n"))),
        ("windows.txt", each("\u{feff}", &|_, text| format!("{text}\n\n").replace('\n', "\r\n"))),
        ("a.jsonl", each("", &|id, text| format!("{}\n", serde_json::json!({"id": id, "text": text})))),
        ("a.csv", each("A title\r\nid;Text\r\n", &|id, text| format!("{id};\"{text}\"\r\n"))),
        ("a.tsv", each("text\tid\n", &|id, text| format!("\"{text}\"\t{id}\n"))),
        ("a.parquet", parquet(vec![("id", ids), ("text", Arc::new(LargeStringArray::from(documents.clone())))])),
        ("a.xml", [each("<mediawiki>\n", &page), b"</mediawiki>\n".to_vec()].concat()),
        ("leipzig.txt", each("", &|id, text| text.lines().map(|line| format!("{id}\t{line}\n")).collect())),
    ]
}

fn compressed(text: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    gzip.write_all(text).and_then(|()| bzip2.write_all(text)).unwrap();
    let (zstd, xz) = (zstd::encode_all(text, 1).unwrap(), liblzma::encode_all(text, 1).unwrap());
    vec![("a.gz", gzip.finish().unwrap()), ("a.bz2", bzip2.finish().unwrap()), ("a.zst", zstd), ("a.xz", xz)]
}

fn wrapped(text: &str) -> Vec<u8> {
    let mut out = String::new();
    for paragraph in text.lines().collect::<Vec<_>>().chunks(6) {
        let mut width = 0;
        for word in paragraph.iter().flat_map(|sentence| sentence.split(' ')) {
            width = if width + word.len() >= 70 { 0 } else { width };
            out.extend([if width == 0 { "\n" } else { " " }, word]);
            width += word.len() + 1;
        }
        out.push('\n');
    }
    out.into_bytes()
}

fn assert_one_thesaurus(files: Vec<(&str, Vec<u8>)>, settings: &str) {
    let (space, mut first) = (Space::new(), None);
    for (name, content) in files {
        space.write(name, content);
        space.run(&format!("run lexicon thesaurus --corpus {name} --out out {settings}"));
        let rows = space.rows("out/thesaurus", &["word", "pos", "neighbor", "score"]);
        assert!(rows.len() > 500 && *first.get_or_insert(rows.clone()) == rows, "{name}");
    }
}

#[test]
fn the_same_text_in_every_format_gives_the_same_thesaurus() {
    let text = toy_corpus::text(2, 1200);
    let others = [("wrapped.txt", wrapped(&text))];
    let files = [running_formats(&text), compressed(text.as_bytes()), others.into()].concat();
    assert_one_thesaurus(files.clone(), "");
    // Formats are cut into shards at other places, and a phrase recurs only within one.
    assert_one_thesaurus(files, "--set sentences.shard_bytes=20000 --set multiwords.compounds=false");
}

#[test]
fn the_same_tokens_in_every_format_give_the_same_thesaurus() {
    let text = toy_corpus::text(2, 1200).replace('.', " .");
    let each = |before: &str, write: &dyn Fn(usize, &str) -> String, after: &str| {
        let sentence = |line: &str| line.split(' ').enumerate().map(|(at, form)| write(at, form)).collect::<String>();
        text.lines().map(|line| format!("{before}{}{after}", sentence(line))).collect::<String>().into_bytes()
    };
    let columns = [
        ("conllu", each("", &|at, form| format!("{}\t{form}\t_\tX\t_\t_\t{at}\tdep\t_\t_\n", at + 1), "\n")),
        ("vertical", each("<s>\n", &|_, form| format!("{form}\tNN\tx\n"), "</s>\n")),
    ];
    assert_one_thesaurus(
        [running_formats(&text), columns.into()].concat(),
        "--set sentences.tokenized=true --set sentences.shard_bytes=20000",
    );
}

#[test]
fn sentences_keep_their_documents_ids_and_lines_across_shards() {
    let (space, text) = (Space::new(), toy_corpus::text(3, 150));
    // The line at which document 0 starts, and the lines that each document takes.
    let layouts = [("a.jsonl", 1, 1), ("a.csv", 3, 3), ("a.tsv", 2, 3), ("a.parquet", 1, 1), ("a.xml", 2, 5)];
    running_formats(&text).into_iter().for_each(|(name, content)| space.write(name, content));
    for (name, first, step) in layouts {
        let settings = "--set sentences.id_column=id --set sentences.shard_bytes=1024";
        let report = space.run(&format!("run lexicon sentences --corpus {name} --out out {settings}")).stdout;
        let expected =
            (0..).zip(text.lines()).map(|(at, line)| ((at / 3).to_string(), first + at / 3 * step, line.into()));
        assert_eq!(sentences(&space), expected.collect::<Vec<_>>(), "{name}");
        assert!(report.contains("50 documents, 150 sentences") && shards(&space).len() > 3, "{name}: {report}");
    }
}

/// Each token of the first sentence as `word/POS/relation/head`.
fn annotation(content: &str) -> (String, String) {
    let space = Space::new();
    space.write("corpus", content);
    space.run("run lexicon sentences --corpus corpus --out out");
    let shard = &shards(&space)[0];
    let sentence = shard.sentence(&shard.spans[0]);
    let token = |at| {
        let head = sentence.head(at).map_or("", |head| sentence.form(head));
        format!("{}/{}/{}/{head}", sentence.word(at), sentence.pos(at), sentence.relation(at))
    };
    let tokens: Vec<String> = (0..sentence.len()).map(token).collect();
    (format!("{}: {}", shard.document(&shard.spans[0]), sentence.text(0..sentence.len())), tokens.join(" "))
}

const CONLLU: &str = "# newdoc id = d1\n# text = Otters don't.\n1\tOtters\tOtter\tPROPN\t_\t_\t2\tnsubj:outer\t_\t_\n\
    2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\tdo\tdo\tVERB\t_\t_\t0\troot\t_\t_\n3\tn't\tnot\tPART\t_\t_\t2\tadvmod\t_\t_\n\
    3.1\tswim\tswim\tVERB\t_\t_\t_\t_\t_\t_\n4\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_\n";
const VERTICAL: &str = "<text id=\"ukwac:a&amp;b\">\n<s>\nOtters\tNNS\totter\nswam\tVVD\tswim\n12\tCD\t@card@\n<g/>\n.\tSENT\t.\n</s>\n</text>\n";

fn depcc() -> String {
    let words = "Otters otter NNS 2 nsubj|are be VBP 2 aux|swimming swim VBG 2 ROOT|out out IN 2 prep|of of IN 3 pcomp|\
        dens den NNS 4 pobj|and and CC 5 cc|holes hole NNS 5 conj|to to TO 7 prep|Wales Wales NNP 8 pobj";
    let line = |(id, word): (usize, &str)| {
        let [form, lemma, tag, head, label] = word.split(' ').collect::<Vec<_>>()[..] else { unreachable!() };
        format!("{id}\t{form}\t{lemma}\t{tag}\t{tag}\t\t{head}\t{label}\t_\tO\n")
    };
    "# newdoc\turl = http://a.example/?b=c\ts3 = s3://d\n\n".to_owned()
        + &words.split('|').enumerate().map(line).collect::<String>()
}

#[test]
fn tags_and_parses_are_used_as_they_come() {
    let parse = "otter/PROPN/nsubj/do do/VERB/root/ not/PART/advmod/do ./PUNCT/punct/do";
    assert_eq!(annotation(CONLLU), ("d1: Otters don't.".into(), parse.into()));
    let tags = "otter/NOUN/dep/ swim/VERB/dep/ 12/NUM/dep/ ./PUNCT/dep/";
    assert_eq!(annotation(VERTICAL), ("ukwac:a&b: Otters swam 12.".into(), tags.into()));
}

#[test]
fn stanford_dependencies_become_universal() {
    let (text, parse) = annotation(&depcc());
    assert!(text.starts_with("http://a.example/?b=c: Otters are"), "{text}");
    let expected = "otter/NOUN/nsubj/swimming be/AUX/aux/swimming swim/VERB/root/ out/ADP/case/dens of/ADP/case/dens \
        den/NOUN/obl/swimming and/CCONJ/cc/holes hole/NOUN/conj/dens to/ADP/case/Wales wales/PROPN/nmod/holes";
    assert_eq!(parse, expected);
}

#[test]
fn a_parsed_documents_id_outlasts_its_shard() {
    let space = Space::new();
    space.write("a", format!("{CONLLU}\n{}", CONLLU.replace("# newdoc id = d1\n", "\n").repeat(40)));
    space.run("run lexicon sentences --corpus a --out out --set sentences.shard_bytes=1024");
    assert!(shards(&space).len() > 3);
    assert_eq!(sentences(&space).iter().map(|sentence| sentence.0.as_str()).collect::<Vec<_>>(), ["d1"; 41]);
}

#[test]
fn a_dump_gives_only_its_articles_prose_and_a_cached_run_still_says_what_was_left_out() {
    let space = Space::new();
    let pages = [
        "<title>Empty</title><ns>0</ns><revision><text bytes=\"0\"/></revision>",
        "<title>River</title><ns>0</ns><revision><text>It is {{formatnum:42}} km long.{{stub}}</text></revision>",
        "<title>Stream</title><ns>0</ns><redirect title=\"River\"/><revision><text>#WEITERLEITUNG [[River]]</text></revision>",
        "<title>Talk:River</title><ns>1</ns><revision><text>Is it long?</text></revision>",
    ];
    space.write("dump", format!("<mediawiki>\n<page>{}</page>\n</mediawiki>", pages.join("</page>\n<page>")));
    for out in ["first", "out"] {
        let report = space.run(&format!("run lexicon sentences --corpus dump --out {out} --cache cache")).stdout;
        let reasons =
            ["redirects: 1", "wiki templates: 1", "pages that are not articles: 1", "records without text: 1"];
        assert!(reasons.iter().all(|reason| report.contains(reason)), "{report}");
    }
    assert_eq!(sentences(&space), [("River".into(), 3, "It is 42 km long.".into())]);
}

#[test]
fn faults_are_named_with_their_file_and_line() {
    let space = Space::new();
    let gzip = compressed(toy_corpus::text(1, 9000).as_bytes()).swap_remove(0).1;
    let cycle = CONLLU.replace("0\troot", "1\troot");
    let numbers = parquet(vec![("text", Arc::new(Int64Array::from(vec![1])))]);
    let cases: [(&str, &[u8], &str); 13] = [
        ("empty.txt", b"\n \n", "empty"),
        ("cut.gz", &gzip[..gzip.len() / 2], "cut short"),
        ("latin.txt", b"One.\nCaf\xe9.\n", "line 2: the text is not UTF-8; name its encoding"),
        ("binary.txt", b"One.\n\nT\0wo.\n", "line 3: a NUL"),
        ("book.xml", b"<?xml version=\"1.0\"?>\n<para>One.</para>", "XML"),
        ("field.jsonl", b"{\"body\": \"One.\"}\n", "no field `text` among: body"),
        ("broken.jsonl", b"{\"text\": \"One.\"}\n{\"text\": \"Tw", "line 2"),
        ("column.csv", b"id,body\n1,One.\n", "no column `text` among: id, body"),
        ("commas.csv", b"id,text\n1,One.\n\n2,Two, three.\n", "line 4"),
        ("quote.csv", b"id,text\n1,\"One.\n2,Two.\n", "line 2: a quote is never closed"),
        ("numbers.parquet", &numbers, "holds Int64"),
        ("cut.xml", b"<mediawiki>\n<page><text>One.</text></page>\n<page><text>Tw", "line 3"),
        ("cycle.conllu", cycle.as_bytes(), "line 3"),
    ];
    for (name, content, cause) in cases {
        space.write(name, content);
        space.fails(&format!("run lexicon sentences --corpus {name} --out out --threads 4"), 1, &[name, cause]);
    }
    assert!(!space.path("out/sentences").exists());

    let skipping = "--corpus latin.txt --corpus broken.jsonl --corpus commas.csv --set sentences.skip_bad=true";
    let report = space.run(&format!("run lexicon sentences {skipping} --out out")).stdout;
    assert!(report.contains("malformed records: 2") && report.contains("not UTF-8: 1"), "{report}");
    assert_eq!(sentences(&space).iter().map(|sentence| sentence.2.as_str()).collect::<Vec<_>>(), ["One."; 3]);
}

/// Three sentences, on lines 3, 8 and 9, among markup.
const PAGES: [(&str, &str); 3] = [
    (
        "page.html",
        "<html><title>Cats are here.</title><script>if (a<b) say('<p>No.</p>')</script>\n\
         <nav><p>Go home.</nav><h1>The title</h1>\n\
         <p>Call <code>open</code> on a <em>na&iuml;ve</em>\n\
         <a href='x'>file</a><svg/>.\n<pre>print it.\n</pre><!-- Not this. -->\n\
         <ul>\n<li>It is quick.\n<li>It is<br>safe.</ul>",
    ),
    (
        "page.md",
        "# The title\n\nCall `open` on a *naïve*\n[file](http://x.org)![An image.](a.png).\n```\nprint it.\n```\n\
         - It is **quick**.\n- It is\n  safe.\n\n<!-- Not this. -->\n",
    ),
    (
        "page.rst.txt",
        ".. _title:\n\nCall :py:func:`~os.open` on a *naïve*\n`file <http://x.org>`_.\n\n.. code-block:: c\n   print it.\n\
         * It is ``quick``.\n.. note:: It is\n   safe.\n\n::\n\n  print this.\n\n>>> print(it)\nNot this.\n\nTitle\n=====\n",
    ),
];

#[test]
fn pages_give_their_prose_and_other_files_beside_them_are_named() {
    let space = Space::new();
    PAGES.iter().for_each(|(name, page)| space.write(&format!("docs/{name}"), page));
    space.write("docs/logo.png", b"\x89PNG\0\0");
    space.write("docs/site.js", "let a = 1;");
    space.write("docs/package.json", "{\n\"name\": \"site\"\n}");
    let report = space.run("run lexicon sentences --corpus docs --out out").stdout;
    assert!(report.contains("not prose: 2, such as site.js"), "{report}");
    assert!(report.contains("cannot be read: 1, such as package.json"), "{report}");
    let found: Vec<(u32, String)> = sentences(&space).into_iter().map(|(_, line, text)| (line, text)).collect();
    let page = [(3, "Call open on a naïve file."), (8, "It is quick."), (9, "It is safe.")];
    assert_eq!(found.iter().map(|(line, text)| (*line, text.as_str())).collect::<Vec<_>>(), page.repeat(3));

    space.write("docs/manual.pdf", "%PDF-".repeat(1000));
    space.fails("run lexicon sentences --corpus docs --out out", 1, &["manual.pdf", "most of the corpus"]);
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let space = Space::new();
    for (name, header) in [("long.txt.zst", ""), ("long.csv.zst", "text\n\"")] {
        let megabyte = zstd::encode_all(&[b'a'; 1 << 20][..], 1).unwrap();
        space.write(name, [zstd::encode_all(header.as_bytes(), 1).unwrap(), megabyte.repeat(4000)].concat());
        space.fails(&format!("run lexicon sentences --corpus {name} --out out"), 1, &[name, "longer than 64 MiB"]);
    }
}

#[test]
fn quotes_in_raw_tsv_and_the_end_of_a_long_line_are_kept() {
    let space = Space::new();
    let lines = ["\"Stop\" he said".to_owned(), "\"Go".to_owned(), "word ".repeat(12_000) + "zebra stripe"];
    space.write("a.tsv", format!("text\n{}\n", lines.join("\n")));
    space.run("run lexicon sentences --corpus a.tsv --out out --set sentences.tokenized=true");
    assert_eq!(sentences(&space).into_iter().map(|sentence| sentence.2).collect::<Vec<_>>(), lines);
}

#[test]
fn an_accent_makes_the_same_word_however_it_was_typed() {
    let space = Space::new();
    space.write("a.txt", "caf\u{e9} cafe\u{301}");
    space.run("run lexicon words --corpus a.txt --out out --set sentences.language=fr");
    assert_eq!(space.rows("out/words", &["word", "count"]), [["caf\u{e9}", "2"]]);
}

#[test]
fn every_copy_of_a_sentence_but_the_first_is_a_duplicate() {
    let space = Space::new();
    (0..3).for_each(|file| space.write(&format!("texts/{file}"), toy_corpus::text(file, 1000)));
    let run = "run lexicon duplicates --corpus texts --out out --set sentences.tokenized=true --set sentences.shard_bytes=9000";
    let report = space.run(run).stdout;
    let (mut seen, mut expected) = (std::collections::HashSet::new(), Vec::new());
    for (number, shard) in shards(&space).iter().enumerate() {
        let repeats =
            shard.sentences().enumerate().filter(|(_, sentence)| !seen.insert(sentence.text(0..sentence.len())));
        expected.extend(repeats.map(|(row, _)| [number.to_string(), row.to_string()]));
    }
    assert_eq!(space.rows("out/duplicates", &["shard", "sentence"]), expected);
    assert!(report.contains(&format!("repeated sentences: {} of 3000", expected.len())), "{report}");
    space.run(&format!("{run} --set duplicates.drop=false"));
    assert!(space.rows("out/duplicates", &["shard"]).is_empty());
}

const GERMAN: &str = "Der Fischotter lebt an Flüssen und Seen, wo er nachts nach Fischen und Krebsen jagt. Sein dichtes Fell \
    schützt ihn auch im Winter vor der Kälte des Wassers. Weil viele Ufer verbaut wurden, ist er in weiten Teilen des Landes \
    selten geworden, doch seit einigen Jahren kehrt er langsam zurück.\n";
const RUSSIAN: &str =
    "Выдра живёт на берегах рек и озёр, где по ночам охотится на рыбу и раков. Густой мех защищает её от холода.\n";

#[test]
fn text_in_another_language_is_refused_with_the_setting_to_use() {
    let space = Space::new();
    for (code, text) in [("de", GERMAN), ("ru", RUSSIAN)] {
        space.write(code, text.repeat(20));
        let (run, setting) =
            (format!("run lexicon sentences --corpus {code} --out out"), format!("sentences.language={code}"));
        space.fails(&run, 1, &[&setting]);
        space.run(&format!("{run} --set {setting}"));
        assert_eq!(space.rows("out/shards", &["language"]), [[code]]);
        assert!(space.rows("out/token_types", &["pos"]).iter().all(|row| row != &["NOUN"]));
        space.run(&format!("{run} --set sentences.check_language=false"));
    }
    space.fails("run lexicon sentences --corpus de --out out --set sentences.language=Deutsch", 2, &["language"]);
}

#[test]
fn short_technical_and_mostly_english_text_is_not_refused() {
    let space = Space::new();
    let mostly = GERMAN.repeat(10) + &toy_corpus::text(1, 200);
    let species = "Lutra lutra, Aonyx capensis, Enhydra lutris, Pteronura brasiliensis.\n".repeat(50);
    for text in ["Guten Tag.", "Да", "let x = foo(bar[i], baz);\n", &mostly, &species] {
        space.write("a.txt", text);
        space.run("run lexicon sentences --corpus a.txt --out out");
    }
}

#[test]
fn a_leipzig_file_saved_as_csv_is_not_taken_for_text() {
    let space = Space::new();
    space.write("saved.txt", "1,The cat sat.\n2,\"Dogs, too.\"\n3,So do we.\n");
    space.fails("run lexicon sentences --corpus saved.txt --out out", 1, &["saved.txt", "numbered rows"]);
    space.write("prose.txt", "1,000 came.\n2,000 left.\n3, 4 and 5 stayed.\n");
    space.run("run lexicon sentences --corpus prose.txt --out out");
}

#[test]
fn files_as_other_programs_store_them_are_read() {
    let space = Space::new();
    let read = |arguments: &str| {
        space.run(&format!("run lexicon sentences --out out {arguments}"));
        sentences(&space).into_iter().map(|(id, _, text)| format!("{id}: {text}")).collect::<Vec<_>>()
    };
    space.write("excel.csv", b"id;text\r\n7;\x93Cr\xe8me\x94 costs \x80 4.\r\n");
    space.fails("run lexicon sentences --out out --corpus excel.csv", 1, &["line 2", "sentences.encoding="]);
    assert_eq!(read("--corpus excel.csv --set sentences.encoding=windows-1252"), [": “Crème” costs € 4."]);
    space.fails("run lexicon sentences --out out --corpus excel.csv --set sentences.encoding=ansi", 2, &["`ansi`"]);

    // A stream does not say how long it is, so its frame asks for the whole window.
    let mut long = zstd::Encoder::new(Vec::new(), 1).unwrap();
    long.window_log(28)
        .and_then(|()| long.write_all(b"{\"text\": \"Herons wade.\"}\n"))
        .and_then(|()| long.flush())
        .unwrap();
    space.write("posts.zst", long.finish().unwrap());
    assert_eq!(read("--corpus posts.zst"), [": Herons wade."]);

    let column = |text: &str| Arc::new(LargeStringArray::from(vec![text])) as ArrayRef;
    let meta = StructArray::try_from(vec![("lang", column("en")), ("url", column("a.example"))]).unwrap();
    let batch =
        RecordBatch::try_from_iter([("meta", Arc::new(meta) as ArrayRef), ("text", column("Cranes dance."))]).unwrap();
    let brotli = parquet::basic::Compression::BROTLI(Default::default());
    let properties = parquet::file::properties::WriterProperties::builder().set_compression(brotli).build();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    let part = writer.into_inner().unwrap();
    for name in ["part-0.parquet", "_metadata", "_common_metadata", "_temporary/0/part-1.parquet"] {
        space.write(&format!("set/{name}"), &part);
    }
    assert_eq!(read("--corpus set --set sentences.id_column=meta.url"), ["a.example: Cranes dance."]);
    space.write(
        "dated.parquet",
        parquet(vec![("day", Arc::new(Date32Array::from(vec![366]))), ("text", column("Go."))]),
    );
    assert_eq!(read("--corpus dated.parquet --set sentences.id_column=day"), ["1971-01-02: Go."]);
}

#[test]
fn a_build_holds_the_model_that_parsed_it() {
    let space = Space::new();
    space.write("mine.model", include_bytes!("../../models/en.model"));
    space.write("a.txt", "Herons wade.");
    space.run("run lexicon sentences --corpus a.txt --input model=mine.model --out out");
    let stored = Table::open(&space.path("out/supplied_model")).unwrap().read_group(0, &["model"]).unwrap();
    assert!(stored.bytes("model").value(0) == include_bytes!("../../models/en.model"));
}
