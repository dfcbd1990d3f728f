//! Tournament results for each line of a run's book.

use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{
    Listed, OpeningKey, Page,
    listing::{Conditions, Listing},
};
use crate::{
    hive::Move,
    store::{Reader, RunId, StoreError, codec},
};

#[derive(FromRow, Serialize, ToSchema)]
pub struct OpeningResults {
    pub key: OpeningKey,
    #[serde(skip)]
    moves: Vec<u8>,
    pub pairs: u64,
    pub white_wins: u64,
    pub black_wins: u64,
    pub draws: u64,
    pub white_score: f64,
    pub draw_rate: f64,
    /// The share of pairs whose two games had the same outcome, which tell the players apart by nothing.
    pub alike_rate: f64,
    pub mean_plies: f64,
}

impl OpeningResults {
    pub fn moves(&self) -> Result<Vec<Move>, StoreError> {
        codec::decode_moves(&self.moves)
    }
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum OpeningOrder {
    #[default]
    Pairs,
    WhiteScore,
    DrawRate,
    AlikeRate,
    MeanPlies,
}

impl Reader {
    pub async fn opening_results(
        &self,
        run: RunId,
        sort: OpeningOrder,
        descending: bool,
        page: Page,
    ) -> Result<Listed<OpeningResults>, StoreError> {
        let column = match sort {
            OpeningOrder::Pairs => "pairs",
            OpeningOrder::WhiteScore => "white_score",
            OpeningOrder::DrawRate => "draw_rate",
            OpeningOrder::AlikeRate => "alike_rate",
            OpeningOrder::MeanPlies => "mean_plies",
        };
        let direction = if descending { "DESC" } else { "ASC" };
        let listing = Listing {
            table: "(SELECT *, (white_wins + 0.5 * draws) / (2 * pairs) AS white_score,
                            0.5 * draws / pairs AS draw_rate, 1.0 * alike / pairs AS alike_rate,
                            0.5 * plies / pairs AS mean_plies
                     FROM openings WHERE pairs > 0)",
            columns: "t.*",
            joins: "",
            order: &format!("t.{column} {direction}, t.pairs DESC, t.key"),
        };
        self.list(
            &listing,
            &Conditions::default().number("t.run_id = ?", Some(run.0)),
            page,
        )
        .await
    }
}
