//! Things that happened in a tab, queued until the next reply reports them.

use tabwright_protocol::extension::tabs::TabInfo;

use crate::dialog::AnsweredDialog;

const MAX_UNREPORTED: usize = 20;

/// Something that happened in a tab. The next reply for that tab says so, once.
#[derive(Debug, Clone)]
pub enum TabEvent {
    DialogAnswered(AnsweredDialog),
    TabOpened(TabInfo),
    /// A feature's own line, with any page text in it quoted.
    Line(String),
    /// A line that only this agent is told.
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
    pub fn push(&mut self, news: TabEvent) {
        if self.events.len() < MAX_UNREPORTED {
            self.events.push(news);
        } else {
            self.dropped += 1;
        }
    }

    pub fn take(&mut self, reader: Option<&str>) -> Vec<TabEvent> {
        let is_for_reader =
            |news: &mut TabEvent| !matches!(news, TabEvent::Private { agent_id, .. } if reader != Some(agent_id));
        let mut news: Vec<_> = self.events.extract_if(.., is_for_reader).collect();
        let dropped = std::mem::take(&mut self.dropped);
        if dropped > 0 {
            news.push(TabEvent::Line(format!("{dropped} more events were dropped")));
        }
        news
    }

    pub fn forget(&mut self, leaver: &str) {
        self.events.retain(|news| !matches!(news, TabEvent::Private { agent_id, .. } if agent_id == leaver));
    }
}
