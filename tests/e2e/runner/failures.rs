//! Whatever stops a run, the last build still reads and the same command resumes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process};

use super::{RUN, clean_contents, contents, project};
use crate::support::Space;
use crate::toy_corpus;

fn start(space: &Space, command: &str) -> Child {
    space.command(command).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// A run that has begun its first stage, is far from its end, and stays suspended until it is sent `CONT`.
fn suspended_run(space: &Space) -> (Child, String) {
    space.write("corpus/more.txt", toy_corpus::text(5, 40_000));
    let command = format!("{RUN} --out out");
    let mut run = start(space, &command);
    BufReader::new(run.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    signal(&run, Signal::STOP);
    (run, command)
}

fn signal(run: &Child, signal: Signal) {
    kill_process(Pid::from_child(run), signal).unwrap();
}

#[test]
fn a_kill_at_any_moment_leaves_one_whole_build() {
    let (space, mut rng) = (project(), fastrand::Rng::with_seed(1));
    let command = format!("{RUN} --set sentences.shard_bytes=8192");
    let started = Instant::now();
    space.run(&format!("{command} --out out"));
    let (whole_run, mut old) = (started.elapsed(), contents(&space, "out"));
    for week in 0..5 {
        space.write("corpus/news.txt", toy_corpus::text(10 + week, 600));
        let new = clean_contents(&space, &command);
        for _ in 0..3 {
            let mut run = start(&space, &format!("{command} --out out"));
            std::thread::sleep(whole_run.mul_f64(rng.f64() * 0.7));
            run.kill().and_then(|()| run.wait()).unwrap();
            assert!([&old, &new].contains(&&contents(&space, "out")), "week {week}");
        }
        space.run(&format!("{command} --out out"));
        assert_eq!(contents(&space, "out"), new, "week {week}");
        old = new;
    }
}

#[test]
fn a_second_run_is_refused_until_the_first_is_killed() {
    let space = project();
    let (mut first, command) = suspended_run(&space);
    let second = space.attempt(&command);
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(second.status == Some(1) && second.stderr.contains("another run holds the lock"), "{}", second.stderr);
    space.run(&command);
}

#[test]
fn a_signal_stops_the_run_cleanly() {
    for stop in [Signal::TERM, Signal::INT] {
        let space = project();
        let (run, command) = suspended_run(&space);
        signal(&run, stop);
        signal(&run, Signal::CONT);
        let outcome = run.wait_with_output().unwrap();
        assert_eq!(outcome.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&outcome.stderr).contains("stopped by a signal"));
        assert!(contents(&space, "out").is_empty());
        space.run(&command);
    }
}

/// A limit on the size of files fails the stages' own writes, as a full disk does.
#[test]
fn a_write_that_finds_no_room_leaves_the_last_build() {
    let space = project();
    space.run(&format!("{RUN} --out out"));
    let old = contents(&space, "out");
    space.write("corpus/more.txt", toy_corpus::text(5, 3000));
    for blocks in [0, 2, 8, 24] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {RUN} --out out");
        let arguments = ["-c", &script, env!("CARGO_BIN_EXE_sensemill")];
        let outcome = Command::new("sh").args(arguments).current_dir(space.path("")).output().unwrap();
        let log = String::from_utf8_lossy(&outcome.stderr);
        assert!(outcome.status.code() == Some(1) && log.contains("File too large"), "{blocks}: {log}");
        assert_eq!(contents(&space, "out"), old);
    }
    space.run(&format!("{RUN} --out out"));
    assert_eq!(contents(&space, "out"), clean_contents(&space, RUN));
}

#[test]
fn a_corpus_far_too_large_for_the_disk_is_refused_unread() {
    let space = project();
    let disk = rustix::fs::statvfs(space.path("")).unwrap();
    // Sparse files, which take no room themselves.
    for file in 0..20 {
        let sparse = std::fs::File::create(space.path(&format!("corpus/huge-{file}.txt"))).unwrap();
        sparse.set_len(disk.f_bavail * disk.f_frsize).unwrap();
    }
    space.fails(&format!("{RUN} --out out"), 1, &["the disk is too small", "free"]);
}

#[test]
fn a_corpus_that_is_cut_short_or_empty_leaves_the_last_build() {
    let space = project();
    space.run(&format!("{RUN} --out out"));
    let old = contents(&space, "out");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(toy_corpus::text(5, 3000).as_bytes()).unwrap();
    let whole = gzip.finish().unwrap();
    space.write("corpus/half.txt.gz", &whole[..whole.len() / 2]);
    space.fails(&format!("{RUN} --out out --threads 4 --set sentences.shard_bytes=4096"), 1, &["half.txt.gz"]);
    space.write("empty.txt", "\n");
    space.fails("run jobimtext --corpus empty.txt --out out", 1, &["empty"]);
    assert_eq!(contents(&space, "out"), old);
}
