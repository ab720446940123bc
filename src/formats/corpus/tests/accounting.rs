//! Every word of a file's text is read, or counted under a reason.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};

use super::try_read;
use crate::formats::corpus::{Format, Options};

/// What files of a format are made of: a start, blocks in any order, and an end. Each `@` becomes some words, each `#`
/// one, and all else is markup. Parquet's blocks are its cells.
#[rustfmt::skip]
pub const SAMPLES: [(Format, &str, &[&str], &str); 14] = [
    (Format::Text, "", &["@.\n", "\n", "@<br /><b>#</b> &amp; @\r\n", "\x1b[32m@\x1b[0m\n", "@\0\n", "@ <!-- @ -->\n"], ""),
    (Format::Wrapped, "", &["@\n@.\n", "\n", "  @\r\n", "@ \0\n", "<style>\n@\n</style>\n"], ""),
    (Format::Leipzig, "", &["1\t@.\n", "\n", "@\n", "2\t<p>@</p>\n"], ""),
    (Format::Jsonl, "", &["{\"text\": \"@.\\n@\"}\n", "{\"text\": null}\n", "{\"#\": \n", "{\"text\": \"@\\u0000\"}\n",
        "{\"n\": NaN, \"text\": \"<script>@</script>@ \\ud800\"}\n"], ""),
    (Format::Jsonl, "[\n", &["{\"text\":\n\"@.\"},", "{\"#\": []},\n", "{\"text\": \"<i>@</i>\"}, "], "{}]"),
    (Format::Csv, "text,n\n", &["@.,\n", "\"@,\n@\",1\r\n", "@,,@\n", ",2\n"], ""),
    (Format::Tsv, "text\tn\n", &["@.\t1\n", "@\t\t@\n", "\n"], ""),
    (Format::Parquet, "", &["@.", "", "@\n<p>@", "@\0"], ""),
    (Format::Html, "<!doctype html><title>@</title>", &["<p>@.", "<h2>@</h2>\n", "<nav>@</nav>", "<div><nav>@ </div>", "<nav>",
        "<pre>@.\n\n@ {}</pre>", "<div hidden>@</div>", "<script>@</script>", "<table>@ <tr><td>@.<td>@</table>", "</div>",
        "<p><a href=x>@</a></p>", "<p>@.<sup>[#]</sup> @.</p>", "<noscript>@</noscript>", "<p><b>@ <i>@</b> @.</i></p>",
        "<select><option>@</select>", "<template><p>@</template>", "<p>@<br><br>@<br>@.</p>", "<svg><text>@</text></svg>"], ""),
    (Format::Markdown, "---\n#: @\n---\n", &["@.\n\n", "---\n@\n\n", "---\n@.\n---\n\n", "```\n@\n```\n\n", "    @\n\n", "> @.\n\n",
        "- @\n- *@*.\n\n", "![@](a.png) [@](http://b).\n\n", "| @ | @ |\n|-|-|\n| @ | @. |\n\n", "<div>\n@ <nav>@</nav>\n</div>\n\n",
        "@<br>`#`<sup>[#]</sup>.\n\n"], ""),
    (Format::Rst, "", &["@.\n\n", "@\n=====\n\n", "@::\n\n  @\n\n", ".. code-block:: #\n\n   @\n\n", ".. note:: @.\n\n", ".. @\n\n",
        ">>> @\n@\n\n", "* :ref:`@ <a>` ``#``.\n\n", ":# #: @.\n\n", "+---+\n| @ |\n+---+\n\n"], ""),
    (Format::Mediawiki, "<mediawiki>\n<page><ns>0</ns><text>", &["@ [[a|@]].\n\n", "== @ ==\n", "* @\n", "* @.\n", "{{#|@ {{#}} }}\n",
        "{|\n|-\n| @ || @\n|}\n", "@&lt;ref&gt;@&lt;/ref&gt;.\n\n", "[[File:#.jpg|@]]\n", "[[Category:@]]\n", "\n@ ]] @\n\n",
        "----@.\n", "&lt;!-- @ --&gt;\n", "[https://a.example @].\n",
        "</text></page>\n<page><ns>1</ns><text>@</text></page>\n<page><ns>0</ns><text>"], "</text></page>\n</mediawiki>"),
    (Format::Conll, "", &["1\t#\t_\tNOUN\t_\t_\t0\troot\t_\t_\n2\t#\t_\tq\t_\t_\t1\tdep\t_\t_\n\n",
        "1\t#\t_\tX\t_\t_\t2\tdep\t_\t_\n2\t#\t_\tX\t_\t_\t1\tdep\t_\t_\n\n", "1\t#\t_\tX\t_\t_\t0\troot\t_\t_\n2\t#\n\n"], ""),
    (Format::Vertical, "", &["<s>\n#\tNN\tx\n#\tVVD\tx\n</s>\n", "<doc id=\"a\">\n", "#\tJJ\tx\n.\tSENT\t.\n", "<hi>\n", "#\n"], ""),
];

/// A file, and the number of its words.
pub fn generate(sample: usize, rng: &mut fastrand::Rng) -> (Vec<u8>, u64) {
    let (format, start, blocks, end) = SAMPLES[sample];
    let chosen: Vec<&str> = (0..rng.usize(1..14)).map(|_| blocks[rng.usize(..blocks.len())]).collect();
    let mut count = 0;
    let mut fill = |block: &&str| {
        let mut text = String::new();
        for mark in block.chars() {
            let length = if mark == '@' { rng.usize(1..10) } else { usize::from(mark == '#') };
            let words: Vec<&str> =
                (0..length).map(|_| rng.choice(["heron", "Marsh", "wades", "цапля", "héron"]).unwrap()).collect();
            if length > 0 {
                text.push_str(&words.join(" "))
            } else {
                text.push(mark)
            }
            count += length as u64;
        }
        text
    };
    let parts: Vec<String> = [start].iter().chain(&chosen).chain(&[end]).map(&mut fill).collect();
    if format != Format::Parquet {
        return (parts.concat().into_bytes(), count);
    }
    let batch = RecordBatch::try_from_iter([("text", Arc::new(StringArray::from(parts)) as ArrayRef)]).unwrap();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    (writer.into_inner().unwrap(), count)
}

#[test]
fn the_words_read_and_the_words_left_out_are_the_words_of_the_file() {
    for (sample, &(format, ..)) in SAMPLES.iter().enumerate() {
        let (mut all_read, mut all_left_out) = (0, 0);
        for seed in 0..150 {
            let (file, words) = generate(sample, &mut fastrand::Rng::with_seed(seed));
            // A cut inside a page or a style sheet would turn its markup into text.
            let is_cut = seed % 2 == 0 && !matches!(format, Format::Html | Format::Markdown | Format::Wrapped);
            let piece_bytes = if is_cut { 120 } else { 1 << 20 };
            let shards =
                try_read("a", &file, &Options { format, skip_bad: true, piece_bytes, ..Options::default() }).unwrap();
            let forms =
                shards.iter().flat_map(|parsed| parsed.shard.tokens.iter().map(|&id| &parsed.shard.types.forms[id]));
            let read = forms.filter(|form| form.contains(char::is_alphanumeric)).count() as u64;
            let left_out: u64 =
                shards.iter().flat_map(|parsed| parsed.tally.counts.values()).map(|count| count.words).sum();
            assert_eq!(read + left_out, words, "{format:?}, seed {seed}:\n{}", String::from_utf8_lossy(&file));
            (all_read, all_left_out) = (all_read + read, all_left_out + left_out);
        }
        assert!(all_read > 0 && (all_left_out > 0 || format == Format::Vertical), "{format:?}");
    }
}
