//! A run keeps to the limits that it is given, or says that it did not.

use std::num::NonZeroUsize;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;

use sensemill::{Error, Event, Run, State};

use super::{RUN, contents, project, stage};
use crate::support::Space;

#[test]
fn many_words_with_one_context_stay_within_the_memory() {
    let (space, words) = (Space::new(), 40_000);
    let rows = (0..words).map(|word| format!("w{word},NOUN,shared,5,1.5\n"));
    space.write("features.csv", "word,pos,feature,count,score\n".to_owned() + &rows.collect::<String>());
    let report = space.json("run lexicon thesaurus --input word_features=features.csv --memory 256M --out out");
    assert_eq!(stage(&report, "thesaurus")["rows"], words * 200);
    assert_eq!(report["warnings"], serde_json::json!([]));
}

#[test]
fn a_breach_of_the_memory_is_reported_however_quiet_the_run() {
    let said = project().run("run lexicon --corpus corpus --out out --memory 16M --progress none --json");
    let report: serde_json::Value = serde_json::from_str(&said.stdout).unwrap();
    assert!(said.stderr.contains("cannot work within 16.0 MB"), "{}", said.stderr);
    assert_eq!(report["warnings"][0], said.stderr.trim_end());
}

#[test]
fn a_limit_on_file_size_is_named() {
    let space = project();
    let script = format!("ulimit -f 2; exec \"$0\" {RUN} --out out --progress none");
    let mut limited = Command::new("sh");
    let ended =
        limited.args(["-c", &script, env!("CARGO_BIN_EXE_sensemill")]).current_dir(space.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.code() == Some(1) && said.contains("File too large") && said.contains("ulimit -f"), "{said}");
}

#[test]
fn runs_with_their_own_limits_go_on_side_by_side_in_one_program() {
    let space = project();
    let run = |out: &str, threads, memory| {
        let mut run =
            Run::new("jobimtext", space.path(out)).corpus(space.path("corpus")).set("sentences.tokenized", true);
        (run.stages, run.threads, run.memory) = (vec!["senses".into()], NonZeroUsize::new(threads), Some(memory));
        run
    };
    let (small, large, stopped) = (run("small", 1, 1), run("large", 2, 8 << 30), run("stopped", 1, 8 << 30));
    let stop_at_first =
        |event| stopped.stop.store(matches!(event, Event::Started { .. }) || stopped.stop.load(Relaxed), Relaxed);
    std::thread::scope(|scope| {
        let reports = [&small, &large].map(|run| scope.spawn(|| run.execute(|_| {}).unwrap()));
        assert!(matches!(stopped.execute(stop_at_first), Err(Error::Interrupted)));
        for report in reports.map(|thread| thread.join().unwrap()) {
            assert!(report.stages.iter().any(|stage| stage.name == "senses" && stage.state == State::Built));
        }
    });
    space.run(&format!("{RUN} --out out"));
    assert!(["small", "large"].iter().all(|out| contents(&space, out) == contents(&space, "out")));
    assert!(small.dry_run(|_| {}).unwrap().stages.iter().all(|stage| stage.state != State::Stale));
    assert!(matches!(sensemill::status(space.path("stopped")), Err(Error::NoBuild { .. })));
}
