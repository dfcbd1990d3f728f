//! One client's standing with the scheduler. Times are in microseconds.

use std::cmp::Ordering;

/// Microseconds for each unit of share. It stays a fraction because rounding would break
/// the ties that shares which divide each other produce all the time.
#[derive(Clone, Copy, Default)]
pub struct VirtualTime {
    pub micros: i128,
    pub shares: i128,
}

impl Ord for VirtualTime {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.micros * other.shares).cmp(&(other.micros * self.shares))
    }
}

impl PartialOrd for VirtualTime {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for VirtualTime {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for VirtualTime {}

#[derive(Clone, Copy)]
pub struct Account {
    /// Where its charges have brought it.
    pub start: VirtualTime,
    /// What its next job should cost.
    pub estimate: i128,
    pub used: i128,
    pub ready: bool,
}

impl Account {
    pub fn deadline(&self) -> VirtualTime {
        VirtualTime {
            micros: self.start.micros + self.estimate,
            ..self.start
        }
    }

    pub fn charge(&mut self, micros: i128) {
        self.start.micros += micros;
        self.used += micros;
    }
}
