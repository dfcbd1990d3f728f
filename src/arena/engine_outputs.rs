//! Tells the files that an engine writes, such as its log, from those that it reads, by watching
//! it play. Only the latter make it another player when they change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::engine_inputs::Mention;
use super::engines::Engine;
use super::{EngineSpec, GameRules, Limit, PlayError, Stopwatch};
use crate::hive::{Board, Move};

/// How long an engine plays against itself while it is watched.
const LONGEST_TRIAL: Duration = Duration::from_secs(3);
/// After so long, a log that holds only the time of the start has other content.
const TIME_BETWEEN_TRIALS: Duration = Duration::from_millis(1100);

/// By an engine's key and a file's name: whether it writes that file.
type Findings = BTreeMap<String, BTreeMap<String, bool>>;

fn findings() -> MutexGuard<'static, Findings> {
    static FINDINGS: Mutex<Findings> = Mutex::new(Findings::new());
    FINDINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The names of the files that one trial has seen written.
#[derive(Default)]
struct Trial {
    held_open: BTreeSet<String>,
    /// Written to, perhaps with the same content.
    touched: BTreeSet<String>,
    changed: BTreeSet<String>,
}

impl EngineSpec {
    pub(super) fn known_outputs(&self) -> BTreeSet<String> {
        let known = findings().get(&self.key()).cloned().unwrap_or_default();
        let written = known.into_iter().filter(|&(_, is_written)| is_written);
        written.map(|(name, _)| name).collect()
    }

    /// Has the engine play a game, if it names a file of which this process does not know yet
    /// whether it writes it.
    pub fn find_outputs(
        &self,
        rules: &GameRules,
        abandon: &dyn Fn() -> bool,
    ) -> Result<(), PlayError> {
        rules.engines.check(self).map_err(PlayError::NotAllowed)?;
        let known = findings().get(&self.key()).cloned().unwrap_or_default();
        let mut files = self.mentions();
        files.retain(|file| {
            !known.contains_key(&file.name) && !is_program(&file.path) && file.hash().is_some()
        });
        if files.is_empty() {
            return Ok(());
        }
        let first = self.watch(&files, rules, abandon)?;
        let mut outputs = first.held_open;
        // A file that changes only once was edited by the user, or is a config that the engine
        // has made or tidied.
        if !first.touched.is_subset(&outputs) {
            thread::sleep(TIME_BETWEEN_TRIALS);
            let second = self.watch(&files, rules, abandon)?;
            outputs.extend(first.touched.intersection(&second.changed).cloned());
        }
        let verdicts = files.into_iter().map(|file| {
            let is_written = outputs.contains(&file.name);
            (file.name, is_written)
        });
        findings().entry(self.key()).or_default().extend(verdicts);
        Ok(())
    }

    /// It plays one game against itself, and begins another. A fault is left to the real games.
    fn watch(
        &self,
        files: &[Mention],
        rules: &GameRules,
        abandon: &dyn Fn() -> bool,
    ) -> Result<Trial, PlayError> {
        let modified = |file: &Mention| file.path.metadata().ok()?.modified().ok();
        let before: Vec<_> = files
            .iter()
            .map(|file| (modified(file), file.hash()))
            .collect();
        let mut trial = Trial::default();
        let mut look = |engine: &Engine| {
            let open = engine.files_open_for_writing();
            for (file, (time, hash)) in files.iter().zip(&before) {
                if file
                    .path
                    .canonicalize()
                    .is_ok_and(|path| open.contains(&path))
                {
                    trial.held_open.insert(file.name.clone());
                } else if !trial.changed.contains(&file.name) && file.hash() != *hash {
                    trial.changed.insert(file.name.clone());
                }
                if trial.changed.contains(&file.name) || modified(file) != *time {
                    trial.touched.insert(file.name.clone());
                }
            }
        };
        let mut engine = Engine::new(Arc::new(self.clone()));
        engine.prepare(rules, abandon)?;
        look(&engine);

        let began = Stopwatch::start();
        let is_over = || abandon() || began.elapsed() > LONGEST_TRIAL;
        let mut board = Board::new(rules.game_type);
        while let Ok(Ok(answer)) = engine.choose(&board, Limit::Depth(1), None, &is_over) {
            look(&engine);
            board.play_unchecked(answer.chosen);
            if board.outcome().is_none() && board.is_legal(Move::PASS) {
                board.play_unchecked(Move::PASS);
            }
            if board.outcome().is_some() || board.ply() >= rules.max_plies {
                engine.prepare(rules, abandon)?;
                let _ = engine.choose(
                    &Board::new(rules.game_type),
                    Limit::Depth(1),
                    None,
                    &is_over,
                );
                break;
            }
        }
        look(&engine);
        if abandon() {
            return Err(PlayError::Abandoned);
        }
        Ok(trial)
    }
}

/// Nobody logs into one.
fn is_program(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok();
    let marks: [&[u8]; 4] = [b"\x7fELF", b"#!", b"MZ", b"\xcf\xfa\xed\xfe"];
    read && marks.iter().any(|mark| start.starts_with(mark))
}
