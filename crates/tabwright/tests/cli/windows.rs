//! What only Windows has: inherited handles, job objects, files that cannot be replaced, and Store apps.
#![allow(unsafe_code)]

use std::{
    fs,
    io::{self, Write},
    os::windows::{fs::OpenOptionsExt, io::AsRawHandle},
};

use crate::{
    hub::read_to_end,
    user::{User, assert_has},
};

const HANDLE_FLAG_INHERIT: u32 = 1;
const FILE_SHARE_READ: u32 = 1;
const JOB_OBJECT_EXTENDED_LIMIT_INFORMATION: u32 = 9;
const JOB_OBJECT_LIMIT_BREAKAWAY_OK: u32 = 0x800;

#[repr(C)]
#[derive(Default)]
struct JobLimits {
    times: [u64; 2],
    flags: u32,
    others: [u64; 15],
}

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn SetHandleInformation(handle: usize, mask: u32, flags: u32) -> i32;
    safe fn CreateJobObjectW(attributes: Option<&()>, name: Option<&()>) -> usize;
    fn SetInformationJobObject(job: usize, class: u32, limits: &JobLimits, bytes: u32) -> i32;
    safe fn AssignProcessToJobObject(job: usize, process: usize) -> i32;
    safe fn TerminateJobObject(job: usize, exit_code: u32) -> i32;
}

/// Starts the hub from a call in a job object, and then ends that job as a client does. Returns the hub's process id.
fn start_hub_in_job_and_end_it(user: &User, flags: u32) -> Option<u64> {
    let (job, limits) = (CreateJobObjectW(None, None), JobLimits { flags, ..JobLimits::default() });
    let bytes = size_of_val(&limits) as u32;
    // SAFETY: `limits` has the layout of that class of information, and the size given.
    assert_ne!(unsafe { SetInformationJobObject(job, JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, &limits, bytes) }, 0);
    // The call waits for its arguments, so it is in the job before it starts the hub.
    let mut call = user.start("call done -");
    assert_ne!(AssignProcessToJobObject(job, call.as_raw_handle() as usize), 0);
    call.stdin.take().unwrap().write_all(b"{}").unwrap();
    assert!(call.wait().unwrap().success());
    let hub = user.hub();
    assert!(hub.is_some());
    assert_ne!(TerminateJobObject(job, 1), 0);
    hub
}

#[test]
fn the_hub_leaves_a_job_that_allows_it() {
    let user = User::with_hub();
    assert_eq!(start_hub_in_job_and_end_it(&user, JOB_OBJECT_LIMIT_BREAKAWAY_OK), user.hub());
}

#[test]
fn a_hub_that_ends_with_its_job_is_replaced_by_the_next_call() {
    let user = User::with_hub();
    start_hub_in_job_and_end_it(&user, 0);
    assert_eq!(user.hub(), None);
    user.succeeds("call done");
}

#[test]
fn the_hub_keeps_no_pipe_that_a_launcher_passed_on() {
    let user = User::with_hub();
    let (reader, writer) = io::pipe().unwrap();
    assert_ne!(SetHandleInformation(writer.as_raw_handle() as usize, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT), 0);
    let mut call = user.start("call done");
    drop(writer);
    assert!(call.wait().unwrap().success());
    read_to_end(reader);
    assert!(user.hub().is_some());
}

#[test]
fn a_file_that_stays_open_elsewhere_is_reported_and_kept() {
    let user = User::new();
    user.write(".cursor/mcp.json", "{}");
    let open = fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(user.path(".cursor/mcp.json"));
    assert_has(&user.fails("setup --yes --client cursor --skip skill"), "was left alone");
    drop(open);
    assert_eq!(user.read(".cursor/mcp.json"), "{}");
    assert_eq!(fs::read_dir(user.path(".cursor")).unwrap().count(), 1);
}

#[test]
fn claude_desktop_from_the_store_gets_the_file_that_it_reads() {
    const PRIVATE: &str = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude";
    for (usual_text, folder) in [(None, PRIVATE), (Some("{}"), "AppData/Roaming/Claude")] {
        let user = User::new();
        fs::create_dir_all(user.path(PRIVATE)).unwrap();
        usual_text.inspect(|text| user.write(&format!("{folder}/claude_desktop_config.json"), text));
        user.succeeds("setup --yes --client claude-desktop");
        assert_has(&user.read(&format!("{folder}/claude_desktop_config.json")), "tabwright.exe");
        assert_eq!(user.path(PRIVATE).join("claude_desktop_config.json").exists(), folder == PRIVATE);
    }
}

#[test]
fn claude_codes_deny_rules_cover_powershell_and_a_home_on_a_drive() {
    let (mut user, elsewhere) = (User::new(), User::new());
    let home = elsewhere.path("state").display().to_string();
    let posix = format!("//{}{}", home[..1].to_lowercase(), home[2..].replace('\\', "/"));
    user.variables.push(("TABWRIGHT_HOME", home));
    user.succeeds("setup --yes --client claude-code");
    let rules = user.read(".claude/settings.json");
    assert_has(&rules, "PowerShell(*tabwright.exe* sites*)");
    assert_has(&rules, &format!("Edit({posix}/config.toml)"));
}
