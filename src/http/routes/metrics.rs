//! Prometheus metrics. Each is read afresh from the store or the pool when it is scraped.

use std::sync::atomic::AtomicU64;

use axum::{extract::State, http::header, response::IntoResponse};
use prometheus_client::{
    encoding::text,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

use super::summary;
use crate::{
    http::{
        App,
        error::{ApiError, Result},
    },
    store::query::Page,
};

/// Bounds the number of series on a server that has kept years of runs.
const NEWEST_RUNS: u32 = 200;

type Labels = Vec<(&'static str, String)>;

/// Gives the server's metrics in the OpenMetrics text format.
#[utoipa::path(get, path = "/metrics",
    responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
pub async fn get_metrics(State(app): State<App>) -> Result<impl IntoResponse> {
    let mut metrics = Metrics(Registry::with_prefix("hivetune"));
    metrics.add_server(&app);
    metrics.add_runs(&app).await?;
    metrics.add_workers(&app);
    let mut body = String::new();
    text::encode(&mut body, &metrics.0).map_err(ApiError::internal)?;
    Ok((
        [(
            header::CONTENT_TYPE,
            "application/openmetrics-text; version=1.0.0; charset=utf-8",
        )],
        body,
    ))
}

struct Metrics(Registry);

impl Metrics {
    fn add_server(&mut self, app: &App) {
        let stats = app.service.stats();
        for (name, help, value) in [
            (
                "games",
                "Games played since the server started",
                stats.games as f64,
            ),
            (
                "worker_busy_seconds",
                "Time that the local threads have spent playing",
                stats.busy_seconds,
            ),
            (
                "reissued_pairs",
                "Pairs that were handed out again",
                stats.reissued_pairs as f64,
            ),
        ] {
            let counter = Counter::<f64, AtomicU64>::default();
            counter.inc_by(value);
            self.0.register(name, help, counter);
        }
        for (name, help, value) in [
            (
                "uptime_seconds",
                "Time since the server started",
                stats.uptime_seconds,
            ),
            (
                "worker_threads",
                "Local worker threads",
                stats.threads.into(),
            ),
            (
                "queued_pairs",
                "Pairs waiting for a worker",
                stats.queued_pairs as f64,
            ),
            (
                "playing_pairs",
                "Pairs being played",
                stats.playing_pairs as f64,
            ),
            (
                "event_streams",
                "Open event streams",
                app.relay.streams() as f64,
            ),
        ] {
            let gauge = Gauge::<f64, AtomicU64>::default();
            gauge.set(value);
            self.0.register(name, help, gauge);
        }
        let broker: Vec<_> = stats
            .broker
            .map(|status| (vec![("status", status)], ()))
            .into_iter()
            .collect();
        self.gauges(
            "broker_status",
            "Always 1; a label says how the connection to NATS stands",
            &broker,
            |()| 1.0,
        );
    }

    async fn add_runs(&mut self, app: &App) -> Result<()> {
        let (mut states, mut runs, mut champions) = (Vec::new(), Vec::new(), Vec::new());
        for run in app
            .reader()
            .run_rows(None, Page::first(NEWEST_RUNS))
            .await?
            .rows
        {
            let live = app.service.live(run.id);
            let labels: Labels = vec![("run", run.id.to_string())];
            let about = [
                ("name", run.name.clone()),
                ("state", run.shown_state(&live).to_string()),
            ];
            states.push(([&labels[..], &about].concat(), ()));
            let champion = summary::champions(app.reader(), run.id, 1).await?.pop();
            champions.extend(
                champion
                    .and_then(|champion| champion.elo.elo)
                    .map(|elo| (labels.clone(), elo)),
            );
            runs.push((labels, (run, live)));
        }
        self.gauges(
            "run_state",
            "Always 1; the labels give the run's name and state",
            &states,
            |()| 1.0,
        );
        self.gauges("run_generation", "Generations rated", &runs, |(run, _)| {
            run.generation.into()
        });
        self.gauges(
            "run_games_per_second",
            "The run's speed",
            &runs,
            |(_, live)| live.games_per_second,
        );
        self.gauges(
            "run_champion_elo",
            "The champion's Elo against hand or the untuned engine, from fresh games",
            &champions,
            |elo| *elo,
        );
        self.counters("run_games", "Games stored", &runs, |(run, _)| {
            run.games as f64
        });
        self.counters(
            "run_forfeits",
            "Games that an outside engine forfeited",
            &runs,
            |(run, _)| run.forfeits as f64,
        );
        self.counters(
            "run_cpu_seconds",
            "CPU time of the run's games",
            &runs,
            |(run, _)| run.cpu_seconds,
        );
        Ok(())
    }

    fn add_workers(&mut self, app: &App) {
        let (mut states, mut workers) = (Vec::new(), Vec::new());
        for worker in app.service.workers() {
            let labels: Labels = vec![
                ("worker", worker.name.clone()),
                ("host", worker.host.clone()),
            ];
            let state = serde_json::json!(worker.state)
                .as_str()
                .unwrap_or_default()
                .to_owned();
            states.push(([&labels[..], &[("state", state)]].concat(), ()));
            workers.push((labels, worker));
        }
        self.gauges(
            "worker_state",
            "Always 1; a label gives the worker's state",
            &states,
            |()| 1.0,
        );
        self.gauges(
            "worker_capacity_threads",
            "The worker's threads",
            &workers,
            |worker| worker.threads.into(),
        );
        self.gauges(
            "worker_games_per_second",
            "The worker's speed",
            &workers,
            |worker| worker.games_per_second,
        );
        self.gauges(
            "worker_last_contact_timestamp_seconds",
            "When the worker was last heard from",
            &workers,
            |worker| worker.last_contact as f64 / 1000.0,
        );
        self.counters(
            "worker_games",
            "Games that the worker has played",
            &workers,
            |worker| worker.games as f64,
        );
        self.counters("worker_faults", "The worker's faults", &workers, |worker| {
            worker.faults as f64
        });
    }

    fn gauges<T>(
        &mut self,
        name: &str,
        help: &str,
        rows: &[(Labels, T)],
        value: impl Fn(&T) -> f64,
    ) {
        let family = Family::<Labels, Gauge<f64, AtomicU64>>::default();
        for (labels, row) in rows {
            family.get_or_create(labels).set(value(row));
        }
        self.0.register(name, help, family);
    }

    fn counters<T>(
        &mut self,
        name: &str,
        help: &str,
        rows: &[(Labels, T)],
        value: impl Fn(&T) -> f64,
    ) {
        let family = Family::<Labels, Counter<f64, AtomicU64>>::default();
        for (labels, row) in rows {
            family.get_or_create(labels).inc_by(value(row));
        }
        self.0.register(name, help, family);
    }
}
