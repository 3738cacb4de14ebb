//! The HTTP routes.

use std::sync::Arc;

use axum::{
    Extension, Router,
    body::Body,
    extract::{Request, State},
    http::{StatusCode, header},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{Services, Visitor, api, connection, import, listener::Ticket, refusal::Refusal, web};

type Shared = State<Arc<Services>>;

pub(super) fn router(services: Arc<Services>) -> Router {
    // A guard covers the routes above it.
    Router::new()
        .route("/api/games/{code}", get(api::export))
        .route("/api/players/{name}", get(api::profile))
        .route("/api/import", post(import::import))
        .route_layer(from_fn_with_state(Arc::clone(&services), guard_api))
        .route("/ws", get(upgrade))
        .route_layer(from_fn_with_state(Arc::clone(&services), guard_origin))
        .route("/", get(web::front_page))
        .route("/r/{room}", get(web::room_page))
        .route("/app/{*path}", get(web::file))
        .route("/healthz", get(health))
        .layer(from_fn_with_state(Arc::clone(&services), count_refusals))
        .layer(from_fn_with_state(Arc::clone(&services), identify))
        .with_state(services)
}

async fn count_refusals(State(services): Shared, request: Request, route: Next) -> Response {
    let response = route.run(request).await;
    if let Some(error) = response.extensions().get() {
        services.metrics.refused(error);
    }
    response
}

/// Tells the route who its visitor is, and slows one who floods, behind a proxy too.
async fn identify(
    State(services): Shared,
    Extension(ticket): Extension<Arc<Ticket>>,
    mut request: Request,
    route: Next,
) -> Response {
    let address = services.gate.real_address(ticket.peer, request.headers());
    let visitor = services.limiter.visitor(address);
    services.limiter.pace(visitor, false).await;
    request.extensions_mut().insert(visitor);
    route.run(request).await
}

async fn guard_origin(
    State(services): Shared,
    Extension(ticket): Extension<Arc<Ticket>>,
    request: Request,
    route: Next,
) -> Result<Response, Refusal> {
    services.gate.check_origin(ticket.peer, request.headers())?;
    Ok(route.run(request).await)
}

async fn guard_api(
    State(services): Shared,
    Extension(visitor): Extension<Visitor>,
    request: Request,
    route: Next,
) -> Result<Response, Refusal> {
    services.limiter.api_request(visitor)?;
    let password = request.headers().get(header::AUTHORIZATION).and_then(|credentials| {
        let (scheme, password) = str::from_utf8(credentials.as_bytes()).ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then_some(password)
    });
    services.gate.check_password(password, &services.limiter, visitor, None)?;
    Ok(route.run(request).await)
}

async fn upgrade(
    State(services): Shared,
    Extension(ticket): Extension<Arc<Ticket>>,
    Extension(visitor): Extension<Visitor>,
    mut request: Request,
) -> Result<Response, Refusal> {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => {
            let advice = format!("This address takes a WebSocket. {error}\n");
            return Ok((StatusCode::BAD_REQUEST, advice).into_response());
        }
    };
    let is_proxied = services.gate.is_proxy(ticket.peer);
    let share = if is_proxied { services.limiter.connection_from(visitor)? } else { None };
    let upgrade = hyper::upgrade::on(&mut request);
    services.connections.spawn(connection::serve(
        upgrade,
        visitor,
        (ticket, share),
        Arc::clone(&services),
    ));
    Ok(response)
}

async fn health(State(services): Shared) -> (StatusCode, &'static str) {
    if *services.store.health().borrow() {
        (StatusCode::OK, "ok\n")
    } else {
        (
            StatusCode::SERVICE_UNAVAILABLE,
            "unavailable: nothing can be saved just now, so moves are refused\n",
        )
    }
}
