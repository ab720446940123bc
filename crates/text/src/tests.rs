//! The annotator as a whole, with the shipped model and with none.

use sensemill_base::Set;

use super::analysis::Analysis;
use super::splitter::MAX_SENTENCE_TOKENS;
use super::*;

fn english(text: &str) -> Shard {
    annotate(&[text], Some(Model::english()))
}

/// Tokens apart by spaces, sentences by ` | `.
fn cut(shard: &Shard) -> String {
    let tokens = |sentence: Sentence| (0..sentence.len()).map(|at| sentence.form(at)).collect::<Vec<_>>().join(" ");
    shard.sentences().map(tokens).collect::<Vec<_>>().join(" | ")
}

#[test]
fn tokens_and_sentences() {
    for (text, expected) in [
        ("USB-C, C++, C#, R&B and .NET 3.5 are well-known.", "USB-C , C++ , C# , R&B and .NET 3.5 are well-known ."),
        ("It's Ann’s; they can't, and O'Brien won't.", "It 's Ann ’s ; they ca n't , and O'Brien wo n't ."),
        ("Pay $1,250.50 (10%) by 9:30--or else...", "Pay $ 1,250.50 ( 10 % ) by 9:30 -- or else ..."),
        ("See https://example.org/a?b=1, or a.b@example.org.", "See https://example.org/a?b=1 , or a.b@example.org ."),
        ("Dr. J. R. Smith left the U.S. Army. He ran.", "Dr. J. R. Smith left the U.S. Army . | He ran ."),
        ("Bands, e.g. The Who, toured the U.S. They won.", "Bands , e.g. The Who , toured the U.S. | They won ."),
        ("It was No. 1. I said no. Then he left.", "It was No. 1 . | I said no . | Then he left ."),
        ("After World War I. The sun. Rain fell.", "After World War I . | The sun . | Rain fell ."),
        ("\"Why?\" he asked. \"Go!\" She went.", "\" Why ? \" he asked . | \" Go ! \" | She went ."),
        ("the cat sat. the dog ran", "the cat sat . | the dog ran"),
        ("1. Stir the soup.Then eat.", "1 . Stir the soup . | Then eat ."),
    ] {
        assert_eq!(cut(&english(text)), expected);
    }
}

#[test]
fn any_language_without_a_model() {
    for (text, expected) in [
        ("Es gibt z.B. Äpfel bzw. Birnen. Geht's?", "Es gibt z.B. Äpfel bzw. Birnen . | Geht's ?"),
        ("«Кто-то там?» — спросил я. Он молчал.", "« Кто-то там ? » — спросил я . | Он молчал ."),
        ("猫在睡。狗在叫。", "猫 在 睡 。 | 狗 在 叫 。"),
        ("हिन्दी भाषा है। Cafe\u{301} 👍🏽", "हिन्दी भाषा है । | Cafe\u{301} 👍🏽"),
    ] {
        assert_eq!(cut(&annotate(&[text], None)), expected);
    }
    let types = annotate(&["Äpfel: 12"], None).types;
    assert_eq!(types.words.iter().collect::<Vec<_>>(), ["äpfel", ":", "12"]);
    assert_eq!(types.pos, [Pos::X, Pos::Punct, Pos::Num]);
}

#[test]
fn lemmas() {
    let shard = english(
        "These species need data on the physics of the bass in a series about Paris and Wales. \
         The mice, wolves and superheroes bought smartphones for years. She was hoping that he had found larger teeth.",
    );
    let lemma = |form| &shard.types.words[shard.types.forms.iter().position(|other| other == form).unwrap() as u32];
    for form in ["species", "data", "physics", "bass", "series", "Paris", "Wales"] {
        assert_eq!(lemma(form), form.to_lowercase());
    }
    let forms = ["mice", "wolves", "superheroes", "bought", "smartphones", "years", "was", "hoping", "found", "larger"];
    let expected = ["mouse", "wolf", "superhero", "buy", "smartphone", "year", "be", "hope", "find", "large"];
    assert_eq!(forms.map(lemma), expected);
}

