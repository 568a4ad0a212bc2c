//! Values that agents can type but never see.
//!
//! `secrets.json` (mode 0600) lists each name with its site. The value is kept in the system keyring, or in that
//! file if there is no keyring.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tabwright_policy::{Host, SitePattern};

use crate::{Home, Result, StoreError, files};

const FILE: &str = "secrets.json";
const VERSION: u32 = 2;
const MAX_NAME_BYTES: usize = 64;
/// The longest value that the Windows credential store accepts.
const MAX_VALUE_BYTES: usize = 1280;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SecretInfo {
    pub name: String,
    pub site: SitePattern,
    pub in_keyring: bool,
}

/// This deliberately does not implement `Debug`, so that it cannot end up in a log.
pub struct Secret {
    pub site: SitePattern,
    pub value: String,
}

impl Secret {
    /// Whether the secret may be typed into a document with this URL or origin. The document must belong to the
    /// secret's site, and be served over https or from loopback.
    pub fn is_for(&self, url: &str) -> bool {
        Host::of_url(url)
            .is_some_and(|host| self.site.covers(&host) && (url.starts_with("https:") || host.is_loopback()))
    }
}

#[derive(Serialize, Deserialize)]
struct Index {
    version: u32,
    secrets: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    site: SitePattern,
    /// `None` if the value is in the keyring.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

/// Calls to the keyring block, and may prompt the person to unlock it, so async code must use `spawn_blocking`.
#[derive(Debug, Clone)]
pub struct Secrets {
    home: Home,
}

impl Secrets {
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone() }
    }

    /// This does not use the keyring, so it never prompts.
    pub fn list(&self) -> Result<Vec<SecretInfo>> {
        let info =
            |(name, entry): (String, Entry)| SecretInfo { name, in_keyring: entry.value.is_none(), site: entry.site };
        Ok(self.read()?.secrets.into_iter().map(info).collect())
    }

    pub fn get(&self, name: &str) -> Result<Option<Secret>> {
        let Some(Entry { site, value }) = self.read()?.secrets.remove(name) else { return Ok(None) };
        let value = match value {
            Some(value) => value,
            None => self.keyring_entry(name).and_then(|entry| entry.get_password()).map_err(StoreError::Keyring)?,
        };
        Ok(Some(Secret { site, value }))
    }

    pub fn set(&self, name: &str, site: SitePattern, value: &str) -> Result<SecretInfo> {
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) || !name.bytes().all(is_name_byte) {
            return Err(StoreError::BadSecretName(name.into()));
        }
        if site == SitePattern::Any {
            return Err(StoreError::SecretForAnySite);
        }
        if value.len() > MAX_VALUE_BYTES {
            return Err(StoreError::TooLarge { what: "The secret", limit: format!("{MAX_VALUE_BYTES} bytes") });
        }
        let _lock = self.home.lock_for_edit()?;
        let mut index = self.read()?;
        let in_keyring = self.uses_keyring();
        if in_keyring {
            self.keyring_entry(name).and_then(|entry| entry.set_password(value)).map_err(StoreError::Keyring)?;
        }
        index.secrets.insert(name.into(), Entry { site: site.clone(), value: (!in_keyring).then(|| value.into()) });
        self.write(&index)?;
        Ok(SecretInfo { name: name.into(), site, in_keyring })
    }

    /// Returns whether there was such a secret.
    pub fn remove(&self, name: &str) -> Result<bool> {
        let _lock = self.home.lock_for_edit()?;
        let mut index = self.read()?;
        let Some(removed) = index.secrets.remove(name) else { return Ok(false) };
        if removed.value.is_none() {
            match self.keyring_entry(name).and_then(|entry| entry.delete_credential()) {
                Ok(()) | Err(keyring::Error::NoEntry) => {}
                Err(error) => return Err(StoreError::Keyring(error)),
            }
        }
        self.write(&index)?;
        Ok(true)
    }

    /// A home in the temporary folder does not use the keyring, because its entries would remain after it is deleted.
    fn uses_keyring(&self) -> bool {
        let is_temporary =
            dunce::canonicalize(std::env::temp_dir()).is_ok_and(|temp| self.home.path().starts_with(temp));
        !is_temporary && keyring::Entry::store_status().is_ok()
    }

    fn keyring_entry(&self, name: &str) -> keyring::Result<keyring::Entry> {
        keyring::Entry::new("tabwright", &format!("{name} in {}", self.home.path().display()))
    }

    fn read(&self) -> Result<Index> {
        let path = self.home.path().join(FILE);
        let Some(text) = files::read_if_present(&path).map_err(StoreError::file(&path))? else {
            return Ok(Index { version: VERSION, secrets: BTreeMap::new() });
        };
        let what = path.display().to_string();
        match serde_json::from_str::<Index>(&text) {
            Ok(index) if index.version > VERSION => Err(StoreError::TooNew { what, found: index.version }),
            Ok(mut index) => {
                // In version 1 a secret's site covered every port, even if it named one.
                if index.version < 2 {
                    index.secrets.values_mut().for_each(|entry| entry.site = entry.site.on_every_port());
                }
                Ok(Index { version: VERSION, ..index })
            }
            Err(cause) => Err(StoreError::Unreadable { what, cause }),
        }
    }

    fn write(&self, index: &Index) -> Result<()> {
        let text = serde_json::to_string_pretty(index).expect("the index is strings and numbers");
        self.home.write(FILE, text).map_err(StoreError::file(self.home.path().join(FILE)))
    }
}
