//! Finds and reads the players that a match names.

use crate::{
    arena::{Brain, GameRules, LoadedBrain, OwnSearch, Player, PlayerSpec, Search, Source},
    contest::{self, Entrant},
    hive::GameType,
    run::{
        Access, ConfigError, ServiceError,
        config::{PlayerSource, check_file_name},
    },
    store::{Individual, IndividualId, Reader, RunId, query::RunRow},
};

const MOST_PLAYERS: usize = 100;

/// A match's players, with its folders and patterns expanded. No weights file has been read yet.
pub struct EntryList(Vec<Applicant>);

struct Applicant {
    /// The field of the request that names it, for errors.
    field: String,
    spec: PlayerSpec,
    origin: Origin,
}

enum Origin {
    /// The spec says all.
    Spec,
    /// The text of a weights file.
    Upload(String),
    Stored(Box<(Individual, RunRow)>),
}

/// An applicant that has been read.
struct Admitted {
    name: String,
    description: String,
    brain: Brain,
    own_search: OwnSearch,
}

impl EntryList {
    pub async fn new(
        named: Vec<(String, PlayerSource)>,
        access: &Access,
        reader: Option<&Reader>,
    ) -> Result<Self, ServiceError> {
        let mut applicants = Vec::new();
        for (field, source) in named {
            let spec = source
                .spec()
                .map_err(|error| ConfigError::new(&field, error))?;
            let found = match (source, &spec.source, reader) {
                (PlayerSource::Upload { content, .. }, ..) => {
                    check_file_name(&field, spec.head())?;
                    vec![(spec, Origin::Upload(content))]
                }
                (_, Source::Individual(_) | Source::Run(_), Some(reader)) => {
                    let origin = find(&spec.source, &field, reader).await?;
                    vec![(spec, origin)]
                }
                _ => {
                    let specs = access
                        .expand(spec)
                        .map_err(|why| ConfigError::new(&field, why))?;
                    specs.into_iter().map(|spec| (spec, Origin::Spec)).collect()
                }
            };
            applicants.extend(found.into_iter().map(|(spec, origin)| Applicant {
                field: field.clone(),
                spec,
                origin,
            }));
            if applicants.len() > MOST_PLAYERS {
                break;
            }
        }
        if !(2..=MOST_PLAYERS).contains(&applicants.len()) {
            let message = format!("a match takes from 2 to {MOST_PLAYERS} players");
            return Err(ConfigError::new("players", message).into());
        }
        Ok(Self(applicants))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// That of the first player's run.
    pub fn game_type(&self) -> Option<GameType> {
        self.0[0].stored().map(|(_, run)| run.game_type)
    }

    /// The run and generation of the first of two individuals, if they play that run's game.
    pub fn home(&self, game_type: GameType) -> Option<(RunId, u32)> {
        let [a, b] = &self.0[..] else { return None };
        let ((first, run), _) = a.stored().zip(b.stored())?;
        (run.game_type == game_type).then_some((run.id, first.generation))
    }

    pub fn load(
        &self,
        game_type: GameType,
        search: Search,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<Player>, Vec<Entrant>), ConfigError> {
        let home = self.0[0].stored().map(|(_, run)| run.id);
        let is_one_run = self
            .0
            .iter()
            .all(|it| it.stored().map(|(_, run)| run.id) == home);
        let mut admitted = Vec::new();
        for applicant in &self.0 {
            let read = applicant.admit(game_type, is_one_run, warnings);
            admitted.push(read.map_err(|why| ConfigError::new(&applicant.field, why))?);
        }
        let mut names = Vec::from_iter(admitted.iter().map(|it| it.name.clone()));
        contest::tell_apart(&mut names);

        let (mut players, mut entrants) = (Vec::new(), Vec::new());
        for ((admitted, name), applicant) in admitted.into_iter().zip(names).zip(&self.0) {
            let player = Player {
                name: name.as_str().into(),
                brain: admitted.brain,
                search: admitted.own_search.or(search),
            };
            entrants.push(Entrant {
                name,
                description: admitted.description,
                search: player.search_in_words(),
                individual: applicant.stored().map(|(individual, _)| individual.id.0),
                run: applicant.stored().map(|(_, run)| run.id.0),
            });
            players.push(player);
        }
        Ok((players, entrants))
    }

    /// `players` are those that [`Self::load`] gave.
    pub fn try_engines(&self, players: &[Player], rules: &GameRules) -> Result<(), ConfigError> {
        for (player, applicant) in players.iter().zip(&self.0) {
            let engine = player.brain.engine();
            let engine = engine.filter(|engine| rules.engines.check(engine).is_ok());
            for warning in engine.into_iter().flat_map(|engine| engine.warnings()) {
                tracing::warn!("{warning}");
            }
            let tried = player.probe(rules, &|| false);
            tried.map_err(|error| ConfigError::new(&applicant.field, error))?;
        }
        Ok(())
    }
}

impl Applicant {
    fn stored(&self) -> Option<&(Individual, RunRow)> {
        match &self.origin {
            Origin::Stored(stored) => Some(stored),
            Origin::Spec | Origin::Upload(_) => None,
        }
    }

    /// Individuals are called after their runs too, unless all the players are of one.
    fn admit(
        &self,
        game_type: GameType,
        is_one_run: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Admitted, String> {
        let (spec, head) = (&self.spec, self.spec.head());
        let loaded = match &self.origin {
            Origin::Spec => spec.load(game_type).map_err(|error| error.to_string())?,
            Origin::Upload(content) => {
                LoadedBrain::parse(head, content, game_type).map_err(|error| error.to_string())?
            }
            Origin::Stored(stored) => {
                let (individual, run) = &**stored;
                let in_its_run = format!("{} of run {}", individual.name, run.id);
                if run.game_type != game_type && individual.brain.model().is_some() {
                    warnings.push(format!(
                        "{in_its_run} is from a run of {}, not {game_type}; bugs that it did \
                         not have weigh 0",
                        run.game_type
                    ));
                }
                return Ok(Admitted {
                    name: spec.name_or(if is_one_run {
                        &individual.name
                    } else {
                        &in_its_run
                    }),
                    description: format!("{in_its_run} \"{}\"", run.name),
                    brain: spec.margins.applied_to(individual.brain.clone()),
                    own_search: spec.own_search.over(individual.own_search),
                });
            }
        };
        warnings.extend(loaded.warnings);
        let description = match loaded.origin {
            Some(origin) => format!("{head}, from {origin}"),
            None => head.to_owned(),
        };
        Ok(Admitted {
            name: spec.name(),
            description,
            brain: spec.margins.applied_to(loaded.brain),
            own_search: spec.own_search.over(loaded.own_search),
        })
    }
}

async fn find(source: &Source, field: &str, reader: &Reader) -> Result<Origin, ServiceError> {
    let missing = |what, id: i64| ConfigError::new(field, format!("there is no {what} {id}"));
    let id = match *source {
        Source::Run(id) => {
            let run = reader.run_row(RunId(id)).await?;
            run.ok_or_else(|| missing("run", id))?.champion_id
        }
        Source::Individual(id) => IndividualId(id),
        _ => return Ok(Origin::Spec),
    };
    let individual = reader.load_individual(id).await?;
    let (individual, _) = individual.ok_or_else(|| missing("individual", id.0))?;
    let run = reader.run_row(individual.run).await?;
    let run = run.ok_or_else(|| missing("individual", id.0))?;
    Ok(Origin::Stored(Box::new((individual, run))))
}
