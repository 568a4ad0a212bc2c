//! Collects what Chrome announces when a DevTools domain is switched on for one call.

use std::collections::HashMap;

use super::Tab;
use crate::cdp::{Session, dom::BackendNodeId};

/// Inline source maps travel in these events. What exceeds this is dropped, and is then reported as not mapped.
const MAX_BYTES: usize = 64 << 20;

struct Announcements<T>(HashMap<Session, (usize, Vec<T>)>);

impl<T> Default for Announcements<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

/// How the person ended Chrome's element picker.
pub(crate) enum PickerEvent {
    Picked(Session, BackendNodeId),
    Cancelled,
}

impl Tab {
    pub(super) fn picker_ended(&self, event: PickerEvent) {
        self.slot::<Option<PickerEvent>>().lock().get_or_insert(event);
        self.changed.notify_waiters();
    }

    /// Returns the events of one kind that the session sends while `enabling` runs. Chrome sends them before its reply.
    pub(crate) async fn collect_announced<T: Send + 'static, E>(
        &self,
        session: &Session,
        enabling: impl Future<Output = Result<impl Sized, E>>,
    ) -> Result<Vec<T>, E> {
        struct Collecting<'a, T: Send + 'static>(&'a Tab, &'a Session, std::marker::PhantomData<fn() -> T>);
        impl<T: Send + 'static> Collecting<'_, T> {
            fn take(&self) -> Vec<T> {
                self.0.slot::<Announcements<T>>().lock().0.remove(self.1).unwrap_or_default().1
            }
        }
        impl<T: Send + 'static> Drop for Collecting<'_, T> {
            fn drop(&mut self) {
                self.take();
            }
        }
        self.slot::<Announcements<T>>().lock().0.insert(session.clone(), (0, Vec::new()));
        let collecting = Collecting(self, session, std::marker::PhantomData);
        enabling.await.map(|_| collecting.take())
    }

    pub(super) fn announced<T: Send + 'static>(&self, session: &Session, bytes: usize, event: T) {
        if let Some((total, events)) = self.slot::<Announcements<T>>().lock().0.get_mut(session)
            && *total + bytes <= MAX_BYTES
        {
            *total += bytes + size_of::<T>();
            events.push(event);
        }
    }
}
