//! `fetch`, against a server of the test's own on the loopback address.

pub mod mock;
mod serving;

use std::fs;
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

use crate::support::Space;

/// The one file that the server has under every name but `missing`.
#[derive(Default)]
struct Served {
    body: Vec<u8>,
    version: u32,
    /// The connection drops after this many bytes of an answer.
    cut_at: Option<usize>,
    ignores_ranges: bool,
    /// Each request's path and the byte that its answer started at.
    requests: Vec<(String, usize)>,
}

struct Site {
    space: Space,
    address: String,
    served: Arc<Mutex<Served>>,
}

impl Site {
    fn new(body: &[u8]) -> Self {
        let served = Arc::new(Mutex::new(Served { body: body.to_vec(), ..Served::default() }));
        let shared = served.clone();
        let address = mock::serve(move |request| shared.lock().unwrap().answer(request));
        Self { space: Space::new(), address, served }
    }

    fn manifest(&self, file: &str, more: &str) {
        self.space.write("set.toml", format!("[[files]]\nurl = \"{}/{file}\"\n{more}", self.address));
    }

    /// The exit status and the messages. No proxy stands between the test and its server.
    fn fetch(&self, arguments: &str) -> (i32, String) {
        let output = self.space.command(&format!("fetch {arguments}")).env("NO_PROXY", "*").output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    fn starts(&self) -> Vec<usize> {
        self.served.lock().unwrap().requests.iter().map(|request| request.1).collect()
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.space.path(name)).ok()
    }
}

impl Served {
    fn answer(&mut self, request: &mock::Request) -> Vec<u8> {
        let header = |name| request.header(name);
        let (path, tag, length) = (request.path(), format!("\"{}\"", self.version), self.body.len());
        let resumes = !self.ignores_ranges && header("if-range").is_none_or(|known| known == tag);
        let start = header("range")
            .filter(|_| resumes)
            .map_or(0, |range| range["bytes=".len()..].trim_matches('-').parse().unwrap());
        self.requests.push((path.to_owned(), start));
        let status = match start {
            _ if path.ends_with("missing") => "404 Not Found".to_owned(),
            0 => "200 OK".to_owned(),
            _ => format!("206 Partial Content\r\nContent-Range: bytes {start}-{}/{length}", length - 1),
        };
        let head = format!(
            "HTTP/1.1 {status}\r\nETag: {tag}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
            length - start
        );
        head.bytes().chain(self.body[start..].iter().copied().take(self.cut_at.unwrap_or(length))).collect()
    }
}

fn body(seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..1000).map(|_| rng.u8(..)).collect()
}

fn checksum(body: &[u8]) -> String {
    format!("sha256 = \"{}\"\n", Sha256::digest(body).iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

#[test]
fn a_broken_download_resumes_and_a_whole_one_is_not_repeated() {
    let site = Site::new(&body(1));
    site.manifest("a.bin", &checksum(&body(1)));
    site.served.lock().unwrap().cut_at = Some(200);
    let (status, message) = site.fetch("set.toml");
    assert!(status == 1 && message.contains("resume") && site.read("data/set/a.bin").is_none(), "{message}");
    assert_eq!((site.fetch("set.toml").0, site.fetch("set.toml").0), (0, 0));
    assert_eq!((site.read("data/set/a.bin"), site.starts()), (Some(body(1)), vec![0, 200, 400, 600, 800]));
    assert_eq!(site.space.path("data/set").read_dir().unwrap().count(), 1);
}

#[test]
fn a_download_starts_again_if_the_file_changed_or_ranges_are_ignored() {
    for (version, ignores_ranges) in [(1, false), (0, true)] {
        let site = Site::new(&body(1));
        site.manifest("a.bin", "");
        site.served.lock().unwrap().cut_at = Some(100);
        assert_eq!(site.fetch("set.toml").0, 1);
        *site.served.lock().unwrap() = Served { body: body(2), version, ignores_ranges, ..Served::default() };
        assert_eq!(site.fetch("set.toml").0, 0);
        assert_eq!(site.read("data/set/a.bin"), Some(body(2)));
    }
}

#[test]
fn a_wrong_checksum_or_a_missing_file_leaves_nothing_and_spares_the_users_copy() {
    let site = Site::new(&body(1));
    for (file, cause) in [("missing", "404"), ("a.bin", "checksum")] {
        site.manifest(file, &checksum(&body(2)));
        let (status, message) = site.fetch("set.toml");
        assert!(
            status == 1 && message.contains(cause) && site.read(&format!("data/set/{file}")).is_none(),
            "{message}"
        );
    }
    site.space.write("data/set/a.bin", "mine");
    assert_eq!((site.fetch("set.toml").0, site.read("data/set/a.bin")), (1, Some(b"mine".to_vec())));
}

#[test]
fn only_the_regular_files_of_the_named_folder_are_unpacked() {
    let mut tar = tar::Builder::new(Vec::new());
    let (file, link) = (tar::EntryType::Regular, tar::EntryType::Symlink);
    for (name, kind) in
        [("top/dict/data", file), ("top/other", file), ("top/dict/../../../out", file), ("top/dict/link", link)]
    {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_size(4);
        header.set_cksum();
        tar.append(&header, &b"text"[..]).unwrap();
    }
    let site = Site::new(&zstd::encode_all(&tar.into_inner().unwrap()[..], 1).unwrap());
    site.manifest("a.tar.zst", "unpack = \"top/dict\"");
    assert_eq!(site.fetch("set.toml").0, 0);
    let files = walkdir::WalkDir::new(site.space.path("")).sort_by_file_name().into_iter().flatten();
    let names: Vec<_> =
        files.filter(|entry| !entry.file_type().is_dir()).map(|entry| entry.file_name().to_owned()).collect();
    assert_eq!(names, ["a.tar.zst", "data", "set.toml"]);
    assert_eq!(site.read("data/set/dict/data"), Some(b"text".to_vec()));
}

#[test]
fn wikipedia_comes_from_a_mirror_in_any_language_and_is_a_corpus() {
    let site =
        Site::new(b"<mediawiki><page><title>Otter</title><text>Der [[Otter]] schwimmt.</text></page></mediawiki>");
    assert_eq!(site.fetch(&format!("wikipedia --language de --mirror {}/dumps/", site.address)).0, 0);
    assert_eq!(site.served.lock().unwrap().requests[0].0, "/dumps/dewiki/latest/dewiki-latest-pages-articles.xml.bz2");
    site.space.run("run lexicon words --corpus data/wikipedia-de --set sentences.language=de --out out");
    assert_eq!(site.space.rows("out/words", &["word"]).concat(), [".", "der", "otter", "schwimmt"]);

    assert_eq!(site.fetch(&format!("wikipedia --language ../de --mirror {}", site.address)).0, 2);
    site.space.fails("fetch wikipeda", 2, &["wikipedia", "wordnet"]);
    assert!(site.space.json("fetch").as_array().unwrap().iter().any(|dataset| dataset["name"] == "wordnet"));
}
