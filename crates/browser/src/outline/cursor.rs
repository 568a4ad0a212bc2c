//! A position in an outline that can be found again after the page has changed a little.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    str::FromStr,
};

use tabwright_protocol::page::NodeId;

use super::line::Line;

/// A place in the outline, and a digest of the line that starts there. `0` is the start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    place: Place,
    digest: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In the text of the whole outline.
    Offset(usize),
    /// For a line that followed an unread part, so that its offset was not known.
    Anchor(NodeId),
}

fn digest(line: &Line) -> u32 {
    let mut hasher = DefaultHasher::new();
    line.text.hash(&mut hasher);
    hasher.finish() as u32 & 0xff_ffff
}

impl Cursor {
    pub(super) fn at(line: &Line, offset: usize) -> Self {
        Self { place: Place::Offset(offset), digest: Some(digest(line)) }
    }

    /// For an outline that may have unread parts.
    pub(super) fn in_overview(line: &Line, offset: usize) -> Self {
        Self { place: line.anchor.map_or(Place::Offset(offset), Place::Anchor), digest: Some(digest(line)) }
    }

    pub(super) fn anchor(self) -> Option<NodeId> {
        if let Place::Anchor(node) = self.place { Some(node) } else { None }
    }

    /// Finds the nearest line that still has the same text, or else the line at the same place.
    pub(super) fn locate(self, lines: &[Line], offsets: &[usize]) -> usize {
        let mut alike = (0..lines.len()).filter(|&n| self.digest.is_some_and(|wanted| digest(&lines[n]) == wanted));
        match self.place {
            Place::Offset(wanted) => {
                let at_offset = || offsets.partition_point(|&offset| offset <= wanted) - 1;
                alike.min_by_key(|&n| offsets[n].abs_diff(wanted)).unwrap_or_else(at_offset)
            }
            // An element can have many lines. In doubt the earliest is taken, which skips nothing.
            Place::Anchor(node) => {
                let first = lines.iter().position(|line| line.anchor == Some(node)).unwrap_or(0);
                alike.find(|&n| n >= first).unwrap_or(first)
            }
        }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Place::Offset(offset) => write!(f, "{offset}")?,
            Place::Anchor(NodeId(node)) => write!(f, "n{node}")?,
        }
        self.digest.map_or(Ok(()), |digest| write!(f, "-{digest:06x}"))
    }
}

impl FromStr for Cursor {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (place, digest) = text.split_once('-').map_or((text, None), |(place, digest)| (place, Some(digest)));
        let place = match place.strip_prefix('n') {
            Some(node) => Place::Anchor(NodeId(node.parse()?)),
            None => Place::Offset(place.parse()?),
        };
        Ok(Self { place, digest: digest.map(|digest| u32::from_str_radix(digest, 16)).transpose()? })
    }
}
