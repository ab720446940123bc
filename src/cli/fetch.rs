use std::fmt::{self, Display};
use std::path::PathBuf;

use sensemill_base::Result;
use serde::Serialize;

use super::output::{Meter, Output};
use crate::Guard;
use crate::fetch::datasets::Dataset;

/// Download a public corpus, WordNet, treebank or gold set
#[derive(clap::Args)]
pub struct Args {
    /// A built-in name or a TOML manifest; without it, the built-in ones are listed
    dataset: Option<String>,
    /// The dataset goes in a folder of its name within this one
    #[arg(long, value_name = "DIR", default_value = "data")]
    out: PathBuf,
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
    let dataset = Dataset::find(name)?.in_language(args.language.as_deref())?;
    let mut dataset = args.mirror.iter().fold(dataset, |dataset, mirror| dataset.mirrored(mirror));
    let folder = args.out.join(&dataset.name);
    Guard::default().check(&folder)?;
    dataset.usage = dataset.usage.replace("{folder}", &folder.to_string_lossy());
    let paths = dataset.fetch(&folder, &|url| Box::new(download_meter(url)))?;
    args.output.print(&Fetched { folder, paths, dataset })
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
        self.0.iter().try_for_each(|dataset| writeln!(out, "{:16} {}", dataset.name, dataset.description))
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
