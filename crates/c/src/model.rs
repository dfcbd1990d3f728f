//! A model: loading it, and scoring and searching with it.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::time::Instant;

use hivetune_core::{Budget, Player};

use crate::board::HivetuneBoard;
use crate::boundary::{guard, required, status, text};

/// Room for any move string and its zero.
pub const HIVETUNE_MOVE_SIZE: usize = 16;
/// Room for any line of moves and its zero.
pub const HIVETUNE_LINE_SIZE: usize = 512;

/// Weights, and perhaps a network, for any game type.
pub struct HivetuneModel(Player);

/// A search ends at the first limit that it reaches. 0 is no limit, and at least one must be set.
/// As in `hivetune uhp`, it is selective if it has a time limit, and otherwise exact.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HivetuneLimits {
    /// In plies, up to 32.
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
}

/// What a search found.
#[repr(C)]
pub struct HivetuneResult {
    /// From White's side, and infinite for a forced result.
    pub score: f64,
    pub nodes: u64,
    /// The deepest iteration that was finished. An only move is not searched, and has 0.
    pub depth: u32,
    pub best: [c_char; HIVETUNE_MOVE_SIZE],
    /// The moves that it expects, from the best one on, with semicolons between them.
    pub line: [c_char; HIVETUNE_LINE_SIZE],
}

/// Loads "champion", "hand", or the JSON weights file or feature file at a path.
/// Free it with hivetune_model_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hivetune_model_load(
    name_or_path: *const c_char,
) -> Option<Box<HivetuneModel>> {
    guard(None, || {
        // SAFETY: by the crate's rule for pointers.
        let source = unsafe { text("name_or_path", name_or_path) }?;
        Ok(Some(Box::new(HivetuneModel(Player::load(source)?))))
    })
}

/// A model from the text of a JSON weights file. Free it with hivetune_model_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hivetune_model_from_json(
    json: *const c_char,
) -> Option<Box<HivetuneModel>> {
    guard(None, || {
        // SAFETY: by the crate's rule for pointers.
        let json = unsafe { text("json", json) }?;
        Ok(Some(Box::new(HivetuneModel(Player::from_json(json)?))))
    })
}

/// It does nothing for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_model_free(model: Option<Box<HivetuneModel>>) {
    drop(model);
}

/// Sets `score` to what `hivetune eval` gives: from White's side, and infinite for a won game.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_evaluate(
    model: Option<&HivetuneModel>,
    board: Option<&HivetuneBoard>,
    score: Option<&mut MaybeUninit<f64>>,
) -> i32 {
    status(|| {
        let (model, game) = (required("model", model)?, required("board", board)?);
        required("score", score)?.write(model.0.score(&game.board));
        Ok(())
    })
}

/// Finds the best move and fills `result`. It fails if a queen is surrounded.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_search(
    model: Option<&HivetuneModel>,
    board: Option<&HivetuneBoard>,
    limits: HivetuneLimits,
    result: Option<&mut MaybeUninit<HivetuneResult>>,
) -> i32 {
    status(|| {
        let began = Instant::now();
        let (model, board) = (required("model", model)?, &required("board", board)?.board);
        let result = required("result", result)?;
        let budget = Budget::new(
            (limits.depth != 0).then_some(limits.depth.into()),
            (limits.nodes != 0).then_some(limits.nodes.into()),
            (limits.seconds != 0.0).then_some(limits.seconds),
        )?;
        let is_up = &mut || budget.is_up(began.elapsed().as_secs_f64());
        let searched = model.0.search_until(board, budget.limits, is_up);
        let choice = searched.ok_or("the game is over")?;
        let line: Vec<String> = choice.line.iter().map(ToString::to_string).collect();
        result.write(HivetuneResult {
            score: choice.score,
            nodes: choice.nodes,
            depth: choice.depth.into(),
            best: with_zero(&line[0]),
            line: with_zero(&line.join(";")),
        });
        Ok(())
    })
}

fn with_zero<const SIZE: usize>(text: &str) -> [c_char; SIZE] {
    let mut array = [0; SIZE];
    for (place, byte) in array[..SIZE - 1].iter_mut().zip(text.bytes()) {
        *place = byte as c_char;
    }
    array
}
