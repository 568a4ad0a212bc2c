//! Runs the binary as a user with a new, empty home folder.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tabwright");

pub struct User {
    folder: TempDir,
    pub variables: Vec<(&'static str, String)>,
}

pub struct Run {
    pub succeeded: bool,
    /// Standard output, then standard error.
    pub text: String,
}

impl User {
    pub fn new() -> Self {
        let user = Self { folder: TempDir::new().unwrap(), variables: Vec::new() };
        fs::create_dir(user.path("project")).unwrap();
        user
    }

    pub fn path(&self, in_home: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(in_home)
    }

    pub fn read(&self, in_home: &str) -> String {
        fs::read_to_string(self.path(in_home)).unwrap_or_else(|error| panic!("{in_home}: {error}"))
    }

    pub fn write(&self, in_home: &str, text: &str) {
        fs::create_dir_all(self.path(in_home).parent().unwrap()).unwrap();
        fs::write(self.path(in_home), text).unwrap();
    }

    /// Runs in `~/project`, with none of this machine's environment.
    pub fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut child = Command::new(PROGRAM)
            .args(arguments.split(' '))
            .env_clear()
            .env("HOME", self.path(""))
            .env("TMPDIR", std::env::temp_dir())
            .envs(self.variables.clone())
            .current_dir(self.path("project"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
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

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
