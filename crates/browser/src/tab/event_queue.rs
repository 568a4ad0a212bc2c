use tabwright_protocol::extension::tabs::TabInfo;

use super::Tab;
use crate::dialog::Answered;

const MAX_UNREPORTED: usize = 20;

/// Something that happened in a tab. The next reply for that tab says so, once.
#[derive(Debug, Clone)]
pub enum News {
    DialogAnswered(Answered),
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
pub(crate) struct Unreported {
    news: Vec<News>,
    dropped: usize,
    /// The newest tab opened since the last action began, reported or not.
    pub last_popup: Option<TabInfo>,
}

impl Unreported {
    pub fn push(&mut self, news: News) {
        if self.news.len() < MAX_UNREPORTED {
            self.news.push(news);
        } else {
            self.dropped += 1;
        }
    }

    pub fn take(&mut self, reader: Option<&str>) -> Vec<News> {
        let is_for_reader =
            |news: &mut News| !matches!(news, News::Private { agent_id, .. } if reader != Some(agent_id));
        let mut news: Vec<_> = self.news.extract_if(.., is_for_reader).collect();
        let dropped = std::mem::take(&mut self.dropped);
        if dropped > 0 {
            news.push(News::Line(format!("{dropped} more events were dropped")));
        }
        news
    }

    pub fn forget(&mut self, leaver: &str) {
        self.news.retain(|news| !matches!(news, News::Private { agent_id, .. } if agent_id == leaver));
    }
}

impl Tab {
    pub fn report(&self, news: News) {
        self.update(|live| {
            if let News::TabOpened(opened) = &news {
                live.news.last_popup = Some(opened.clone());
                live.causes.window_opened();
            }
            live.news.push(news);
        });
    }
}
