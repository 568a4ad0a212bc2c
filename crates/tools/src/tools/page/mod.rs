//! Tools that navigate to a page and read it.

mod pdf;
pub mod scope;

tools! {
    navigate::Navigate,
    read_page::ReadPage,
    find::Find,
    get_page_text::GetPageText,
    page_tools::PageTools,
}
