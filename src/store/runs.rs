//! The `runs` table, and the book that a run is created with.

use super::{JobId, LogKind, Reader, RunId, StoreError, Write, now, query::RunRow};
use crate::{eval::FeatureSet, hive::GameType};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct NewRun<'a> {
    pub name: &'a str,
    /// JSON.
    pub config: String,
    pub game_type: GameType,
    pub features: FeatureSet,
    pub from_tune: bool,
    pub signature: u64,
    pub book: Option<&'a StoredBook>,
    pub is_unprepared: bool,
}

#[derive(sqlx::FromRow)]
pub struct StoredBook {
    /// JSON.
    pub report: String,
    pub book: String,
}

impl Reader {
    pub async fn run_row(&self, run: RunId) -> Result<Option<RunRow>, StoreError> {
        let query = sqlx::query_as("SELECT * FROM runs WHERE id = ?").bind(run);
        Ok(query.fetch_optional(&self.pool).await?)
    }

    /// The run that was last started, resumed or taken up by `tune`.
    pub async fn last_tuned_run(&self) -> Result<Option<RunRow>, StoreError> {
        let query = sqlx::query_as("SELECT * FROM runs ORDER BY recency DESC, id DESC LIMIT 1");
        Ok(query.fetch_optional(&self.pool).await?)
    }

    /// The runs that the `tune` command began, newest first.
    pub async fn runs_from_tune(&self) -> Result<Vec<RunRow>, StoreError> {
        let query = sqlx::query_as("SELECT * FROM runs WHERE from_tune ORDER BY id DESC");
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn stored_book(
        &self,
        job: impl Into<JobId>,
    ) -> Result<Option<StoredBook>, StoreError> {
        let job = job.into();
        let query =
            sqlx::query_as("SELECT report, book FROM books WHERE job_kind = ? AND job_id = ?");
        let query = query.bind(job.kind()).bind(job.number());
        Ok(query.fetch_optional(&self.pool).await?)
    }
}

impl Write {
    pub async fn add_run(&mut self, run: NewRun<'_>) -> Result<RunId, StoreError> {
        let id: RunId = sqlx::query_scalar(
            "INSERT INTO runs (name, state, config, game_type, features, from_tune, version,
                               signature, created_at, updated_at, first_name, is_unprepared)
             VALUES (?1, 'running', ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8, ?1, ?9) RETURNING id",
        )
        .bind(run.name)
        .bind(run.config)
        .bind(run.game_type.to_string())
        .bind(String::from(run.features))
        .bind(run.from_tune)
        .bind(VERSION)
        .bind(run.signature as i64)
        .bind(now())
        .bind(run.is_unprepared)
        .fetch_one(&mut *self.tx)
        .await?;
        self.open_account(id).await?;
        self.mark_tuned(id).await?;
        if let Some(book) = run.book {
            self.add_book(id.into(), book).await?;
        }
        Ok(id)
    }

    /// `book` is one that has been built since the run was added.
    pub async fn set_prepared(
        &mut self,
        run: RunId,
        book: Option<StoredBook>,
    ) -> Result<(), StoreError> {
        if let Some(book) = book {
            self.add_book(run.into(), &book).await?;
        }
        let query = sqlx::query("UPDATE runs SET is_unprepared = 0 WHERE id = ?");
        query.bind(run).execute(&mut *self.tx).await?;
        Ok(())
    }

    pub(super) async fn add_book(
        &mut self,
        job: JobId,
        book: &StoredBook,
    ) -> Result<(), StoreError> {
        sqlx::query("INSERT INTO books VALUES (?, ?, ?, ?)")
            .bind(job.kind())
            .bind(job.number())
            .bind(&book.report)
            .bind(&book.book)
            .execute(&mut *self.tx)
            .await?;
        Ok(())
    }

    /// Makes it the [last tuned run](Reader::last_tuned_run).
    pub async fn mark_tuned(&mut self, run: RunId) -> Result<(), StoreError> {
        let query = sqlx::query(
            "UPDATE runs SET recency = (SELECT max(recency) + 1 FROM runs) WHERE id = ?",
        );
        query.bind(run).execute(&mut *self.tx).await?;
        Ok(())
    }

    /// Returns whether that is a change.
    pub async fn set_measuring(
        &mut self,
        run: RunId,
        is_measuring: bool,
    ) -> Result<bool, StoreError> {
        let query =
            sqlx::query("UPDATE runs SET is_measuring = ?2 WHERE id = ?1 AND is_measuring <> ?2");
        let query = query.bind(run).bind(is_measuring);
        Ok(query.execute(&mut *self.tx).await?.rows_affected() > 0)
    }

    pub async fn set_run_config(
        &mut self,
        run: RunId,
        name: &str,
        config: &str,
    ) -> Result<(), StoreError> {
        sqlx::query("UPDATE runs SET name = ?, config = ?, updated_at = ? WHERE id = ?")
            .bind(name)
            .bind(config)
            .bind(now())
            .bind(run)
            .execute(&mut *self.tx)
            .await?;
        Ok(())
    }

    /// Notes that this version of hivetune plays the run from now on.
    pub async fn set_run_engine(&mut self, run: RunId, signature: u64) -> Result<(), StoreError> {
        sqlx::query("UPDATE runs SET version = ?, signature = ? WHERE id = ?")
            .bind(VERSION)
            .bind(signature as i64)
            .bind(run)
            .execute(&mut *self.tx)
            .await?;
        Ok(())
    }

    /// Advice also goes in the run's log.
    pub async fn set_advice(&mut self, run: RunId, advice: Option<&str>) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE runs SET advice = ? WHERE id = ?");
        query.bind(advice).bind(run).execute(&mut *self.tx).await?;
        match advice {
            Some(advice) => self.log(run, LogKind::State, advice).await,
            None => Ok(()),
        }
    }

    /// For work other than games, which count their own.
    pub async fn add_cpu(&mut self, run: RunId, seconds: f64) -> Result<(), StoreError> {
        let query = sqlx::query("UPDATE runs SET cpu_seconds = cpu_seconds + ? WHERE id = ?");
        query.bind(seconds).bind(run).execute(&mut *self.tx).await?;
        Ok(())
    }

    /// A run's own transactions begin with this, so the room that the rest takes is the run's too.
    pub async fn add_elapsed(&mut self, run: RunId, seconds: f64) -> Result<(), StoreError> {
        self.open_account(run).await?;
        sqlx::query(
            "UPDATE runs SET elapsed_seconds = elapsed_seconds + ?, updated_at = ? WHERE id = ?",
        )
        .bind(seconds)
        .bind(now())
        .bind(run)
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }
}
