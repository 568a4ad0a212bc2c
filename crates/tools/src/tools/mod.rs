//! One file for each tool, and one line here.

macro_rules! tools {
    ($($module:ident::$tool:ident,)+) => {
        $(mod $module;)+

        /// In the order in which agents see them.
        pub(crate) const ALL: &[crate::tool::Declaration] = &[$(crate::tool::Declaration::of::<$module::$tool>()),+];
    };
}

tools! {
    tabs_context::TabsContext,
    tabs_create::TabsCreate,
    tabs_close::TabsClose,

    navigate::Navigate,
    read_page::ReadPage,
    find::Find,
    get_page_text::GetPageText,

    wait_for::WaitFor,
    dialog::Dialog,
    javascript_tool::JavascriptTool,
    read_console_messages::ReadConsoleMessages,
    read_network_requests::ReadNetworkRequests,
}
