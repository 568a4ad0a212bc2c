//! The tools, their dispatcher and the reply renderer.
