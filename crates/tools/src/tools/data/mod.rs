//! Files, cookies, web storage and site memory.

pub mod memory;

tools! {
    upload_file::UploadFile,
    downloads::Downloads,
    site_data::SiteData,
    site_memory::SiteMemory,
}
