//! A run's CPU time without its final proofs. So measuring a champion does not move the time
//! that its trend is taken from.

use sqlx::FromRow;

use crate::store::{Reader, RunId, StoreError, rows::Reign};

#[derive(FromRow)]
struct FinalProof {
    generation: u32,
    created_at: i64,
    cpu_seconds: f64,
}

pub(super) struct TuningTime<'a> {
    reader: &'a Reader,
    run: RunId,
    proofs: Vec<FinalProof>,
}

impl<'a> TuningTime<'a> {
    pub async fn of(reader: &'a Reader, run: RunId) -> Result<Self, StoreError> {
        let query = sqlx::query_as(
            "SELECT generation, created_at, cpu_seconds FROM contests INDEXED BY contests_by_kind
             WHERE kind = 'final' AND run_id = ?",
        );
        let proofs = query.bind(run).fetch_all(&reader.pool).await?;
        Ok(Self {
            reader,
            run,
            proofs,
        })
    }

    /// The seconds when a generation was rated. They are 0 for the start.
    pub async fn at(&self, generation: u32) -> Result<f64, StoreError> {
        let query = sqlx::query_as(
            "SELECT generation, finished_at, total_cpu_seconds FROM generations
             WHERE run_id = ? AND generation <= ? ORDER BY generation DESC LIMIT 1",
        );
        let query = query.bind(self.run).bind(generation);
        let rated: Option<(u32, i64, f64)> = query.fetch_optional(&self.reader.pool).await?;
        Ok(rated.map_or(0.0, |(generation, rated_at, seconds)| {
            let is_earlier =
                |proof: &&FinalProof| proof.generation <= generation && proof.created_at < rated_at;
            let earlier = self.proofs.iter().filter(is_earlier);
            seconds - earlier.map(|proof| proof.cpu_seconds).sum::<f64>()
        }))
    }

    /// The last of `reigns` that had begun after so many seconds.
    pub async fn reign_at<'r>(
        &self,
        reigns: &'r [Reign],
        seconds: f64,
    ) -> Result<Option<&'r Reign>, StoreError> {
        let (mut begun, mut later) = (0, reigns.len());
        while later - begun > 1 {
            let middle = begun.midpoint(later);
            if self.at(reigns[middle].generation).await? <= seconds {
                begun = middle;
            } else {
                later = middle;
            }
        }
        Ok(reigns.get(begun))
    }
}
