//! Calls a server's API, and turns its refusals into errors.

use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use ureq::{Agent, http::Request};

use crate::{
    cli::run_choice::RunChoice,
    formats::text::excerpt,
    http::{replies::Run, token_from_environment},
    store::RunId,
};

/// Creating a run may build its book first.
const PATIENCE: Duration = Duration::from_secs(600);
const ROWS_A_PAGE: usize = 200;

/// A reply as the server's own type, and as it was sent.
pub struct Reply<T> {
    pub body: T,
    json: Value,
}

impl<T> Reply<T> {
    pub fn of(body: T) -> Self
    where
        T: Serialize,
    {
        Self {
            json: json!(body),
            body,
        }
    }

    pub fn shown(&self, as_json: bool, as_text: impl FnOnce(&T) -> String) -> String {
        if as_json {
            format!("{:#}\n", self.json)
        } else {
            as_text(&self.body)
        }
    }
}

pub struct Client {
    agent: Agent,
    url: String,
    token: Option<String>,
}

impl Client {
    pub fn new(server: &str) -> anyhow::Result<Self> {
        let server = server.trim().trim_end_matches('/');
        let url = if server.contains("://") {
            server.to_owned()
        } else {
            format!("http://{server}")
        };
        ensure!(
            url.starts_with("http://"),
            "--server {server}: only http:// is spoken; reach a distant server through an SSH tunnel"
        );
        let config = Agent::config_builder()
            .http_status_as_error(false)
            // The token is for this server alone.
            .proxy(None)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(PATIENCE));
        Ok(Self {
            agent: config.build().into(),
            url,
            token: token_from_environment()?,
        })
    }

    pub fn text(&self, path: &str) -> anyhow::Result<String> {
        self.call("GET", path, None)
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<Reply<T>> {
        self.typed(self.parse(&self.text(path)?)?)
    }

    pub fn run_id(&self, run: RunChoice) -> anyhow::Result<RunId> {
        match run {
            RunChoice::Id(id) => Ok(id),
            RunChoice::Latest => {
                let newest = self.get::<Vec<Run>>("/api/runs?limit=1")?.body.pop();
                Ok(newest
                    .with_context(|| format!("{} has no runs", self.url))?
                    .id)
            }
        }
    }

    pub fn run_path(&self, run: RunChoice) -> anyhow::Result<String> {
        Ok(format!("/api/runs/{}", self.run_id(run)?))
    }

    /// Every page of a list, as one array. The path may have a query.
    pub fn list<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<Reply<Vec<T>>> {
        let joint = if path.contains('?') { '&' } else { '?' };
        let mut rows = Vec::new();
        loop {
            let page = format!("{path}{joint}limit={ROWS_A_PAGE}&offset={}", rows.len());
            let page: Vec<Value> = self.get(&page)?.body;
            let is_last = page.len() < ROWS_A_PAGE;
            rows.extend(page);
            if is_last {
                return self.typed(rows.into());
            }
        }
    }

    pub fn send<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        body: &Value,
    ) -> anyhow::Result<Reply<T>> {
        self.typed(self.parse(&self.call(method, path, Some(body))?)?)
    }

    pub fn delete(&self, path: &str) -> anyhow::Result<()> {
        self.call("DELETE", path, Some(&json!({}))).map(drop)
    }

    fn typed<T: DeserializeOwned>(&self, json: Value) -> anyhow::Result<Reply<T>> {
        let body = T::deserialize(&json).with_context(|| {
            format!(
                "the answer of {} cannot be read; it may run another version of hivetune",
                self.url
            )
        })?;
        Ok(Reply { body, json })
    }

    fn parse(&self, reply: &str) -> anyhow::Result<Value> {
        serde_json::from_str(reply).map_err(|_| {
            anyhow!(
                "{} is no hivetune server: it answered {}",
                self.url,
                excerpt(reply)
            )
        })
    }

    fn call(&self, method: &str, path: &str, body: Option<&Value>) -> anyhow::Result<String> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let bad_url = || format!("--server {}", self.url);
        let reply = match body {
            None => self.agent.run(request.body(()).with_context(bad_url)?),
            Some(body) => {
                let request = request
                    .header("content-type", "application/json")
                    .body(body.to_string());
                self.agent.run(request.with_context(bad_url)?)
            }
        };
        let mut reply = reply.with_context(|| {
            format!(
                "no answer from {}; start one with `hivetune serve`, or name it with --server",
                self.url
            )
        })?;
        let text = reply
            .body_mut()
            .read_to_string()
            .with_context(|| format!("the answer of {} broke off", self.url))?;
        if reply.status().is_success() {
            return Ok(text);
        }
        match serde_json::from_str(&text) {
            Ok(Refusal { error }) => bail!("{error}"),
            Err(_) => bail!("{} answered {}", self.url, reply.status()),
        }
    }
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}
