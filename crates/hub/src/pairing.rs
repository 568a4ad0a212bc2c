//! Which extensions may connect as the person's browser, and how they get the browser secret.

use std::{fs, io};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tabwright_protocol::handshake::Pairing;
use tabwright_store::{ExtensionId, Home, files::read_if_present};

use crate::{ports::Ports, secrets::HubSecret, wire::to_json};

/// The id of the unpacked extension, which is fixed by the `key` in its manifest.
const UNPACKED_ID: &str = "mdaikgakmklimodjaabkfhnencahkije";
pub const PAIRING_TIMEOUT: SignedDuration = SignedDuration::from_mins(10);
const UNPACKED_PAIRING_FILE: &str = "extension/pairing.json";
const PAIRED_FILE: &str = "paired.json";
const FORMAT: u32 = 1;

/// The paired extensions that were installed from a web store. Their ids cannot be known in advance.
#[derive(Serialize, Deserialize)]
struct PairedExtensions {
    format: u32,
    ids: Vec<String>,
    /// Until this time, an extension with an unknown id may attempt the handshake.
    open_until: Timestamp,
}

impl PairedExtensions {
    const NONE: Self = Self { format: FORMAT, ids: Vec::new(), open_until: Timestamp::UNIX_EPOCH };

    fn read(home: &Home) -> io::Result<Self> {
        let Some(text) = read_if_present(&home.path().join(PAIRED_FILE))? else { return Ok(Self::NONE) };
        match serde_json::from_str(&text)? {
            paired @ Self { format: FORMAT, .. } => Ok(paired),
            _ => Err(io::Error::other(format!("{PAIRED_FILE} is from a newer Tabwright; upgrade this one"))),
        }
    }

    fn write(&self, home: &Home) -> io::Result<()> {
        home.write(PAIRED_FILE, to_json(self))
    }
}

/// Pairs the unpacked extension by writing the ports and the secret into its folder.
pub fn pair_unpacked(home: &Home, ports: Ports) -> io::Result<()> {
    let pairing = Pairing { format: FORMAT, ports: ports.range().collect(), secret: HubSecret::Browser.read(home)? };
    home.write(UNPACKED_PAIRING_FILE, to_json(&pairing))
}

/// Returns the code to paste into an extension from a web store, and accepts unknown ids for [`PAIRING_TIMEOUT`].
pub fn start(home: &Home, ports: Ports) -> io::Result<String> {
    PairedExtensions { open_until: Timestamp::now() + PAIRING_TIMEOUT, ..PairedExtensions::read(home)? }.write(home)?;
    Ok(format!("tw{FORMAT}_{ports}_{}", HubSecret::Browser.read(home)?.to_hex()))
}

/// Replaces every secret and forgets every paired extension. Only the unpacked extension is paired again.
pub fn reset(home: &Home, ports: Ports) -> io::Result<()> {
    for secret in [HubSecret::Browser, HubSecret::Agent, HubSecret::Http] {
        secret.replace(home)?;
    }
    PairedExtensions::NONE.write(home)?;
    if fs::exists(home.path().join(UNPACKED_PAIRING_FILE))? { pair_unpacked(home, ports) } else { Ok(()) }
}

pub(crate) fn may_connect(home: &Home, extension: &ExtensionId) -> bool {
    let id = extension.as_str();
    id == UNPACKED_ID
        || PairedExtensions::read(home)
            .is_ok_and(|paired| paired.ids.iter().any(|known| known == id) || Timestamp::now() < paired.open_until)
}

/// Remembers an extension that has passed the handshake. If it is new, no further unknown ids are accepted.
pub(crate) fn mark_paired(home: &Home, extension: &ExtensionId) -> io::Result<()> {
    if extension.as_str() == UNPACKED_ID {
        return Ok(());
    }
    let mut paired = PairedExtensions::read(home)?;
    if paired.ids.iter().any(|known| known == extension.as_str()) {
        return Ok(());
    }
    paired.ids.push(extension.to_string());
    paired.open_until = Timestamp::UNIX_EPOCH;
    paired.write(home)
}
