use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use sensemill_base::{AtPath, Error, Result, last_lines};

const POLL: Duration = Duration::from_millis(10);

/// Runs a program in `folder` until it ends or `go_on` fails, and returns the last lines that it printed.
pub fn run(arguments: &[String], folder: &Path, log: &Path, go_on: impl Fn() -> Result<()>) -> Result<Vec<String>> {
    let (name, output) = (&arguments[0], File::create(log).at(log)?);
    let mut command = Command::new(if name.contains('/') { folder.join(name) } else { name.into() });
    command.args(&arguments[1..]).current_dir(folder);
    command.stdin(Stdio::null()).stdout(output.try_clone().at(log)?).stderr(output);
    let mut child = command.spawn().map_err(|cause| Error::Failed(format!("cannot run `{name}`: {cause}")))?;
    let status = loop {
        if let Some(status) = child.try_wait().at(Path::new(name))? {
            break status;
        }
        if let Err(stopped) = go_on() {
            return child.kill().and_then(|()| child.wait()).at(Path::new(name)).and(Err(stopped));
        }
        std::thread::sleep(POLL);
    };
    let printed = last_lines(log).at(log)?;
    if status.success() {
        return Ok(printed);
    }
    let indented: String = printed.iter().map(|line| format!("\n  {line}")).collect();
    Err(Error::Failed(format!("`{name}` failed ({status}){indented}")))
}
