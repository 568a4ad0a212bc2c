//! Things that happened in a tab, queued until the next reply reports them.

use tabwright_protocol::extension::tabs::TabInfo;

use crate::dialog::AnsweredDialog;

const MAX_UNREPORTED: usize = 20;

/// Something that happened in a tab. The next reply for that tab reports it once.
#[derive(Debug, Clone)]
pub enum TabEvent {
    DialogAnswered(AnsweredDialog),
    TabOpened(TabInfo),
    /// A line to include as it is. Any page text in it must already be quoted.
    Line(String),
    /// A line that only this agent receives.
    Private {
        agent_id: String,
        line: String,
    },
}

#[derive(Default)]
pub(crate) struct EventQueue {
    events: Vec<TabEvent>,
    dropped: usize,
    /// The newest tab opened since the last action began, reported or not.
    pub last_popup: Option<TabInfo>,
}

impl EventQueue {
    pub fn push(&mut self, event: TabEvent) {
        if self.events.len() < MAX_UNREPORTED {
            self.events.push(event);
        } else {
            self.dropped += 1;
        }
    }

    pub fn take(&mut self, reader: Option<&str>) -> Vec<TabEvent> {
        let is_for_reader =
            |event: &mut TabEvent| !matches!(event, TabEvent::Private { agent_id, .. } if reader != Some(agent_id));
        let mut events: Vec<_> = self.events.extract_if(.., is_for_reader).collect();
        let dropped = std::mem::take(&mut self.dropped);
        if dropped > 0 {
            events.push(TabEvent::Line(format!("{dropped} more events were dropped")));
        }
        events
    }

    pub fn forget(&mut self, agent: &str) {
        self.events.retain(|event| !matches!(event, TabEvent::Private { agent_id, .. } if agent_id == agent));
    }
}
