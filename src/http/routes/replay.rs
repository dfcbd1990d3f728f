//! One game, position by position.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    games::GameParams,
    networks::NetworkTerms,
    positions::{self, Position},
};
use crate::{
    analysis,
    eval::Model,
    hive::{Board, Color, Move},
    http::{
        App, download,
        error::{ApiError, Result},
        extract::{FoundGame, Params, within},
        sheets::{self, GamesFormat},
    },
    search::SearchScore,
    store::{
        IndividualId,
        query::{GameFilter, GameRow, GameSource},
    },
};

#[derive(Serialize, ToSchema)]
pub struct Replay {
    #[serde(flatten)]
    summary: GameRow,
    game_type: String,
    /// The UHP game string. Null, like `positions`, once the moves have been dropped.
    game: Option<String>,
    /// The empty board, then the position after each ply.
    positions: Option<Vec<ScoredPosition>>,
    /// Every piece of the game type.
    hand: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct ScoredPosition {
    #[serde(flatten)]
    position: Position,
    /// The score by White's weights, from White's side. Null once won, or if White has no weights.
    white_score: Option<f64>,
    /// The score by Black's weights, also from White's side.
    black_score: Option<f64>,
    /// What the search that chose the move made of it, from White's side and in the mover's
    /// units. A forced win is the largest number there is. Null if no score was kept.
    search_score: Option<f64>,
}

/// Shows a game with every position, or gives it as a file.
#[utoipa::path(get, path = "/api/games/{id}", params(("id" = i64, Path), GameParams),
    responses((status = OK, content((Replay = "application/json"), (String = "text/csv"), (String = "text/plain")))))]
pub async fn get_game(
    State(app): State<App>,
    FoundGame(game, source): FoundGame,
    Params(params): Params<GameParams>,
) -> Result<Response> {
    if let Some(format) = params.download() {
        if format != GamesFormat::Csv {
            moves(&game)?;
        }
        let only = GameFilter {
            contest: Some(game.contest),
            before: Some(game.id + 1),
            ..GameFilter::default()
        };
        let stem = format!("game {}", game.id);
        return Ok(download::sheet(
            &stem,
            sheets::games(app.reader(), source, only, Some(1), format),
        ));
    }
    let judges = [
        app.reader().model_in_game(&game, Color::White).await?,
        app.reader().model_in_game(&game, Color::Black).await?,
    ];
    let scores = app.reader().search_scores(game.id).await?;
    let replay = tokio::task::spawn_blocking(move || replay(game, &source, &judges, &scores));
    let replay = replay.await?;
    Ok(Json(replay?).into_response())
}

fn replay(
    game: GameRow,
    source: &GameSource,
    judges: &[Option<Arc<Model>>; 2],
    search_scores: &[SearchScore],
) -> Result<Replay> {
    let scored = |position: Position, board: &Board, search_score: Option<f64>| {
        let [white_score, black_score] =
            judges.each_ref().map(|model| score(model.as_ref()?, board));
        ScoredPosition {
            position,
            white_score,
            black_score,
            search_score,
        }
    };
    let mut board = Board::new(source.game_type);
    let mut positions = vec![scored(positions::of(&board), &board, None)];
    for (ply, &next) in game.moves.iter().flatten().enumerate() {
        if !board.is_legal(next) {
            return Err(ApiError::internal(format!("ply {} is not legal", ply + 1)));
        }
        let search_score = search_scores.get(ply).and_then(|score| score.value());
        let search_score = search_score.map(|score| analysis::for_white(score, board.turn()));
        let position = positions::after(&mut board, next);
        positions.push(scored(position, &board, search_score));
    }
    Ok(Replay {
        game_type: source.game_type.to_string(),
        game: game.has_moves.then(|| board.to_string()),
        positions: game.has_moves.then_some(positions),
        hand: source
            .game_type
            .pieces()
            .map(|piece| piece.to_string())
            .collect(),
        summary: game,
    })
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TermParams {
    /// The position after so many plies.
    ply: u32,
    /// The player of the game whose weights score it; White by default.
    side: Option<Side>,
    /// Any individual whose weights are to score it instead.
    by: Option<IndividualId>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    White,
    Black,
}

#[derive(Serialize, ToSchema)]
pub struct Terms {
    ply: u32,
    /// Null for a player of a match that is no individual.
    by: Option<IndividualId>,
    /// From White's side; null once the game is won.
    score: Option<f64>,
    /// Those that are not zero, largest first.
    terms: Vec<Term>,
    /// Null unless the individual has a network, and the game is in progress.
    network: Option<NetworkTerms>,
}

#[derive(Serialize, ToSchema)]
struct Term {
    name: String,
    meaning: String,
    value: i32,
    /// Blended between its start and its end.
    weight: f64,
    score: f64,
}

/// Splits the score of one position of a game into its terms.
#[utoipa::path(get, path = "/api/games/{id}/terms", params(("id" = i64, Path), TermParams),
    responses((status = OK, body = Terms)))]
pub async fn get_terms(
    State(app): State<App>,
    FoundGame(game, source): FoundGame,
    Params(params): Params<TermParams>,
) -> Result<Json<Terms>> {
    let moves = moves(&game)?;
    let ply = within("ply", Some(params.ply as usize), 0, 0..=moves.len())?;
    let (color, player) = match params.side {
        Some(Side::Black) => (Color::Black, &game.black),
        Some(Side::White) | None => (Color::White, &game.white),
    };
    let (by, model) = match params.by {
        Some(by) => (by, app.reader().model(by).await?),
        None => (player.id, app.reader().model_in_game(&game, color).await?),
    };
    let by = Some(by).filter(|&by| by != IndividualId::NONE);
    let model = model.ok_or_else(|| match by {
        Some(by) => ApiError::not_found("set of weights for individual", by),
        None => ApiError::not_found("set of weights for", color),
    })?;
    let board = Board::from_moves(source.game_type, moves[..ply].iter().copied())
        .map_err(ApiError::internal)?;
    let mut terms = model.weights.terms(&board);
    terms.retain(|term| term.score != 0.0);
    terms.sort_by(|one, other| other.score.abs().total_cmp(&one.score.abs()));
    let terms = terms.into_iter().map(|term| Term {
        name: term.feature.name.clone(),
        meaning: term.feature.meaning.clone(),
        value: term.value,
        weight: term.weight,
        score: term.score,
    });
    Ok(Json(Terms {
        ply: params.ply,
        by,
        score: score(&model, &board),
        network: NetworkTerms::of(&model, &board),
        terms: terms.collect(),
    }))
}

fn score(model: &Model, board: &Board) -> Option<f64> {
    Some(model.score(board)).filter(|score| score.is_finite())
}

fn moves(game: &GameRow) -> Result<&[Move]> {
    let dropped = || {
        ApiError::conflict(format!(
            "the moves of game {} were dropped by the run's keep_moves",
            game.id
        ))
    };
    game.moves.as_deref().ok_or_else(dropped)
}