#[test]
fn a_plain_sentence_is_parsed() {
    let shard = english("The python is a large snake that eats rats and mice.");
    let sentence = shard.sentences().next().unwrap();
    let head = |at| sentence.head(at).map_or("", |head| sentence.form(head));
    let arcs: Vec<_> =
        (0..sentence.len()).map(|at| format!("{} {} {}", sentence.pos(at), sentence.relation(at), head(at))).collect();
    assert_eq!(
        arcs.join(", "),
        "DET det python, NOUN nsubj snake, AUX cop snake, DET det snake, ADJ amod snake, NOUN root , PRON nsubj eats, \
         VERB acl:relcl snake, NOUN obj eats, CCONJ cc mice, NOUN conj rats, PUNCT punct snake"
    );
}

/// Each token as `word/TAG`.
fn words(shard: &Shard) -> Vec<String> {
    let types = &shard.types;
    shard.tokens.iter().map(|&token| format!("{}/{}", &types.words[token], types.pos[token as usize])).collect()
}

#[test]
fn typography_changes_neither_words_nor_parse() {
    let plain = english("The officer didn't find O'Neil's first X-ray at the library. It was in Izmir.");
    let text = "\u{FEFF}The oﬃcer didn’t ﬁnd OʼNeil\u{200B}’s ﬁrst X‑ray at \u{200E}the li\u{AD}bra\u{AD}ry\u{200B}.\u{2060} It was in İzmir.";
    let fancy = english(text);
    assert_eq!((words(&fancy), &fancy.links, &fancy.spans), (words(&plain), &plain.links, &plain.spans));
    assert!(cut(&fancy).starts_with("The oﬃcer did n’t ﬁnd OʼNeil ’s ﬁrst X‑ray at the li\u{AD}bra\u{AD}ry . |"));
    assert_eq!(cut(&annotate(&["แมว\u{200B}กิน\u{200B}ปลา"], None)), "แมว กิน ปลา");
    assert_eq!(words(&annotate_untagged(&["Işık ışık İlk"], Language::of("tr"))), ["ışık/X", "ışık/X", "ilk/X"]);
}

#[test]
fn a_word_that_a_line_broke_is_whole_again() {
    for (text, expected) in [
        ("the exper-\niments in a labo-\r\n  \x0Cratory", "the experiments in a laboratory"),
        ("a long-\nterm and high-\nrisk plan", "a long-term and high-risk plan"),
        ("some-\nthing with-\nout col-\nor", "something without color"),
        ("pre-\nand post-war", "pre - and post-war"),
        (
            "an e-\nmail on COVID-\n19 and HIV-\npositive Anglo-\nSaxons",
            "an e-mail on COVID-19 and HIV-positive Anglo-Saxons",
        ),
        ("pembro-\nlizumab is ubiquitin-\ndependent", "pembrolizumab is ubiquitin-dependent"),
        ("the micro-\nbiome of GOVERN-\nMENTS", "the microbiome of GOVERNMENTS"),
        ("we re-\nsign as they re-sign", "we re-sign as they re-sign"),
        ("a hedge\u{AD}\nrow -\nor not", "a hedgerow - or not"),
    ] {
        assert_eq!(cut(&english(text)), expected);
    }
    let german = annotate_untagged(&["Ein-\nund Aus-\ngang in Baden-\nWürttemberg"], Language::of("de"));
    assert_eq!(cut(&german), "Ein - und Ausgang in Baden-Württemberg");
    let text = "a labo-\nratory";
    assert_eq!(byte_ranges(&english(text), &[text]), [0..1, 2..text.len()]);
}

