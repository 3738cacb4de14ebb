//! The least that a server on these libraries can cost: it reads nothing of a move, and answers
//! it with one fixed frame to everybody who connected by the same path. The durable floor first
//! appends the move to a file, which one thread syncs in batches.

use std::{
    collections::HashMap,
    fs::File,
    io::Write,
    path::Path,
    sync::{Arc, mpsc},
};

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
        Message, Utf8Bytes,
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

/// A move that waits for the disk.
type Unsynced = (Utf8Bytes, Room);

pub async fn serve(frame_size: usize, journal: Option<&Path>) -> Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("listening on http://{}", listener.local_addr()?);
    let (frame, rooms) = (Message::text("x".repeat(frame_size)), Rooms::default());
    let journal = journal.map(File::create).transpose()?.map(|file| {
        let (sender, moves) = mpsc::channel();
        std::thread::spawn(move || keep_syncing(file, &moves));
        sender
    });
    loop {
        let stream = listener.accept().await?.0;
        tokio::spawn(relay(stream, frame.clone(), Arc::clone(&rooms), journal.clone()));
    }
}

/// Whatever arrives during a sync is the next batch.
fn keep_syncing(mut file: File, moves: &mpsc::Receiver<Unsynced>) -> Result<()> {
    while let Ok(first) = moves.recv() {
        let batch = Vec::from_iter([first].into_iter().chain(moves.try_iter()));
        file.write_all(String::from_iter(batch.iter().map(|(text, _)| text.as_str())).as_bytes())?;
        file.sync_data()?;
        batch.iter().for_each(|(_, room)| answer(room));
    }
    Ok(())
}

fn answer(room: &Room) {
    room.lock().iter().for_each(|member| member.add_permits(1));
}

async fn relay(
    stream: TcpStream,
    frame: Message,
    rooms: Rooms,
    journal: Option<mpsc::Sender<Unsynced>>,
) -> Result<()> {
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
            received = socket.next() => match (received, &journal) {
                (Some(Ok(Message::Text(_))), None) => answer(&room),
                (Some(Ok(Message::Text(text))), Some(journal)) => journal.send((text, Arc::clone(&room)))?,
                _ => return Ok(()),
            },
        }
    }
}
