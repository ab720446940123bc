use super::{sentences, try_read};
use crate::formats::corpus::{Options, documents, for_each_bundle};

const PROSE: &str = "Herons wade in the shallows.";

#[test]
fn a_page_gives_its_prose_and_nothing_around_it() {
    let said = "Please agree to all of this now.";
    for around in [
        format!("<noscript><img alt='{said}'>{said}</noscript>"),
        format!("<section role=alertdialog><p>{said}</section><dialog>{said}</dialog><button>{said}</button>"),
        format!("<div class='top Cookie_Notice'><p>{said}</div>"),
        format!("<p hidden>{said}<p style='color: red; DISPLAY: none'>{said}</p>"),
        format!("<ul role=navigation><li>{said}</ul><footer>{said}</footer>"),
        format!("<section><nav>{said}</section>"),
        "<nav><a href=a>Home</a> <a href=b>Our birds and where to see them</a>".into(),
        "<script src='a.js'/><title/><pre>let a = b(c);\nif (a) { go(); }</pre>".into(),
        format!("<pre><code>{said}</code></pre>"),
        "<div>".repeat(20_000),
    ] {
        assert_eq!(sentences("a.html", format!("<body>{around}<p>{PROSE}")), [PROSE], "{around:.200}");
    }
    let page = format!("<div class=cookie-banner-open><main><section id=cookies><p>{PROSE}");
    assert_eq!(sentences("a.html", page), [PROSE]);
    let letter = "<pre>The herons came back to the\nmarsh in early March.\n\n  x = f(y);\n</pre>";
    assert_eq!(sentences("a.html", letter), ["The herons came back to the marsh in early March."]);
}

#[test]
fn a_paragraph_without_spaces_or_stops_is_no_label() {
    let thai = "นกกระสาเดินลุยน้ำตื้นเพื่อหาปลาในตอนเช้า";
    assert_eq!(sentences("a.html", format!("<h1>นกกระสา</h1><p>{thai}")), [thai]);
}

#[test]
fn a_title_above_a_short_text_is_not_wrapped_into_it() {
    let title = "The herons of the northern salt marsh";
    assert_eq!(sentences("a.txt", format!("{title}\n{PROSE}\n")), [title, PROSE]);
}

#[test]
fn footnote_marks_go_but_exponents_stay() {
    let marked =
        "Herons wade.<sup><a href='#a'>[1]</a></sup> Their legs<sup>2,3</sup> are long.<sup>*</sup> They nest.";
    let expected = ["Herons wade.", "Their legs are long.", "They nest."];
    for name in ["a.html", "a.md", "a.txt"] {
        assert_eq!(sentences(name, marked), expected, "{name}");
    }
    let raised = "<p>The 2<sup>nd</sup> pond<a href='#n'>[7]</a> of 9 km<sup>2</sup> holds 10<sup>6</sup> fish.";
    assert_eq!(sentences("a.html", raised), ["The 2nd pond of 9 km2 holds 10^6 fish."]);
}

#[test]
fn a_page_is_read_in_the_encoding_that_it_declares() {
    for head in [
        "<!-- <meta charset=koi8-r> --><META CHARSET=latin1>",
        "<meta http-equiv='Content-Type' content='text/html; charset=ISO-8859-1'>",
        "<?xml version='1.0' encoding='windows-1252'?>",
    ] {
        assert_eq!(sentences("a.html", [head.as_bytes(), b"<p>We ate p\xe2t\xe9."].concat()), ["We ate pâté."]);
    }
    assert_eq!(sentences("a.html", "\u{feff}<meta charset=latin1><p>We ate pâté."), ["We ate pâté."]);
    assert!(try_read("a.html", b"<p>We ate p\xe2t\xe9.", &Options::default()).is_err());
}

#[test]
fn only_the_top_of_markdown_is_front_matter() {
    let text = format!("---\ntitle: Birds of the marsh are here.\n---\nOne is.\n\n---\n{PROSE}\n\nTwo are.\n\n---\n");
    assert_eq!(sentences("a.md", text), ["One is.", PROSE, "Two are."]);
    assert_eq!(sentences("a.md", format!("---\n{PROSE}\n\n---\n")), [PROSE]);
}

