//! A server of the test's own on loopback, and its replies.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Command, Output, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::{
    Agent,
    http::{HeaderMap, Request},
};

use crate::support::{Process, hivetune, wait_for};

pub struct Server {
    pub process: Process,
    pub address: String,
    pub folder: TempDir,
}

pub struct Reply {
    pub status: u16,
    pub text: String,
    headers: HeaderMap,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {}", self.text))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert!(
            (200..300).contains(&self.status),
            "{}: {}",
            self.status,
            self.text
        );
        self
    }

    #[track_caller]
    pub fn refused(&self, status: u16, field: Option<&str>, cause: &str) {
        let error = self.json();
        assert_eq!(
            (self.status, error["field"].as_str()),
            (status, field),
            "{error}"
        );
        assert!(error["error"].as_str().unwrap().contains(cause), "{error}");
    }
}

/// A run of a few hundred short games, with `changes` on top.
pub fn tiny_run(changes: Value) -> Value {
    let search = json!({"depth": 1, "quiescence": 0});
    let mut config = json!({
        "game_type": "Base", "generations": 3, "max_plies": 60, "search": search,
        "evolution": {"population": 6}, "tournament": {"pairs": 4}, "openings": {"build": 0},
        "challenge": {"every": 1, "pairs": 6},
        "proof": {"pairs": 3, "final_pairs": 4, "search": search},
    });
    config
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    config
}

/// An upload whose weights are all 0, so that nearly any challenger beats it.
pub fn feeble(name: &str, features: &str) -> Value {
    let content = json!({"format": 1, "features": features, "weights": {}});
    json!({"name": name, "content": content.to_string()})
}

pub fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

impl Server {
    pub fn start() -> Self {
        Self::with(|command| command.args(["--workers", "1"]))
    }

    /// Its runs never advance.
    pub fn idle() -> Self {
        Self::with(|command| command.args(["--workers", "0"]))
    }

    /// With run 1 finished.
    pub fn after(changes: Value) -> Self {
        let server = Self::start();
        server.post("/api/runs", tiny_run(changes)).ok();
        server.finished("/api/runs/1");
        server
    }

    pub fn with(configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        let log = folder.path().join("log");
        let mut command = hivetune();
        command.args(["serve", "--data", "data", "--listen", "127.0.0.1:0"]);
        command
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(File::create(&log).unwrap());
        let mut process = Process::spawn(configure(&mut command));
        let address = wait_for("the server to listen", || {
            let log = fs::read_to_string(&log).unwrap();
            assert!(process.try_wait().unwrap().is_none(), "{log}");
            Some(
                log.split_once("listening on http://")?
                    .1
                    .split_once('\n')?
                    .0
                    .to_owned(),
            )
        });
        Self {
            process,
            address,
            folder,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A command in the server's folder, pointed at the server and its data.
    pub fn command(&self, words: &str) -> Command {
        let mut command = hivetune();
        command.args(words.split(' ')).current_dir(&self.folder);
        command
            .env("HIVETUNE_SERVER", &self.address)
            .env("HIVETUNE_DATA", "data");
        command
    }

    pub fn output(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    #[track_caller]
    pub fn stdout(&self, words: &str) -> String {
        let output = self.output(words);
        assert!(
            output.status.success(),
            "{words}: {}",
            crate::support::stderr(&output)
        );
        crate::support::stdout(&output)
    }

    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let agent: Agent = Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .into();
        let mut request = Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.address));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let (head, mut body) = agent.run(request.body(body).unwrap()).unwrap().into_parts();
        Reply {
            status: head.status.as_u16(),
            text: body.read_to_string().unwrap(),
            headers: head.headers,
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.request("POST", path, &[], &body.to_string())
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        self.get(path).ok().json()
    }

    /// Every row of a list, by following its `Link` headers.
    pub fn all(&self, path: &str) -> Vec<Value> {
        let reply = self.get(path).ok();
        let mut found = rows(&reply.json()).to_vec();
        if let Some(link) = reply.header("link") {
            found.extend(self.all(link[1..].strip_suffix(">; rel=\"next\"").unwrap()));
        }
        found
    }

    /// Starts a run, and gives it once it has finished.
    pub fn finish(&self, config: Value) -> Value {
        let id = &self.post("/api/runs", config).ok().json()["id"];
        self.finished(&format!("/api/runs/{id}"))
    }

    pub fn finished(&self, path: &str) -> Value {
        wait_for(path, || {
            let now = self.json(path);
            assert_ne!(now["state"], "failed", "{now}");
            (now["state"] == "finished").then_some(now)
        })
    }
}
