//! `serve`: the API, its guards, pictures from a mock of MediaWiki, and the page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::support::{Space, TOY};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(space: &Space, options: &str) -> Self {
        let mut command = space.command(&format!("serve --out out --port 0 {options}"));
        let (mut process, mut url) =
            (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Self { process, address: url.trim().trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    /// The status, and all that follows it.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        let head =
            format!("{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        stream.write_all((head + body).as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn status(&self, request: &str) -> u16 {
        self.send(request, "Host: localhost", "").0
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        json_of(self.send(&format!("GET {path}"), "Host: localhost", ""))
    }
}

#[track_caller]
fn json_of((status, response): (u16, String)) -> Value {
    assert_eq!(status, 200, "{response}");
    serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

/// Answers as the documentation of the search generator and of PageImages shows. Gives its address, and each request.
fn mock_mediawiki() -> (String, Receiver<String>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let page = |index, title: &str| json!({ "pageid": index, "ns": 0, "title": title, "index": index, "fullurl": format!("{origin}/wiki/{title}") });
    let mut pages = [page(3, "Third"), page(1, "Bare"), page(2, "Second")];
    [0, 2].into_iter().for_each(|at| {
        pages[at]["thumbnail"] = json!({ "source": format!("{origin}/{at}.svg"), "width": 330, "height": 220 })
    });
    let found = json!({ "batchcomplete": true, "query": { "pages": pages } }).to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: String =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let (kind, body) = match () {
                () if head.contains(".svg") => {
                    ("image/svg+xml", r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#)
                }
                () if head.contains("gsrsearch=python") => ("application/json", found.as_str()),
                () => ("application/json", r#"{"batchcomplete":true}"#),
            };
            sender.send(head).ok();
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: {kind}\r\nConnection: close\r\n\r\n{body}").ok();
        }
    });
    (format!("{origin}/w/api.php"), requests)
}

#[test]
fn every_described_route_answers_its_own_example() {
    let server = Server::start(&TOY, "");
    assert!(server.address.starts_with("127.0.0.1:"));
    for (path, operations) in server.get("/api/openapi.json")["paths"].as_object().unwrap() {
        let argument = |it: &Value| {
            let example =
                it["schema"]["examples"][0].to_string().replace('"', "").replace(' ', "+").replace('#', "%23");
            format!("{}={example}&", it["name"].as_str().unwrap())
        };
        let query: String = operations["get"]["parameters"].as_array().unwrap().iter().map(argument).collect();
        assert!(server.get(&format!("{path}?{query}")).is_object());
    }
    assert_eq!(server.get("/api/word?word=Python"), TOY.json("show python --out out"));
    assert_eq!(server.get("/api/word?word=reptiles")["word"], "reptile");
    assert_eq!(server.status("GET /api/word?word=reptiles&lemma=reptiles"), 404);
    assert_eq!(server.status("GET /api/substitutes?text=A+cobra.&word=python"), 400);
    assert_eq!(server.get("/api/search?q=PYT")["words"][0]["word"], "python");
    assert!(
        server.get("/api/hyponyms?word=reptile")["items"].as_array().unwrap().iter().any(|it| it["word"] == "cobra")
    );
    let body = json!({ "text": "He grilled the slippery bass.", "word": "bass" }).to_string();
    let answers = json_of(server.send("POST /api/wsd", "Host: localhost\r\nContent-Type: application/json", &body));
    assert_eq!(answers["answers"][0]["hypernyms"][0], "fish");
}

#[test]
fn wrong_requests_are_refused_with_their_own_status() {
    let server = Server::start(&TOY, "--allow-host lexicon.example");
    let with = |headers| server.send("GET /api/build", headers, "").0;
    assert_eq!(
        ["Host: other.example", "Host: localhost.other.example", "Host: 192.0.2.1", "Accept: */*"].map(with),
        [403; 4]
    );
    assert_eq!(
        ["Host: Lexicon.example:80", "Host: [::1]:1", "Host: localhost\r\nSec-Fetch-Site: cross-site"].map(with),
        [200, 200, 403]
    );
    assert_eq!(server.send("POST /api/wsd", "Host: localhost", &"a".repeat((256 << 10) + 1)).0, 413);
    let requests = [
        "GET /api/word",
        "GET /api/classes?limit=-1",
        "GET /api/word?word=zzz",
        "GET /static/../../Cargo.toml",
        "PUT /",
    ];
    assert_eq!(requests.map(|request| server.status(request)), [400, 400, 404, 404, 405]);
    assert!(server.send("GET /word?word=x", "Host: localhost", "").1.contains("default-src 'self'"));
}

#[test]
fn many_clients_are_answered_while_the_folder_is_rebuilt_and_cleaned() {
    let space = Space::new();
    let run = format!("run lexicon senses --input lexicon={} --out out", TOY.path("out").display());
    space.run(&run);
    let server = Server::start(&space, "");
    let members = || server.get("/api/word?word=python")["senses"][0]["members"].as_array().unwrap().len();
    let before = members();
    std::thread::scope(|scope| {
        let rebuild = scope
            .spawn(|| [format!("{run} --set senses.members=5"), "clean --out out".into()].map(|it| space.run(&it)));
        while !rebuild.is_finished() {
            let clients: Vec<_> = (0..8).map(|_| scope.spawn(members)).collect();
            assert!(clients.into_iter().all(|client| [before, 5].contains(&client.join().unwrap())));
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
    });
    assert!(before > 5 && members() == 5);
}

#[test]
fn pictures_are_sought_only_when_asked_for_and_only_for_senses() {
    let path = "/api/image?sense=python%23NOUN%230";
    assert_eq!(Server::start(&TOY, "").get(path), json!({ "image": null }));
    let (api, requests) = mock_mediawiki();
    let server = Server::start(&TOY, &format!("--images {api}"));
    assert_eq!([server.get(path), server.get(path)].map(|found| found["image"]["title"].clone()), ["Second"; 2]);
    assert_eq!(server.status("GET /api/image?sense=secret%23NOUN%230"), 404);
    let [request] = &requests.try_iter().collect::<Vec<_>>()[..] else { panic!("one search was to be made") };
    assert!(
        ["generator=search", "formatversion=2", "sensemill/"].iter().all(|part| request.contains(part)),
        "{request}"
    );
    assert_eq!(server.get("/api/image?sense=cobra%23NOUN%230"), json!({ "image": null }));
}

#[test]
#[ignore = "needs Chromium, and `npm install` in web/"]
fn the_page_works_in_a_browser() {
    let (space, (api, _requests)) = (Space::new(), mock_mediawiki());
    let markup = "The student installed the <b>portable</b> python <img src=x> there.\n";
    space.write("toy.txt", crate::toy_corpus::text(1, 12_000) + markup);
    let every = "--set sense_examples.examples=100 --set sense_examples.min_confidence=0";
    space.run(&format!(
        "run lexicon sense_examples sense_profiles sense_clues hypernyms {every} --corpus toy.txt --out out"
    ));
    let server = Server::start(&space, &format!("--images {api}"));
    let mut node = Command::new("node");
    node.arg("page.test.js").current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web"));
    let output = node.env("SENSEMILL_URL", format!("http://{}", server.address)).output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}
