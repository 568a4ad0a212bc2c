//! A position in an outline that can be found again after the page has changed a little.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    str::FromStr,
};

use super::line::Line;

/// An offset in the outline's text, and a digest of the line that starts there. `0` is the start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    offset: usize,
    digest: Option<u32>,
}

fn digest(line: &Line) -> u32 {
    let mut hasher = DefaultHasher::new();
    line.text.hash(&mut hasher);
    hasher.finish() as u32 & 0xff_ffff
}

impl Cursor {
    pub(super) fn at(line: &Line, offset: usize) -> Self {
        Self { offset, digest: Some(digest(line)) }
    }

    /// Finds the nearest line that still has the same text, or else the line at the same offset.
    pub(super) fn locate(self, lines: &[Line], offsets: &[usize]) -> usize {
        let alike = (0..lines.len()).filter(|&n| self.digest.is_some_and(|wanted| digest(&lines[n]) == wanted));
        let at_offset = || offsets.partition_point(|&offset| offset <= self.offset) - 1;
        alike.min_by_key(|&n| offsets[n].abs_diff(self.offset)).unwrap_or_else(at_offset)
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.offset)?;
        self.digest.map_or(Ok(()), |digest| write!(f, "-{digest:06x}"))
    }
}

impl FromStr for Cursor {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (offset, digest) = text.split_once('-').map_or((text, None), |(offset, digest)| (offset, Some(digest)));
        Ok(Self { offset: offset.parse()?, digest: digest.map(|digest| u32::from_str_radix(digest, 16)).transpose()? })
    }
}
