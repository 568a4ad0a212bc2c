//! The hub as a background process.

use std::{fs, io, sync::mpsc, thread, time::Duration};

use crate::user::{User, assert_has, program};

/// Fails if some process keeps the pipe's other end open.
pub fn read_to_end(pipe: impl io::Read + Send + 'static) -> String {
    let (sender, text) = mpsc::channel();
    thread::spawn(move || sender.send(io::read_to_string(pipe).unwrap()));
    text.recv_timeout(Duration::from_secs(30)).expect("the pipe is still open")
}

#[test]
fn the_output_of_a_call_ends_while_the_hub_that_it_started_runs_on() {
    let user = User::with_hub();
    let mut call = user.start("call done");
    let output = read_to_end(call.stdout.take().unwrap());
    assert!(call.wait().unwrap().success(), "{output}");
    assert!(user.hub().is_some());
    assert_has(&user.succeeds("stop"), "Stopped the hub");
    assert_eq!(user.hub(), None);
}

#[test]
fn setup_registers_a_copy_of_a_cached_program_and_updates_it_while_it_runs() {
    let mut user = User::with_hub();
    let name = format!("tabwright{}", std::env::consts::EXE_SUFFIX);
    let cache = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (cached, copy) = (cache.path().join("node_modules").join(&name), user.path(".tabwright/bin").join(&name));
    fs::create_dir(cached.parent().unwrap()).unwrap();
    fs::hard_link(program(), &cached).unwrap();
    let set_up = |user: &mut User| {
        user.program = cached.clone();
        user.succeeds("setup --yes --client cursor");
        user.program = copy.clone();
    };
    // Each server ends with its input.
    let servers = [(); 3].map(|()| {
        set_up(&mut user);
        user.start("--tools tabs")
    });
    for server in servers {
        assert!(server.wait_with_output().is_ok());
    }
    set_up(&mut user);
    assert_eq!(fs::read_dir(copy.parent().unwrap()).unwrap().count(), 1);

    drop(cache);
    assert_has(&user.read(".cursor/mcp.json"), &serde_json::to_string(&copy).unwrap());
    user.succeeds("call done");
}
