use indexmap::IndexMap;

use super::{Done, commands, page::FrameId, received, runtime::StackTrace};

/// A header that came more than once has its values on separate lines.
pub type Headers = IndexMap<String, String>;

commands! {
    "Network.enable" Enable { max_total_buffer_size: usize, max_resource_buffer_size: usize, max_post_data_size: usize } => Done;
    "Network.disable" Disable {} => Done;
    "Network.getResponseBody" GetResponseBody { request_id: String } => ResponseBody;
    "Network.getRequestPostData" GetRequestPostData { request_id: String } => PostData;
}

received! {
    ResponseBody { body: String, base64_encoded: bool }
    PostData { post_data: String, base64_encoded: bool }

    RequestWillBeSent {
        request_id: String,
        loader_id: String,
        frame_id: FrameId,
        request: Request,
        timestamp: f64,
        wall_time: f64,
        initiator: Initiator,
        redirect_response: Option<Response>,
        r#type: String,
        has_user_gesture: bool,
    }
    Request { url: String, method: String, headers: Headers, post_data: Option<String>, has_post_data: bool }
    Initiator { r#type: String, stack: Option<StackTrace> }
    ExtraInfo { request_id: String, headers: Headers, status_code: Option<u16> }
    ResponseReceived { request_id: String, timestamp: f64, response: Response }
    Response {
        status: u16,
        status_text: String,
        headers: Headers,
        mime_type: String,
        protocol: String,
        timing: Option<Timing>,
    }
    /// `request_time` is in seconds; the rest are milliseconds after it, or -1 for a step not taken.
    Timing {
        request_time: f64,
        dns_start: f64,
        dns_end: f64,
        connect_start: f64,
        connect_end: f64,
        ssl_start: f64,
        ssl_end: f64,
        send_start: f64,
        send_end: f64,
        receive_headers_end: f64,
    }
    DataReceived { request_id: String, data_length: u64 }
    LoadingFinished { request_id: String, timestamp: f64, encoded_data_length: f64 }
    LoadingFailed { request_id: String, timestamp: f64, error_text: String, canceled: bool }
    EventSourceMessage { request_id: String, event_name: String, data: String }
    WebSocketCreated { request_id: String, url: String, initiator: Initiator }
    WebSocketFrameEvent { request_id: String, response: WebSocketFrame }
    WebSocketFrame { opcode: u8, payload_data: String }
}
