//! Parses a source map, and looks positions up in it.

use std::collections::{HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use percent_encoding::percent_decode_str;
use sourcemap::{DecodedMap, RawToken};
use url::Url;

use super::place::{Place, Unmapped, source_path};
use crate::text::shortened;

pub(crate) struct SourceMap {
    map: sourcemap::SourceMap,
    /// What the sources are relative to.
    base: Option<Url>,
    ignored: HashSet<u32>,
    /// The served lines before the first number are mapped too high by the second. See `realign_vue_script`.
    shift: (u32, i32),
}

/// The ignore list under the name that it had before it was standard, which Vite and Angular write.
#[derive(serde::Deserialize)]
struct EarlyIgnoreList {
    #[serde(rename = "x_google_ignoreList")]
    sources: Vec<u32>,
}

fn malformed(reason: impl ToString) -> Unmapped {
    Unmapped::Malformed(shortened(&reason.to_string(), 80))
}

impl SourceMap {
    /// This takes long for a large map, so it must not run on the hub's own thread.
    pub(super) fn parse(json: &[u8], base: Option<Url>) -> Result<Self, Unmapped> {
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let mut map = match sourcemap::decode_slice(json) {
            Ok(DecodedMap::Regular(map)) => map,
            Ok(DecodedMap::Index(index)) => index.flatten().map_err(malformed)?,
            Ok(DecodedMap::Hermes(hermes)) => (*hermes).clone(),
            // The parser's own message may quote the file, which need not be a map at all.
            Err(sourcemap::Error::BadJson(error)) => {
                return Err(malformed(format!("bad JSON at line {}, column {}", error.line(), error.column())));
            }
            Err(error) => return Err(malformed(error)),
        };
        if map.get_token_count() == 0 {
            return Err(malformed("it has no mappings"));
        }
        for index in 0..map.get_source_count() {
            // A component's file also holds markup and styles, for which its text is all there is to search.
            if !map.get_source(index).is_some_and(|name| name.ends_with(".vue") || name.ends_with(".svelte")) {
                map.set_source_contents(index, None);
            }
        }
        let early = serde_json::from_slice::<EarlyIgnoreList>(json).map(|list| list.sources).unwrap_or_default();
        let ignored = map.ignore_list().copied().chain(early).collect();
        Ok(Self { map, base, ignored, shift: (0, 0) })
    }

    pub(super) fn parse_data_url(url: &str, base: Option<Url>) -> Result<Self, Unmapped> {
        let (kind, data) = url.split_once(',').ok_or_else(|| malformed("its data: URL is empty"))?;
        let json = match kind.ends_with(";base64") {
            true => BASE64_STANDARD_NO_PAD.decode(data.trim_end_matches('=')).map_err(|_| malformed("bad base64"))?,
            false => percent_decode_str(data).collect(),
        };
        Self::parse(&json, base)
    }

    /// The line and the column count from 0.
    pub fn look_up(&self, line: u32, column: u32) -> Result<Place, Unmapped> {
        // The nearest mapping may be on an earlier line, and then says nothing about this one.
        let token = self.map.lookup_token(line, column).filter(|token| token.get_dst_line() == line);
        let (token, source) = token.and_then(|token| Some((token, token.get_source()?))).ok_or(Unmapped::NoMapping)?;
        let shift = if line < self.shift.0 { self.shift.1 } else { 0 };
        let (line, column) = (
            token.get_src_line().saturating_add_signed(shift).saturating_add(1),
            token.get_src_col().saturating_add(1),
        );
        let mut place = Place::in_source(&source_path(source, self.base.as_ref()), line, column);
        place.is_library |= self.ignored.contains(&token.get_src_id());
        Ok(place)
    }

    /// When an edit only moves a component's `<script>`, Vite's Vue plugin serves the new source with the script's old
    /// mappings. The lines that were compiled unchanged show how far it has moved.
    pub(super) fn realign_vue_script(mut self, served: &str) -> Self {
        let is_component =
            self.map.get_source_count() == 1 && self.map.get_source(0).is_some_and(|it| it.ends_with(".vue"));
        let Some(source) = self.map.get_source_contents(0).filter(|_| is_component) else { return self };
        let Some(end) = served.lines().position(|line| line.contains("function _sfc_render")) else { return self };
        let code_of = |line: &str| line.replace([' ', '\t', ';', '"', '\''], "");
        let mut unique_lines = HashMap::new();
        for (number, line) in source.lines().enumerate() {
            unique_lines.entry(code_of(line)).and_modify(|it| *it = None).or_insert(Some(number as i32));
        }
        let shift_of = |(number, line): (usize, &str)| {
            let actual = (*unique_lines.get(&code_of(line)).filter(|_| line.contains(char::is_alphabetic))?)?;
            let token = self.map.lookup_token(number as u32, line.len() as u32)?;
            (token.get_dst_line() == number as u32).then(|| actual.wrapping_sub(token.get_src_line() as i32))
        };
        let mut shifts: Vec<_> = served.lines().take(end).enumerate().filter_map(shift_of).collect();
        shifts.sort_unstable();
        let median = shifts.get(shifts.len() / 2).copied().unwrap_or(0);
        if 2 * shifts.iter().filter(|shift| **shift == median).count() > shifts.len() {
            self.shift = (end as u32, median);
        }
        self
    }

    /// The text of the Vue or Svelte file with this name.
    pub fn component_text(&self, name: &str) -> Option<&str> {
        let mut sources = self.map.sources().zip(self.map.source_contents());
        sources.find_map(|(source, text)| text.filter(|_| source.rsplit('/').next() == Some(name)))
    }

    /// Roughly how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        let texts = self.map.sources().chain(self.map.names()).chain(self.map.source_contents().flatten());
        self.map.get_token_count() as usize * size_of::<RawToken>() + texts.map(|text| text.len() + 48).sum::<usize>()
    }
}