#[test]
fn records_and_logs_lose_their_markup_but_not_what_looks_like_it() {
    let text =
        "Good fun<br><br>Tea &amp; cake&amp;#33;&lt;br /&gt;Go <a\nhref='x'>now</a>.<style>p {}\n</style><!-- no -->";
    let record = serde_json::json!({ "text": text }).to_string();
    assert_eq!(sentences("a.jsonl", record), ["Good fun", "Tea & cake!", "Go now."]);
    assert_eq!(
        sentences("a.log", "\x1b[1;31mHerons\x1b(B\x1b[m \x1b]8;;http://a\x07wade\x1b]8;;\x1b\\."),
        ["Herons wade."]
    );
    let post = "**Read** [the *big* list](https://a.example/b_(c)), **now**!";
    assert_eq!(sentences("a.jsonl", serde_json::json!({ "text": post }).to_string()), ["Read the *big* list, now!"]);
    let plain = "If a<b and c>d then Vec<T> &c; holds R&D at 2**8 or a ** b in f[i](x) d***";
    for plain in [
        plain,
        "Both List<String> and Set<Label> need <time.h> at AT&T if x<y and y>z or a < b",
        "Run copy <source> <table> on a Vec<U> while a<b or c=d or e>f and i<p && q>=r",
    ] {
        assert_eq!(sentences("a.txt", plain), [plain]);
    }
    assert_eq!(sentences("a.txt", "See <code>it</code> for<B>ever</B>"), ["See it forever"]);
    assert_eq!(sentences("a.txt", "Of 10<sup>9</sup> the 2<sup>nd</sup>"), ["Of 10^9 the 2nd"]);
    let coloured = "<s>\n\x1b[1m\x1b[31mHerons\x1b[m\x1b[K\tNNS\theron\nwade\t\x1b[1mVVP\x1b[0m\twade\n</s>\n";
    assert_eq!(sentences("a.vert", coloured), ["Herons wade"]);
}

#[test]
fn a_word_that_a_line_end_breaks_stays_in_one_paragraph() {
    let shards = try_read("a.txt", "They count the popu-\r\nlation.\nPlan B-\nThe end.", &Options::default()).unwrap();
    assert_eq!(shards[0].shard.spans.iter().map(|span| span.line).collect::<Vec<_>>(), [0, 2, 3]);
}

