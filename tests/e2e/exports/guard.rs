//! No command writes over its inputs or into a build.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use super::stdout_of;
use crate::support::{Space, TOY};
use crate::toy_corpus;

fn contents(space: &Space) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = walkdir::WalkDir::new(space.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[track_caller]
fn refuses(space: &Space, commands: impl IntoIterator<Item = String>) {
    let before = contents(space);
    commands.into_iter().for_each(|command| space.fails(&command, 2, &["will not write"]));
    assert!(contents(space) == before);
}

/// A build in `job/out`. Two files of its corpus are the same text.
fn project() -> Space {
    let space = Space::new();
    ["a.txt", "b.txt"].into_iter().for_each(|name| space.write(&format!("job/texts/{name}"), toy_corpus::text(1, 600)));
    space.write("job/senses.csv", "ice cream\n");
    space.write("job/mine.toml", space.run("init lexicon").stdout);
    space.run("run job/mine.toml senses --corpus job/texts --input terms=job/senses.csv --out job/out");
    space
}

#[test]
fn an_export_spares_the_builds_inputs_and_its_store_by_any_path() {
    let space = project();
    symlink("job/texts", space.path("folder-link")).unwrap();
    symlink("job/out/words/new.parquet", space.path("dangling")).unwrap();
    fs::hard_link(space.path("job/texts/b.txt"), space.path("hard")).unwrap();
    let files = "job/texts/a.txt job/texts/b.txt job/senses.csv job/mine.toml folder-link/../texts/./a.txt hard dangling \
                 job/out/manifest.json job/out/words job/out/words/part-000000.parquet job/out/.store/new";
    refuses(&space, files.split(' ').map(|file| format!("export skos --out job/out --to {file}")));
    let folders = ["job", "new/../job", "job/out/words", "job/out/.store/new/folder"];
    refuses(&space, folders.map(|folder| format!("export csv --out job/out --to {folder}")));
    refuses(&space, ["man --out job/out/words".into()]);

    for _ in 0..2 {
        space.run("export skos --out job/out --to job/out/new.ttl");
        space.run("export skos --out job/out --to job/texts/new.ttl");
        space.run("export csv --out job/out --to job/out --table senses");
    }
}

#[test]
fn a_moved_a_copied_and_a_borrowing_build_are_spared_too() {
    let space = project();
    fs::rename(space.path("job"), space.path("moved")).unwrap();
    refuses(&space, ["export skos --out moved/out --to moved/texts/b.txt".into()]);
    stdout_of(Command::new("cp").args(["-rL", "moved/out", "moved/copy"]).current_dir(space.path("")));
    let files = ["manifest.json", "words/part-000000.parquet", "words/new"];
    refuses(&space, files.map(|file| format!("export skos --out moved/out --to moved/copy/{file}")));
    space.run("run lexicon senses --input lexicon=moved/out --out borrower");
    refuses(&space, ["export skos --out borrower --to moved/texts/a.txt".into()]);
}

#[test]
fn cluster_train_and_eval_spare_what_they_read() {
    let space = Space::new();
    space.write("graph.tsv", "otter\tbeaver\t1\n");
    symlink("graph.tsv", space.path("link.tsv")).unwrap();
    space.write("en_own-ud-train.conllu", "1\tOtters\totter\tNOUN\t_\t_\t0\troot\t_\t_\n\n");
    space.write("wsi/all.key", "bass.n bass.n.1 fish\n");
    let instance = "<instance id=\"1\"><context>The <head>bass</head> swam.</context></instance>";
    space.write("swap/all.xml", format!("<corpus><lexelt item=\"bass.n\">{instance}</lexelt></corpus>"));
    space.write("swap/all.gold", "bass.n 1 :: fish 2;\n");
    let toy = TOY.path("out").display().to_string();
    refuses(
        &space,
        [
            "cluster cw graph.tsv -o graph.tsv".into(),
            "cluster watset -i link.tsv -o ./graph.tsv".into(),
            format!("cluster cw graph.tsv -o {toy}/manifest.json"),
            format!("train en_own-ud-train.conllu --out {toy}/words/new.model"),
            format!("eval wsi --gold wsi --out {toy} --save wsi/all.key"),
            format!("eval wsi --gold wsi --out {toy} --save {toy}/../toy.txt"),
            format!("eval substitution --gold swap/all.gold --out {toy} --save swap/all.xml"),
        ],
    );
    let mut piped = space.command("cluster cw -o graph.tsv");
    assert_eq!(piped.stdin(File::open(space.path("graph.tsv")).unwrap()).output().unwrap().status.code(), Some(2));
    assert!(space.run("cluster cw graph.tsv -o /dev/stdout").stdout.contains("otter"));
}

#[test]
fn a_replaced_file_stays_private_and_a_link_stays_a_link() {
    let space = Space::new();
    space.write("private.ttl", "old");
    fs::set_permissions(space.path("private.ttl"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("private.ttl", space.path("link.ttl")).unwrap();
    let export = |format| format!("export {format} --to link.ttl --out {}", TOY.path("out").display());
    let content = || fs::read_to_string(space.path("private.ttl")).unwrap();
    space.fails(&export("taxo"), 1, &["no table `taxonomy`"]);
    assert_eq!(content(), "old");
    space.run(&export("skos"));
    assert!(content().starts_with("@prefix") && space.path("link.ttl").is_symlink());
    assert_eq!(space.path("private.ttl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
