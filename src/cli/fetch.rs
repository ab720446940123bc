mod language;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use sensemill_base::{Error, Result};
use serde::Serialize;

use super::output::{Meter, Output};
use crate::Guard;
use crate::fetch::datasets::Dataset;

/// Download a public corpus, WordNet, treebank or gold set, or get a language's model
#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, `language`, or a TOML manifest; without it, the built-in ones are listed
    dataset: Option<String>,
    /// After `language`: its code, such as `fr`; without it, the languages are listed
    code: Option<String>,
    /// The dataset goes in a folder of its name within this one [default: data, or the user's cache for a language]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For Wikipedia: the wiki's code, such as `de` [default: simple]
    #[arg(long, value_name = "CODE", requires = "dataset")]
    language: Option<String>,
    /// Takes the place of the scheme and host of every address
    #[arg(long, value_name = "URL", requires = "dataset")]
    mirror: Option<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Listing(Vec<Dataset>);

#[derive(Serialize)]
struct Fetched {
    folder: PathBuf,
    paths: Vec<PathBuf>,
    #[serde(flatten)]
    dataset: Dataset,
}

pub fn run(args: Args) -> Result<()> {
    let Some(name) = &args.dataset else { return args.output.print(&Listing(Dataset::built_in().collect())) };
    if name == "language" {
        return language::run(&args);
    }
    if let Some(code) = &args.code {
        return Err(Error::Usage(format!("unexpected `{code}` after `{name}`; only `fetch language` takes a code")));
    }
    let dataset = Dataset::find(name)?.in_language(args.language.as_deref())?;
    let (dataset, folder, paths) = download(dataset, args.out.as_deref().unwrap_or(Path::new("data")), &args)?;
    args.output.print(&Fetched { folder, paths, dataset })
}

/// Gives the dataset as it was fetched, its folder within `parent`, and its files.
fn download(dataset: Dataset, parent: &Path, args: &Args) -> Result<(Dataset, PathBuf, Vec<PathBuf>)> {
    let mut dataset = args.mirror.iter().fold(dataset, |dataset, mirror| dataset.mirrored(mirror));
    let folder = parent.join(&dataset.name);
    Guard::default().check(&folder)?;
    dataset.usage = dataset.usage.replace("{folder}", &folder.to_string_lossy());
    let paths = dataset.fetch(&folder, &|url| Box::new(download_meter(url)))?;
    Ok((dataset, folder, paths))
}

/// Names a download on standard error, and gives what shows its progress there.
pub fn download_meter(url: &str) -> impl Fn(u64, Option<u64>) + use<> {
    eprintln!("{url}");
    let meter = Meter::of_bytes("downloading");
    move |done, total| {
        total.into_iter().for_each(|total| meter.set_length(total));
        meter.set_position(done);
    }
}

impl Display for Listing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|dataset| writeln!(out, "{:16} {}", dataset.name, dataset.description))?;
        writeln!(out, "{:16} A model for another language than English; `fetch language` lists them", "language CODE")
    }
}

impl Display for Fetched {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Dataset { credit, licence, usage, .. } = &self.dataset;
        self.paths.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?;
        let facts = [("Credit", credit), ("Licence", licence), ("Use", usage)];
        facts.iter().filter(|fact| !fact.1.is_empty()).try_for_each(|(name, text)| writeln!(out, "{name}: {text}"))
    }
}