#[test]
fn json_is_read_as_programs_write_it() {
    for json in [
        "[\n {\n  \"tags\": [\"]\\\"}\"],\n  \"text\": \"One.\"\n },\n {\"text\": \"Two.\"}\n]\n",
        "[{\"text\":\"One.\"},{\"text\":\"Two.\"}]",
        "{\n \"text\": \"One.\"\n}\n{\n \"text\": \"Two.\"\n}",
        "{\"a\": -Infinity, \"b\": \"\\udc00\", \"text\": \"One.\"}\n{\"text\": NaN}\n{\"a\": [NaN], \"text\": \"Two.\"}",
    ] {
        assert_eq!(sentences("a.json", json), ["One.", "Two."], "{json}");
        assert_eq!(sentences("a", json), ["One.", "Two."], "{json}");
    }
    assert_eq!(sentences("a.jsonl", r#"{"n": NaN, "text": "NaN \ud83e\udda6 \ud83e"}"#), ["NaN 🦦 \u{fffd}"]);
    let error = try_read("a.json", "[{\"text\": \"One.\"},\n{\"text\"", &Options::default()).err().unwrap().to_string();
    assert!(error.contains("line 2") && error.contains("cut short"), "{error}");
}

#[test]
fn a_dump_names_its_own_namespaces_for_all_its_pieces() {
    let page =
        "<page><title>T</title><ns>0</ns><text>[[Tập tin:A b|nhỏ|Ảnh]]Diệc lội.[[thể_loại: Chim]]</text></page>\n";
    let info = "<namespace key=\"0\" case=\"first-letter\" />\n<namespace key=\"6\" case=\"first-letter\">Tập tin</namespace>\n\
                <namespace key=\"14\" case=\"first-letter\">Thể loại</namespace>";
    let dump =
        format!("<mediawiki>\n<siteinfo><namespaces>{info}</namespaces></siteinfo>\n{}</mediawiki>", page.repeat(9));
    let shards = try_read("a.xml", dump, &Options { piece_bytes: 200, ..Options::default() }).unwrap();
    let read: Vec<_> =
        shards.iter().flat_map(|parsed| parsed.shard.sentences()).map(|it| it.text(0..it.len())).collect();
    assert!(shards.len() > 2 && read == ["Diệc lội."; 9], "{read:?}");
}

#[test]
fn a_vertical_file_gives_its_tags_or_names_the_setting() {
    let tokens = [
        ("The", "the", "AT0", "DET"),
        ("geese", "goose", "NN2", "NOUN"),
        ("flew", "fly", "VVD", "VERB"),
        ("to", "to", "PRP", "ADP"),
    ];
    let read = |layout: &str, options: &Options| {
        let line = |(form, lemma, claws, tag)| {
            layout.replace("%f", form).replace("%l", lemma).replace("%c", claws).replace("%t", tag) + "\n"
        };
        let shards = try_read("a.vert", format!("<s>\n{}</s>\n", tokens.map(line).concat()), options)?;
        let sentence = shards[0].shard.sentences().next().unwrap();
        Ok::<_, sensemill_base::Error>(
            Vec::from_iter((0..4).map(|at| format!("{}/{}", sentence.word(at), sentence.pos(at)))).join(" "),
        )
    };
    for layout in ["%f\t%c\t%l", "%f\t%l\t%t", "%f\t%f\t%l\t%t\t-\t2\tdep\tfly\tVERB", "%f\t7\t%t\t%l-x"] {
        assert_eq!(read(layout, &Options::default()).unwrap(), "the/DET goose/NOUN fly/VERB to/ADP", "{layout}");
    }
    let error = read("%f\tq%t\t%l", &Options::default()).unwrap_err().to_string();
    assert!(error.contains("sentences.tag_column"), "{error}");
    assert_eq!(
        read("%f\tq%t\t%l", &Options { tag_column: 2, ..Options::default() }).unwrap(),
        "the/X goose/X fly/X to/X"
    );
}

#[test]
fn tokenized_words_take_the_normal_form_and_keep_their_case() {
    let options = Options { tokenized: true, ..Options::default() };
    for (name, text) in [("a.txt", "Deﬁne \u{200b} it"), ("a.vert", "<s>\nDeﬁne\tVV\tx\nit\tPP\tx\n</s>")] {
        let shards = try_read(name, text, &options).unwrap();
        let sentence = shards[0].shard.sentences().next().unwrap();
        assert_eq!(
            (sentence.len(), sentence.form(0), sentence.word(0), sentence.word(1)),
            (2, "Deﬁne", "Define", "it")
        );
    }
}

#[test]
fn a_documents_text_keeps_each_word_at_its_offset() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{\"n\": 1, \"text\": \"A\"}\n\n{\"n\": 2, \"text\": \"<b>Tea</b> &amp; é.\\n\\nGo.\"}")
        .unwrap();
    let options = Options { id_column: "n".into(), ..Options::default() };
    let last = documents(file.path(), &options).unwrap().nth(1).unwrap().unwrap();
    assert_eq!((&*last.id, last.line, &*last.text), ("2", 3, "   Tea     &     é.\n Go.\n"));
}

#[test]
fn an_edit_changes_only_the_shards_near_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let keys = |text: &str| {
        std::fs::write(&file, text).unwrap();
        let (mut keys, options) = (Vec::new(), Options { piece_bytes: 8000, ..Options::default() });
        for_each_bundle(&[file.path()], &options, |bundle| {
            keys.push(bundle.key());
            Ok(())
        })
        .unwrap();
        keys
    };
    let lines = |numbers: std::ops::Range<u32>| {
        numbers.map(|n| format!("Heron {n} waded in the shallows all day.\n")).collect::<String>()
    };
    let [start, end, more] = [0..5000, 5000..10_000, 20_000..20_002].map(lines);
    let before = keys(&format!("{start}{end}"));
    assert!((45..70).contains(&before.len()), "{}", before.len());
    for edited in [format!("{more}{start}{end}"), format!("{start}{more}{end}"), format!("{start}{end}{more}")] {
        assert!((1..=4).contains(&keys(&edited).iter().filter(|key| !before.contains(key)).count()));
    }
}
