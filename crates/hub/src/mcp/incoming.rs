//! Reads a client's messages so that every request gets an answer. rmcp's own transports stay silent about a request
//! that they cannot parse, and its caller then waits until it times out.

use std::{fmt, pin::Pin};

use futures_util::{Stream, StreamExt, stream};
use rmcp::{
    ErrorData, RoleServer,
    model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage},
    transport::Transport,
};
use serde::{
    Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};
use tabwright_protocol::agent::ToolResult;
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader},
    task::JoinHandle,
};

use crate::{error::HubError, wire::MAX_CALL_BYTES};

/// A call that is only somewhat too large is read, so that it fails as a tool call does.
const MAX_LINE_BYTES: usize = 2 * MAX_CALL_BYTES;
/// How much of a message's end is searched for its id, which JavaScript clients write last.
const TAIL_BYTES: usize = 1024;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(crate) enum Incoming {
    Message(ClientJsonRpcMessage),
    /// The answer to a request that cannot be read.
    Refused(ServerJsonRpcMessage),
    Ignored,
}

impl Incoming {
    pub fn read(text: &[u8]) -> Self {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii();
        if text.is_empty() {
            return Self::Ignored;
        }
        match serde_json::from_slice(text) {
            // rmcp can take a malformed request for a notification.
            Ok(ClientJsonRpcMessage::Notification(_)) if Envelope::of(text, text).id.is_some() => {}
            Ok(message) => return Self::Message(message),
            Err(_) => {}
        }
        let error = match serde_json::from_slice::<serde_json::Value>(text) {
            Ok(_) => ErrorData::invalid_request("Send one JSON-RPC 2.0 request.", None),
            Err(cause) => ErrorData::parse_error(
                format!(
                    "[bad_arguments] The request is unreadable ({cause}), so nothing was done. It must be JSON, with \
                     no deep nesting, and no text that is cut in the middle of a character such as an emoji."
                ),
                None,
            ),
        };
        Envelope::of(text, text).refuse(error)
    }

    /// `head` and `tail` are the start and the end of the message.
    pub fn too_large(head: &[u8], tail: &[u8]) -> Self {
        Envelope::of(head, tail).refuse(ErrorData::invalid_request(ToolResult::from(HubError::TooLarge).text, None))
    }

    /// The messages of newline-delimited JSON.
    pub fn lines(input: impl AsyncRead + Send + Unpin) -> impl Stream<Item = Self> + Send {
        stream::unfold(BufReader::new(input), async |mut input| Some((Self::next_line(&mut input).await?, input)))
    }

    async fn next_line(input: &mut (impl AsyncBufRead + Unpin)) -> Option<Self> {
        let mut line = Vec::new();
        read_up_to(input, MAX_LINE_BYTES, &mut line).await?;
        if line.len() < MAX_LINE_BYTES || line.ends_with(b"\n") {
            return Some(Self::read(&line));
        }
        let mut tail = line[line.len() - TAIL_BYTES..].to_vec();
        while !tail.ends_with(b"\n") {
            tail.drain(..tail.len() - TAIL_BYTES);
            read_up_to(input, MAX_CALL_BYTES, &mut tail).await?;
        }
        Some(Self::too_large(&line, &tail))
    }
}

/// Appends the rest of the line, or `limit` bytes of it. `None` at the end of the input.
async fn read_up_to(input: &mut (impl AsyncBufRead + Unpin), limit: usize, line: &mut Vec<u8>) -> Option<()> {
    input.take(limit as u64).read_until(b'\n', line).await.ok().filter(|count| *count > 0).map(drop)
}

/// What can be told about a message that cannot be read as a whole.
#[derive(Default)]
struct Envelope {
    id: Option<RequestId>,
    is_response: bool,
    has_method: bool,
    is_whole: bool,
}

impl Envelope {
    fn of(head: &[u8], tail: &[u8]) -> Self {
        let mut envelope = Self::scan(head);
        if envelope.id.is_none() && !envelope.is_whole {
            // An `"id"` is the message's own, and not an argument, if all that follows it closes exactly one object.
            let tail = &tail[tail.len().saturating_sub(TAIL_BYTES)..];
            let starts = (0..tail.len()).filter(|start| tail[*start..].starts_with(br#""id""#));
            let mut ends = starts.map(|start| Self::scan(&[b"{".as_slice(), &tail[start..]].concat()));
            envelope.id = ends.find(|end| end.is_whole).and_then(|end| end.id);
        }
        envelope
    }

    /// Reads the top-level fields up to the first mistake. serde_json skips the others at any depth, and without
    /// decoding their text.
    fn scan(text: &[u8]) -> Self {
        let (mut envelope, mut reader) = (Self::default(), serde_json::Deserializer::from_slice(text));
        envelope.is_whole = reader.deserialize_map(&mut envelope).and_then(|()| reader.end()).is_ok();
        envelope
    }

    fn refuse(self, error: ErrorData) -> Incoming {
        match self.id {
            // Our own request, such as a form, would otherwise wait for ever.
            Some(id) if self.is_response => Incoming::Message(ClientJsonRpcMessage::error(error, Some(id))),
            None if self.is_response || (self.has_method && self.is_whole) => Incoming::Ignored,
            id => Incoming::Refused(ServerJsonRpcMessage::error(error, id)),
        }
    }
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON-RPC message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            self.has_method |= name == "method";
            self.is_response |= name == "result" || name == "error";
            if name == "id" {
                self.id = fields.next_value()?;
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

/// A transport that takes its messages from `incoming`, and sends both refusals and replies through `outgoing`.
pub(crate) struct Answering<T> {
    incoming: Pin<Box<dyn Stream<Item = Incoming> + Send>>,
    outgoing: T,
    /// A refusal on its way out. It is a task because rmcp drops `receive` whenever it has something else to do.
    refusing: Option<JoinHandle<()>>,
}

impl<T> Answering<T> {
    pub fn new(incoming: impl Stream<Item = Incoming> + Send + 'static, outgoing: T) -> Self {
        Self { incoming: Box::pin(incoming.fuse()), outgoing, refusing: None }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Answering<T> {
    type Error = T::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.outgoing.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                refusing.await.ok();
                self.refusing = None;
            }
            match self.incoming.next().await? {
                Incoming::Message(message) => return Some(message),
                Incoming::Refused(answer) => {
                    let sending = self.outgoing.send(answer);
                    self.refusing = Some(tokio::spawn(async move { drop(sending.await) }));
                }
                Incoming::Ignored => {}
            }
        }
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.outgoing.close().await
    }
}
