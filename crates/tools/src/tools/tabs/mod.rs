//! Listing, opening, selecting, grouping and closing tabs.

pub mod listing;

tools! {
    tabs_context::TabsContext,
    tabs_create::TabsCreate,
    tabs_select::TabsSelect,
    tabs_close::TabsClose,
    tab_groups::TabGroups,
    done::Done,
}
