//! Any position that a visitor sends: its moves, its best lines, and a level's reply to it.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    judge::Judge,
    positions::{self, MoveOnBoard, Position},
};
use crate::{
    analysis::{self, BestLine, DEFAULT_LINES, MOST_LINES},
    arena::{Level, Search},
    hive::{Board, GameType},
    http::{
        App,
        error::{ApiError, Result},
        extract::Body,
        searches::Purpose,
    },
    store::IndividualId,
};

pub const MOST_PLIES: u32 = 2000;
const DEFAULT_NODES: u64 = 200_000;
const MOST_NODES: u64 = 20_000_000;

/// A position, as the moves that lead to it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GameSoFar {
    #[schema(value_type = String)]
    game_type: GameType,
    /// In UHP notation.
    moves: Vec<String>,
}

impl GameSoFar {
    fn board(&self) -> Result<Board> {
        if self.moves.len() > MOST_PLIES as usize {
            let cause = format!("a game may have up to {MOST_PLIES} plies");
            return Err(ApiError::setting("game.moves", cause));
        }
        let mut board = Board::new(self.game_type);
        for (index, text) in self.moves.iter().enumerate() {
            let refusal = |cause: String| {
                let field = format!("game.moves[{index}]");
                ApiError::setting(&field, format!("{text}: {cause}"))
            };
            let parsed = board.parse_recorded_move(text);
            let parsed = parsed.map_err(|error| refusal(error.to_string()))?;
            let played = board.play_recorded(parsed);
            played.map_err(|error| refusal(error.to_string()))?;
        }
        Ok(board)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PositionRequest {
    game: GameSoFar,
    /// The first ply whose position is wanted; 0 by default.
    from_ply: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub struct Explored {
    /// The UHP game string.
    game: String,
    /// `white_wins`, `black_wins` or `draw`, if the game is over.
    outcome: Option<&'static str>,
    /// Every piece of the game type.
    hand: Vec<String>,
    positions: Vec<Position>,
    /// Those of the last position.
    legal: Vec<MoveOnBoard>,
}

/// Gives the positions of a game, and the legal moves of its last. It stores nothing.
#[utoipa::path(post, path = "/api/analysis/position", request_body = PositionRequest,
    responses((status = OK, body = Explored)))]
pub async fn explore_position(body: Body) -> Result<Json<Explored>> {
    let request: PositionRequest = body.parse()?;
    let explore = move || {
        let mut board = request.game.board()?;
        let mut legal = board.legal_moves().to_vec();
        legal.sort_unstable();
        Ok(Json(Explored {
            game: board.to_string(),
            outcome: board.outcome().map(positions::outcome_name),
            hand: positions::hand(board.game_type()),
            positions: positions::of_game(&board, request.from_ply.unwrap_or(0)),
            legal: legal
                .into_iter()
                .map(|legal| MoveOnBoard::new(&mut board, legal))
                .collect(),
        }))
    };
    tokio::task::spawn_blocking(explore).await?
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LinesRequest {
    game: GameSoFar,
    /// The individual whose model judges. By default it is the built-in `champion`.
    by: Option<IndividualId>,
    /// Of the selective search, for all the lines together; 200,000 by default.
    nodes: Option<u64>,
    /// How many lines; 3 by default.
    lines: Option<usize>,
}

/// The best lines at one depth.
#[derive(Serialize, ToSchema)]
pub struct Lines {
    #[serde(flatten)]
    judge: Judge,
    lines: Vec<BestLine>,
    /// Whether the search has ended.
    done: bool,
}

/// Streams a position's best lines as they deepen. The search ends if the client leaves.
#[utoipa::path(post, path = "/api/analysis/lines", request_body = LinesRequest,
    responses((status = OK, body = Lines, content_type = "text/event-stream")))]
pub async fn stream_lines(State(app): State<App>, body: Body) -> Result<Response> {
    let request: LinesRequest = body.parse()?;
    let nodes = request.nodes.unwrap_or(DEFAULT_NODES);
    if !(1..=MOST_NODES).contains(&nodes) {
        let cause = format!("must be from 1 to {MOST_NODES}");
        return Err(ApiError::setting("nodes", cause));
    }
    let count = request.lines.unwrap_or(DEFAULT_LINES);
    if !(1..=MOST_LINES).contains(&count) {
        let cause = format!("must be from 1 to {MOST_LINES}");
        return Err(ApiError::setting("lines", cause));
    }
    let board = request.game.board()?;
    let judge = Judge::load(&app, request.by, board.game_type()).await?;
    let findings = app.searches.start(Purpose::Lines, move |searching| {
        let send = |lines: &[BestLine], done| {
            let (judge, lines) = (judge.clone(), lines.to_vec());
            searching.send(Lines { judge, lines, done });
        };
        let found = analysis::best_lines(
            &judge.model,
            &board,
            Search::selective(nodes),
            count,
            0,
            &|| searching.is_cancelled(),
            &mut |lines| send(lines, false),
        );
        if let Some(lines) = found {
            send(&lines, true);
        }
    })?;
    Ok(findings.into_events())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReplyRequest {
    game: GameSoFar,
    /// The individual whose model plays. By default it is the built-in `champion`.
    by: Option<IndividualId>,
    #[schema(minimum = 1, maximum = 10)]
    level: u8,
    /// The same seed gives the same reply; 0 by default.
    seed: Option<u64>,
}

#[derive(Serialize, ToSchema)]
pub struct Reply {
    #[serde(flatten)]
    judge: Judge,
    #[serde(rename = "move")]
    played: String,
}

/// Gives the move that a model plays at one of the ten levels. It stores nothing.
#[utoipa::path(post, path = "/api/analysis/reply", request_body = ReplyRequest,
    responses((status = OK, body = Reply)))]
pub async fn find_reply(State(app): State<App>, body: Body) -> Result<Json<Reply>> {
    let request: ReplyRequest = body.parse()?;
    let level = Level::new(request.level);
    let level = level.ok_or_else(|| ApiError::setting("level", "must be from 1 to 10"))?;
    let board = request.game.board()?;
    if board.outcome().is_some() {
        return Err(ApiError::setting("game", "the game is over"));
    }
    let judge = Judge::load(&app, request.by, board.game_type()).await?;
    let seed = request.seed.unwrap_or(0);
    let findings = app.searches.start(Purpose::Reply, move |searching| {
        if let Some(reply) = level.reply(&judge.model, &board, seed, &|| searching.is_cancelled()) {
            let played = board.move_string(reply);
            searching.send(Reply { judge, played });
        }
    })?;
    let reply = findings.last().await;
    Ok(Json(reply.ok_or_else(|| {
        ApiError::internal("the search gave no move")
    })?))
}
