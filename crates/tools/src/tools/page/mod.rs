//! Going to a page and reading it.

pub mod scope;

tools! {
    navigate::Navigate,
    read_page::ReadPage,
    find::Find,
    get_page_text::GetPageText,
}
