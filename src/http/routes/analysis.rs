//! The analysis of a game that a client sends.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::{
    layout::Coordinates,
    positions::{self, Position},
};
use crate::{
    analysis::{self, AnalysedMove},
    arena::{Agent, GameRules, Player, Search},
    formats::{
        self,
        records::{self, Record},
    },
    hive::{Board, GameType},
    http::{
        App,
        error::{ApiError, Result},
        extract::Body,
    },
    store::IndividualId,
};

const DEFAULT_NODES: u64 = 20_000;
/// Of all positions together. It is a few minutes of one core.
const MOST_NODES: u64 = 50_000_000;
const MOST_PLIES: u32 = 2000;

/// One analysis runs at a time, so that they take at most one core from the runs.
static TURN: Semaphore = Semaphore::const_new(1);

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
}

#[derive(Serialize, ToSchema)]
pub struct Analysis {
    /// How many games the record has.
    games: u32,
    game_type: String,
    /// The players, if the record names them.
    white: Option<String>,
    black: Option<String>,
    /// The player that judged the moves.
    by: String,
    /// Whether the scores are in Elo, as a network's are.
    in_elo: bool,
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
    /// Null if the best move is a placement or a pass.
    best_from: Option<Coordinates>,
    best_to: Option<Coordinates>,
}

/// Gives each move of a game its score, the best move and its line. It stores nothing.
#[utoipa::path(post, path = "/api/analysis", request_body = AnalysisRequest,
    responses((status = OK, body = Analysis)))]
pub async fn analyse_game(State(app): State<App>, body: Body) -> Result<Json<Analysis>> {
    let request: AnalysisRequest = body.parse()?;
    let (text, number) = (request.record, request.game.unwrap_or(1));
    let found = tokio::task::spawn_blocking(move || find_game(&text, number)).await?;
    let (record, games) = found?;
    let nodes = request.nodes.unwrap_or(DEFAULT_NODES);
    check_size(&record.board, nodes)?;
    let (name, agent) = judge(&app, request.by, record.board.game_type()).await?;
    let player = Player {
        name: name.into(),
        agent,
        search: Search::selective(nodes),
    };

    let turn = TURN.acquire().await.map_err(ApiError::internal)?;
    // This future is dropped when the client leaves, which ends the search.
    let has_left = CancellationToken::new();
    let _until_the_client_leaves = has_left.clone().drop_guard();
    let analysis = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        analyse(&record, games, &player, nodes, &|| has_left.is_cancelled())
    });
    analysis.await?.map(Json)
}

/// Game `number` of a record, and how many games that has.
fn find_game(text: &str, number: u32) -> Result<(Record, u32)> {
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
    if !(1..=MOST_PLIES).contains(&plies) {
        let cause = format!("the game has {plies} plies, and must have from 1 to {MOST_PLIES}");
        return Err(ApiError::setting("record", cause));
    }
    let most = MOST_NODES / u64::from(plies);
    if !(1..=most).contains(&nodes) {
        let cause = format!("must be from 1 to {most} for a game of {plies} plies");
        return Err(ApiError::setting("nodes", cause));
    }
    Ok(())
}

async fn judge(
    app: &App,
    by: Option<IndividualId>,
    game_type: GameType,
) -> Result<(String, Agent)> {
    let Some(id) = by else {
        let loaded = formats::load("champion", game_type).map_err(ApiError::internal)?;
        return Ok(("champion".to_owned(), Agent::Model(Arc::new(loaded.model))));
    };
    match app.reader().load_individual(id).await? {
        Some((individual, _)) if individual.agent.model().is_some() => {
            let name = format!("{} of run {}", individual.name, individual.run);
            Ok((name, individual.agent))
        }
        Some(_) => Err(ApiError::setting(
            "by",
            format!("individual {id} has no weights"),
        )),
        None => Err(ApiError::setting(
            "by",
            format!("there is no individual {id}"),
        )),
    }
}

fn analyse(
    record: &Record,
    games: u32,
    player: &Player,
    nodes: u64,
    has_left: &dyn Fn() -> bool,
) -> Result<Analysis> {
    let game_type = record.board.game_type();
    let analyzer = player.analyzer(GameRules::new(game_type), has_left);
    let mut analyzer = analyzer
        .map_err(ApiError::internal)?
        .expect("the player has a model");
    // A model's search fails only when it is abandoned, and then nobody reads the answer.
    let analysed = analysis::analyse(&record.board, &mut *analyzer, &mut || {})
        .map_err(|error| ApiError::new(StatusCode::REQUEST_TIMEOUT, error.to_string()))?;

    let mut board = Board::new(game_type);
    let (mut positions, mut moves) = (vec![positions::of(&board)], Vec::new());
    for (played, analysed) in record.board.moves().zip(analysed) {
        let best = positions::after(&mut board, analysed.best_move);
        board.undo();
        positions.push(positions::after(&mut board, played));
        moves.push(JudgedMove {
            analysed,
            best_from: best.from,
            best_to: best.to,
        });
    }
    let tag = |name: &str| {
        let found = record.tags.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.clone())
    };
    Ok(Analysis {
        games,
        game_type: game_type.to_string(),
        white: tag("White"),
        black: tag("Black"),
        by: player.name.to_string(),
        in_elo: player
            .agent
            .model()
            .is_some_and(|model| model.network.is_some()),
        nodes,
        hand: game_type.pieces().map(|piece| piece.to_string()).collect(),
        positions,
        moves,
    })
}
