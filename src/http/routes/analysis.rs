//! The analysis of a game that a client sends.

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    explore::MOST_PLIES,
    judge::Judge,
    layout::Coordinates,
    positions::{self, MoveOnBoard, Position},
};
use crate::{
    analysis::{self, AnalysedMove},
    arena::{Agent, GameRules, Player, Search},
    formats::records::{self, Record},
    hive::Board,
    http::{
        App,
        error::{ApiError, Result},
        extract::Body,
        searches::{Purpose, Searching},
    },
    store::IndividualId,
};

const DEFAULT_NODES: u64 = 20_000;
/// Of all positions together. It is a few minutes of one core.
const MOST_NODES: u64 = 50_000_000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AnalysisRequest {
    /// The text of any file that `hivetune records` reads.
    record: String,
    /// Which of its games, from 1. The first by default.
    game: Option<u32>,
    /// The individual whose model judges the moves. By default it is the built-in `champion`.
    by: Option<IndividualId>,
    /// Nodes of the selective search for each position; 20,000 by default.
    nodes: Option<u64>,
    /// Whether to answer with a stream of events that tell how far it has come.
    progress: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordRequest {
    /// The text of any file that `hivetune records` reads, or a game type for its empty board.
    record: String,
    /// Which of its games, from 1. The first by default.
    game: Option<u32>,
}

/// What a record says of one of its games.
#[derive(Serialize, ToSchema)]
pub struct Heading {
    /// How many games the record has.
    games: u32,
    game_type: String,
    /// The players, if the record names them.
    white: Option<String>,
    black: Option<String>,
    /// `white_wins`, `black_wins` or `draw`, also if the game ended off the board.
    result: Option<&'static str>,
    /// Why it ended, in the record's words.
    termination: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct RecordedGame {
    #[serde(flatten)]
    heading: Heading,
    /// In UHP notation.
    moves: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct AnalysisProgress {
    /// How many moves have been judged.
    judged: u32,
    /// Null until the last event.
    analysis: Option<Analysis>,
}

#[derive(Serialize, ToSchema)]
pub struct Analysis {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    judge: Judge,
    nodes: u64,
    /// Every piece of the game type.
    hand: Vec<String>,
    /// The empty board, then the position after each ply.
    positions: Vec<Position>,
    moves: Vec<JudgedMove>,
}

#[derive(Serialize, ToSchema)]
struct JudgedMove {
    #[serde(flatten)]
    analysed: AnalysedMove,
    /// Null if the best move is a pass.
    best_piece: Option<String>,
    /// Null if the best move is a placement or a pass.
    best_from: Option<Coordinates>,
    best_to: Option<Coordinates>,
}

/// Reads one game of a record. It stores nothing.
#[utoipa::path(post, path = "/api/analysis/record", request_body = RecordRequest,
    responses((status = OK, body = RecordedGame)))]
pub async fn read_record(body: Body) -> Result<Json<RecordedGame>> {
    let request: RecordRequest = body.parse()?;
    let (board, heading) = read_game(request.record, request.game).await?;
    let moves = board.move_strings().collect();
    Ok(Json(RecordedGame { heading, moves }))
}

/// Gives each move of a game its score, the best move and its line. It stores nothing, and ends
/// if the client leaves.
#[utoipa::path(post, path = "/api/analysis", request_body = AnalysisRequest,
    responses((status = OK, content((Analysis = "application/json"), (AnalysisProgress = "text/event-stream")))))]
pub async fn analyse_game(State(app): State<App>, body: Body) -> Result<Response> {
    let request: AnalysisRequest = body.parse()?;
    let (game, heading) = read_game(request.record, request.game).await?;
    let nodes = request.nodes.unwrap_or(DEFAULT_NODES);
    check_size(&game, nodes)?;
    let judge = Judge::load(&app, request.by, game.game_type()).await?;
    let findings = app.searches.start(Purpose::Game, move |searching| {
        let Some(moves) = judge_moves(&game, &judge, nodes, searching) else {
            return;
        };
        let analysis = Analysis {
            heading,
            judge,
            nodes,
            hand: positions::hand(game.game_type()),
            positions: positions::of_game(&game, 0),
            moves,
        };
        searching.send(AnalysisProgress {
            judged: game.ply(),
            analysis: Some(analysis),
        });
    })?;
    if request.progress == Some(true) {
        return Ok(findings.into_events());
    }
    let analysis = findings.last().await.and_then(|last| last.analysis);
    let analysis = analysis.ok_or_else(|| ApiError::internal("the analysis did not end"))?;
    Ok(Json(analysis).into_response())
}

