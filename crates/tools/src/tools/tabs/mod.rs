//! Tools that list, open, select, group and close tabs.

pub mod listing;

tools! {
    tabs_context::TabsContext,
    tabs_create::TabsCreate,
    tabs_select::TabsSelect,
    tabs_close::TabsClose,
    tab_groups::TabGroups,
    done::Done,
}
