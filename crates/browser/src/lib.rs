//! One browser's tabs, frames, refs, input, settling and network.
