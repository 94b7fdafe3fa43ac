//! The gRPC plumbing. The protocol is proto/bot.proto.

mod bot;
mod pb {
    tonic::include_proto!("bridge.bot.v1");
}

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, error::Error, io, process, thread};

use tokio::net::{TcpListener, UnixListener};
use tokio_stream::{StreamExt, wrappers::UnixListenerStream};
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Request, Response, Status, Streaming, codegen::BoxStream};

use bot::Bot;
use pb::bot_service_server::{BotService, BotServiceServer};
use pb::{Action, PlayRequest, PlayResponse, Turn, action::Choice, play_request, play_response};

struct Service;

#[tonic::async_trait]
impl BotService for Service {
    type PlayStream = BoxStream<PlayResponse>;

    /// Serves one seat: every request gets exactly one response.
    async fn play(
        &self,
        request: Request<Streaming<PlayRequest>>,
    ) -> Result<Response<Self::PlayStream>, Status> {
        let mut bot = Bot::default();
        let requests = request.into_inner();
        let responses = requests.map(move |request| Ok(answer(&mut bot, request?)));
        Ok(Response::new(Box::pin(responses)))
    }
}

fn answer(bot: &mut Bot, request: PlayRequest) -> PlayResponse {
    let kind = match request.kind {
        Some(play_request::Kind::Hello(hello)) => {
            *bot = Bot::new(hello);
            Some(play_response::Kind::Ready(pb::Ready {
                name: "mybot".into(),
                version: env!("CARGO_PKG_VERSION").into(),
                max_tables: 4096,
                ..Default::default()
            }))
        }
        Some(play_request::Kind::Turns(batch)) => {
            let actions = batch.turns.iter().map(|turn| act(bot, turn)).collect();
            Some(play_response::Kind::Actions(pb::Actions {
                actions,
                ..Default::default()
            }))
        }
        _ => None, // updates, and kinds that are added later
    };
    PlayResponse { kind }
}

/// Answers one turn.
fn act(bot: &mut Bot, turn: &Turn) -> Action {
    let decide = AssertUnwindSafe(|| {
        let view = turn.view.as_ref().expect("every turn has a view");
        if turn.legal_calls.is_empty() {
            Action {
                choice: Some(Choice::Card(bot.play(turn, view).into())),
                ..Default::default()
            }
        } else {
            let call = bot.call(turn, view);
            Action {
                choice: Some(Choice::Call(call.into())),
                ..bot.explain(view, call)
            }
        }
    });
    // A panic costs one fault, and the other deals go on.
    catch_unwind(decide).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Action {
            error: format!("panic: {}", text.unwrap_or("see the bot's output")),
            ..Default::default()
        }
    })
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let address = env::var("BRIDGE_BOT_ADDRESS").map_err(|_| {
        "To run the bot by hand, give it an address, such as BRIDGE_BOT_ADDRESS=127.0.0.1:50051"
    })?;
    if env::var_os("BRIDGE_BOT_WATCH_STDIN").is_some() {
        thread::spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink()); // returns when the referee goes
            process::exit(0);
        });
    }
    let (server, service) = (Server::builder(), BotServiceServer::new(Service));
    if let Some(path) = address.strip_prefix("unix:") {
        let incoming = UnixListenerStream::new(UnixListener::bind(path)?);
        server.serve_with_incoming(service, incoming).await?;
    } else {
        let listener = TcpListener::bind(address).await?;
        let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
        server.serve_with_incoming(service, incoming).await?;
    }
    Ok(())
}
