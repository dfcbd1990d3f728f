//! The settings that say where the broker is and how to log in to it.
//!
//! No message here may quote a URL as it was given, because it can hold a password.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, anyhow, bail, ensure};
use async_nats::{ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

use super::Broker;
use crate::formats::text;

#[derive(clap::Args)]
#[group(id = "broker")]
#[command(next_help_heading = "Cluster")]
pub struct Options {
    /// The NATS broker through which workers are reached: nats://HOST:PORT, or tls://HOST:PORT
    ///
    /// Log in with HIVETUNE_NATS_TOKEN, with HIVETUNE_NATS_USER and HIVETUNE_NATS_PASSWORD, or
    /// with --nats-creds. Separate the URLs of a clustered broker with commas.
    #[arg(
        long,
        value_name = "URL",
        env = "HIVETUNE_NATS",
        hide_env_values = true
    )]
    nats: Option<String>,
    /// Keeps apart several servers, each with its own workers, on one broker
    #[arg(
        long,
        value_name = "NAME",
        env = "HIVETUNE_NATS_NAME",
        default_value = "hivetune"
    )]
    #[arg(value_parser = parse_name)]
    nats_name: String,
    /// A .creds file, or a file with an NKey seed, to log in with
    #[arg(long, value_name = "FILE", env = "HIVETUNE_NATS_CREDS")]
    nats_creds: Option<PathBuf>,
    /// Use TLS, and trust the certificates in this PEM file
    #[arg(long, value_name = "FILE", env = "HIVETUNE_NATS_CA")]
    nats_ca: Option<PathBuf>,
    /// Use TLS, and show the broker this certificate
    #[arg(
        long,
        value_name = "FILE",
        env = "HIVETUNE_NATS_CERT",
        requires = "nats_key"
    )]
    nats_cert: Option<PathBuf>,
    /// The private key of --nats-cert
    #[arg(
        long,
        value_name = "FILE",
        env = "HIVETUNE_NATS_KEY",
        requires = "nats_cert"
    )]
    nats_key: Option<PathBuf>,
}

impl Options {
    /// The broker, if one is named. This reads the files, but does not connect.
    pub fn broker(&self) -> anyhow::Result<Option<Broker>> {
        let Some(urls) = self.nats.as_deref().filter(|urls| !urls.trim().is_empty()) else {
            return Ok(None);
        };
        let mut options = ConnectOptions::new();
        let mut addresses = Vec::new();
        for url in urls.split(',') {
            let (address, login) = parse_url(url).context("--nats")?;
            addresses.push(address);
            options = Login::apply(login, options);
        }
        options = Login::apply(Login::from_environment()?, options);
        if let Some(path) = &self.nats_creds {
            options = credentials(options, path).context("--nats-creds")?;
        }
        if let Some(path) = &self.nats_ca {
            options = options
                .require_tls(true)
                .add_root_certificates(pem(path, "--nats-ca")?);
        }
        if let (Some(cert), Some(key)) = (&self.nats_cert, &self.nats_key) {
            let (cert, key) = (pem(cert, "--nats-cert")?, pem(key, "--nats-key")?);
            options = options.require_tls(true).add_client_certificate(cert, key);
        }
        Ok(Some(Broker {
            addresses,
            options,
            name: self.nats_name.clone(),
        }))
    }
}

enum Login {
    Token(String),
    Password { user: String, password: String },
}

impl Login {
    fn from_environment() -> anyhow::Result<Option<Self>> {
        let variable = |name| {
            env::var(format!("HIVETUNE_NATS_{name}"))
                .ok()
                .filter(|value| !value.is_empty())
        };
        match ["TOKEN", "USER", "PASSWORD"].map(variable) {
            [None, None, None] => Ok(None),
            [Some(token), None, None] => Ok(Some(Self::Token(token))),
            [None, Some(user), Some(password)] => Ok(Some(Self::Password { user, password })),
            _ => bail!(
                "set either HIVETUNE_NATS_TOKEN, or both HIVETUNE_NATS_USER and HIVETUNE_NATS_PASSWORD"
            ),
        }
    }

    fn apply(login: Option<Self>, options: ConnectOptions) -> ConnectOptions {
        match login {
            Some(Self::Token(token)) => options.token(token),
            Some(Self::Password { user, password }) => options.user_and_password(user, password),
            None => options,
        }
    }
}

/// Splits a URL into an address that is safe to show, and the login that it held.
/// A URL parser would refuse a password with a bare `/` or `#`, which people do paste.
fn parse_url(url: &str) -> anyhow::Result<(ServerAddr, Option<Login>)> {
    let url = url.trim();
    let (scheme, rest) = url.split_once("://").unwrap_or(("nats", url));
    let scheme = scheme.to_ascii_lowercase();
    ensure!(
        matches!(&*scheme, "nats" | "tls"),
        "the URL must begin with nats:// or tls://"
    );
    let (login, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    let address: ServerAddr = format!("{scheme}://{place}").parse()?;
    ensure!(!address.host().is_empty(), "the URL names no host");
    let login = match login.split_once(':') {
        Some((user, password)) => Some(Login::Password {
            user: unescape(user),
            password: unescape(password),
        }),
        None => (!login.is_empty()).then(|| Login::Token(unescape(login))),
    };
    Ok((address, login))
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn credentials(options: ConnectOptions, path: &Path) -> anyhow::Result<ConnectOptions> {
    let content = text::read(path, text::MEGABYTE)?;
    match content.trim() {
        seed if seed.starts_with("SU") && !seed.contains('\n') => Ok(options.nkey(seed.to_owned())),
        _ => options.credentials(&content).map_err(|_| {
            anyhow!(
                "{} holds neither a user's JWT and seed nor a seed alone",
                path.display()
            )
        }),
    }
}

/// The client reads these files only when it connects, and would then retry for ever.
fn pem(path: &Path, flag: &str) -> anyhow::Result<PathBuf> {
    let name = || format!("{flag} {}", path.display());
    ensure!(
        fs::metadata(path).with_context(name)?.is_file(),
        "{} is not a file",
        name()
    );
    let content = text::read(path, 4 * text::MEGABYTE).context(flag.to_owned())?;
    ensure!(
        content.contains("-----BEGIN "),
        "{} is not a PEM file",
        name()
    );
    Ok(path.to_owned())
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-';
    if (1..=40).contains(&name.len()) && name.chars().all(allowed) {
        Ok(name.to_owned())
    } else {
        Err("expected up to 40 letters, digits and hyphens")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_is_taken_out_of_the_url() {
        let (address, login) = parse_url(" TLS://bee:p%40ss/w@rd%@broker.test:4333").unwrap();
        assert_eq!(address.as_url_str(), "tls://broker.test:4333");
        let Some(Login::Password { user, password }) = login else {
            panic!("no password was found");
        };
        assert_eq!((&*user, &*password), ("bee", "p@ss/w@rd%"));
        assert!(
            matches!(parse_url("secret@broker.test").unwrap().1, Some(Login::Token(t)) if t == "secret")
        );
    }

    #[test]
    fn a_bad_url_is_refused_without_being_quoted() {
        for url in [
            "http://secret@broker.test",
            "nats://a:secret@broker.test:port",
            "nats://secret@",
        ] {
            let error = parse_url(url).err().expect(url);
            assert!(!format!("{error:#}").contains("secret"));
        }
    }
}
