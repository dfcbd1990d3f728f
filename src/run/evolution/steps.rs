//! Which challenges a generation holds, and in what order. Pure.

use crate::run::subject::Challenger;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Waits for the open challenge, and crowns its challenger if it has won.
    Settle,
    /// The same, but only if it was settled before the run was extended.
    SettleIfOver,
    /// Begins the proofs of a champion that has had none.
    ProveNewChampion,
    /// Opens a challenge. None may be open.
    Challenge(Challenger),
}

/// What the steps depend on, all of which follows from the checkpoint and the settings.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    pub fit_challenges: bool,
    pub guess_challenges: bool,
    /// Whether the run ends, or might, by who is champion after this generation.
    pub needs_its_champion: bool,
}

impl Outlook {
    pub fn has_a_challenge(self) -> bool {
        self.fit_challenges || self.guess_challenges
    }

    /// A challenge is left open unless something in this generation depends on its result.
    pub fn steps(self) -> Vec<Step> {
        if !self.has_a_challenge() {
            return vec![Step::ProveNewChampion];
        }
        let mut steps = vec![Step::Settle, Step::ProveNewChampion];
        if self.fit_challenges {
            steps.push(Step::Challenge(Challenger::Fit));
        }
        // A generation has one champion at most, so both of its challenges are settled in it.
        let has_two = self.fit_challenges && self.guess_challenges;
        if has_two {
            steps.push(Step::Settle);
        }
        if self.guess_challenges {
            steps.push(Step::Challenge(Challenger::Guess));
        }
        steps.push(if has_two || self.needs_its_champion {
            Step::Settle
        } else {
            Step::SettleIfOver
        });
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_most_one_challenge_is_open_and_none_when_the_champion_is_needed() {
        for bits in 0..8 {
            let outlook = Outlook {
                fit_challenges: bits & 1 != 0,
                guess_challenges: bits & 2 != 0,
                needs_its_champion: bits & 4 != 0,
            };
            let (mut is_open, mut challenges) = (true, 0);
            for step in outlook.steps() {
                match step {
                    Step::Settle => is_open = false,
                    Step::Challenge(_) => {
                        assert!(!is_open, "{bits}");
                        (is_open, challenges) = (true, challenges + 1);
                    }
                    Step::SettleIfOver | Step::ProveNewChampion => {}
                }
            }
            assert_eq!(challenges, (bits & 3_u32).count_ones());
            let may_stay_open = challenges == 0 || challenges == 1 && !outlook.needs_its_champion;
            assert_eq!(is_open, may_stay_open, "{bits}");
        }
    }
}
