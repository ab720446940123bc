//! `sql`, the recipes of `docs/querying.md`, and `docs/tables.md`.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use sensemill_table::{Column, Schema};

use crate::exports::stdout_of;
use crate::support::TOY;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");

#[test]
#[cfg(feature = "sql")]
fn sql_joins_tables_by_name_and_prints_each_format() {
    let query = "SELECT w.word, w.count, COUNT(*) AS senses FROM words w JOIN sense_summary s ON w.word = s.word \
        AND w.pos = s.pos WHERE w.word = 'bass' AND w.pos = 'NOUN' GROUP BY w.word, w.count";
    let words = TOY.rows("out/words", &["word", "pos", "count"]);
    let count: u64 = words.iter().find(|row| row[..2] == ["bass", "NOUN"]).unwrap()[2].parse().unwrap();
    let senses = TOY.rows("out/sense_summary", &["word", "pos"]).iter().filter(|row| *row == &["bass", "NOUN"]).count();
    let sql =
        |options: &str, query: &str| TOY.command(&format!("sql --out out {options}")).arg(query).output().unwrap();
    let text = |options| String::from_utf8(sql(options, query).stdout).unwrap();

    assert_eq!(text("--format csv"), format!("word,count,senses\nbass,{count},{senses}\n"));
    assert_eq!(text("--json"), format!("[{{\"word\":\"bass\",\"count\":{count},\"senses\":{senses}}}]\n"));
    assert_eq!(text(""), format!("word  count  senses\nbass  {count:<5}  {senses}\n"));
    let parquet = bytes::Bytes::from(sql("--format parquet", "SELECT * FROM words").stdout);
    let reader = parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder::try_new(parquet).unwrap();
    assert_eq!(reader.metadata().file_metadata().num_rows() as usize, words.len());

    for (query, named) in [("SELECT * FROM wrds", "words"), ("SELECT wrd FROM words", "wrd"), ("SELEC", "SELEC")] {
        let output = sql("", query);
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(named),
            "{output:?}"
        );
    }
}

#[test]
#[cfg(not(feature = "sql"))]
fn a_binary_without_sql_says_how_to_get_it() {
    TOY.fails("sql SELECT --out out", 1, &["cargo install"]);
}

#[test]
#[ignore = "needs Python with the packages of tests/requirements.txt"]
fn the_recipes_run() {
    let page = fs::read_to_string(format!("{DOCS}/querying.md")).unwrap();
    let recipes: Vec<&str> = page.split("```python\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(recipes.len(), 5);
    for recipe in recipes {
        let printed = stdout_of(Command::new("python3").args(["-c", recipe]).current_dir(TOY.path("")));
        assert!(["cobra", "lizard", "viper", "gecko"].iter().any(|word| printed.contains(word)), "{recipe}\n{printed}");
    }
}

const TABLES_HEAD: &str = "# Tables

Table `T` of a build in `DIR` is the folder `DIR/T/` of Parquet files, sorted by its key or by the order given, in which
`-score` falls. No cell is null. A
[supplied table](supplied-tables.md) may lack the columns marked optional.

This page is made from `schemas/` by `UPDATE_DOCS=1 cargo test tables_page`.

## Common columns

These mean the same in each table that lists them as common.
";

/// A column that so many tables have alike is explained once.
const COMMON: usize = 3;

#[test]
fn the_tables_page_is_current() {
    let mut page = TABLES_HEAD.to_owned();
    let names = |names: &[String]| names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let (internal, public): (Vec<_>, Vec<_>) = crate::support::schemas().iter().partition(|schema| schema.internal);
    let line = |column: &Column| {
        let kind = format!("{:?}{}", column.kind, if column.optional { ", optional" } else { "" }).to_lowercase();
        format!("| `{}`: {kind} | {} |\n", column.name, column.doc.replace('|', "\\|"))
    };
    let table = |lines: String| format!("\n| column | meaning |\n|---|---|\n{lines}");
    let all = Vec::from_iter(public.iter().flat_map(|schema| &schema.columns));
    let uses = |column: &Column| all.iter().filter(|other| line(other) == line(column)).count();
    let is_common = |column: &&Column| {
        uses(column) >= COMMON && all.iter().all(|other| other.name != column.name || uses(other) <= uses(column))
    };
    page += &table(BTreeSet::from_iter(all.iter().copied().filter(is_common).map(line)).into_iter().collect());
    for Schema { name, row, key, order, columns, .. } in public {
        let order = if order.is_empty() { String::new() } else { format!(" Order: {}.", names(order)) };
        let (common, own): (Vec<_>, Vec<_>) = columns.iter().partition(is_common);
        let common = Vec::from_iter(common.iter().map(|column| column.name.clone()));
        let common = if common.is_empty() { String::new() } else { format!(" Common: {}.", names(&common)) };
        page += &format!("\n## {name}\n\nA row is {row}. Key: {}.{order}{common}\n", names(key));
        if !own.is_empty() {
            page += &table(own.into_iter().map(line).collect());
        }
    }
    page += "\n## Internal tables\n\nThese are laid out for other stages, and may change between versions. `schemas/` has their columns.\n\n";
    page += &format!("{}.\n", names(&Vec::from_iter(internal.iter().map(|schema| schema.name.clone()))));
    let path = format!("{DOCS}/tables.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(&path).is_ok_and(|found| found == page), "run `UPDATE_DOCS=1 cargo test tables_page`");
}
