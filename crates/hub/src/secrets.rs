//! The secrets that open the hub. They are read at each use, so a new one takes effect at once.

use std::{
    fs,
    io::{self, ErrorKind, Write},
};

use tabwright_protocol::handshake::{Role, Token};
use tabwright_store::Home;

#[derive(Debug, Clone, Copy, strum::Display)]
pub enum Key {
    #[strum(to_string = "browser.secret")]
    Browser,
    #[strum(to_string = "agent.secret")]
    Agent,
    /// The bearer token of the HTTP door. Unlike the others, it crosses the wire and may leave this computer.
    #[strum(to_string = "http.secret")]
    Http,
}

impl From<Role> for Key {
    fn from(role: Role) -> Self {
        match role {
            Role::Browser => Self::Browser,
            Role::Agent => Self::Agent,
        }
    }
}

impl Key {
    pub(crate) fn replace(self, home: &Home) -> io::Result<()> {
        home.write(&self.to_string(), Token::random().to_hex())
    }

    /// Makes the secret on first use. Of several processes that do so at once, all get the same.
    pub fn read(self, home: &Home) -> io::Result<Token> {
        let path = home.path().join(self.to_string());
        if !path.try_exists()? {
            let mut file = tempfile::NamedTempFile::new_in(home.path())?;
            file.write_all(Token::random().to_hex().as_bytes())?;
            file.as_file().sync_all()?;
            match file.persist_noclobber(&path) {
                Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => return Err(failed.error),
                _ => {}
            }
        }
        Token::try_from(fs::read_to_string(&path)?).map_err(|_| {
            io::Error::new(ErrorKind::InvalidData, format!("{} is damaged; delete it to get a new one", path.display()))
        })
    }
}
