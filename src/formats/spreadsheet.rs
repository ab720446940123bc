//! A small table for a person to open: CSV, TSV or a workbook, by the file's name.

use std::io::{self, Cursor, Write};

use sensemill_base::{AtPath, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::input::extension;
use super::output::{Sink, xml};

/// What a spreadsheet takes for the start of a formula.
pub const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const CONTENT: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
/// In characters.
const COLUMN_WIDTHS: std::ops::RangeInclusive<usize> = 10..=60;

pub enum Cell {
    Text(String),
    Number(f64),
}

/// A workbook's cells have types, so its text stays text as it is. Elsewhere `guarded` puts a `'` before a formula.
pub fn write<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [Cell; N]>,
    guarded: bool,
    sink: &mut Sink,
) -> Result<()> {
    let (rows, ending) = ([header.map(|name| Cell::Text(name.into()))].into_iter().chain(rows), extension(sink.path));
    if ending == "xlsx" {
        return sink.put(workbook(&Vec::from_iter(rows)).at(sink.path)?);
    }
    let mut writer =
        csv::WriterBuilder::new().delimiter(if ending == "tsv" { b'\t' } else { b',' }).from_writer(&mut *sink.out);
    for row in rows {
        let field = |cell| match cell {
            Cell::Text(text) if guarded && text.starts_with(FORMULA_STARTS) => format!("'{text}"),
            Cell::Text(text) => text,
            Cell::Number(number) => number.to_string(),
        };
        writer
            .write_record(row.map(field))
            .map_err(|cause| match cause.into_kind() {
                csv::ErrorKind::Io(cause) => cause,
                other => io::Error::other(format!("{other:?}")),
            })
            .at(sink.path)?;
    }
    writer.flush().at(sink.path)
}

fn workbook<const N: usize>(rows: &[[Cell; N]]) -> io::Result<Vec<u8>> {
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => format!(r#"<c t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>"#, xml(text)),
        Cell::Number(number) => format!("<c><v>{number}</v></c>"),
    };
    let column = |at: usize| {
        let length = |row: &[Cell; N]| if let Cell::Text(text) = &row[at] { text.chars().count() } else { 0 };
        let width = rows.iter().map(length).max().unwrap_or(0).clamp(*COLUMN_WIDTHS.start(), *COLUMN_WIDTHS.end());
        format!(r#"<col min="{0}" max="{0}" width="{width}" customWidth="1"/>"#, at + 1)
    };
    let columns = String::from_iter((0..N).map(column));
    let rows =
        String::from_iter(rows.iter().map(|row| format!("<row>{}</row>", String::from_iter(row.iter().map(cell)))));
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships xmlns="{PACKAGE}/relationships"><Relationship Id="r1" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let types = format!(
        r#"<Types xmlns="{PACKAGE}/content-types">
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
        <Override PartName="/xl/workbook.xml" ContentType="{CONTENT}.sheet.main+xml"/>
        <Override PartName="/xl/worksheets/sheet1.xml" ContentType="{CONTENT}.worksheet+xml"/></Types>"#
    );
    let sheets = r#"<sheets><sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets>"#;
    stored_zip(&[
        ("[Content_Types].xml", types),
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", format!(r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}">{sheets}</workbook>"#)),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/worksheets/sheet1.xml",
            format!(r#"<worksheet xmlns="{MAIN}"><cols>{columns}</cols><sheetData>{rows}</sheetData></worksheet>"#),
        ),
    ])
}

fn stored_zip(files: &[(&str, String)]) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(content.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}
