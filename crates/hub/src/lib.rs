//! The background process that browsers and agents connect to.
