//! `serve` on the network: idle clients, and its manners towards a mock of MediaWiki.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use super::mock;
use crate::support::TOY;

const PYTHON: &str = "/api/image?sense=python%23NOUN%230";
const NOTHING: &str = r#"{"batchcomplete":true}"#;

/// It has 256 file descriptors.
struct Server(Child, String);

impl Server {
    fn start(options: &str, contact: &str) -> Self {
        let script = format!("ulimit -n 256 && exec \"$0\" serve --out out --port 0 {options}");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_sensemill")]).current_dir(TOY.path(""));
        command.env("SENSEMILL_CONTACT", contact).env("NO_PROXY", "*").stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(process, url.split('/').nth(2).unwrap().to_owned())
    }

    fn get(&self, path: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.1).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Gives these answers, and then finds nothing. The receiver gets each search's user agent.
fn with_wiki(answers: Vec<Vec<u8>>, contact: &str) -> (Server, Receiver<String>) {
    let (mut answers, (sender, agents)) = (answers.into_iter(), channel());
    let address = mock::serve(move |request| {
        sender.send(request.header("user-agent").unwrap().to_owned()).ok();
        answers.next().unwrap_or_else(|| mock::response("200 OK", NOTHING))
    });
    (Server::start(&format!("--images {address}/w/api.php"), contact), agents)
}

#[test]
fn idle_connections_time_out_and_leave_room_for_the_builds_files() {
    let server = Server::start("", "");
    let mut idle: Vec<_> = (0..300).map(|_| TcpStream::connect(&server.1).unwrap()).collect();
    idle[0].write_all(b"GET / HT").unwrap();
    assert!(server.get("/api/word?word=python").starts_with("HTTP/1.1 200"));
    assert!(idle[..2].iter_mut().all(|stream| stream.read_to_end(&mut Vec::new()).is_ok()));
}

#[test]
fn an_error_with_status_200_is_not_kept_as_no_picture() {
    let busy = r#"{"error":{"code":"cirrussearch-too-busy-error","info":"Search is busy."}}"#;
    let found = r#"{"query":{"pages":[{"index":1,"title":"Snake","fullurl":"https://wiki.example/Snake",
        "thumbnail":{"source":"https://thumb.wikimedia.org/snake.jpg"}}]}}"#;
    let (server, agents) = with_wiki([busy, found].map(|it| mock::response("200 OK", it)).into(), "me@example.org");
    assert!(server.get(PYTHON).contains("Search is busy."));
    assert!(server.get(PYTHON).contains("snake.jpg"));
    assert!(agents.recv().unwrap().ends_with("(me@example.org)"));
    assert!(server.get("/").contains("img-src 'self' https://thumb.wikimedia.org https://upload.wikimedia.org"));
}

#[test]
fn searches_keep_to_the_rate_and_to_retry_after() {
    let (server, searches) = with_wiki(vec![mock::response("429 Too Many Requests\r\nRetry-After: 900", "")], "");
    assert!(server.get(PYTHON).contains("429") && server.get(PYTHON).contains("left alone"));
    assert_eq!(searches.try_iter().count(), 1);

    let by_word: BTreeMap<_, _> =
        TOY.rows("out/senses", &["word", "sense"]).into_iter().map(|row| (row[0].clone(), row[1].clone())).collect();
    for (contact, allowed) in [("", 10), ("me@example.org", 12)] {
        let (server, searches) = with_wiki(Vec::new(), contact);
        let ask =
            |sense: &String| server.get(&format!("/api/image?sense={}", sense.replace('#', "%23").replace(' ', "+")));
        let refused = by_word.values().take(12).map(ask).filter(|answer| answer.contains("SENSEMILL_CONTACT")).count();
        assert_eq!((searches.try_iter().count(), refused), (allowed, 12 - allowed));
    }
}
