//! Who may ask, and who may write.
//!
//! A page from another site can make a browser send requests to a loopback server. Its `Origin`
//! gives it away, unless it has pointed its own name at this address, and then its `Host` does.

use std::{env, net::IpAddr, sync::Arc};

use anyhow::{bail, ensure};
use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;

use super::error::ApiError;
use crate::formats::text::excerpt;

const ALWAYS_SENT: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
         frame-ancestors 'none'; form-action 'self'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-cache"),
];

/// `HIVETUNE_TOKEN`, unless it is unset or empty. There is no flag, which `ps` would show.
pub fn token_from_environment() -> anyhow::Result<Option<String>> {
    let token = match env::var("HIVETUNE_TOKEN") {
        Ok(token) => token.trim().to_owned(),
        Err(env::VarError::NotPresent) => return Ok(None),
        Err(env::VarError::NotUnicode(_)) => bail!("HIVETUNE_TOKEN is not text"),
    };
    ensure!(
        token
            .bytes()
            .all(|byte| byte == b' ' || byte.is_ascii_graphic()),
        "HIVETUNE_TOKEN must be printable ASCII, because it travels in an HTTP header"
    );
    Ok(Some(token).filter(|token| !token.is_empty()))
}

pub struct Guard {
    token: Option<String>,
    /// Names that the operator has listed, in lower case.
    names: Vec<String>,
    own_name: Option<String>,
}

impl Guard {
    pub fn new(token: Option<String>, exposed: bool, names: &[String]) -> Self {
        Self {
            token,
            names: names
                .iter()
                .filter_map(|name| host_name(without_scheme(name.trim())))
                .collect(),
            own_name: exposed.then(|| gethostname::gethostname().to_string_lossy().to_lowercase()),
        }
    }

    pub fn requires_token(&self) -> bool {
        self.token.is_some()
    }

    fn admit(&self, request: &Request) -> Result<(), ApiError> {
        let headers = request.headers();
        let forbidden = |message| Err(ApiError::new(StatusCode::FORBIDDEN, message));
        let host = text(headers, header::HOST);
        // Another site's page cannot know the token, so whoever sends it may use any name.
        let has_token = self
            .token
            .as_ref()
            .is_some_and(|token| authorize(headers, token).is_ok());
        if let Some(host) = host
            .as_deref()
            .filter(|host| !has_token && !self.answers_to(host))
        {
            return forbidden(format!(
                "this server does not answer to the Host {}; its operator can add it with --allow-host",
                excerpt(host)
            ));
        }
        if let Some(origin) = text(headers, header::ORIGIN) {
            let site = without_scheme(&origin);
            let is_own = host.is_some_and(|host| host.eq_ignore_ascii_case(site));
            if !is_own && !host_name(site).is_some_and(|name| self.names.contains(&name)) {
                return forbidden(format!(
                    "pages from the Origin {} may not use this server",
                    excerpt(&origin)
                ));
            }
        }
        match &self.token {
            Some(token) if is_a_write(request) => authorize(headers, token),
            _ => Ok(()),
        }
    }

    /// Nobody else can make an IP address or `localhost` stand for their site.
    fn answers_to(&self, host: &str) -> bool {
        host_name(host).is_some_and(|name| {
            name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                || name == "localhost"
                || self.names.contains(&name)
                || self.own_name == Some(name)
        })
    }
}

/// An analysis is posted, but stores nothing.
fn is_a_write(request: &Request) -> bool {
    let after_analysis = request.uri().path().strip_prefix("/api/analysis");
    let is_analysis = after_analysis.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    !(request.method().is_safe() || (is_analysis && request.method() == Method::POST))
}

fn authorize(headers: &HeaderMap, token: &str) -> Result<(), ApiError> {
    let sent = text(headers, header::AUTHORIZATION).unwrap_or_default();
    let message = match sent.split_once(' ') {
        Some((scheme, sent)) if scheme.eq_ignore_ascii_case("bearer") => {
            if sent.trim().as_bytes().ct_eq(token.as_bytes()).into() {
                return Ok(());
            }
            "the token is not this server's HIVETUNE_TOKEN"
        }
        _ => "this server takes writes only with `Authorization: Bearer` and its HIVETUNE_TOKEN",
    };
    Err(ApiError::new(StatusCode::UNAUTHORIZED, message))
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<String> {
    headers
        .get(name)
        .map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

fn without_scheme(url: &str) -> &str {
    url.split_once("://")
        .map_or(url, |(_, rest)| rest)
        .trim_end_matches('/')
}

fn host_name(authority: &str) -> Option<String> {
    Some(
        authority
            .parse::<Authority>()
            .ok()?
            .host()
            .to_ascii_lowercase(),
    )
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let mut response = match guard.admit(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    tracing::debug!(%method, path = uri.path(), status = response.status().as_u16(), "request");
    for (name, value) in ALWAYS_SENT {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use axum::{body::Body, http::Request};

    use super::Guard;

    #[test]
    fn an_exposed_server_answers_to_an_unknown_name_only_with_its_token() {
        let guard = Guard::new(Some("secret".to_owned()), true, &["listed.test".to_owned()]);
        let admits = |host: &str, token: &str| {
            let request = Request::get("/api/runs").header("host", host);
            let request = request.header("authorization", format!("Bearer {token}"));
            guard.admit(&request.body(Body::empty()).unwrap()).is_ok()
        };
        assert!(!admits("other.test:8080", "") && !admits("other.test:8080", "wrong"));
        assert!(admits("other.test:8080", "secret") && admits("listed.test:8080", ""));
    }

    #[test]
    fn addresses_localhost_and_listed_names_are_known_in_any_case() {
        let guard = Guard::new(None, false, &["https://Tuner.test/".to_owned()]);
        for host in ["127.0.0.1:80", "[::1]:8080", "LocalHost", "tuner.TEST:443"] {
            assert!(guard.answers_to(host), "{host}");
        }
        for host in ["localhost.other.test", "127.0.0.1.other.test", "", "a b"] {
            assert!(!guard.answers_to(host), "{host}");
        }
    }
}
