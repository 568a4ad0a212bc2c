//! Runs the binary as a user with a new, empty home folder.

use std::{
    fs,
    io::Write,
    net::TcpListener,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

pub fn program() -> PathBuf {
    std::path::absolute(env!("CARGO_BIN_EXE_tabwright")).unwrap()
}

pub struct User {
    folder: TempDir,
    pub program: PathBuf,
    pub variables: Vec<(&'static str, String)>,
}

pub struct Run {
    pub succeeded: bool,
    /// Standard output, then standard error.
    pub text: String,
}

impl User {
    pub fn new() -> Self {
        let user = Self { folder: TempDir::new().unwrap(), program: program(), variables: Vec::new() };
        fs::create_dir(user.path("project")).unwrap();
        user
    }

    /// A user whose hub has a port of its own, and is stopped at the end.
    pub fn with_hub() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut user = Self::new();
        user.variables.push(("TABWRIGHT_PORT", port.to_string()));
        user
    }

    /// The process id of the running hub.
    pub fn hub(&self) -> Option<u64> {
        serde_json::from_str::<serde_json::Value>(&self.run_with_input("status --json", "").text).ok()?["pid"].as_u64()
    }

    pub fn path(&self, in_home: &str) -> PathBuf {
        dunce::canonicalize(self.folder.path()).unwrap().join(in_home).components().collect()
    }

    pub fn read(&self, in_home: &str) -> String {
        fs::read_to_string(self.path(in_home)).unwrap_or_else(|error| panic!("{in_home}: {error}"))
    }

    pub fn write(&self, in_home: &str, text: &str) {
        fs::create_dir_all(self.path(in_home).parent().unwrap()).unwrap();
        fs::write(self.path(in_home), text).unwrap();
    }

    /// Starts the program in `~/project`, with none of this machine's settings.
    pub fn start(&self, arguments: &str) -> Child {
        Command::new(&self.program)
            .args(arguments.split(' '))
            .env_clear()
            .envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)))
            .envs(["HOME", "USERPROFILE"].map(|name| (name, self.path(""))))
            .envs(["TMPDIR", "TMP"].map(|name| (name, std::env::temp_dir())))
            .env("APPDATA", self.path("AppData/Roaming"))
            .env("LOCALAPPDATA", self.path("AppData/Local"))
            .envs(self.variables.clone())
            .current_dir(self.path("project"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.start(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        Run {
            succeeded: output.status.success(),
            text: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }

    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let run = self.run_with_input(arguments, "");
        assert!(run.succeeded, "`{arguments}` failed: {}", run.text);
        run.text
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str) -> String {
        let run = self.run_with_input(arguments, "");
        assert!(!run.succeeded, "`{arguments}` succeeded: {}", run.text);
        run.text
    }
}

impl Drop for User {
    fn drop(&mut self) {
        if self.path(".tabwright/hub.json").exists() {
            self.run_with_input("stop", "");
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
