//! Scripts, the console and the network log.

pub mod har;
pub mod log_listing;
pub mod request_text;

tools! {
    javascript_tool::JavascriptTool,
    read_console_messages::ReadConsoleMessages,
    read_network_requests::ReadNetworkRequests,
}
