//! A run as the API shows it: how far it is, how strong its champion, and whether it still gains.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ladder::Trend;
use crate::{
    arena::without_secrets,
    eval::FeatureSet,
    http::{App, error::Result},
    run::{Limits, RunConfig, SubjectKind},
    store::{
        DiskUse, IndividualId, Reader, RunId, RunState,
        query::{ContestSummary, MaybeElo, Reign, RunRow, Time},
    },
};

const SPARKLINE_POINTS: u32 = 31;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Run {
    pub id: RunId,
    pub name: String,
    pub kind: SubjectKind,
    pub state: RunState,
    /// Why it ended, failed or stalled.
    pub message: Option<String>,
    /// The kind of contest that it is playing now, or `preparing` while it tries its engines or
    /// builds its book.
    pub activity: Option<String>,
    pub game_type: String,
    /// A feature file has a short name here, and is whole in `config`. It means nothing in an
    /// engine run.
    pub features: String,
    /// Whether its models may have a network beside their weights.
    pub has_network: bool,
    pub seed: u64,
    pub share: u32,
    /// Generations rated so far.
    pub generation: u32,
    /// Null if it has no such limit.
    pub generations: Option<u32>,
    /// From 0 to 1, towards the nearest of its limits.
    pub progress: Option<f64>,
    /// Null unless it is running, has workers, and has a limit to reach.
    pub seconds_left: Option<f64>,
    pub limits: Limits,
    pub disk: DiskUse,
    /// A lack of workers, and then the newest warnings of its log.
    pub warnings: Vec<String>,
    /// The search of its latest tournament, in words.
    pub search: Option<String>,
    /// The search at which its champions are measured, in words.
    pub proof_search: String,
    /// How many challenges to its champions have been decided.
    pub challenges: u64,
    pub games: u64,
    pub games_per_second: f64,
    pub forfeits: u64,
    pub cpu_seconds: f64,
    pub elapsed_seconds: f64,
    pub created_at: Time,
    pub updated_at: Time,
    pub champion: Option<Champion>,
    /// Pairs of a generation and the population's mean Elo in it.
    #[schema(value_type = Vec<Vec<f64>>)]
    pub sparkline: Vec<(u32, f64)>,
    pub trend: Trend,
    /// The export formats that can hold its weights.
    pub formats: Vec<String>,
    pub config: RunConfig,
}

/// A champion. Its Elo is against `hand` or the untuned engine, and is null if that is no
/// yardstick of the run. It comes from games that played no part in choosing it.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Champion {
    pub id: IndividualId,
    pub name: String,
    /// When it was crowned; 0 for the run's first start.
    pub generation: u32,
    #[serde(flatten)]
    pub elo: MaybeElo,
    /// The games behind the Elo.
    pub games: u64,
    /// Its result against each yardstick, which is B.
    pub yardsticks: Vec<ContestSummary>,
    /// The run's totals when it was crowned.
    pub total_games: u64,
    pub total_cpu_seconds: f64,
}

impl Run {
    pub async fn of(app: &App, row: RunRow) -> Result<Self> {
        let (reader, config) = (app.reader(), row.settings()?);
        let subject = config.stored_subject()?;
        let live = app.service.live(row.id);
        let state = row.shown_state(&live);
        let champion = champions(reader, row.id, 1).await?.pop();
        let limits = Limits::of(reader, &row, &config).await?;
        let is_running = state == RunState::Running;
        let lack_of_workers = app.service.lack_of_workers().filter(|_| is_running);
        let is_advancing = is_running && lack_of_workers.is_none();
        let mut warnings: Vec<String> = lack_of_workers.into_iter().collect();
        warnings.extend(reader.warnings(row.id).await?);
        let proof_search = config.proof.search.check("proof.search")?;
        Ok(Self {
            id: row.id,
            kind: subject.kind(),
            state,
            activity: live.activity.map(|activity| activity.to_string()),
            game_type: row.game_type.to_string(),
            features: row.features.to_string(),
            has_network: subject.features().is_some_and(FeatureSet::has_network),
            seed: config.seed,
            share: config.share,
            generation: row.generation,
            generations: config.generations,
            progress: match state {
                RunState::Finished => Some(1.0),
                _ => limits.progress(),
            },
            seconds_left: if is_advancing {
                app.service.seconds_left(&row, &config).await?
            } else {
                None
            },
            limits,
            disk: app.service.disk_use(&row, &config).await?,
            warnings,
            search: reader.tournament_search(row.id).await?,
            proof_search: subject.search_in_words(proof_search),
            challenges: reader.decided_challenges(row.id).await?,
            games: row.games,
            games_per_second: live.games_per_second,
            forfeits: row.forfeits,
            cpu_seconds: row.cpu_seconds,
            elapsed_seconds: row.elapsed_seconds,
            created_at: row.created_at,
            updated_at: row.updated_at,
            sparkline: reader.sparkline(&row, SPARKLINE_POINTS).await?,
            trend: Trend::of(reader, &row).await?,
            champion,
            formats: subject.formats().into_iter().map(str::to_owned).collect(),
            config: without_secrets(&config),
            message: live.stalled.or(row.message),
            name: row.name,
        })
    }
}

/// The run's newest `most` champions, oldest first.
pub async fn champions(reader: &Reader, run: RunId, most: u32) -> Result<Vec<Champion>> {
    let reigns = reader.reigns(run, most).await?;
    let ids: Vec<IndividualId> = reigns.iter().map(|reign| reign.id).collect();
    let proofs = reader.proofs_of(&ids).await?;
    let champion = |reign: Reign| {
        let first = proofs.partition_point(|proof| proof.a.id < reign.id);
        let yardsticks: Vec<ContestSummary> = proofs[first..]
            .iter()
            .take_while(|proof| proof.a.id == reign.id)
            .cloned()
            .collect();
        let against_hand = yardsticks.iter().find(|proof| proof.against_hand);
        Champion {
            id: reign.id,
            name: reign.name,
            generation: reign.generation,
            elo: against_hand.map(|proof| proof.elo).into(),
            games: against_hand.map_or(0, |proof| proof.games),
            yardsticks,
            total_games: reign.total_games,
            total_cpu_seconds: reign.total_cpu_seconds,
        }
    };
    Ok(reigns.into_iter().rev().map(champion).collect())
}
