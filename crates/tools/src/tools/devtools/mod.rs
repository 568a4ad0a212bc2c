//! Tools that run scripts and read the console and network logs.

pub mod har;
pub mod log_listing;
pub mod request_text;
mod routes;
mod url_pattern;

tools! {
    inspect::Inspect,
    javascript_tool::JavascriptTool,
    read_console_messages::ReadConsoleMessages,
    read_network_requests::ReadNetworkRequests,
    performance::Performance,
    route::Route,
}