#[test]
fn footnote_marks_stand_apart() {
    for (text, expected) in [
        ("Bats fly.[2] Owls hunt.[3][a] Mice hide.", "Bats fly . [2] | Owls hunt . [3] [a] | Mice hide ."),
        ("Bats fly.[citation needed] Owls[1, 2] hunt.", "Bats fly . [citation needed] | Owls [1, 2] hunt ."),
        (
            "Salt harms.7 It kills (slowly).8–10,12 We know.3",
            "Salt harms . 7 | It kills ( slowly ) . 8–10,12 | We know . 3",
        ),
        (
            "Bats fly.³ Their wings⁴ are thin.¹²,¹³ So?† Yes.",
            "Bats fly . ³ | Their wings ⁴ are thin . ¹²,¹³ | So ? † | Yes .",
        ),
        ("Lee et al.4 said \"never.\"5 Few agreed.", "Lee et al. 4 said \" never . \" 5 | Few agreed ."),
    ] {
        assert_eq!(cut(&english(text)), expected);
    }
    let whole = "H2O B12 p53 3.14 v1.2 m² km² 10⁶ Fig.3 The libc.so.6 Is Python3.11 On 1,200 COVID-19";
    assert_eq!(cut(&english(whole)), whole);
    let (plain, marked) =
        (english("Bats eat moths, and owls eat mice."), english("Bats eat moths,[1] and owls² eat mice.3"));
    let arcs = |shard: &Shard| {
        let sentence = shard.sentences().next().unwrap();
        let words = (0..sentence.len()).filter(|&at| sentence.pos(at) != Pos::Punct);
        Vec::from_iter(
            words.map(|at| (sentence.relation(at), sentence.head(at).map(|head| sentence.word(head).to_owned()))),
        )
    };
    assert_eq!(arcs(&marked), arcs(&plain));
}

#[test]
fn an_acronym_is_a_name_and_a_shouted_word_is_itself() {
    let mut wrong = Vec::new();
    for (text, expected) in [
        ("Many patients died of AIDS.", "aids/PROPN"),
        ("AIDS weakens the body.", "aids/PROPN"),
        ("The HIV/AIDS epidemic spread.", "aids/PROPN"),
        ("The WHO published a report.", "who/PROPN"),
        ("WHO recommends two doses.", "who/PROPN"),
        ("Prices in the US rose.", "us/PROPN"),
        ("It was sold to US hospitals.", "us/PROPN"),
        ("People with SAD sleep more.", "sad/PROPN"),
        ("SAD is common in winter.", "sad/PROPN"),
        ("Light is used to treat SAD.", "sad/PROPN"),
        ("He ordered two PETs and a scan.", "pet/PROPN"),
        ("She wears hearing aids.", "aid/NOUN"),
        ("HEARING AIDS FOR THE OLD", "aid/NOUN"),
        ("AIDS IN AFRICA", "aids/PROPN"),
        ("Some people have SAD in winter.", "sad/PROPN"),
        ("SIDE EFFECTS OF DRUGS", "drug/NOUN"),
        ("Do NOT feed the DOGS.", "dog/NOUN"),
        ("I am so SAD today.", "sad/ADJ"),
        ("I feel SAD about it.", "sad/ADJ"),
        ("Do NOT open the door.", "not/PART"),
        ("It is a HUGE problem.", "huge/ADJ"),
        ("WHO did this?", "who/PRON"),
        ("AIMS: We compare two drugs.", "aim/"),
        ("I said that the DOGS ARE OUT again.", "dog/NOUN"),
    ] {
        let found = words(&english(text));
        wrong.extend((!found.iter().any(|word| word.starts_with(expected))).then_some((expected, found)));
    }
    assert_eq!(wrong, []);
}

#[test]
fn each_range_holds_its_token_whatever_was_left_out() {
    let paragraphs =
        random_paragraphs(2000, &["-\n", "\u{AD}\n", "\n", "\u{AD}", "\u{200B}", "\u{200D}", "ก", "ﬁ", "[4]"]);
    let paragraphs: Vec<&str> = paragraphs.iter().map(String::as_str).collect();
    let letters = |text: &str| text.replace(|c: char| c.is_whitespace() || "-\u{AD}\u{200B}\u{200D}".contains(c), "");
    for model in [None, Some(Model::english())] {
        let shard = annotate(&paragraphs, model);
        let (ranges, mut read) = (byte_ranges(&shard, &paragraphs), vec![String::new(); paragraphs.len()]);
        for (span, sentence) in shard.spans.iter().zip(shard.sentences()) {
            for (at, range) in ranges[span.range()].iter().enumerate() {
                let (written, form) = (&paragraphs[span.line as usize][range.clone()], sentence.form(at));
                assert!(written == form || written.contains('\n') && letters(written) == letters(form), "{written:?}");
                assert!(!sentence.word(at).is_empty() && !form.contains('\n'), "{form:?}");
                read[span.line as usize] += form;
            }
        }
        assert!(read.iter().zip(&paragraphs).all(|(read, paragraph)| letters(read) == letters(paragraph)));
    }
}

