//! The HTTP routes.

use std::sync::Arc;

use axum::{
    Json, Router,
    body::Body,
    extract::{Path, Request, State},
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::get,
};
use parlor_protocol::{Error, ErrorCode};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{Services, connection, web};
use crate::text::text;

pub(super) fn router(services: Arc<Services>) -> Router {
    Router::new()
        .route("/", get(web::front_page))
        .route("/r/{room}", get(web::room_page))
        .route("/app/{*path}", get(web::file))
        .route("/ws", get(upgrade))
        .route("/healthz", get(health))
        .route("/api/games/{code}", get(finished_game))
        .with_state(services)
}

async fn upgrade(State(services): State<Arc<Services>>, mut request: Request) -> Response {
    match create_response_with_body(&request, Body::empty) {
        Ok(response) => {
            let upgrade = hyper::upgrade::on(&mut request);
            services.connections.spawn(connection::serve(upgrade, Arc::clone(&services)));
            response
        }
        Err(error) => {
            (StatusCode::BAD_REQUEST, format!("This address takes a WebSocket. {error}\n"))
                .into_response()
        }
    }
}

async fn health(State(services): State<Arc<Services>>) -> (StatusCode, &'static str) {
    if *services.store.health().borrow() {
        (StatusCode::OK, "ok\n")
    } else {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "unavailable: the data file cannot be written, so moves are refused\n",
        )
    }
}

async fn finished_game(
    State(services): State<Arc<Services>>,
    Path(code): Path<String>,
) -> Response {
    let game = match code.parse() {
        Ok(code) => services.lobby.finished_game(code).await,
        Err(_) => Ok(None),
    };
    match game {
        Ok(Some(state)) => Json(state).into_response(),
        Ok(None) => refusal(
            ErrorCode::NoSuchRoom
                .because(text!("game.not_found", "No finished game has that code.")),
        ),
        Err(error) => refusal(error),
    }
}

fn refusal(error: Error) -> Response {
    let status = match error.code {
        ErrorCode::NoSuchRoom => StatusCode::NOT_FOUND,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    (status, Json(error)).into_response()
}
