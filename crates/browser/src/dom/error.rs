//! Errors in resolving a ref or a selector.

use tabwright_protocol::ErrorCode;

use super::refs::Ref;
use crate::{error::Fault, text::quoted};

const MAX_QUOTED_CHARS: usize = 120;

/// Why a selector or ref does not identify exactly one element.
#[derive(Debug, thiserror::Error)]
pub enum TargetError {
    #[error("{} cannot be read as a selector. {problem}.", quoted(.selector, MAX_QUOTED_CHARS))]
    Invalid { selector: String, problem: String },
    #[error(
        "Nothing matches {}. Text must match exactly; find searches loosely.{}{}",
        quoted(.selector, MAX_QUOTED_CHARS), denied_frames_note(.denied_origins), unavailable_frames_note(*.unavailable_frames)
    )]
    NotFound { selector: String, denied_origins: Vec<String>, unavailable_frames: usize },
    #[error("{} has {total} {}, so there is no nth {nth}. nth counts from 0.", quoted(.selector, MAX_QUOTED_CHARS), match_noun(*.total))]
    NoSuchMatch { selector: String, nth: usize, total: usize },
    #[error("{} matches {total} elements. Use one of their refs, or a narrower selector.", quoted(.selector, MAX_QUOTED_CHARS))]
    Ambiguous { selector: String, total: usize, listed: Vec<String> },
    #[error("{0} has never been given out. Take a ref from read_page or find.")]
    UnknownRef(Ref),
    #[error("{0} is not in this tab: it belongs to another tab or an earlier page. Read the page for a fresh ref.")]
    ForeignRef(Ref),
    #[error("{was} {}. {}", stale_reason(*.with_document), stale_advice(.replacements))]
    Stale { was: String, with_document: bool, replacements: Vec<String> },
}

fn match_noun(total: usize) -> &'static str {
    if total == 1 { "match" } else { "matches" }
}

fn denied_frames_note(denied_origins: &[String]) -> String {
    match denied_origins {
        [] => String::new(),
        _ => format!(
            " Frames not searched: {}. read_page with a frame's ref asks for access.",
            denied_origins.join(", ")
        ),
    }
}

fn unavailable_frames_note(count: usize) -> String {
    if count == 0 { String::new() } else { format!(" Frames that are not loaded or did not answer: {count}.") }
}

fn stale_reason(with_document: bool) -> &'static str {
    if with_document { "was on a page that has since been left or reloaded" } else { "has left the page" }
}

fn stale_advice(replacements: &[String]) -> &'static str {
    match replacements {
        [] => "No successor was recognised; read the page again.",
        [_] => "This is its likely successor; check it before you use its ref:",
        _ => "These look like it; check before you use one:",
    }
}

impl Fault for TargetError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Invalid { .. } => ErrorCode::BadArguments,
            Self::NotFound { .. } | Self::NoSuchMatch { .. } | Self::UnknownRef(_) => ErrorCode::NotFound,
            Self::Ambiguous { .. } => ErrorCode::Ambiguous,
            Self::ForeignRef(_) | Self::Stale { .. } => ErrorCode::StaleRef,
        }
    }

    fn page_text(&self) -> Option<String> {
        match self {
            Self::Ambiguous { listed, total, .. } if *total > listed.len() => {
                Some(format!("{}\n… and {} more", listed.join("\n"), total - listed.len()))
            }
            Self::Ambiguous { listed, .. } | Self::Stale { replacements: listed, .. } => Some(listed.join("\n")),
            _ => None,
        }
    }
}
