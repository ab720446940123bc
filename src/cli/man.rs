use std::path::PathBuf;
use std::{fs, io};

use clap::CommandFactory;
use clap_mangen::Man;
use sensemill_base::{AtPath, Result};

use super::Command;
use super::output::print;
use crate::Guard;

/// Print the manual of all commands as one page, for `man -l -`
#[derive(clap::Args)]
pub struct Args {
    /// Write a page for each command into this folder instead
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(Args { out }: Args) -> Result<()> {
    if let Some(folder) = out {
        Guard::default().check(&folder)?;
        return fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Command::command(), &folder))
            .at(&folder);
    }
    let mut program = Command::command().disable_help_subcommand(true);
    program.build();
    let mut page = roff(|out| Man::new(program.clone()).render(out));
    add_commands(&program, &mut page);
    print(page)
}

/// Each command below `parent` becomes a section, in which the sections of its own page are subsections.
fn add_commands(parent: &clap::Command, page: &mut String) {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let man = Man::new(command.clone());
        let sections = roff(|out| {
            man.render_synopsis_section(out)?;
            man.render_description_section(out)?;
            man.render_options_section(out)
        });
        let name = command.get_bin_name().expect("a built command has its full name");
        *page += &format!(".SH \"{name}\"\n{}", sections.replace("\n.SH ", "\n.SS "));
        add_commands(command, page);
    }
}

fn roff(render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut text = Vec::new();
    render(&mut text).expect("memory takes every write");
    String::from_utf8(text).expect("roff is made from strings")
}
