//! The random secrets in the home. Each use reads the file again, so a new secret takes effect at once.

use std::{
    fs,
    io::{self, ErrorKind, Write},
};

use tabwright_protocol::handshake::{Role, Token};
use tabwright_store::Home;

#[derive(Debug, Clone, Copy, strum::Display)]
pub enum HubSecret {
    #[strum(to_string = "browser.secret")]
    Browser,
    #[strum(to_string = "agent.secret")]
    Agent,
    /// The bearer token of the HTTP door. Unlike the others, it is itself sent over the wire, and may leave this computer.
    #[strum(to_string = "http.secret")]
    Http,
    /// The key of the hashes in batch journals. It is never replaced, since those batches could then not be resumed.
    #[strum(to_string = "journal.secret")]
    Journal,
}

impl From<Role> for HubSecret {
    fn from(role: Role) -> Self {
        match role {
            Role::Browser => Self::Browser,
            Role::Agent => Self::Agent,
        }
    }
}

impl HubSecret {
    pub(crate) fn replace(self, home: &Home) -> io::Result<()> {
        home.write(&self.to_string(), Token::random().to_hex())
    }

    /// Creates the secret on first use. If several processes do so at once, they all get the same secret.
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
