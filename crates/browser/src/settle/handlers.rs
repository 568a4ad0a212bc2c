//! The functions that handled an action's input. A call frame gives only a name and a place, and names are often
//! missing or minified, so the debugger is asked where each function ends.

use std::sync::Arc;

use crate::{
    Tab,
    cdp::{
        Session,
        debugger::{GetPossibleBreakpoints, Location},
        runtime::CallFrame,
    },
};

const MAX_HANDLERS: usize = 100;

type Position = (i64, i64);

enum End {
    Unasked,
    Asked,
    At(Position),
}

/// Each from the first call that we saw it make.
#[derive(Default)]
pub(super) struct Handlers(Vec<(CallFrame, End)>);

fn position(place: &CallFrame) -> Position {
    (place.line_number, place.column_number)
}

impl Handlers {
    pub fn learn(&mut self, place: &CallFrame) {
        if self.0.len() < MAX_HANDLERS && self.contain(place) != Some(true) {
            self.0.push((place.clone(), End::Unasked));
        }
    }

    /// `None` if that depends on an end that is not known yet.
    pub fn contain(&self, place: &CallFrame) -> Option<bool> {
        let mut answer = Some(false);
        for (seen, end) in &self.0 {
            let is_alike = seen.script_id == place.script_id && seen.function_name == place.function_name;
            match end {
                _ if !is_alike || position(place) < position(seen) => {}
                _ if seen == place => return Some(true),
                End::At(end) if position(place) <= *end => return Some(true),
                End::At(_) => {}
                End::Unasked | End::Asked => answer = None,
            }
        }
        answer
    }
}

impl Tab {
    /// Asks where the newly seen handlers end.
    pub(crate) fn measure_handlers(self: &Arc<Self>, session: &Session) {
        let unasked: Vec<_> = (self.live().causes.op.iter_mut().flat_map(|op| &mut op.handlers.0))
            .filter(|(_, end)| matches!(end, End::Unasked))
            .map(|(place, end)| {
                *end = End::Asked;
                place.clone()
            })
            .collect();
        for place in unasked {
            let (line_number, column_number) = position(&place);
            let start = Location { script_id: place.script_id.clone(), line_number, column_number };
            self.send_then(
                session,
                &GetPossibleBreakpoints { start, restrict_to_function: true },
                move |live, found| {
                    let last =
                        found.locations.iter().map(|location| (location.line_number, location.column_number)).max();
                    let handlers = live.causes.op.iter_mut().flat_map(|op| &mut op.handlers.0);
                    for (_, end) in handlers.filter(|(seen, _)| *seen == place) {
                        *end = End::At(last.unwrap_or(position(&place)));
                    }
                },
            );
        }
    }
}
