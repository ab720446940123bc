use std::path::PathBuf;

use crate::{Error, Result};

/// Query a build's tables by their names
#[derive(clap::Args)]
pub struct Args {
    /// Such as "SELECT * FROM thesaurus WHERE word = 'python' LIMIT 10"
    query: String,
    /// The build's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
    Parquet,
}

#[cfg(feature = "sql")]
pub fn run(args: Args) -> Result<()> {
    use std::io::{IsTerminal, stdout};

    /// A table is for people; the other formats print every row.
    const TABLE_ROWS: usize = 1000;
    if matches!(args.format, Format::Parquet) && stdout().is_terminal() {
        return Err(Error::Usage("Parquet is not text: send it to a file with `> FILE.parquet`".into()));
    }
    let lexicon = crate::Lexicon::open(&args.out)?;
    let answer = super::output::Meter::during("query", || lexicon.sql(&args.query))?;
    match if args.json { Format::Json } else { args.format } {
        Format::Csv => answer.write_csv(stdout().lock()),
        Format::Json => answer.write_json(stdout().lock()).and_then(|()| super::output::print("\n")),
        Format::Parquet => answer.write_parquet(stdout().lock()),
        Format::Table => {
            super::output::print(super::run::columns(&answer.cells(TABLE_ROWS), 0..0))?;
            if answer.rows() > TABLE_ROWS {
                eprintln!("the first {TABLE_ROWS} of {} rows; --format csv prints all", answer.rows());
            }
            Ok(())
        }
    }
}

#[cfg(not(feature = "sql"))]
pub fn run(args: Args) -> Result<()> {
    Err(Error::Failed(format!(
        "this binary was built without `sql`; `cargo install --locked --path .` builds one with it, \
         and DuckDB reads the tables as they are: SELECT * FROM '{}/words/*.parquet'",
        args.out.display()
    )))
}
