//! The meaning of `urlPattern`.

use crate::secrets::CallSecrets;

/// The URL is masked before matching. Otherwise a series of patterns could reveal a secret letter by letter.
pub fn matches(secrets: &CallSecrets, url: &str, pattern: &str) -> bool {
    secrets.mask(url).contains(pattern)
}
