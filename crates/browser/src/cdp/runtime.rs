use serde_json::Value;

use super::{Done, commands, page::FrameId, received};

commands! {
    "Runtime.enable" Enable {} => Done;
    "Runtime.disable" Disable {} => Done;
    "Log.enable" EnableLog {} => Done;
    "Log.disable" DisableLog {} => Done;
    "Runtime.runIfWaitingForDebugger" RunIfWaitingForDebugger {} => Done;
    "Runtime.addBinding" AddBinding { name: String } => Done;
    "Runtime.terminateExecution" TerminateExecution {} => Done;
    "Runtime.releaseObjectGroup" ReleaseObjectGroup { object_group: &'static str } => Done;
    "Runtime.discardConsoleEntries" DiscardConsoleEntries {} => Done;
    "Runtime.evaluate" Evaluate {
        expression: String,
        unique_context_id: String,
        object_group: Option<&'static str>,
        await_promise: bool,
        repl_mode: bool,
    } => Evaluated;
    "Runtime.callFunctionOn" CallFunctionOn {
        object_id: String,
        function_declaration: &'static str,
        arguments: Vec<Argument>,
        object_group: Option<&'static str>,
        await_promise: bool,
        return_by_value: bool,
    } => Evaluated;
}

#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Argument {
    Value(Value),
    ObjectId(String),
}

received! {
    Evaluated { result: RemoteObject, exception_details: Option<ExceptionDetails> }
    RemoteObject {
        r#type: String,
        subtype: Option<String>,
        value: Option<Value>,
        description: Option<String>,
        object_id: Option<String>,
        preview: Option<ObjectPreview>,
    }
    ObjectPreview {
        r#type: String,
        subtype: Option<String>,
        description: String,
        overflow: bool,
        properties: Vec<PropertyPreview>,
        entries: Vec<EntryPreview>,
    }
    PropertyPreview { name: String, r#type: String, subtype: Option<String>, value: String }
    EntryPreview { key: Option<ObjectPreview>, value: ObjectPreview }
    ExceptionDetails {
        text: String,
        url: Option<String>,
        line_number: i64,
        column_number: i64,
        exception: Option<RemoteObject>,
        stack_trace: Option<StackTrace>,
        execution_context_id: i64,
    }
    StackTrace { call_frames: Vec<CallFrame> }
    #[derive(PartialEq, Eq, Hash)]
    CallFrame { function_name: String, script_id: String, url: String, line_number: i64, column_number: i64 }

    ExecutionContextCreated { context: ExecutionContext }
    ExecutionContext { id: i64, unique_id: String, origin: String, name: String, aux_data: ContextOwner }
    ContextOwner { frame_id: FrameId, is_default: bool }
    ExecutionContextDestroyed { execution_context_unique_id: String }
    ConsoleApiCalled {
        r#type: String,
        args: Vec<RemoteObject>,
        execution_context_id: i64,
        timestamp: f64,
        stack_trace: Option<StackTrace>,
    }
    BindingCalled { payload: String, execution_context_id: i64 }
    ExceptionThrown { timestamp: f64, exception_details: ExceptionDetails }
    LogEntryAdded { entry: LogEntry }
    LogEntry { source: String, level: String, text: String, timestamp: f64, url: Option<String>, line_number: Option<i64> }
}

impl ExecutionContext {
    pub fn belongs_to_extension(&self) -> bool {
        self.origin.starts_with("chrome-extension:")
    }
}

impl ExceptionDetails {
    /// What was thrown, with its stack if it has one.
    pub fn thrown(&self) -> String {
        let exception = self.exception.as_ref();
        exception
            .and_then(|thrown| thrown.description.clone().or_else(|| thrown.value.as_ref().map(Value::to_string)))
            .unwrap_or_else(|| self.text.clone())
    }
}
