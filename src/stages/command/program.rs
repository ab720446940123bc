//! Runs the user's program, and sees that it does not outlive the run.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use sensemill_base::{AtPath, Error, Result, last_lines};

const POLL: Duration = Duration::from_millis(10);
/// Is sent the program's id, and ends it when the pipe closes with no second line, which even `kill -9` brings about.
/// The tree has the children that left the program's group, as `timeout` does, and the group those whose parent is gone.
/// macOS has no `/proc`, and a small Linux container no `pgrep`.
const KEEPER: &str = r#"
read -r program || exit
read -r ended && exit
children() { cat /proc/"$1"/task/*/children || pgrep -P "$1"; }
end() { kill -s STOP "$1"; for child in $(children "$1"); do end "$child"; done; kill -s KILL "$1"; }
end "$program"
kill -s KILL -- "-$program"
"#;

struct Keeper(Child);

impl Keeper {
    fn start() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        // In a group of its own, it outlives a signal to ours.
        shell.args(["-c", KEEPER]).process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self)
    }

    fn tell(&mut self, line: impl ToString) {
        // A keeper that someone has killed is no reason to fail the stage.
        _ = self.0.stdin.as_mut().map(|pipe| pipe.write_all((line.to_string() + "\n").as_bytes()));
    }
}

/// Waiting closes the pipe.
impl Drop for Keeper {
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}

/// Runs a program in `folder` until it ends or `go_on` fails, and returns the last lines that it printed.
pub fn run(arguments: &[String], folder: &Path, log: &Path, go_on: impl Fn() -> Result<()>) -> Result<Vec<String>> {
    let (name, output) = (&arguments[0], File::create(log).at(log)?);
    let mut command = Command::new(if name.contains('/') { folder.join(name) } else { name.into() });
    command.args(&arguments[1..]).current_dir(folder);
    command.stdin(Stdio::null()).stdout(output.try_clone().at(log)?).stderr(output);
    // With a group but no session of its own, a program that asks the terminal would be stopped without a word.
    // SAFETY: one system call, which neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    let mut keeper = Keeper::start().at(Path::new("/bin/sh"))?;
    let mut child = command.spawn().map_err(|cause| Error::Failed(format!("cannot run `{name}`: {cause}")))?;
    keeper.tell(child.id());
    let status = loop {
        if let Some(status) = child.try_wait().at(Path::new(name))? {
            break status;
        }
        if let Err(stopped) = go_on() {
            drop(keeper);
            return child.kill().and_then(|()| child.wait()).at(Path::new(name)).and(Err(stopped));
        }
        std::thread::sleep(POLL);
    };
    keeper.tell("ended");
    let printed = last_lines(log).at(log)?;
    if status.success() {
        return Ok(printed);
    }
    let indented: String = printed.iter().map(|line| format!("\n  {line}")).collect();
    Err(Error::Failed(format!("`{name}` failed ({status}){indented}")))
}
