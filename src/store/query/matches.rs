//! Stored matches, as lists and reports show them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    ContestSummary, Listed, Page, Who,
    listing::{Conditions, Listing},
};
use crate::{
    contest::{Entrant, Format, Report, Results, report::SprtState},
    stats::Pentanomial,
    store::{ContestId, ContestKind, IndividualId, MatchRow, Reader, RunState, StoreError},
};

/// A match. `a` and `b` are its first two players. Wins, draws, losses and Elo are those of
/// `a`, over all of its games.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct MatchSummary {
    #[serde(flatten)]
    pub contest: ContestSummary,
    pub name: String,
    pub share: u32,
    pub format: Format,
    pub game_type: String,
    /// The most pairs for each two players that meet.
    pub pairs: u32,
    pub cpu_seconds: f64,
    pub entrants: Vec<Entrant>,
    pub sprt: Option<SprtState>,
}

const MATCHES: Listing = Listing {
    table: "matches",
    columns: "t.*, c.run_id, c.generation, c.created_at, c.games, c.forfeits, c.cpu_seconds",
    joins: "JOIN contests c ON c.id = t.id",
    order: "t.id DESC",
};

impl Reader {
    pub async fn match_row(&self, id: ContestId) -> Result<Option<MatchRow>, StoreError> {
        self.by_id(&MATCHES, id.0).await
    }

    /// Newest first.
    pub async fn matches(
        &self,
        state: Option<RunState>,
        page: Page,
    ) -> Result<Listed<MatchSummary>, StoreError> {
        let conditions = Conditions::default().text("t.state = ?", state);
        let Listed::<MatchRow> { rows, total } = self.list(&MATCHES, &conditions, page).await?;
        let mut summaries = Vec::new();
        for row in &rows {
            summaries.push(self.match_summary(row).await?);
        }
        Ok(Listed {
            rows: summaries,
            total,
        })
    }

    pub async fn match_summary(&self, row: &MatchRow) -> Result<MatchSummary, StoreError> {
        let (settings, entrants) = (&row.settings, self.entrants(row.id).await?);
        let [a, b, ..] = &entrants[..] else {
            return Err(StoreError::Unreadable("a match's players"));
        };
        let of_a = self.meeting_tallies(row.id, entrants.len() - 1).await?;
        let results: Results = of_a.iter().map(|tally| tally.overall()).sum();
        let with_points = |points: usize| of_a.iter().map(|tally| tally.pairs.0[points]).sum();
        let pairs = Pentanomial(std::array::from_fn(with_points));
        let contest = ContestSummary {
            id: row.id,
            run: row.run_id,
            generation: row.generation,
            kind: ContestKind::Match,
            state: row.state,
            verdict: row.message.clone(),
            a: Who::from(a),
            b: Who::from(b),
            against_hand: false,
            search: settings.search.clone(),
            created_at: row.created_at,
            planned_games: 2 * settings.total_pairs(),
            games: row.games,
            wins: results.wins,
            draws: results.draws,
            losses: results.losses,
            forfeits: row.forfeits,
            pentanomial: pairs.0,
            elo: pairs.elo().into(),
            superiority: pairs.superiority(),
        };
        Ok(MatchSummary {
            contest,
            name: row.name.clone(),
            share: row.share,
            format: settings.format,
            game_type: settings.game_type.to_string(),
            pairs: settings.pairs,
            cpu_seconds: row.cpu_seconds,
            sprt: settings.sprt.map(|test| SprtState::new(test, &pairs)),
            entrants,
        })
    }

    pub async fn match_report(&self, row: &MatchRow) -> Result<Report, StoreError> {
        let entrants = self.entrants(row.id).await?;
        let meetings = row.settings.meetings().len();
        let tallies = self.meeting_tallies(row.id, meetings).await?;
        Ok(Report::new(&row.settings, &entrants, &tallies))
    }

    /// A match's state and players are not those of its row in `contests`.
    pub(super) async fn complete_matches(
        &self,
        contests: &mut [ContestSummary],
    ) -> Result<(), StoreError> {
        for contest in contests {
            if contest.kind == ContestKind::Match
                && let Some(row) = self.match_row(contest.id).await?
            {
                *contest = self.match_summary(&row).await?.contest;
                // A's results are those against all of the others.
                if row.settings.players > 2 {
                    contest.b = Who {
                        id: IndividualId::NONE,
                        name: format!("{} others", row.settings.players - 1),
                    };
                }
            }
        }
        Ok(())
    }
}