async fn read_game(text: String, number: Option<u32>) -> Result<(Board, Heading)> {
    let found = tokio::task::spawn_blocking(move || find_game(&text, number.unwrap_or(1)));
    let (record, games) = found.await??;
    let plies = record.board.ply();
    if plies > MOST_PLIES {
        let cause = format!("the game has {plies} plies, and may have up to {MOST_PLIES}");
        return Err(ApiError::setting("record", cause));
    }
    let tag = |name: &str| {
        let found = record.tags.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.clone())
    };
    let result = record.result.or(record.board.outcome());
    let heading = Heading {
        games,
        game_type: record.board.game_type().to_string(),
        white: tag("White"),
        black: tag("Black"),
        result: result.map(positions::outcome_name),
        termination: record.termination,
    };
    Ok((record.board, heading))
}

/// Game `number` of a record, and how many games that has.
fn find_game(text: &str, number: u32) -> Result<(Record, u32)> {
    if let Ok(game_type) = text.trim().parse() {
        let empty = Record {
            board: Board::new(game_type),
            result: None,
            termination: None,
            tags: Vec::new(),
        };
        return Ok((empty, 1));
    }
    let (mut games, mut found) = (0, None);
    records::read_from("the record", text.as_bytes(), None, |game| {
        games += 1;
        if games == number {
            found = Some(game);
        }
    });
    match found {
        Some(Ok(game)) => Ok((game.record, games)),
        Some(Err(error)) => Err(ApiError::setting("record", error)),
        None if games == 0 => Err(ApiError::setting("record", "it holds no game")),
        None => {
            let cause = format!("must be from 1 to {games}, the number of games in the record");
            Err(ApiError::setting("game", cause))
        }
    }
}

fn check_size(game: &Board, nodes: u64) -> Result<()> {
    let plies = game.ply();
    if plies == 0 {
        return Err(ApiError::setting("record", "the game has 0 plies"));
    }
    let most = MOST_NODES / u64::from(plies);
    if !(1..=most).contains(&nodes) {
        let cause = format!("must be from 1 to {most} for a game of {plies} plies");
        return Err(ApiError::setting("nodes", cause));
    }
    Ok(())
}

/// There are none if the client has left.
fn judge_moves(
    game: &Board,
    judge: &Judge,
    nodes: u64,
    searching: &Searching<AnalysisProgress>,
) -> Option<Vec<JudgedMove>> {
    let player = Player {
        name: judge.by.as_str().into(),
        agent: Agent::Model(judge.model.clone()),
        search: Search::selective(nodes),
    };
    let is_cancelled = || searching.is_cancelled();
    // A model fails only when its search is abandoned.
    let analyzer = player.analyzer(GameRules::new(game.game_type()), &is_cancelled);
    let mut analyzer = analyzer.ok()??;
    let mut judged = 0;
    let mut report = || {
        judged += 1;
        searching.send(AnalysisProgress {
            judged,
            analysis: None,
        });
    };
    let analysed = analysis::analyse(game, &mut *analyzer, &mut report).ok()?;

    let (mut board, mut moves) = (Board::new(game.game_type()), Vec::new());
    for (played, analysed) in game.moves().zip(analysed) {
        let best = MoveOnBoard::new(&mut board, analysed.best_move);
        board.play_unchecked(played);
        moves.push(JudgedMove {
            analysed,
            best_piece: best.piece,
            best_from: best.from,
            best_to: best.to,
        });
    }
    Some(moves)
}
