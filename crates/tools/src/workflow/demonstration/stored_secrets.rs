//! The stored secrets that a recording must recognise, wherever the person typed them.

use std::time::Duration;

use tabwright_policy::Host;
use tabwright_store::{Home, Secret, SecretInfo, Secrets};

/// The system keyring may wait for the person to unlock it.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Reads those of the recorded hosts, and any other that takes no keyring to read.
pub async fn read(home: &Home, hosts: Vec<Host>) -> Vec<(String, Secret)> {
    let secrets = Secrets::new(home);
    let reading = tokio::task::spawn_blocking(move || {
        let is_wanted = |info: &SecretInfo| !info.in_keyring || hosts.iter().any(|host| info.site.covers(host));
        let wanted = secrets.list().unwrap_or_default().into_iter().filter(is_wanted);
        wanted.filter_map(|info| Some((info.name.clone(), secrets.get(&info.name).ok()??))).collect()
    });
    tokio::time::timeout(TIMEOUT, reading).await.ok().and_then(Result::ok).unwrap_or_default()
}
