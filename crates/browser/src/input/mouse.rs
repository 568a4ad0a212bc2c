//! Where a tab's pointer is, and what it holds.

use serde_json::value::RawValue;
use tabwright_protocol::page::Point;

use super::{Hands, Modifiers, aim::Aimed};
use crate::{
    Result, Tab,
    cdp::input::{DispatchDragEvent, DispatchMouseEvent, DragIntercepted, SetInterceptDrags},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Button {
    #[default]
    Left = 1,
    Right = 2,
    Middle = 4,
}

#[derive(Default)]
pub(super) struct Mouse {
    /// In the top document's viewport.
    pub at: Option<Point>,
    pub held: Option<Hold>,
}

/// The left button is down.
#[derive(Default)]
pub(super) struct Hold {
    /// By `mouse_down`, so it stays down between calls.
    pub lasting: bool,
    /// The page's own data, once an HTML drag has begun.
    pub dragged: Option<Box<RawValue>>,
    pub entered: bool,
}

pub(super) fn moved(Point { x, y }: Point, modifiers: Modifiers, held: bool) -> DispatchMouseEvent {
    DispatchMouseEvent {
        r#type: "mouseMoved",
        x,
        y,
        modifiers: modifiers.bits(),
        button: held.then_some(Button::Left.into()),
        buttons: held.into(),
        force: if held { 0.5 } else { 0.0 },
        ..Default::default()
    }
}

pub(super) fn pressed(point: Point, modifiers: Modifiers, button: Button, click_count: u8) -> DispatchMouseEvent {
    let (r#type, buttons) = ("mousePressed", button as u8);
    DispatchMouseEvent { r#type, button: Some(button.into()), buttons, click_count, ..moved(point, modifiers, true) }
}

pub(super) fn released(point: Point, modifiers: Modifiers, button: Button, click_count: u8) -> DispatchMouseEvent {
    let r#type = "mouseReleased";
    DispatchMouseEvent { r#type, button: Some(button.into()), click_count, ..moved(point, modifiers, false) }
}

impl Tab {
    pub(crate) fn drag_intercepted(&self, drag: DragIntercepted) {
        if let Some(hold) = &mut self.state::<Mouse>().lock().held {
            hold.dragged = Some(drag.data);
        }
    }
}

impl Hands<'_> {
    pub(super) fn mouse<T>(&self, with: impl FnOnce(&mut Mouse) -> T) -> T {
        with(&mut self.page.tab().state::<Mouse>().lock())
    }

    /// Moves the pointer there with no button held, and waits for the page to have heard of it.
    pub(super) async fn point_at(&self, aimed: &Aimed) -> Result<()> {
        self.about_to_send(&aimed.document)?;
        self.mouse(|mouse| mouse.at = Some(aimed.on_top));
        let sent = self.page.send(&aimed.document, &moved(aimed.in_session, self.held_modifiers(), false));
        self.unless_interrupted(&aimed.document, sent).await.map(drop)
    }

    /// Otherwise a drag would be handed to the operating system, which follows the person's own mouse.
    pub(super) fn intercept_drags(&self, enabled: bool) {
        let sessions: std::collections::HashSet<_> = self.page.documents().into_iter().map(|it| it.session).collect();
        sessions.iter().for_each(|session| self.page.tab().post(session, &SetInterceptDrags { enabled }));
    }

    /// Lets go of a button that a failed or cancelled drag has left down.
    pub(super) fn abandon_gesture(&self) {
        if self.mouse(|mouse| mouse.held.as_ref().is_some_and(|hold| !hold.lasting)) {
            self.let_go();
        }
    }

    /// Releases the button without dropping anything.
    pub(super) fn let_go(&self) {
        let Some(hold) = self.mouse(|mouse| mouse.held.take()) else { return };
        // Outside the viewport, the release clicks nothing.
        let (x, y) = (-1.0, -1.0);
        match hold.dragged {
            Some(data) => {
                self.page.tab().post(&None, &DispatchDragEvent { r#type: "dragCancel", x, y, modifiers: 0, data });
            }
            None => self.page.tab().post(&None, &released(Point { x, y }, Modifiers::NONE, Button::Left, 0)),
        }
        self.intercept_drags(false);
    }
}
