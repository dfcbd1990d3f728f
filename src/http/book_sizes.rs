//! How many lines each run's book has. Counting replays every line, and a book never changes.

use std::{collections::HashMap, sync::Arc};

use tokio::sync::{Mutex, OnceCell};

use super::error::{ApiError, Result};
use crate::{
    formats,
    openings::{Purpose, Source},
    store::{RunId, query::RunRow},
};

#[derive(Clone, Copy)]
pub struct BookSize {
    pub lines: usize,
    pub tournament_lines: usize,
}

/// A run's id is never used again, so an entry is never out of date.
#[derive(Clone, Default)]
pub struct BookSizes(Arc<Mutex<HashMap<RunId, Arc<OnceCell<BookSize>>>>>);

impl BookSizes {
    /// `book` is the run's own, as it is stored. Requests that come together share one count.
    pub async fn of(&self, run: &RunRow, book: String) -> Result<BookSize> {
        let known = self.0.lock().await.entry(run.id).or_default().clone();
        let game_type = run.game_type;
        let count = move || {
            let book = formats::book::restore(&book, u32::MAX).map_err(ApiError::internal)?;
            let source = Source::new(game_type, 0, Some(&book));
            Ok(BookSize {
                lines: book.lines.len(),
                tournament_lines: source.book_lines(Purpose::Tuning).unwrap_or(0),
            })
        };
        let size = known.get_or_try_init(|| async { tokio::task::spawn_blocking(count).await? });
        size.await.copied()
    }
}
