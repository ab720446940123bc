use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use sensemill_base::{AtPath, Error, Result, Strings};

use super::choice::one_of;
use super::output::{Meter, Output};
use crate::Guard;
use crate::formats::graphs::{ResultWriter, read_edges};
use crate::graph::{Clusters, Method, Repeats, Similarity, Watset};

const STANDARD_STREAM: &str = "-";

/// Cluster a graph: an edge list in, clusters out
#[derive(clap::Args)]
pub struct Args {
    /// cw, mcl, maxmax, components, singleton, together or watset; senses and graph print Watset's steps
    method: String,
    /// Two nodes and perhaps a weight on each line; or CSV, or Parquet [default: standard input]
    file: Option<PathBuf>,
    /// The same as FILE
    #[arg(short, long, value_name = "FILE", conflicts_with = "file")]
    input: Option<PathBuf>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The same seed gives the same clusters
    #[arg(short, long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: i64,
    /// [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    format: Output,
    #[command(flatten)]
    parameters: Parameters,
    #[command(flatten)]
    steps: Steps,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For cw and mcl")]
struct Parameters {
    /// How cw weighs a neighbour's vote: top, lin or log [default: top]
    #[arg(short, long)]
    mode: Option<String>,
    /// The most passes [default: 20 for cw, 100 for mcl]
    #[arg(short = 'n', long, value_name = "N")]
    iterations: Option<String>,
    /// The power to which mcl raises the matrix [default: 2]
    #[arg(short, long, value_name = "N")]
    expansion: Option<String>,
    /// The power to which mcl raises each entry; a greater one gives smaller clusters [default: 2]
    #[arg(short = 'r', long, value_name = "X")]
    inflation: Option<String>,
    #[arg(long, hide = true)]
    bin: Option<String>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For watset, senses and graph")]
struct Steps {
    /// The method that splits each node into senses [default: cw with mode=lin]
    #[arg(short, long, value_name = "METHOD")]
    local: Option<Method>,
    /// A parameter of it: mode, n, e or r; repeatable. Also -lp
    #[arg(long, value_name = "KEY=VALUE")]
    local_params: Vec<String>,
    /// The method that clusters the senses [default: cw with mode=lin]
    #[arg(short, long, value_name = "METHOD")]
    global: Option<Method>,
    /// A parameter of it; repeatable. Also -gp
    #[arg(long, value_name = "KEY=VALUE")]
    global_params: Vec<String>,
    /// Join the senses that hold each other's node, as watset-java does. This is the default
    #[arg(long, conflicts_with_all = ["full", "similarity"])]
    simplified: bool,
    /// Join the senses whose contexts are most similar
    #[arg(long)]
    full: bool,
    /// How --full compares contexts; implies it [default: cosine]
    #[arg(long, value_parser = one_of::<Similarity>())]
    similarity: Option<Similarity>,
}

/// Rewrites the flags of watset-java that clap cannot take: `-lp`, `-gp`, and the old `-s` with no seed.
pub fn respell(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = arguments.collect();
    if arguments.get(1).is_some_and(|command| command == "cluster") {
        for at in 2..arguments.len() {
            let has_number = arguments.get(at + 1).is_some_and(|next| next.to_string_lossy().parse::<f64>().is_ok());
            arguments[at] = match arguments[at].to_str() {
                Some("-lp") => "--local-params".into(),
                Some("-gp") => "--global-params".into(),
                Some("-s") if !has_number => "--simplified".into(),
                _ => continue,
            };
        }
    }
    arguments
}

enum Task {
    Cluster(Method),
    Watset(Watset),
    Senses(Watset),
    SenseGraph(Watset),
}

pub fn run(args: Args) -> Result<()> {
    let task = args.task().map_err(Error::Usage)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build();
    pool.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))?.install(|| args.perform(task))
}

