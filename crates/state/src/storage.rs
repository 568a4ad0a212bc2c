use serde::Serialize;
use tabwright_store::Database;

/// Stores a value so that it survives a restart of the hub. This does not wait for a disk sync, and a failure is only
/// logged, because bookkeeping must not fail a tool call.
pub(crate) fn persist(database: &Database, key: &str, value: &impl Serialize) {
    if let Err(error) = database.put_state(key, value) {
        tracing::warn!("could not store {key}: {error}");
    }
}
