//! Acting on a page, and waiting for it.

tools! {
    computer::Computer,
    form_input::FormInput,
    viewport::Viewport,
    wait_for::WaitFor,
    dialog::Dialog,
    ask_user::AskUser,
}