fn random_paragraphs(count: usize, more_parts: &[&str]) -> Vec<String> {
    let mut parts: Vec<&str> =
        "the|The|dogs|saw|walked|U.S|e.g|n't|'s|’|A|3|.|.|,|-|\"|(|?|+|#|http://|İ|ß|猫|。|\u{301}|👍|\0|\t|\u{A0}"
            .split('|')
            .collect();
    parts.extend(more_parts);
    let mut rng = fastrand::Rng::with_seed(1);
    let part = |rng: &mut fastrand::Rng| [parts[rng.usize(..parts.len())], ["", " "][rng.usize(..2)]].concat();
    (0..count).map(|_| (0..rng.usize(..40)).map(|_| part(&mut rng)).collect()).collect()
}

#[test]
fn any_text_is_restored_and_each_sentence_is_a_tree() {
    let paragraphs = random_paragraphs(3000, &["²", "[4]", "WHO"]);
    let paragraphs: Vec<&str> = paragraphs.iter().map(String::as_str).collect();
    for model in [None, Some(Model::english())] {
        let shard = annotate(&paragraphs, model);
        let (mut restored, ranges) = (vec![String::new(); paragraphs.len()], byte_ranges(&shard, &paragraphs));
        for (span, sentence) in shard.spans.iter().zip(shard.sentences()) {
            let (line, len) = (span.line as usize, sentence.len());
            restored[line] += &sentence.text(0..len);
            restored[line] += if sentence.link(len - 1).space_after { " " } else { "" };
            for (at, range) in ranges[span.range()].iter().enumerate() {
                assert_eq!(&paragraphs[line][range.clone()], sentence.form(at));
                assert!(std::iter::successors(Some(at), |&at| sentence.head(at)).nth(len).is_none(), "a cycle");
            }
            let roots = (0..len).filter(|&at| sentence.relation(at) == Relation::Root && sentence.head(at).is_none());
            assert_eq!(roots.count(), usize::from(model.is_some()));
        }
        for (restored, paragraph) in restored.iter().zip(&paragraphs) {
            assert_eq!(restored.trim_end(), paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        let types = &shard.types;
        let distinct: Set<_> = types.forms.iter().zip(types.words.iter()).zip(&types.pos).collect();
        assert_eq!(distinct.len(), types.len());
        let numbered = shard.tokens.iter().try_fold(0, |next, &token| (token <= next).then(|| next.max(token + 1)));
        assert_eq!(numbered, Some(types.len() as u32));
    }
}

#[test]
fn a_sentence_depends_on_neither_its_neighbours_nor_the_threads() {
    let mut paragraphs = random_paragraphs(1000, &["WHO"]);
    // A long paragraph ends a piece.
    paragraphs[500] = "a".repeat(1 << 20);
    let paragraphs: Vec<&str> = paragraphs.iter().map(String::as_str).collect();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| annotate(&paragraphs, Some(Model::english())))
    };
    let shard = on(1);
    assert!(shard == on(3));
    // The mark of a footnote is one only in running text.
    let has_mark = |it: &Sentence| (0..it.len()).any(|at| it.pos(at) == Pos::Punct && it.form(at).contains('3'));
    for sentence in shard.sentences().step_by(10).filter(|sentence| !has_mark(sentence)) {
        let forms: Vec<&str> = (0..sentence.len()).map(|at| sentence.form(at)).collect();
        for (at, alone) in Model::english().analyze(&forms).into_iter().enumerate() {
            let (pos, head, relation) = (sentence.pos(at), sentence.head(at), sentence.relation(at));
            assert_eq!(alone, Analysis { lemma: sentence.word(at).into(), pos, head, relation });
        }
    }
}

#[test]
fn an_endless_sentence_is_cut_and_loses_nothing() {
    let shard = english(&format!("{}zebra stripe", "one big cat and ".repeat(10_000)));
    assert_eq!(shard.tokens.len(), 40_002);
    assert!(shard.sentences().all(|sentence| sentence.len() <= MAX_SENTENCE_TOKENS));
    assert!(cut(&shard).ends_with("zebra stripe"));
}
