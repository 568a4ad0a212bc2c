//! Passes on an element that the person has pointed at.

use tabwright_browser::{
    Page,
    inspect::pick::{self, Pointed},
    screenshot::EncodedImage,
    text::quoted,
};
use tabwright_protocol::agent::Image;

use crate::response::Reply;

/// The extension's field takes no more.
const MAX_NOTE_CHARS: usize = 1000;

/// Takes the elements that the person has sent from the context menu, and that no reply has reported.
pub fn unreported(page: &Page) -> Reply {
    std::iter::from_fn(|| pick::take_pointed(page)).map(pointed_reply).fold(Reply::default(), Reply::then)
}

pub fn pointed_reply(Pointed { element, note, picture, .. }: Pointed) -> Reply {
    let note = if note.trim().is_empty() {
        String::new()
    } else {
        format!(", and says: {}", quoted(note.trim(), MAX_NOTE_CHARS))
    };
    with_picture(Reply::saying(format!("the person pointed at {element}{note}")), picture)
}

pub fn with_picture(reply: Reply, picture: Option<EncodedImage>) -> Reply {
    match picture {
        Some(picture) => reply.image(Image { mime_type: "image/jpeg".into(), base64: picture.base64 }),
        None => reply.note("no picture of it could be taken"),
    }
}
