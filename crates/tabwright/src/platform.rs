//! Everything in the command line that differs between operating systems.

use std::{
    io::{self, PipeReader, PipeWriter},
    path::{Path, PathBuf},
};

use tokio::process::{Child, Command};

/// Starts a child that outlives this process and its terminal, and that gets no signal sent to this process group.
#[cfg(unix)]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

#[cfg(windows)]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    const DETACHED_PROCESS: u32 = 0x8;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;
    const MAX_HANDLE: usize = 0x1_0000;
    // The child would inherit every handle that this process did, and whoever reads our output would wait for it to
    // end. Launchers such as uvx pass extra copies of the standard handles, so all are tried. They are multiples of 4.
    for handle in (4..=MAX_HANDLE).step_by(4) {
        set_inheritable(handle, false).ok();
    }
    // A client may end our job object, with every process in it. If the job forbids leaving, the child stays in it.
    let flags = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
    match command.creation_flags(flags | CREATE_BREAKAWAY_FROM_JOB).spawn() {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => command.creation_flags(flags).spawn(),
        spawned => spawned,
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn set_inheritable(handle: usize, is_inheritable: bool) -> io::Result<()> {
    const HANDLE_FLAG_INHERIT: u32 = 1;
    // SAFETY: the function touches no memory of ours, and fails for a number that is not an open handle.
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetHandleInformation(handle: usize, mask: u32, flags: u32) -> i32;
    }
    match SetHandleInformation(handle, HANDLE_FLAG_INHERIT, is_inheritable.into()) {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Resolves on Ctrl-C, or when the system asks this process to end.
pub async fn shutdown_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        };
    }
    tokio::signal::ctrl_c().await.ok();
}

pub fn find_browser() -> Option<PathBuf> {
    browser_candidates().iter().find_map(|candidate| which::which(candidate).ok())
}

/// The folder in which a browser that is a snap may write. Ubuntu's `chromium-browser` is a script that starts one.
pub fn snap_folder(program: &Path) -> Option<PathBuf> {
    let name = program.file_name()?.to_str()?.trim_end_matches("-browser");
    let is_wrapper = program.ends_with("chromium-browser") && Path::new("/snap/bin/chromium").exists();
    (program.parent()?.ends_with("snap/bin") || is_wrapper)
        .then_some(std::env::home_dir()?.join("snap").join(name).join("common"))
}

/// The id of a browser that is installed as a Flatpak.
pub fn flatpak_browser() -> Option<&'static str> {
    let roots = [Some("/var/lib".into()), std::env::home_dir().map(|home| home.join(".local/share"))];
    let is_installed =
        |id: &&str| roots.iter().flatten().any(|root: &PathBuf| root.join("flatpak/app").join(id).exists());
    ["com.google.Chrome", "org.chromium.Chromium", "com.microsoft.Edge", "com.brave.Browser"]
        .into_iter()
        .find(is_installed)
}

/// Opens the browser's page of extensions, and says whether it could. Only macOS has a way to: Chrome ignores that
/// address on its command line.
pub fn open_extensions_page() -> bool {
    let app = find_browser().filter(|_| cfg!(target_os = "macos"));
    app.as_deref().and_then(|program| program.ancestors().nth(3)).is_some_and(|app| {
        let status = std::process::Command::new("open").arg("-a").arg(app).arg("chrome://extensions").status();
        status.is_ok_and(|status| status.success())
    })
}

/// Where Chrome, Chromium, Edge and Brave usually are: names to look for on PATH, then paths.
fn browser_candidates() -> Vec<PathBuf> {
    let on_path = [
        "google-chrome",
        "google-chrome-stable",
        "chromium",
        "chromium-browser",
        "microsoft-edge",
        "brave-browser",
        "brave",
    ];
    let mut candidates = Vec::from(on_path.map(PathBuf::from));
    if cfg!(target_os = "macos") {
        for root in [Some("/".into()), std::env::home_dir()].into_iter().flatten() {
            let apps = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
            candidates.extend(apps.map(|app| root.join(format!("Applications/{app}.app/Contents/MacOS/{app}"))));
        }
    } else if cfg!(windows) {
        for root in ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os) {
            let programs = [
                r"Google\Chrome\Application\chrome.exe",
                r"Chromium\Application\chrome.exe",
                r"Microsoft\Edge\Application\msedge.exe",
                r"BraveSoftware\Brave-Browser\Application\brave.exe",
            ];
            candidates.extend(programs.map(|program| Path::new(&root).join(program)));
        }
    } else {
        candidates.push("/opt/google/chrome/chrome".into());
    }
    candidates
}

pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(target_os = "macos", windows)) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

pub fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(windows)]
    return false;
}

/// A command that starts a browser which reads DevTools messages from `input` and answers on `output`.
#[cfg(unix)]
pub fn browser_with_pipes(program: &Path, input: &PipeReader, output: &PipeWriter) -> io::Result<Command> {
    // Chrome expects the pipes as file descriptors 3 and 4. Setting those up without a shell would need unsafe code.
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#]).arg(program);
    command.stdin(input.try_clone()?).stdout(output.try_clone()?);
    Ok(command)
}

#[cfg(windows)]
pub fn browser_with_pipes(program: &Path, input: &PipeReader, output: &PipeWriter) -> io::Result<Command> {
    use std::{os::windows::io::AsRawHandle, process::Stdio};
    let [input, output] = [input.as_raw_handle() as usize, output.as_raw_handle() as usize];
    set_inheritable(input, true)?;
    set_inheritable(output, true)?;
    let mut command = Command::new(program);
    command.arg(format!("--remote-debugging-io-pipes={input},{output}")).stdin(Stdio::null()).stdout(Stdio::null());
    Ok(command)
}

/// The shortcut that lets the person type a path in the system's file dialog.
pub const GO_TO_FOLDER_KEYS: &str = if cfg!(target_os = "macos") { "Cmd+Shift+G" } else { "Ctrl+L" };

/// Where desktop applications keep a user's settings.
pub fn application_settings(user_home: &Path) -> PathBuf {
    if cfg!(target_os = "macos") {
        user_home.join("Library/Application Support")
    } else if cfg!(windows) {
        folder_from_env("APPDATA").unwrap_or_else(|| user_home.join(r"AppData\Roaming"))
    } else {
        folder_from_env("XDG_CONFIG_HOME").unwrap_or_else(|| user_home.join(".config"))
    }
}

/// Claude Desktop's settings folder. When installed from the Microsoft Store, it uses a private copy of the usual one.
pub fn claude_desktop_folder(user_home: &Path) -> PathBuf {
    let packages = folder_from_env("LOCALAPPDATA").filter(|_| cfg!(windows)).map(|local| local.join("Packages"));
    let mut packages = packages.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    match packages.find(|package| package.file_name().to_string_lossy().starts_with("Claude_")) {
        Some(package) => package.path().join(r"LocalCache\Roaming\Claude"),
        None => application_settings(user_home).join("Claude"),
    }
}

pub fn zed_folder(user_home: &Path) -> PathBuf {
    if cfg!(target_os = "macos") { user_home.join(".config/zed") } else { application_settings(user_home).join("zed") }
}

pub fn folder_from_env(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Whether other users of this machine can access a file or folder. Always false on Windows, where the access control
/// list of the user's profile folder protects it.
#[cfg_attr(windows, expect(unused_variables))]
pub fn is_accessible_to_others(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0);
    #[cfg(windows)]
    return false;
}
