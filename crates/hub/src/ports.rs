use std::{fmt, ops::RangeInclusive, str::FromStr};

/// The ports that the hub may listen on. It takes the first that is free, and the extension tries all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ports {
    first: u16,
    last: u16,
}

const MAX_PORTS: u16 = 10;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("give a port from 1 to 65535, or a range of at most {MAX_PORTS} such as 18742-18746")]
pub struct BadPorts;

impl Ports {
    pub fn only(port: u16) -> Self {
        Self { first: port, last: port }
    }

    pub fn range(self) -> RangeInclusive<u16> {
        self.first..=self.last
    }
}

impl Default for Ports {
    fn default() -> Self {
        Self { first: 18742, last: 18746 }
    }
}

impl FromStr for Ports {
    type Err = BadPorts;

    fn from_str(text: &str) -> Result<Self, BadPorts> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.parse(), last.parse()) {
            (Ok(first), Ok(last)) if first > 0 && first <= last && last - first < MAX_PORTS => Ok(Self { first, last }),
            _ => Err(BadPorts),
        }
    }
}

impl fmt::Display for Ports {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { first, last } if first == last => write!(formatter, "{first}"),
            Self { first, last } => write!(formatter, "{first}-{last}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_port_or_a_short_range() {
        assert_eq!("9000".parse(), Ok(Ports::only(9000)));
        assert_eq!("9000-9009".parse::<Ports>().map(Ports::range), Ok(9000..=9009));
        for bad in ["", "0", "65536", "9001-9000", "9000-9010", "http"] {
            assert_eq!(bad.parse::<Ports>(), Err(BadPorts), "{bad}");
        }
    }
}
