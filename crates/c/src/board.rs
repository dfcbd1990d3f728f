//! A game: setting it, playing and undoing moves, and how it stands.

use std::ffi::{CString, c_char};
use std::ptr;

use hivetune_core::hive::{Board, Outcome};

use crate::boundary::{HIVETUNE_ERROR, guard, required, status, text};

/// A game of Hive with its history.
pub struct HivetuneBoard {
    pub(crate) board: Board,
    /// What the last call of each function that returns a string points to.
    game_string: CString,
    legal_moves: CString,
}

/// How a game stands.
#[repr(C)]
pub enum HivetuneState {
    InProgress = 0,
    WhiteWins = 1,
    BlackWins = 2,
    Draw = 3,
}

impl HivetuneBoard {
    fn boxed(board: Board) -> Option<Box<Self>> {
        Some(Box::new(Self {
            board,
            game_string: CString::default(),
            legal_moves: CString::default(),
        }))
    }
}

/// A board from a game type, such as "Base+MLP", or from a game string.
/// Free it with hivetune_board_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hivetune_board_new(game: *const c_char) -> Option<Box<HivetuneBoard>> {
    guard(None, || {
        // SAFETY: by the crate's rule for pointers.
        let game = unsafe { text("game", game) }?;
        Ok(HivetuneBoard::boxed(game.parse()?))
    })
}

/// An independent board with the same moves. Free it with hivetune_board_free.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_board_copy(board: Option<&HivetuneBoard>) -> Option<Box<HivetuneBoard>> {
    guard(None, || {
        Ok(HivetuneBoard::boxed(
            required("board", board)?.board.clone(),
        ))
    })
}

/// It does nothing for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_board_free(board: Option<Box<HivetuneBoard>>) {
    drop(board);
}

/// Replaces the game with that of a game type or a game string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hivetune_board_set(
    board: Option<&mut HivetuneBoard>,
    game: *const c_char,
) -> i32 {
    status(|| {
        // SAFETY: by the crate's rule for pointers.
        let game = unsafe { text("game", game) }?;
        required("board", board)?.board = game.parse()?;
        Ok(())
    })
}

/// Plays a legal move, such as "wA1 -bQ" or "pass".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hivetune_board_play(
    board: Option<&mut HivetuneBoard>,
    move_string: *const c_char,
) -> i32 {
    status(|| {
        // SAFETY: by the crate's rule for pointers.
        let move_string = unsafe { text("move_string", move_string) }?;
        required("board", board)?.board.play_str(move_string)?;
        Ok(())
    })
}

/// Takes back the last move.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_board_undo(board: Option<&mut HivetuneBoard>) -> i32 {
    status(|| {
        let undone = required("board", board)?.board.undo();
        undone.ok_or("there is no move to undo")?;
        Ok(())
    })
}

/// The number of moves played, passes included. White is to move if it is even.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_board_ply(board: Option<&HivetuneBoard>) -> i32 {
    guard(HIVETUNE_ERROR, || {
        Ok(required("board", board)?.board.ply() as i32)
    })
}

/// A HivetuneState. A position that stands for the third time is a draw, but play may go on.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_board_state(board: Option<&HivetuneBoard>) -> i32 {
    guard(HIVETUNE_ERROR, || {
        let state = match required("board", board)?.board.outcome() {
            None => HivetuneState::InProgress,
            Some(Outcome::WhiteWins) => HivetuneState::WhiteWins,
            Some(Outcome::BlackWins) => HivetuneState::BlackWins,
            Some(Outcome::Draw) => HivetuneState::Draw,
        };
        Ok(state as i32)
    })
}

/// The game string. The board owns it, until this is called for it again or it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_board_game_string(board: Option<&mut HivetuneBoard>) -> *const c_char {
    guard(ptr::null(), || {
        let game = required("board", board)?;
        game.game_string = CString::new(game.board.to_string())?;
        Ok(game.game_string.as_ptr())
    })
}

/// The legal moves, with semicolons between them; empty once a queen is surrounded.
/// The board owns the string, until this is called for it again or it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn hivetune_board_legal_moves(board: Option<&mut HivetuneBoard>) -> *const c_char {
    guard(ptr::null(), || {
        let game = required("board", board)?;
        let legal = game.board.legal_moves();
        let moves: Vec<String> = legal.iter().map(|&mv| game.board.move_string(mv)).collect();
        game.legal_moves = CString::new(moves.join(";"))?;
        Ok(game.legal_moves.as_ptr())
    })
}
