//! Downloads, from a stand-in for huggingface.co on the loopback address.

use std::sync::{Arc, Mutex};

use super::space;
use super::tiny_model::TinyModel;
use crate::fetch::{mock, sha256};
use crate::support::Space;

const SNAPSHOT: &str = "cache/hub/models--owner--tiny/snapshots/c0ffee";

#[derive(Clone, Copy, PartialEq)]
enum Weights {
    Whole,
    CutShort,
    Damaged,
}

/// Serves `owner/tiny` to the token `secret`. Like the hub it redirects, from an old name, and to the files' contents
/// under another name of its host.
struct Hub {
    space: Space,
    address: String,
    weights: Arc<Mutex<Weights>>,
}

fn answer(request: &mock::Request, weights: Weights) -> Vec<u8> {
    let head = |status: &str| format!("HTTP/1.1 {status}\r\nConnection: close\r\n\r\n").into_bytes();
    let (path, files) = (request.path(), TinyModel::new("bert").files());
    let (folder, name) = path.rsplit_once('/').unwrap();
    let mut body = files.into_iter().find(|file| file.0 == name).unwrap().1;
    let (checksum, host) = (sha256(&body), request.header("host").unwrap());
    let is_known = request.header("authorization") == Some("Bearer secret");
    match folder {
        "/tiny/resolve/main" => head(&format!("307 Moved\r\nContent-Length: 0\r\nLocation: /owner{path}")),
        "/owner/tiny/resolve/main" if is_known => head(&format!(
            "302 Found\r\nContent-Length: 0\r\nX-Repo-Commit: c0ffee\r\nX-Linked-Etag: \"{checksum}\"\r\n\
             Location: http://{}/contents/{name}",
            host.replace("127.0.0.1", "localhost")
        )),
        "/contents" if is_known => head("400 The Token Left Its Host\r\nContent-Length: 0"),
        "/contents" => {
            let head = head(&format!("200 OK\r\nContent-Length: {}", body.len()));
            match weights {
                Weights::CutShort if name == "model.safetensors" => body.truncate(100),
                Weights::Damaged if name == "model.safetensors" => body[5000] ^= 1,
                _ => {}
            }
            [head, body].concat()
        }
        _ => head("404 Not Found\r\nContent-Length: 0"),
    }
}

impl Hub {
    fn new() -> Self {
        let weights = Arc::new(Mutex::new(Weights::Whole));
        let shared = weights.clone();
        Self { space: space(), address: mock::serve(move |request| answer(request, *shared.lock().unwrap())), weights }
    }

    /// The messages of a run that failed.
    fn failure(&self, model: &str, offline: &str) -> Option<String> {
        self.failure_with(model, ("HF_HUB_OFFLINE", offline))
    }

    fn failure_with(&self, model: &str, setting: (&str, &str)) -> Option<String> {
        let mut command =
            self.space.command(&format!("substitute dog --word dog --wordnet wordnet.tsv --model {model}"));
        for name in ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HUGGING_FACE_HUB_TOKEN", "TRANSFORMERS_OFFLINE"] {
            command.env_remove(name);
        }
        command.env("HF_HOME", self.space.path("cache")).env("HF_ENDPOINT", &self.address);
        let output = command
            .env("HF_TOKEN", "secret")
            .env_remove("HF_HUB_OFFLINE")
            .envs([setting])
            .env("NO_PROXY", "*")
            .output()
            .unwrap();
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn a_model_is_kept_in_the_standard_cache_and_then_needs_no_server() {
    let hub = Hub::new();
    assert!(hub.failure("owner/tiny", "1").unwrap().contains("HF_HUB_OFFLINE"));
    assert_eq!(hub.failure("owner/tiny", "0"), None);
    assert!(hub.space.path(SNAPSHOT).join("config.json").read_link().unwrap().starts_with("../../blobs"));
    assert_eq!(hub.failure("owner/tiny", "1"), None);
    assert_eq!(hub.failure("tiny", "0"), None);
}

#[test]
fn the_token_of_a_login_goes_to_no_mirror() {
    let hub = Hub::new();
    hub.space.write("cache/token", "secret");
    for setting in [("HF_TOKEN", ""), ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")] {
        assert!(hub.failure_with("owner/tiny", setting).unwrap().contains("404"));
    }
}

#[test]
fn a_failed_download_is_named_and_leaves_nothing_that_is_trusted() {
    let hub = Hub::new();
    assert!(hub.failure("owner/other", "0").unwrap().contains("404"));
    assert!(hub.failure("../owner/tiny", "0").unwrap().contains("neither a folder nor"));
    for (weights, cause) in [(Weights::CutShort, "to resume"), (Weights::Damaged, "checksum")] {
        *hub.weights.lock().unwrap() = weights;
        assert!(hub.failure("owner/tiny", "0").unwrap().contains(cause));
        assert!(!hub.space.path(SNAPSHOT).join("model.safetensors").exists());
    }
    *hub.weights.lock().unwrap() = Weights::Whole;
    assert_eq!(hub.failure("owner/tiny", "0"), None);
}
