//! `serve`: the API, its guards, pictures from a mock of MediaWiki, and the page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::support::{Space, TOY};
use crate::toy_corpus;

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

/// Each key is described, and each that is required is there.
fn assert_fits(value: &Value, schema: &Value, description: &Value) {
    let schema = schema.get("anyOf").map_or(schema, |choices| &choices[0]);
    let schema = schema["$ref"].as_str().map_or(schema, |name| description.pointer(&name[1..]).unwrap());
    match value {
        Value::Object(fields) => {
            assert!(
                schema["required"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .all(|key| fields.contains_key(key.as_str().unwrap()))
            );
            for (key, field) in fields {
                let own = schema["properties"].get(key).or(schema.get("additionalProperties"));
                assert_fits(field, own.unwrap_or_else(|| panic!("`{key}` is not in {schema}")), description);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| assert_fits(item, &schema["items"], description)),
        _ => {}
    }
}

#[test]
fn every_described_route_answers_its_own_example() {
    let server = Server::start(&TOY, "");
    assert!(server.address.starts_with("127.0.0.1:"));
    let description = server.get("/api/openapi.json");
    // The toy build has no WordNet, and these two are tried in the browser.
    let others = ["/api/links", "/api/glossary/file"];
    for (path, operations) in description["paths"].as_object().unwrap() {
        if operations["get"].is_null() || others.contains(&path.as_str()) {
            continue;
        }
        let argument = |it: &Value| {
            let example =
                it["schema"]["examples"][0].to_string().replace('"', "").replace(' ', "+").replace('#', "%23");
            format!("{}={example}&", it["name"].as_str().unwrap())
        };
        let query: String = operations["get"]["parameters"].as_array().unwrap().iter().map(argument).collect();
        let schema = &operations["get"]["responses"]["200"]["content"]["application/json"]["schema"];
        assert_fits(&server.get(&format!("{path}?{query}")), schema, &description);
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

/// A small build in `out` of its own, with a server that keeps decisions in `edits.csv`.
fn curated(edits: &str) -> (Space, Server) {
    let space = Space::new();
    space.write("edits.csv", edits);
    space.run(&format!("run lexicon hypernyms --corpus {} --out out", TOY.path("toy.txt").display()));
    let server = Server::start(&space, "--edits edits.csv");
    (space, server)
}

const OWN: &str = "Host: localhost\r\nContent-Type: application/json";

#[test]
fn decisions_join_a_file_in_its_own_layout_and_leave_the_rest_of_it() {
    let before = "# Ours\r\nnote;subject;action;object\r\nwhy not;Trout;ADD-HYPERNYM;food\r\n# The end";
    let (space, server) = curated(before);
    let post = |way: &str, [action, subject, object]: [&str; 3]| {
        let body = json!({ "action": action, "subject": subject, "object": object }).to_string();
        server.send(&format!("POST /api/edits/{way}"), OWN, &body)
    };
    let text = || std::fs::read_to_string(space.path("edits.csv")).unwrap();
    let listed = json_of(post("add", ["drop-hypernym", "cobra#NOUN#0", "reptile"]));
    assert_eq!((&listed["edits"][1]["sense"], &listed["edits"][1]["pending"]), (&json!("cobra#NOUN#0"), &json!(true)));
    assert!(text().starts_with(&format!("{before}\r\n;cobra#NOUN~")) && text().ends_with(";drop-hypernym;reptile\r\n"));
    json_of(post("remove", ["drop-hypernym", "cobra#NOUN#0", "reptile"]));
    assert_eq!(text(), format!("{before}\r\n"));

    // Text stays one cell, and what is no rule is never written.
    json_of(post("add", ["add-term", "a;b \"c\"\nstop;trout", ""]));
    assert_eq!(server.get("/api/edits")["edits"][1]["word"], "a;b \"c\" stop;trout");
    assert_eq!(
        [["fly", "trout", ""], ["add-link", "trout", "1"], ["drop-sense", "trout#NOUN#9", ""]]
            .map(|it| post("add", it).0),
        [400; 3]
    );
    std::thread::scope(|scope| {
        (0..8)
            .for_each(|at| _ = scope.spawn(move || json_of(post("add", ["add-synonym", "eel", &format!("fish{at}")]))));
    });
    json_of(post("add", ["drop-hypernym", "trout", "food"]));
    assert_eq!(server.get("/api/edits")["edits"].as_array().unwrap().len(), 10);
    assert!(text().starts_with("# Ours\r\nnote;subject;action;object\r\n# The end\r\n"));
}

#[test]
fn nothing_is_written_without_the_option_nor_for_a_stranger() {
    let ((space, server), body) = (curated(""), r#"{"action": "stop", "subject": "trout"}"#);
    let strangers = [
        "Origin: http://other.example",
        "Origin: null",
        "Origin: http://localhost:1",
        "Sec-Fetch-Site: same-site",
        "X-Forwarded-For: 192.0.2.1",
    ];
    assert_eq!(
        strangers.map(|header| server.send("POST /api/edits/add", &format!("{OWN}\r\n{header}"), body).0),
        [403; 5]
    );
    assert_eq!(server.send("POST /api/edits/add?action=stop&subject=trout", "Host: localhost", "").0, 403);
    assert_eq!(server.status("GET /api/edits/add?action=stop&subject=trout"), 405);
    assert_eq!(server.send("POST /api/edits/add", &format!("{OWN}\r\nSensemill-Edition: 1"), body).0, 409);
    assert_eq!(Server::start(&space, "").send("POST /api/edits/add", OWN, body).0, 403);
    assert_eq!(std::fs::read(space.path("edits.csv")).unwrap(), b"");

    space.write("sheet.csv", "accept,word,synonym\nx,eel,conger\n");
    space.fails("serve --out out --edits sheet.csv", 1, &["sheet.csv", "no place for this rule"]);
    space.fails("serve --out out --edits out/manifest.json", 2, &["will not write"]);
    space.fails("serve --out out --model vectors", 1, &["vectors"]);
}

#[test]
#[ignore = "downloads a language model"]
fn a_real_model_offers_substitutes_through_the_api() {
    let server = Server::start(&TOY, "--model distilbert/distilbert-base-uncased");
    let found = server.get("/api/substitutes?text=She+drove+her+car+to+work.&word=car&limit=20");
    assert!(
        found["substitutes"].as_array().unwrap().iter().any(|it| it["word"] == "vehicle" || it["word"] == "truck"),
        "{found}"
    );
}

/// The tests in `web/tests` start their own servers, on the builds that are made here.
#[test]
#[ignore = "needs Chromium, and `npm install` in web/"]
fn the_page_works_in_a_browser() {
    let (space, (api, _requests)) = (Space::new(), mock_mediawiki());
    let more = ["server", "laptop", "network", "cloud"]
        .map(|it| format!("The student patched the integrated development environment (IDE) in the {it}.\n"));
    let text = toy_corpus::text(1, 12_000)
        + "The student installed the <b>portable</b> python <img src=x> there.\n"
        + &more.concat();
    let record = |(at, text): (usize, &str)| format!("{}\n", json!({ "text": text, "year": 2001 + at % 3 }));
    space.write("toy.jsonl", text.lines().enumerate().map(record).collect::<String>());
    let concepts = toy_corpus::TOPICS.iter().flat_map(|topic| {
        let below = topic.members.split(' ').map(|word| {
            format!("[Term]\nid: {0}:{word}\nname: {word}\ndef: \"a {0}\" []\nis_a: T:{0}\n\n", topic.hypernym)
        });
        below.chain([format!("[Term]\nid: T:{0}\nname: {0}\n\n", topic.hypernym)])
    });
    space.write("toy.obo", format!("format-version: 1.2\n\n{}", concepts.collect::<String>()));
    space.write("terms.txt", "food\nfruit\nfish\nApple\nmango\ntrout\n");
    space.write("draft.tsv", "fruit\tfood\nfish\tfood\nApple\tfruit\n");
    space.write("tiny.txt", toy_corpus::text(2, 12));
    space.run("run lexicon --set sense_examples.examples=100 --set sense_examples.min_confidence=0 --corpus toy.jsonl --input wordnet=toy.obo --out out");
    space.run("run lexicon words --corpus toy.jsonl --out partial");
    space.run("run lexicon --corpus tiny.txt --out tiny");
    space.run("run taxonomy --input domain_terms=terms.txt --input draft=draft.tsv --out tree");
    let mut node = Command::new("node");
    node.args(["--test", "--test-concurrency=1", "tests/"]).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web"));
    node.env("SENSEMILL", env!("CARGO_BIN_EXE_sensemill")).env("BUILDS", space.path("")).env("MEDIAWIKI", api);
    let output = node.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
