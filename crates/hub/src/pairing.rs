//! Which extensions may connect as the person's browser, and how they get its secret.

use std::{fs, io};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tabwright_protocol::handshake::Pairing;
use tabwright_store::{ExtensionId, Home, files::read_if_present};

use crate::{Ports, keys::Key, to_json};

/// Fixed by the `key` in the extension's manifest.
pub const UNPACKED_ID: &str = "mdaikgakmklimodjaabkfhnencahkije";
pub const OPEN_FOR: SignedDuration = SignedDuration::from_mins(10);
const UNPACKED_PAIRING: &str = "extension/pairing.json";
const RECORD: &str = "paired.json";
const FORMAT: u32 = 1;

/// The copies from a store that have been paired. Their ids cannot be known in advance.
#[derive(Serialize, Deserialize)]
struct Paired {
    format: u32,
    ids: Vec<String>,
    /// Until then, an unknown extension may try to prove the secret.
    open_until: Timestamp,
}

impl Paired {
    const NONE: Self = Self { format: FORMAT, ids: Vec::new(), open_until: Timestamp::UNIX_EPOCH };

    fn read(home: &Home) -> io::Result<Self> {
        let Some(text) = read_if_present(&home.path().join(RECORD))? else { return Ok(Self::NONE) };
        match serde_json::from_str(&text)? {
            paired @ Self { format: FORMAT, .. } => Ok(paired),
            _ => Err(io::Error::other(format!("{RECORD} is from a newer Tabwright; upgrade this one"))),
        }
    }

    fn write(&self, home: &Home) -> io::Result<()> {
        home.write(RECORD, to_json(self))
    }
}

/// Pairs the unpacked extension, by a file inside it.
pub fn pair_unpacked(home: &Home, ports: Ports) -> io::Result<()> {
    let pairing = Pairing { format: FORMAT, ports: ports.range().collect(), secret: Key::Browser.read(home)? };
    home.write(UNPACKED_PAIRING, to_json(&pairing))
}

/// The code to paste into a copy from a store. The hub lets unknown extensions try for the next [`OPEN_FOR`].
pub fn open(home: &Home, ports: Ports) -> io::Result<String> {
    Paired { open_until: Timestamp::now() + OPEN_FOR, ..Paired::read(home)? }.write(home)?;
    Ok(format!("tw{FORMAT}_{ports}_{}", Key::Browser.read(home)?.to_hex()))
}

/// Replaces every secret and forgets every paired copy. The unpacked extension is paired anew.
pub fn reset(home: &Home, ports: Ports) -> io::Result<()> {
    for key in [Key::Browser, Key::Agent, Key::Http] {
        key.replace(home)?;
    }
    Paired::NONE.write(home)?;
    if fs::exists(home.path().join(UNPACKED_PAIRING))? { pair_unpacked(home, ports) } else { Ok(()) }
}

pub(crate) fn may_try(home: &Home, extension: &ExtensionId) -> bool {
    let id = extension.as_str();
    id == UNPACKED_ID
        || Paired::read(home)
            .is_ok_and(|paired| paired.ids.iter().any(|known| known == id) || Timestamp::now() < paired.open_until)
}

/// Remembers an extension that has proved the secret.
pub(crate) fn record(home: &Home, extension: &ExtensionId) -> io::Result<()> {
    if extension.as_str() == UNPACKED_ID {
        return Ok(());
    }
    let mut paired = Paired::read(home)?;
    if paired.ids.iter().any(|known| known == extension.as_str()) {
        return Ok(());
    }
    paired.ids.push(extension.to_string());
    paired.open_until = Timestamp::UNIX_EPOCH;
    paired.write(home)
}
