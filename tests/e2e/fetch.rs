//! `fetch`, against a server of the test's own on the loopback address.

pub mod mock;
mod serving;
mod wikipedia;

use std::collections::VecDeque;
use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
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
    /// For the next requests: a status to refuse with, or nothing to serve the file.
    refusals: VecDeque<&'static str>,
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

    /// No proxy stands between the test and its server.
    fn fetch(&self, arguments: &str) -> (i32, String) {
        fetch_with(&self.space, arguments, &[("NO_PROXY", "*")])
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
        if let Some(refusal) = self.refusals.pop_front().filter(|status| !status.is_empty()) {
            return mock::response(refusal, "");
        }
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

/// The exit status and the messages.
fn fetch_with(space: &Space, arguments: &str, variables: &[(&str, &str)]) -> (i32, String) {
    let output = space.command(&format!("fetch {arguments}")).envs(variables.iter().copied()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn body(seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..1000).map(|_| rng.u8(..)).collect()
}

pub fn sha256(body: &[u8]) -> String {
    Sha256::digest(body).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn checksum(body: &[u8]) -> String {
    format!("sha256 = \"{}\"\n", sha256(body))
}

const BUSY: &str = "503 Service Unavailable\r\nRetry-After: 0";
const GONE: &str = "404 Not Found";

#[test]
fn a_download_goes_on_while_it_advances_and_a_whole_one_is_not_repeated() {
    let site = Site::new(&body(1));
    site.manifest("a.bin", &checksum(&body(1)));
    let refusals = [BUSY, BUSY, BUSY, BUSY, BUSY, ""].repeat(2).into();
    *site.served.lock().unwrap() = Served { body: body(1), cut_at: Some(100), refusals, ..Served::default() };
    assert_eq!((site.fetch("set.toml").0, site.fetch("set.toml").0), (0, 0));
    assert_eq!((site.read("data/set/a.bin"), site.starts().len()), (Some(body(1)), 20));
    assert_eq!(site.space.path("data/set").read_dir().unwrap().count(), 1);
}

#[test]
fn tries_with_no_progress_end_a_download_and_the_same_command_resumes_it() {
    let site = Site::new(&body(1));
    site.manifest("a.bin", "");
    let refusals = ["", BUSY, BUSY, BUSY, BUSY, BUSY, BUSY].into();
    *site.served.lock().unwrap() = Served { body: body(1), cut_at: Some(600), refusals, ..Served::default() };
    let (status, message) = site.fetch("set.toml");
    assert!(status == 1 && message.contains("resume") && site.read("data/set/a.bin").is_none(), "{message}");
    assert_eq!(site.fetch("set.toml").0, 0);
    assert_eq!((site.read("data/set/a.bin"), &site.starts()[6..]), (Some(body(1)), &[600, 600][..]));
}

#[test]
fn a_server_gets_the_pause_that_it_asks_for() {
    let site = Site::new(&body(1));
    site.manifest("a.bin", "");
    site.served.lock().unwrap().refusals.extend([
        "429 Too Many Requests\r\nRetry-After: 1",
        "503 Busy\r\nDate: Sun, 06 Nov 1994 08:00:00 GMT\r\nRetry-After: Sun, 06 Nov 1994 10:00:00 GMT",
    ]);
    let (status, message) = site.fetch("set.toml");
    assert!(message.contains("trying again in 1 s") && message.contains("120 minutes"), "{message}");
    assert_eq!((status, site.starts().len()), (1, 2));
}

#[test]
fn a_download_starts_again_if_the_file_changed_or_ranges_are_ignored() {
    for (version, ignores_ranges) in [(1, false), (0, true)] {
        let site = Site::new(&body(1));
        site.manifest("a.bin", "");
        let refusals = ["", GONE].into();
        *site.served.lock().unwrap() = Served { body: body(1), cut_at: Some(100), refusals, ..Served::default() };
        assert_eq!(site.fetch("set.toml").0, 1);
        *site.served.lock().unwrap() = Served { body: body(2), version, ignores_ranges, ..Served::default() };
        assert_eq!(site.fetch("set.toml").0, 0);
        assert_eq!(site.read("data/set/a.bin"), Some(body(2)));
    }
}

/// Takes one connection by RFC 1928, and answers for the server that it was to reach with the bytes of the request.
fn socks_proxy(mut stream: TcpStream) {
    let read = |mut stream: &TcpStream, count: u8| {
        let mut bytes = vec![0; count.into()];
        stream.read_exact(&mut bytes).map(|()| bytes).unwrap()
    };
    let methods = read(&stream, 2)[1];
    read(&stream, methods);
    stream.write_all(&[5, 0]).unwrap();
    let request = read(&stream, 10);
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    mock::Request::read(&stream);
    stream.write_all(&mock::response("200 OK", request)).unwrap();
}

#[test]
fn a_socks_proxy_is_used_and_one_that_cannot_be_read_is_not_bypassed() {
    let (site, listener) = (Site::new(&body(1)), TcpListener::bind("127.0.0.1:0").unwrap());
    site.manifest("a.bin", "");
    let through = |proxy| fetch_with(&site.space, "set.toml", &[("ALL_PROXY", proxy), ("NO_PROXY", "none.example")]);
    let proxy = format!("socks5://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || socks_proxy(listener.accept().unwrap().0));
    assert!(through("socks6://127.0.0.1").1.contains("ALL_PROXY"));
    assert_eq!((through(&proxy).0, site.starts().len()), (0, 0));
    assert_eq!(site.read("data/set/a.bin").unwrap()[..8], [5, 1, 0, 1, 127, 0, 0, 1]);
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
fn the_built_in_datasets_are_listed_and_each_pins_one_commit() {
    let space = Space::new();
    space.fails("fetch wikipeda", 2, &["wikipedia", "wordnet"]);
    let listed = space.json("fetch");
    let hypernymy = listed.as_array().unwrap().iter().find(|dataset| dataset["name"] == "hypernymy").unwrap();
    assert_eq!(hypernymy["files"].to_string().matches("/hypernymysuite/b45a184").count(), 4);
}
