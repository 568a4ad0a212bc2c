//! Builds the commands that call our injected scripts, and reads their results.

use std::hash::{BuildHasher, RandomState};

use crate::{
    cdp::runtime::{Argument, CallFunctionOn, Evaluated, RemoteObject},
    error::{BrowserError, Result},
};

const INVOKE: &str = include_str!("../../../../web/main-world/dist/invoke.js");

/// DevTools handles in this group are released when the call that made them ends.
pub(crate) const CALL_OBJECT_GROUP: &str = "tabwright-call";

/// Random rather than counted, since a page script outlives a hub.
pub(crate) fn new_call_id() -> u64 {
    RandomState::new().hash_one(())
}

pub(crate) fn invocation(script: String, export: &str, mut arguments: Vec<Argument>, by_value: bool) -> CallFunctionOn {
    arguments.insert(0, Argument::Value(export.into()));
    CallFunctionOn {
        object_id: script,
        function_declaration: INVOKE,
        arguments,
        object_group: Some(CALL_OBJECT_GROUP),
        await_promise: true,
        return_by_value: by_value,
    }
}

pub(crate) fn result_of(evaluated: Evaluated) -> Result<RemoteObject> {
    match evaluated.exception_details {
        Some(exception) => Err(BrowserError::ScriptFailed(exception.thrown()).into()),
        None => Ok(evaluated.result),
    }
}
