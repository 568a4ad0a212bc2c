//! Display names of profiles, agents and the other authors of audit entries.

pub(crate) const PERSON: &str = "person";
pub(crate) const MCP_CLIENT: &str = "MCP client";
pub(crate) const SETTINGS_FILE: &str = "config.toml";
/// The authors in the audit log that are not agents. No agent may appear under one of these names.
pub(crate) const RESERVED: [&str; 3] = [PERSON, MCP_CLIENT, SETTINGS_FILE];

/// Returns the first of `base`, `base-2`, `base-3` and so on that is free.
pub(crate) fn unique_name(base: &str, is_free: impl Fn(&str) -> bool) -> String {
    let numbered = (2_u64..).map(|number| format!("{base}-{number}"));
    std::iter::once(base.to_owned()).chain(numbered).find(|name| is_free(name)).expect("some number is free")
}

pub(crate) fn single_line(text: &str, max_chars: usize) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(max_chars).collect::<String>().trim().to_owned()
}
