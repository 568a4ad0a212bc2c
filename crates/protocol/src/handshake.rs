//! The handshake in which the hub and a client prove that they hold the same secret, without sending it.
//!
//! The hub sends a [`Challenge`], the client replies with an [`Answer`], and the hub ends with a [`Welcome`]. Only then
//! does the client identify itself. The format of these three messages must never change, because a client needs them
//! to find out which version the hub is.

use std::{fmt, net::SocketAddr};

use hmac::{Hmac, KeyInit, Mac};
use semver::Version;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use ts_rs::TS;

use crate::extension::{BrowserIdentity, person::Pause};

/// Each role has a secret of its own, so that an agent cannot pose as the person's browser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Browser,
    Agent,
}

/// 256 bits, written as hexadecimal: a secret, a nonce or a proof.
#[derive(Clone, Copy, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
pub struct Token(#[ts(type = "string")] pub [u8; 32]);

impl Token {
    pub fn random() -> Self {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("the operating system provides randomness");
        Self(bytes)
    }

    pub fn to_hex(self) -> String {
        hex::encode(self.0)
    }
}

impl TryFrom<String> for Token {
    type Error = hex::FromHexError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(text.trim()).map(Self)
    }
}

impl From<Token> for String {
    fn from(token: Token) -> Self {
        token.to_hex()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token(..)")
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
pub struct Challenge {
    pub nonce: Token,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
pub struct Answer {
    pub role: Role,
    pub nonce: Token,
    pub proof: Token,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Welcome {
    pub proof: Token,
    #[ts(type = "string")]
    pub version: Version,
}

/// What the extension needs to reach its hub.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Pairing {
    pub format: u32,
    pub ports: Vec<u16>,
    pub secret: Token,
}

/// The extension's first message after the [`Welcome`].
#[derive(Debug, Deserialize, TS)]
pub struct BrowserHello {
    #[ts(type = "string")]
    pub version: Version,
    pub identity: BrowserIdentity,
    /// The state of the pause switch, which the person can change while no hub is running.
    #[serde(default)]
    pub pause: Pause,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the other end did not prove that it holds the secret")]
pub struct WrongProof;

/// Who makes a proof. It is part of the proof, so that a client's proof cannot be sent back as the hub's.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Prover {
    Client,
    Hub,
}

/// The inputs to one handshake, as one of the two sides sees them.
#[derive(Debug, Clone, Copy)]
pub struct Handshake {
    pub secret: Token,
    /// The address that the client connected to, or that the hub listens on. It is part of each proof, so a program
    /// that relays the handshake from another port makes it fail.
    pub address: SocketAddr,
    pub challenge: Challenge,
}

impl Handshake {
    pub fn answer(&self, role: Role, nonce: Token) -> Answer {
        Answer { role, nonce, proof: to_proof(self.mac(Prover::Client, role, nonce)) }
    }

    /// Checks the client's proof, and only if that is right returns the hub's own.
    pub fn welcome(&self, answer: &Answer, version: Version) -> Result<Welcome, WrongProof> {
        self.mac(Prover::Client, answer.role, answer.nonce).verify_slice(&answer.proof.0).map_err(|_| WrongProof)?;
        Ok(Welcome { proof: to_proof(self.mac(Prover::Hub, answer.role, answer.nonce)), version })
    }

    pub fn check_welcome(&self, answer: &Answer, welcome: &Welcome) -> Result<(), WrongProof> {
        self.mac(Prover::Hub, answer.role, answer.nonce).verify_slice(&welcome.proof.0).map_err(|_| WrongProof)
    }

    fn mac(&self, prover: Prover, role: Role, client_nonce: Token) -> Hmac<Sha256> {
        let (hub_nonce, client_nonce) = (self.challenge.nonce.to_hex(), client_nonce.to_hex());
        Hmac::<Sha256>::new_from_slice(&self.secret.0)
            .expect("HMAC takes a key of any length")
            .chain_update(format!("tabwright {prover} {role} {} {hub_nonce} {client_nonce}", self.address))
    }
}

fn to_proof(mac: Hmac<Sha256>) -> Token {
    Token(mac.finalize().into_bytes().into())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const VERSION: Version = Version::new(1, 0, 0);

    fn exchanges() -> impl Strategy<Value = (Handshake, Answer)> {
        any::<([[u8; 32]; 3], u16, bool)>().prop_map(|([secret, hub_nonce, client_nonce], port, is_browser)| {
            let challenge = Challenge { nonce: Token(hub_nonce) };
            let handshake = Handshake { secret: Token(secret), address: ([127, 0, 0, 1], port).into(), challenge };
            (handshake, handshake.answer(if is_browser { Role::Browser } else { Role::Agent }, Token(client_nonce)))
        })
    }

    fn flip(token: &mut Token, bit: u8) {
        token.0[usize::from(bit / 8)] ^= 1 << (bit % 8);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn ends_that_agree_accept_each_other_over_json((handshake, answer) in exchanges()) {
            let sent = serde_json::to_string(&answer)?;
            let returned = serde_json::to_string(&handshake.welcome(&serde_json::from_str(&sent)?, VERSION)?)?;
            prop_assert_eq!(handshake.check_welcome(&answer, &serde_json::from_str(&returned)?), Ok(()));
            prop_assert!(!(sent + &returned).contains(&handshake.secret.to_hex()));
        }

        #[test]
        fn any_difference_fails_at_both_ends((mut handshake, mut answer) in exchanges(), part in 0..7, bit: u8) {
            let mut welcome = handshake.welcome(&answer, VERSION)?;
            match part {
                0 => flip(&mut handshake.secret, bit),
                1 => flip(&mut handshake.challenge.nonce, bit),
                2 => flip(&mut answer.nonce, bit),
                3 => handshake.address.set_port(handshake.address.port() ^ (1 << (bit % 16))),
                4 => handshake.address.set_ip([127, 0, 1, bit].into()),
                5 => answer.role = if answer.role == Role::Agent { Role::Browser } else { Role::Agent },
                _ => {
                    flip(&mut answer.proof, bit);
                    flip(&mut welcome.proof, bit);
                }
            }
            prop_assert!(handshake.welcome(&answer, VERSION).is_err());
            prop_assert_eq!(handshake.check_welcome(&answer, &welcome), Err(WrongProof));
        }

        #[test]
        fn a_clients_proof_cannot_be_reflected_as_the_hubs((handshake, answer) in exchanges()) {
            let reflected = Welcome { proof: answer.proof, version: VERSION };
            prop_assert_eq!(handshake.check_welcome(&answer, &reflected), Err(WrongProof));
        }
    }
}
