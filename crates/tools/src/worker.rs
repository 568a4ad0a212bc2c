//! Starts this program again, for work that must not be able to harm the hub.

use std::{io, process::Stdio};

use tokio::process::Command;

/// The process ends when its handle is dropped.
pub fn own_program() -> io::Result<Command> {
    // Linux can start the running program even after an upgrade has replaced its file.
    let path = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = Command::new(path);
    command.stderr(Stdio::null()).kill_on_drop(true);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
        command.creation_flags(CREATE_NO_WINDOW | BELOW_NORMAL_PRIORITY_CLASS);
    }
    Ok(command)
}
