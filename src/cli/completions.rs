use clap::CommandFactory;
use clap_complete::Shell;
use sensemill_base::Result;

use super::Command;
use super::output::print;

/// Print a script that completes sensemill's commands and options in a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> Result<()> {
    // Into memory first, as the generators panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "sensemill", &mut script);
    print(String::from_utf8_lossy(&script))
}
