//! The least that a server on these libraries can cost: it reads nothing of a move, and answers
//! it with one fixed frame to everybody who connected by the same path.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;
use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::Semaphore,
};
use tokio_tungstenite::{
    accept_hdr_async_with_config,
    tungstenite::{
        Message,
        handshake::server::{Callback, ErrorResponse, Request, Response},
        protocol::WebSocketConfig,
    },
};

/// The argument that turns the benchmark's program into this server.
pub const MODE: &str = "serve-floor";

/// For each connection in a room, a count of the frames that it is owed.
type Room = Arc<Mutex<Vec<Arc<Semaphore>>>>;
type Rooms = Arc<Mutex<HashMap<String, Room>>>;

/// Joins the room before the handshake ends, so that a client misses no move.
struct JoinOnHandshake<'a> {
    rooms: &'a Rooms,
    room: &'a mut Room,
    owed: Arc<Semaphore>,
}

impl Callback for JoinOnHandshake<'_> {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        *self.room = self.rooms.lock().entry(request.uri().path().to_owned()).or_default().clone();
        self.room.lock().push(self.owed);
        Ok(response)
    }
}

pub async fn serve(frame_size: usize) -> Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("listening on http://{}", listener.local_addr()?);
    let (frame, rooms) = (Message::text("x".repeat(frame_size)), Rooms::default());
    loop {
        tokio::spawn(relay(listener.accept().await?.0, frame.clone(), Arc::clone(&rooms)));
    }
}

async fn relay(stream: TcpStream, frame: Message, rooms: Rooms) -> Result<()> {
    stream.set_nodelay(true)?;
    let (mut room, owed) = (Room::default(), Arc::new(Semaphore::new(0)));
    let callback = JoinOnHandshake { rooms: &rooms, room: &mut room, owed: Arc::clone(&owed) };
    // The default of 128 KiB would make the floor too easy to match.
    let config = WebSocketConfig::default().read_buffer_size(2048);
    let mut socket = Box::pin(accept_hdr_async_with_config(stream, callback, Some(config))).await?;
    loop {
        tokio::select! {
            biased;
            permit = owed.acquire() => {
                permit?.forget();
                socket.send(frame.clone()).await?;
            }
            received = socket.next() => match received {
                Some(Ok(Message::Text(_))) => room.lock().iter().for_each(|member| member.add_permits(1)),
                _ => return Ok(()),
            },
        }
    }
}
