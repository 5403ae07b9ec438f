//! Serving one page and its status, to this machine alone.

use std::io::Cursor;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};

use affect_report::replay::Replay;
use affect_trace::line::Header as TraceHeader;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use super::Update;
use crate::io::failure::Failure;

pub(super) struct Server {
    port: u16,
    shown: Arc<Mutex<Shown>>,
}

#[derive(Default)]
struct Shown {
    page: Arc<[u8]>,
    /// It differs for each page, also from one start of the server to the next.
    version: String,
    status: Arc<[u8]>,
}

impl Server {
    pub(super) fn start(port: u16) -> Result<Self, Failure> {
        let refusal = |error: &dyn std::fmt::Display| {
            Failure::new(format_args!("cannot listen on port {port}: {error}"))
        };
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| refusal(&error))?;
        let server = Self {
            port: listener
                .local_addr()
                .map_err(|error| refusal(&error))?
                .port(),
            shown: Arc::default(),
        };
        let http =
            tiny_http::Server::from_listener(listener, None).map_err(|error| refusal(&error))?;
        server.show(Update {
            page: Replay::new(TraceHeader::default()).live_page().ok(),
            ..Update::default()
        });
        let (port, shown) = (server.port, server.shown.clone());
        std::thread::spawn(move || {
            for request in http.incoming_requests() {
                let response = answer(&request, port, &shown);
                // A browser that has stopped reading must not hold up the others.
                std::thread::spawn(move || request.respond(response));
            }
        });
        Ok(server)
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    pub(super) fn show(
        &self,
        Update {
            page,
            errors,
            warnings,
            changes,
        }: Update,
    ) {
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(page) = page {
            shown.version = format!("{:x}", xxhash_rust::xxh3::xxh3_64(page.as_bytes()));
            shown.page = page
                .replacen("data-live", &format!("data-live=\"{}\"", shown.version), 1)
                .into_bytes()
                .into();
        }
        shown.status = json!({ "version": shown.version, "errors": errors, "warnings": warnings, "changes": changes }).to_string().into_bytes().into();
    }
}

fn answer(request: &Request, port: u16, shown: &Mutex<Shown>) -> Response<Cursor<Arc<[u8]>>> {
    let values = |name: &'static str| {
        request
            .headers()
            .iter()
            .filter(move |header| header.field.equiv(name))
            .map(|header| header.value.as_str())
    };
    // Another site's page can reach this port, under its own name or by a script. It cannot forge these two.
    let is_own = |host: &str| {
        ["127.0.0.1", "localhost"].iter().any(|name| {
            host.eq_ignore_ascii_case(&format!("{name}:{port}")) || port == 80 && host == *name
        })
    };
    let is_local = values("Host").count() == 1
        && values("Host").all(is_own)
        && values("Origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_own));
    let (shown, words) = (
        shown.lock().unwrap_or_else(PoisonError::into_inner),
        |text: &str| Arc::from(text.as_bytes()),
    );
    let (code, kind, body) = match (request.method(), request.url()) {
        _ if !is_local => (
            403,
            "text/plain",
            words("This page is only for the machine that it runs on."),
        ),
        (Method::Get, "/") => (200, "text/html; charset=utf-8", shown.page.clone()),
        (Method::Get, "/status") => (200, "application/json", shown.status.clone()),
        _ => (404, "text/plain", words("There is only the page, at /.")),
    };
    let headers = [
        ("Content-Type", kind),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
        ("X-Frame-Options", "DENY"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
    ];
    let headers = headers
        .into_iter()
        .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    let length = body.len();
    Response::new(
        code.into(),
        headers.collect(),
        Cursor::new(body),
        Some(length),
        None,
    )
}
