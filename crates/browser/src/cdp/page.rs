use super::{Done, commands, received};

pub type FrameId = std::sync::Arc<str>;

commands! {
    "Page.enable" Enable {} => Done;
    "Page.setLifecycleEventsEnabled" SetLifecycleEventsEnabled { enabled: bool } => Done;
    "Page.getFrameTree" GetFrameTree {} => GotFrameTree;
    "Page.createIsolatedWorld" CreateIsolatedWorld { frame_id: FrameId, world_name: &'static str } => Done;
    "Page.addScriptToEvaluateOnNewDocument" AddScriptToEvaluateOnNewDocument { source: String, run_immediately: bool } => Done;
    "Page.startScreencast" StartScreencast {
        format: &'static str, quality: u8, max_width: u32, max_height: u32, every_nth_frame: u32,
    } => Done;
    "Page.stopScreencast" StopScreencast {} => Done;
    "Page.navigate" Navigate { url: String } => Navigated;
    "Page.reload" Reload {} => Done;
    "Page.stopLoading" StopLoading {} => Done;
    "Page.getNavigationHistory" GetNavigationHistory {} => NavigationHistory;
    "Page.navigateToHistoryEntry" NavigateToHistoryEntry { entry_id: i64 } => Done;
    "Page.handleJavaScriptDialog" HandleJavaScriptDialog { accept: bool, prompt_text: Option<String> } => Done;
}

received! {
    GotFrameTree { frame_tree: FrameTree }
    FrameTree { frame: Frame, child_frames: Vec<FrameTree> }
    Frame {
        id: FrameId,
        parent_id: Option<FrameId>,
        loader_id: String,
        url: String,
        url_fragment: String,
        unreachable_url: Option<String>,
        mime_type: String,
    }
    Navigated { loader_id: Option<String>, error_text: Option<String>, is_download: bool }
    NavigationHistory { current_index: usize, entries: Vec<HistoryEntry> }
    HistoryEntry { id: i64, url: String, transition_type: String }

    OfFrame { frame_id: FrameId }
    FrameAttached { frame_id: FrameId, parent_frame_id: FrameId }
    FrameDetached { frame_id: FrameId, reason: String }
    FrameRequestedNavigation { frame_id: FrameId, url: String, disposition: String }
    FrameStartedNavigating { frame_id: FrameId, url: String, navigation_type: String }
    FrameNavigated { frame: Frame, r#type: String }
    NavigatedWithinDocument { frame_id: FrameId, url: String }
    LifecycleEvent { frame_id: FrameId, loader_id: String, name: String }
    DownloadWillBegin { url: String, frame_id: FrameId }
    JavascriptDialogOpening { frame_id: FrameId, url: String, message: String, r#type: String, default_prompt: String }
}
