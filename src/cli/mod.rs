//! The command line: each command parses its arguments, calls the library and prints.

mod choice;
mod clean;
mod cluster;
mod completions;
mod diff;
mod eval;
mod export;
mod fetch;
mod hypernyms;
mod init;
mod lines;
mod man;
mod output;
mod parse;
mod run;
mod serve;
mod show;
mod similarity;
mod snapshot;
mod sql;
mod status;
mod substitute;
mod sweep;
mod text;
mod train;
mod why;
mod wsd;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;
use sensemill_base::Error;

/// Turns a raw corpus into a thesaurus, word senses, hypernyms, semantic classes and WordNet links.
#[derive(Parser)]
#[command(version)]
enum Command {
    Run(run::Args),
    Init(init::Args),
    Status(status::Args),
    Show(show::Args),
    Why(why::Args),
    Concordance(lines::concordance::Args),
    Sketch(lines::sketch::Args),
    Changes(lines::changes::Args),
    Cluster(cluster::Args),
    Wsd(wsd::Args),
    Parse(parse::Args),
    Text(text::Args),
    Serve(serve::Args),
    Similarity(similarity::Args),
    Substitute(substitute::Args),
    Hypernyms(hypernyms::Args),
    Diff(diff::Args),
    Sql(sql::Args),
    Export(export::Args),
    Eval(eval::Args),
    Sweep(sweep::Args),
    Snapshot(snapshot::Args),
    Clean(clean::Args),
    Train(train::Args),
    Fetch(fetch::Args),
    Completions(completions::Args),
    Man(man::Args),
    SlurmJob(run::executor::JobArgs),
}

/// Gives the exit status. `program` is what a Slurm job starts, if that is not the running binary.
pub fn main(arguments: Vec<OsString>, program: Option<PathBuf>) -> u8 {
    // With a handler, a write beyond `ulimit -f` is an error and does not kill the process.
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    let outcome = match Command::parse_from(cluster::respell(arguments.into_iter())) {
        Command::Run(args) => run::run(args, program),
        Command::Init(args) => init::run(args),
        Command::Status(args) => status::run(args),
        Command::Show(args) => show::run(args),
        Command::Why(args) => why::run(args),
        Command::Concordance(args) => lines::concordance::run(args),
        Command::Sketch(args) => lines::sketch::run(args),
        Command::Changes(args) => lines::changes::run(args),
        Command::Cluster(args) => cluster::run(args),
        Command::Wsd(args) => wsd::run(args),
        Command::Parse(args) => parse::run(args),
        Command::Text(args) => text::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Similarity(args) => similarity::run(args),
        Command::Substitute(args) => substitute::run(args),
        Command::Hypernyms(args) => hypernyms::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Sql(args) => sql::run(args),
        Command::Export(args) => export::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Sweep(args) => sweep::run(args, program),
        Command::Snapshot(args) => snapshot::run(args),
        Command::Clean(args) => clean::run(args),
        Command::Train(args) => train::run(args),
        Command::Fetch(args) => fetch::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
        Command::SlurmJob(args) => run::executor::run_job(args),
    };
    match outcome {
        Ok(()) => 0,
        // Whoever reads our output, `head` say, has all that it wants.
        Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::BrokenPipe => 0,
        Err(error) => {
            eprintln!("error: {error}");
            if matches!(error, Error::Usage(_)) { 2 } else { 1 }
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_arguments_of_a_command_clash() {
        super::Command::command().debug_assert();
    }
}
