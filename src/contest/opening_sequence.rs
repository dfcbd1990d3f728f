//! A contest's openings, by number.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::openings::{Opening, Series};

/// About ten milliseconds of work.
const DRAWN_AT_A_TIME: usize = 1000;

/// Each opening depends on those before it, since none may repeat. A million take seconds, so
/// they are drawn only when they are needed.
pub struct OpeningSequence(Mutex<Drawn>);

struct Drawn {
    openings: Vec<Opening>,
    rest: Series,
}

impl OpeningSequence {
    pub fn new(series: Series) -> Self {
        Self(Mutex::new(Drawn {
            openings: Vec::new(),
            rest: series,
        }))
    }

    pub fn get(&self, place: u32) -> Opening {
        let mut drawn = self.lock();
        drawn.draw_up_to(place as usize + 1);
        drawn.openings[place as usize].clone()
    }

    /// Draws a few more on the way to `place`, and returns whether it has been reached.
    pub fn draw_towards(&self, place: u32) -> bool {
        let mut drawn = self.lock();
        let wanted = place as usize + 1;
        let for_now = wanted.min(drawn.openings.len() + DRAWN_AT_A_TIME);
        drawn.draw_up_to(for_now);
        for_now == wanted
    }

    fn lock(&self) -> MutexGuard<'_, Drawn> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drawn {
    fn draw_up_to(&mut self, total: usize) {
        while self.openings.len() < total {
            self.openings.push(self.rest.draw());
        }
    }
}
