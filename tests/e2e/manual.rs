//! The manual and the shell completions, against what `--help` lists.

use std::fs;
use std::process::Command;

use crate::support::Space;

/// Every command from `command` down, as in `sensemill eval wsd`, with its long options.
fn commands(space: &Space, command: &str) -> Vec<(String, Vec<String>)> {
    let help = space.run(&format!("{} -h", command.trim_start_matches("sensemill"))).stdout;
    let flags = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let options = flags.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")));
    let mut found = vec![(command.to_owned(), options.map(|word| word.trim_end_matches('.').to_owned()).collect())];
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name)) {
        found.extend(commands(space, &format!("{command} {name}")));
    }
    found
}

#[test]
fn the_manual_has_every_option_of_every_command() {
    let space = Space::new();
    let whole = space.run("man").stdout.replace("\\-", "-");
    assert_eq!(whole.matches("\n.TH ").count(), 1);
    space.run("man --out share/man1");
    let commands = commands(&space, "sensemill");
    assert!(commands.iter().any(|(command, options)| command == "sensemill eval wsd" && options.len() > 3));
    assert_eq!(fs::read_dir(space.path("share/man1")).unwrap().count(), commands.len());
    for (command, options) in &commands[1..] {
        let section = whole.split("\n.SH ").find(|section| section.starts_with(&format!("\"{command}\"\n")));
        let page = fs::read_to_string(space.path(&format!("share/man1/{}.1", command.replace(' ', "-")))).unwrap();
        for text in [section.expect(command), &page.replace("\\-", "-")] {
            options
                .iter()
                .for_each(|option| assert!(text.contains(&format!("\\fB{option}\\fR")), "{command} {option}"));
        }
    }
}

#[test]
fn bash_completes_commands_and_options() {
    let space = Space::new();
    space.write("script", space.run("completions bash").stdout);
    let complete = |line: &str| {
        let call = r#"source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _sensemill sensemill "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}""#;
        let mut bash = Command::new("bash");
        let output = bash.args(["-c", call, "-"]).args(line.split(' ')).current_dir(space.path("")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(complete("sensemill clu"), "cluster\n");
    assert_eq!(complete("sensemill run --dry"), "--dry-run\n");
    assert!(space.run("completions zsh").stdout.starts_with("#compdef sensemill"));
    space.fails("completions tcsh", 2, &["bash", "fish", "zsh"]);
}

#[test]
fn a_closed_pipe_ends_them_quietly() {
    let space = Space::new();
    for arguments in ["man", "completions bash", "completions fish"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = space.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]), "{arguments}");
    }
}
