//! Where the server listens, and how it starts and stops.

use std::{io, net::SocketAddr, path::PathBuf, sync::Arc};

use anyhow::{Context, bail};
use axum::{extract::DefaultBodyLimit, middleware, response::IntoResponse};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tower_http::{CompressionLevel, catch_panic::CatchPanicLayer, compression::CompressionLayer};

use super::{
    App, connections, dashboard,
    error::ApiError,
    extract::MAX_BODY_BYTES,
    guard::{self, Guard},
    relay::Relay,
    routes,
    searches::Searches,
};
use crate::run::{Access, Service};

#[derive(clap::Args)]
#[group(id = "http")]
pub struct Options {
    /// Address of the API and the dashboard. Any but loopback needs HIVETUNE_TOKEN or --no-token
    #[arg(
        long,
        env = "HIVETUNE_LISTEN",
        value_name = "ADDR",
        default_value = "127.0.0.1:8080"
    )]
    listen: String,
    /// Listen beyond loopback without HIVETUNE_TOKEN, so that anyone who can connect can write
    #[arg(long, env = "HIVETUNE_NO_TOKEN", value_parser = clap::builder::BoolishValueParser::new())]
    no_token: bool,
    /// A further host name that the server is reached by, such as a reverse proxy's
    #[arg(
        long,
        env = "HIVETUNE_ALLOW_HOST",
        value_name = "NAME",
        value_delimiter = ','
    )]
    allow_host: Vec<String>,
    /// An engine that a run or match posted over HTTP may name as `uhp:COMMAND`, or a run file whose engines are meant; one a line in the variable
    #[arg(
        long,
        env = "HIVETUNE_ALLOW_ENGINE",
        value_name = "COMMAND|RUN.toml",
        hide_env_values = true,
        value_delimiter = '\n'
    )]
    allow_engine: Vec<String>,
    /// A weights file, folder or book that a run or match posted over HTTP may name; one a line in the variable
    #[arg(
        long,
        env = "HIVETUNE_ALLOW_FILE",
        value_name = "PATH",
        value_delimiter = '\n'
    )]
    allow_file: Vec<String>,
}

/// A bound port that does not answer yet.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Guard,
}

impl Server {
    pub async fn bind(options: &Options) -> anyhow::Result<Self> {
        let token = guard::token_from_environment()?;
        let address = resolve(&options.listen).await?;
        let exposed = !address.ip().to_canonical().is_loopback();
        if exposed && token.is_none() && !options.no_token {
            bail!(
                "listening on {address} lets other machines start and delete runs: \
                 set HIVETUNE_TOKEN to a secret, or pass --no-token to accept that"
            );
        }
        let listener = TcpListener::bind(address).await.map_err(|error| {
            let advice = match error.kind() {
                io::ErrorKind::AddrInUse => "; the port is busy, so choose another with --listen",
                _ => "",
            };
            anyhow::anyhow!("cannot listen on {address}: {error}{advice}")
        })?;
        Ok(Self {
            address: listener.local_addr()?,
            listener,
            guard: Guard::new(token, exposed, &options.allow_host),
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Answers until `shutdown`, which also ends the event streams.
    pub async fn serve(self, service: Service, shutdown: CancellationToken) {
        tracing::info!("listening on {}", self.url());
        let app = App {
            relay: Relay::start(service.clone(), shutdown.clone()),
            searches: Searches::new(service.pool().priority()),
            book_sizes: Default::default(),
            service,
            token_required: self.guard.requires_token(),
        };
        let router = routes::router()
            .fallback(dashboard::serve)
            .with_state(app)
            .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
            .layer(CatchPanicLayer::custom(|_| {
                ApiError::internal("a handler panicked").into_response()
            }))
            .layer(middleware::from_fn_with_state(
                Arc::new(self.guard),
                guard::check,
            ))
            .layer(CompressionLayer::new().quality(CompressionLevel::Fastest));
        connections::serve(self.listener, router, shutdown).await;
    }
}

impl Options {
    pub fn access(&self) -> anyhow::Result<Access> {
        let listed = |lines: &[String]| -> Vec<String> {
            lines
                .iter()
                .map(|line| line.trim().to_owned())
                .filter(|line| !line.is_empty())
                .collect()
        };
        let files: Vec<PathBuf> = listed(&self.allow_file)
            .into_iter()
            .map(PathBuf::from)
            .collect();
        for file in &files {
            file.metadata()
                .with_context(|| format!("--allow-file {}", file.display()))?;
        }
        Access::listed(&listed(&self.allow_engine), files)
    }
}

/// A bare port means that port on loopback.
async fn resolve(listen: &str) -> anyhow::Result<SocketAddr> {
    if let Ok(port) = listen.parse::<u16>() {
        return Ok(SocketAddr::from(([127, 0, 0, 1], port)));
    }
    let problem =
        || format!("--listen {listen}: expected an address and a port, such as 127.0.0.1:8080");
    let addresses = tokio::net::lookup_host(listen)
        .await
        .with_context(problem)?;
    addresses
        .min_by_key(SocketAddr::is_ipv6)
        .with_context(problem)
}