impl Args {
    fn task(&self) -> Result<Task, String> {
        let with_watset = match self.method.as_str() {
            "watset" => Task::Watset,
            "senses" => Task::Senses,
            "graph" => Task::SenseGraph,
            name => {
                let method = name.parse().map_err(|cause| format!("{cause}, nor watset, senses or graph"))?;
                if self.steps != Steps::default() {
                    return Err(format!("`{name}` has no local or global step: those flags are Watset's"));
                }
                return self.parameters.applied_to(method).map(Task::Cluster);
            }
        };
        if self.parameters != Parameters::default() {
            return Err("give Watset's steps their parameters with -lp and -gp, as in `-gp mode=lin`".into());
        }
        self.steps.watset(self.seed as u64).map(with_watset)
    }

    fn source(&self) -> &Path {
        let file = self.file.as_deref().or(self.input.as_deref());
        file.filter(|path| *path != STANDARD_STREAM).unwrap_or(Path::new("/dev/stdin"))
    }

    fn target(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != STANDARD_STREAM)
    }

    fn perform(&self, task: Task) -> Result<()> {
        let (path, quiet) = (self.source(), &|_| Ok(()));
        self.target().map_or(Ok(()), |target| Guard::sparing([path]).check(target))?;
        let read = || read_edges([path])?.into_graph(Repeats::Heaviest);
        let (names, graph) = Meter::during(format!("reading {}", path.display()), read)?;
        let doing = format!("{} on {} nodes", self.method, graph.len());
        match task {
            Task::Cluster(method) => {
                self.write_clusters(&names, &Meter::during(doing, || method.clusters(&graph, self.seed as u64, quiet))?)
            }
            Task::Watset(watset) => {
                self.write_clusters(&names, &Meter::during(doing, || watset.clusters(graph, quiet))?)
            }
            Task::Senses(watset) => {
                let senses = Meter::during(&doing, || watset.senses(graph, quiet))?;
                let contexts = Meter::during(doing, || senses.contexts(watset.similarity))?;
                self.write(&names, |writer| writer.senses(&senses, &contexts))
            }
            Task::SenseGraph(watset) => {
                let senses = Meter::during(&doing, || watset.senses(graph, quiet))?;
                let graph = Meter::during(doing, || senses.sense_graph(watset.similarity))?;
                self.write(&names, |writer| writer.sense_graph(&senses, &graph))
            }
        }
    }

    fn write_clusters(&self, names: &Strings, clusters: &Clusters) -> Result<()> {
        if let Some(name) = names.iter().find(|name| !self.format.json && name.contains(", ")) {
            eprintln!("warning: a name such as `{name}` reads as two members in a cluster file; --json keeps it whole");
        }
        self.write(names, |writer| writer.clusters(clusters))
    }

    fn write(&self, names: &Strings, write: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<()> {
        Guard::sparing([self.source()]).write(self.target(), |path, out| {
            let mut writer =
                ResultWriter { out: BufWriter::with_capacity(1 << 16, out), names, json: self.format.json };
            write(&mut writer).and_then(|()| writer.out.flush()).at(path)
        })
    }
}

type Writer<'a, 'b> = ResultWriter<'a, BufWriter<&'b mut dyn Write>>;

impl Parameters {
    fn applied_to(&self, mut method: Method) -> Result<Method, String> {
        let Self { mode, iterations, expansion, inflation, bin } = self;
        for (key, value) in [("mode", mode), ("n", iterations), ("e", expansion), ("r", inflation), ("bin", bin)] {
            value.iter().try_for_each(|value| method.set(key, value))?;
        }
        Ok(method)
    }
}

impl Steps {
    fn watset(&self, seed: u64) -> Result<Watset, String> {
        let step = |method: Option<Method>, parameters: &[String]| {
            let mut method = method.unwrap_or(Watset::STEP);
            parameters.iter().try_for_each(|parameter| method.set_parameter(parameter)).map(|()| method)
        };
        let (local, global) = (step(self.local, &self.local_params)?, step(self.global, &self.global_params)?);
        Ok(Watset { local, global, similarity: self.similarity.or(self.full.then_some(Similarity::Cosine)), seed })
    }
}
