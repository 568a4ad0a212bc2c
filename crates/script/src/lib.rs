//! Runs an agent's JavaScript.
