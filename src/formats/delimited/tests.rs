use std::io::Cursor;
use std::path::Path;

use super::*;

fn rows_of(text: &str, style: Style) -> Result<Vec<(u64, Vec<String>)>, String> {
    let head = &text[..text.floor_char_boundary(1 << 16)];
    let dialect = Dialect::headed(head, style, |names| position(names, "text").is_some()).ok_or("no header")?;
    let (mut rows, mut found) = (Rows::new(Path::new("file"), &dialect, Cursor::new(text.to_owned())), Vec::new());
    while let Some(row) = rows.next_row().map_err(|error| error.to_string())? {
        found.push((row.line, (0..row.spans.len()).map(|at| row.text(at).unwrap().to_owned()).collect()));
    }
    Ok(found)
}

#[test]
fn what_a_csv_writer_wrote_is_read_back_with_its_lines_across_blocks() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = ["otter", "é", " ", "\"", ",", ";", "\t", "|", "\n", "\r\n", "sea lions and walruses"];
    for (separator, end) in SEPARATORS.into_iter().zip(["\n", "\r\n", "\r", "\n"]) {
        let (mut text, mut line, mut expected) = (format!("id{}text{end}", separator as char), 2, Vec::new());
        while text.len() < 700_000 {
            let cell: String = (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect();
            let row = vec![line.to_string(), cell];
            let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
            writer.write_record(&row).unwrap();
            text += String::from_utf8(writer.into_inner().unwrap()).unwrap().strip_suffix('\n').unwrap();
            text += end;
            let lines = 1 + row[1].matches('\n').count() as u64;
            expected.push((line, row));
            line += lines;
        }
        assert!(rows_of(&text, Style::DOCUMENTS).unwrap() == expected, "{:?}", separator as char);
    }
}

#[test]
fn what_surrounds_a_table_is_passed_over() {
    for text in [
        "sep=;\nid;text\n1;a, b\n",
        "```csv\nid,text\n\n1, \"a, b\"\n```\n",
        "# Exported today\nThe \"best\" texts\t\n\t\n\"id\"\t\"Text\"\n1\t\"a, b\"\n\t\n",
        "# id|text\r1|a, b\r",
    ] {
        let rows = rows_of(text, Style::DOCUMENTS).unwrap();
        assert!(rows.len() == 1 && rows[0].1 == ["1", "a, b"], "{text:?} gave {rows:?}");
    }
}

#[test]
fn quotes_between_tabs_are_plain_unless_all_are_as_in_csv() {
    let texts = |text: &str| rows_of(text, Style::WORDS).unwrap().into_iter().map(|row| row.1[1].clone());
    assert!(texts("id\ttext\n1\t\"a\"\n2\t5\" disk\n").eq(["\"a\"", "5\" disk"]));
    assert!(texts("id\ttext\n1\t\"\n2\t\"\n").eq(["\"", "\""]));
    let late = format!("id\ttext\n{}2\t\"5\"\" disk\"\n", "1\totter\n".repeat(50_000));
    assert_eq!(texts(&late).next_back().unwrap(), "5\" disk");
    assert!(rows_of("id,text\r1,a\r2,\"b\r", Style::WORDS).unwrap_err().contains("line 3: a quote is never closed"));
}

#[test]
fn a_mark_that_may_part_thousands_is_read_only_where_its_column_shows_what_it_is() {
    let read = |column: &[&str], cell| DecimalMark::of(column.iter().copied()).parse::<f64>(cell).ok();
    assert_eq!([read(&["2"], "2,5"), read(&["2"], "0,125"), read(&["2"], "1.125")], [2.5, 0.125, 1.125].map(Some));
    assert_eq!([read(&["2,5"], "1,125"), read(&["2,5"], "0.5")], [1.125, 0.5].map(Some));
    assert_eq!([read(&["1,125"], "1,125"), read(&["2,5"], "1.125"), read(&["2,5"], "1.234,5")], [None; 3]);
}
