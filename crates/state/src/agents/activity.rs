//! Whether an agent is active, idle or done.

use std::sync::Arc;

use tabwright_protocol::status::Activity;
use tokio::time::{Instant, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use crate::{Agent, State};

#[derive(Default)]
pub(crate) struct Pulse {
    pub activity: Activity,
    pub last_tool: Option<&'static str>,
    pub calls: u64,
    under_way: usize,
    last_ended: Option<Instant>,
    countdown: Option<AbortOnDropHandle<()>>,
}

impl Pulse {
    pub fn finish(&mut self) {
        self.activity = Activity::Done;
        self.countdown = None;
    }
}

/// Keeps an agent active while one of its calls is under way.
pub struct Working(Arc<Agent>);

impl Drop for Working {
    fn drop(&mut self) {
        let mut pulse = self.0.pulse.lock();
        pulse.under_way -= 1;
        pulse.last_ended = Some(Instant::now());
    }
}

impl Agent {
    pub fn activity(&self) -> Activity {
        self.pulse.lock().activity
    }
}

impl State {
    pub fn begin_call(self: &Arc<Self>, agent: &Arc<Agent>, tool: &'static str) -> Working {
        let mut pulse = agent.pulse.lock();
        pulse.under_way += 1;
        pulse.calls += 1;
        pulse.last_tool = Some(tool);
        if std::mem::replace(&mut pulse.activity, Activity::Active) != Activity::Active {
            pulse.countdown = Some(AbortOnDropHandle::new(tokio::spawn(self.clone().count_down(agent.clone()))));
            self.relabel_soon(agent);
        }
        Working(agent.clone())
    }

    async fn count_down(self: Arc<Self>, agent: Arc<Agent>) {
        loop {
            let stays_active = self.config.current_or_closed().limits.active;
            let idle_at = {
                let (mut pulse, now) = (agent.pulse.lock(), Instant::now());
                let idle_at = pulse.last_ended.filter(|_| pulse.under_way == 0).unwrap_or(now) + stays_active;
                if idle_at <= now {
                    pulse.activity = Activity::Idle;
                    break;
                }
                idle_at
            };
            sleep_until(idle_at).await;
        }
        self.holds.release_all(&agent);
        self.relabel_soon(&agent);
    }
}
