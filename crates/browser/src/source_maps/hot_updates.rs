//! Follows a position from a script that a hot update has replaced into its successor.
//!
//! Frameworks keep old functions and old stacks through an update, but the developer looks at the new file.

use std::sync::Arc;

use super::{Position, SourceMaps, script_number};
use crate::network::Request;

/// The URL without the time that Vite adds to each update.
fn unversioned(url: &str) -> (&str, Vec<&str>) {
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    (path, query.split('&').filter(|pair| !pair.is_empty() && !pair.starts_with("t=")).collect())
}

impl SourceMaps<'_> {
    /// The URL of the script that had replaced the position's by the time that it ran.
    pub(super) async fn successor_of(&self, position: &Position) -> Option<String> {
        let file = unversioned(&position.url);
        let is_same_file = |url: &str| url.starts_with(file.0) && unversioned(url) == file;
        let is_earlier = |it: &&Request| {
            (it.kind == "Script" || it.is_document())
                && position.ran.is_none_or(|(time, _)| it.exchange.started <= time)
        };
        let logged = {
            let state = self.page.tab().state();
            let newest = state.network.iter().rev().filter(is_earlier).find(|it| is_same_file(&it.exchange.url));
            newest.map(|it| (it.exchange.url.clone(), it.is_document()))
        };
        let newest = match logged {
            Some((_, true)) => return None,
            Some((url, _)) => url,
            None if self.is_in_current_document(position) => {
                let scripts = self.scripts(&position.session).await;
                scripts.iter().filter(|it| is_same_file(&it.url)).max_by_key(|it| script_number(it))?.url.clone()
            }
            None => return None,
        };
        (newest != position.url).then_some(newest)
    }

    /// The same code in the script at `url`. `None` if that code has changed.
    pub(super) async fn follow(&self, position: &Position, url: String) -> Option<Position> {
        let successor = Position { url, script_id: None, ..position.clone() };
        let (old, new) = tokio::join!(self.text_of(position), self.text_of(&successor));
        let (line, column) = find_again(&old?, &new?, position.line as usize, position.column as usize)?;
        Some(Position { line: line as u32, column: column as u32, ..successor })
    }

    async fn text_of(&self, position: &Position) -> Option<Arc<str>> {
        let served = match self.logged_request(position) {
            Some(request) => self.read_response(&request).await,
            None => self.read_script(&position.session, &self.announced_script(position).await.ok()?).await,
        };
        Some(served.ok()?.text)
    }
}

/// Looks for the line as far as the first argument after the column. If it occurs several times, their order decides.
pub(super) fn find_again(old: &str, new: &str, line: usize, column: usize) -> Option<(usize, usize)> {
    let text = old.lines().nth(line)?;
    let at = text.char_indices().nth(column)?.0;
    let start = text[..text[at..].find([',', ')']).map_or(text.len(), |end| at + end + 1)].trim_start();
    let lines_in = |script: &str| -> Vec<_> {
        let alike = script.lines().enumerate().filter(|(_, it)| it.trim_start().starts_with(start));
        alike.map(|(number, it)| (number, it.len() - it.trim_start().len())).collect()
    };
    let (before, after) = (lines_in(old), lines_in(new));
    let nth = before.iter().position(|(number, _)| *number == line).filter(|_| before.len() == after.len())?;
    Some((after[nth].0, (column + after[nth].1).checked_sub(before[nth].1)?))
}