/// The URL in a script's last `sourceMappingURL` comment. One that is followed by code is part of a string.
pub(super) fn map_url_in(script: &str) -> Option<&str> {
    const MARK: &str = "# sourceMappingURL=";
    let at = script.rfind(MARK).filter(|at| script[..*at].ends_with("//") || script[..*at].ends_with("/*"))?;
    let mut lines = script[at + MARK.len()..].lines().map(str::trim);
    let url = lines.next()?.trim_end_matches("*/").trim_end();
    let is_last = lines.all(|line| line.is_empty() || line.starts_with("//") || line.starts_with("/*"));
    (is_last && !url.is_empty() && !url.contains([' ', '"', '\'', '`'])).then_some(url)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_position_gets_the_nearest_mapping_before_it_on_its_line(
            mappings in prop::collection::btree_map((0..6u32, 0..40u32), (0..900u32, 0..90u32), 1..30),
            (line, column) in (0..7u32, 0..45u32),
            section_line in prop::option::of(0..3u32),
        ) {
            let mut builder = sourcemap::SourceMapBuilder::new(None);
            for (&(line, column), &(to_line, to_column)) in &mappings {
                builder.add(line, column, to_line, to_column, Some("a.ts"), None, false);
            }
            let mut json = Vec::new();
            builder.into_sourcemap().to_writer(&mut json).unwrap();
            let mut json: serde_json::Value = serde_json::from_slice(&json).unwrap();
            if let Some(line) = section_line {
                json = serde_json::json!({"version": 3, "sections": [{"offset": {"line": line, "column": 0}, "map": json}]});
            }
            let map = SourceMap::parse(json.to_string().as_bytes(), None).unwrap();
            let nearest = mappings.range((line, 0)..=(line, column)).next_back();
            prop_assert_eq!(
                map.look_up(line + section_line.unwrap_or(0), column).ok().map(|place| (place.line, place.column)),
                nearest.map(|(_, (line, column))| (line + 1, column + 1))
            );
        }
    }

    #[test]
    fn only_a_closing_comment_names_the_map() {
        assert_eq!(map_url_in("a()\n//# sourceMappingURL=a.map\n//# debugId=1\n"), Some("a.map"));
        assert_eq!(map_url_in("eval(\"a()\\n//# sourceMappingURL=a.map\");"), None);
        assert_eq!(map_url_in("`\n//# sourceMappingURL=a.map\n`;"), None);
    }

    #[test]
    fn a_line_without_mappings_does_not_borrow_those_of_another() {
        let map = SourceMap::parse(br#"{"version":3,"sources":["a.ts"],"mappings":"AAEA;"}"#, None).unwrap();
        assert_eq!(map.look_up(0, 9).unwrap().to_string(), "a.ts:3:1");
        assert_eq!(map.look_up(1, 0), Err(Unmapped::NoMapping));
    }
}
