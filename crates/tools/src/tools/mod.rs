//! One file for each tool, and one line here.

macro_rules! tools {
    ($($module:ident::$tool:ident,)+) => {
        $(pub(crate) mod $module;)+

        /// In the order in which agents see them.
        pub(crate) const ALL: &[crate::tool::Declaration] = &[$(crate::tool::Declaration::of::<$module::$tool>()),+];
    };
}

tools! {
    tabs_context::TabsContext,
    tabs_create::TabsCreate,
    tabs_select::TabsSelect,
    tabs_close::TabsClose,
    tab_groups::TabGroups,
    done::Done,

    navigate::Navigate,
    read_page::ReadPage,
    find::Find,
    get_page_text::GetPageText,

    computer::Computer,
    form_input::FormInput,
    viewport::Viewport,
    wait_for::WaitFor,
    dialog::Dialog,
    ask_user::AskUser,
    workflow::Workflow,
    javascript_tool::JavascriptTool,
    read_console_messages::ReadConsoleMessages,
    read_network_requests::ReadNetworkRequests,

    extract::Extract,
    upload_file::UploadFile,
    downloads::Downloads,
    site_data::SiteData,
    site_memory::SiteMemory,
}
