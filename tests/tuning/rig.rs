//! A scratch folder to run commands in, a server in it, and a look into its database.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Command, ExitStatus, Output, Stdio},
};

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, sqlite::SqliteConnectOptions};
use tempfile::TempDir;

use crate::support::{Process, hivetune, stderr, wait_for};

pub const DATABASE: &str = "hivetune-data/hivetune.db";

/// A run of short games, in which nearly every challenger wins, with `changes` merged in.
pub fn tiny(changes: Value) -> Value {
    let mut config = json!({
        "game_type": "Base",
        "max_plies": 50,
        "search": {"depth": 1, "quiescence": 0},
        "evolution": {"population": 8},
        "tournament": {"pairs": 2, "ladder_pairs": 1, "hall_of_fame": 3},
        "challenge": {"every": 2, "pairs": 8, "sprt": [-400, 0]},
        "proof": {"pairs": 2, "final_pairs": 5, "search": {"depth": 1, "quiescence": 1}},
    });
    merge(&mut config, changes);
    config
}

fn merge(into: &mut Value, changes: Value) {
    match changes {
        Value::Object(table) if into.is_object() => {
            for (key, value) in table {
                merge(&mut into[key], value);
            }
        }
        value => *into = value,
    }
}

fn inline_toml(value: &Value) -> String {
    let entry = |(key, value)| format!("{key} = {}", inline_toml(value));
    match value {
        Value::Object(table) => {
            format!(
                "{{{}}}",
                table.iter().map(entry).collect::<Vec<_>>().join(",")
            )
        }
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(inline_toml).collect::<Vec<_>>().join(",")
        ),
        other => other.to_string(),
    }
}

pub struct Folder(TempDir);

impl Folder {
    /// With `tiny(changes)` as its run.toml.
    pub fn new(changes: Value) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.configure(changes);
        folder
    }

    pub fn configure(&self, changes: Value) {
        let config = tiny(changes);
        let lines = config.as_object().unwrap().iter();
        let lines = lines.map(|(key, value)| format!("{key} = {}\n", inline_toml(value)));
        self.write("run.toml", lines.collect::<String>());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.path(name)).unwrap()).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = hivetune();
        command.args(words.split_whitespace()).current_dir(&self.0);
        command.env("HIVETUNE_LISTEN", "127.0.0.1:0");
        command.env("HIVETUNE_WORKERS", "2");
        command
    }

    #[track_caller]
    pub fn succeed(&self, words: &str) -> Output {
        let output = self.command(words).output().unwrap();
        assert!(output.status.success(), "{words}: {}", stderr(&output));
        output
    }

    /// What a command that exits with 1 says.
    #[track_caller]
    pub fn refusal(&self, words: &str) -> String {
        let output = self.command(words).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(1),
            "{words}: {}",
            stderr(&output)
        );
        stderr(&output)
    }

    /// Starts `serve` or `tune` and waits until it listens.
    pub fn start(&self, command: &mut Command) -> Server {
        let log = self.path("log");
        command
            .stderr(File::create(&log).unwrap())
            .stdout(Stdio::null());
        let mut process = Process::spawn(command);
        let url = wait_for("the server to listen", || {
            let (ended, log) = (
                process.try_wait().unwrap(),
                fs::read_to_string(&log).unwrap(),
            );
            let line = log
                .split_once("listening on ")
                .and_then(|parts| parts.1.split_once('\n'));
            assert!(line.is_some() || ended.is_none(), "the server ended: {log}");
            Some(line?.0.split(' ').next()?.to_owned())
        });
        Server { process, url, log }
    }

    pub fn serve(&self) -> Server {
        self.start(&mut self.command("serve"))
    }

    /// Runs `during` while this process holds a transaction in which it has run `sql`.
    pub fn holding<T>(&self, sql: &str, during: impl FnOnce(Vec<String>) -> T) -> T {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime.unwrap().block_on(async {
            let options = SqliteConnectOptions::new().filename(self.path(DATABASE));
            let mut connection = options.connect().await.unwrap();
            let rows = sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&mut connection);
            let answer = during(rows.await.unwrap());
            connection.close().await.unwrap();
            answer
        })
    }

    /// The first column, which must be text, of each row.
    pub fn sql(&self, sql: &str) -> Vec<String> {
        self.holding(sql, |rows| rows)
    }

    pub fn number(&self, expression: &str) -> f64 {
        let sql = format!("SELECT CAST(({expression}) AS TEXT)");
        self.sql(&sql)[0].parse().unwrap()
    }

    /// Everything that the seed decides.
    pub fn record(&self) -> Vec<String> {
        self.sql(
            "SELECT concat_ws(' ', id, white_id, black_id, outcome, opening, hex(moves), hex(scores))
                 FROM games JOIN moves ON game_id = id
             UNION ALL SELECT concat_ws(' ', id, name, parents, hex(weights), network) FROM individuals
             UNION ALL SELECT concat_ws(' ', individual_id, rank, quote(elo)) FROM ratings
             UNION ALL SELECT concat_ws(' ', kind, state, verdict, games, p0, p2) FROM contests
             UNION ALL SELECT concat_ws(' ', champion_id, total_games) FROM generations
             UNION ALL SELECT concat_ws(' ', key, pairs, plies) FROM openings
             UNION ALL SELECT concat_ws(' ', state, generation, games) FROM runs ORDER BY 1",
        )
    }

    /// The totals agree with the rows, and no pair is stored by half.
    pub fn assert_sound(&self) {
        assert_eq!(self.sql("PRAGMA integrity_check"), ["ok"]);
        let games = self.number("SELECT count(*) FROM games");
        assert_eq!(self.number("SELECT total(games) FROM contests"), games);
        assert_eq!(self.number("SELECT total(games) FROM runs"), games);
        assert_eq!(
            self.number("SELECT 2 * count(DISTINCT id / 2) FROM games"),
            games
        );
    }
}

pub struct Server {
    pub process: Process,
    pub url: String,
    log: PathBuf,
}

impl Server {
    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn get(&self, path: &str) -> Value {
        let reply = ureq::get(format!("{}/api/{path}", self.url)).call();
        reply.unwrap().body_mut().read_json().unwrap()
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let reply = ureq::post(format!("{}/api/{path}", self.url)).send_json(body);
        reply.unwrap().body_mut().read_json().unwrap()
    }

    /// Waits for a run to be as `wanted`, and returns it.
    #[track_caller]
    pub fn run_when(&self, id: u32, wanted: impl Fn(&Value) -> bool) -> Value {
        wait_for("the run to get there", || {
            let runs = self.get("runs");
            let mut runs = runs.as_array().unwrap().iter();
            runs.find(|run| run["id"] == id && wanted(run)).cloned()
        })
    }

    #[track_caller]
    pub fn reach_generation(&self, id: u32, generation: u64) -> Value {
        self.run_when(id, |run| run["generation"].as_u64() >= Some(generation))
    }

    pub fn exit(&mut self) -> ExitStatus {
        wait_for("the server to exit", || self.process.try_wait().unwrap())
    }

    pub fn stop(mut self) {
        self.process.signal("TERM");
        assert!(self.exit().success(), "{}", self.log());
    }
}
