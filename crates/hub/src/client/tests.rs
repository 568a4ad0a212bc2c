//! Tests clients against real hubs that run in this process, each with its own home and port.

use std::{
    net::TcpListener,
    sync::atomic::{AtomicUsize, Ordering},
};

use async_trait::async_trait;
use tabwright_protocol::{ErrorCode, agent::ToolSet};
use tabwright_store::Home;
use tempfile::TempDir;

use super::*;
use crate::{
    election::{HubRecord, Lock, running_hub},
    ports::Ports,
    server::{Options, Server, StartError},
};

#[derive(Clone)]
struct Fixture {
    _folder: Arc<TempDir>,
    home: Home,
    options: Options,
    starts: Arc<AtomicUsize>,
}

#[async_trait]
impl HubStarter for Fixture {
    async fn start(&self) -> Result<(), String> {
        let server = Server::bind(self.home.clone(), self.options.clone()).await.map_err(|error| error.to_string())?;
        self.starts.fetch_add(1, Ordering::Relaxed);
        tokio::spawn(server.run(std::future::pending()));
        Ok(())
    }
}

impl Fixture {
    /// Port 0 means any free port.
    fn new(ports: Ports) -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let (home, options) = (Home::at(folder.path()).unwrap(), Options::new(ports));
        Self { _folder: folder, home, options, starts: Arc::default() }
    }

    fn client(&self, id: &str, major_version: u64) -> HubClient {
        let mut fixture = self.clone();
        let version = Version::new(major_version, 0, 0);
        fixture.options.version = version.clone();
        let finder = HubFinder { home: self.home.clone(), ports: None, version, starter: Box::new(fixture) };
        let identity = AgentIdentity {
            grants: Default::default(),
            id: id.into(),
            name: id.into(),
            tools: ToolSet::All,
            profile: None,
            door: Default::default(),
        };
        HubClient::new(finder, identity, AgentLifetime::WhileConnected)
    }

    fn hub(&self) -> Option<HubRecord> {
        running_hub(&self.home).unwrap()
    }
}

/// Calls an unknown tool, because a hub can answer that without a browser.
async fn call(client: &HubClient) -> ToolResult {
    let caller = Caller::default();
    client.call(ToolCall { tool: "no_such_tool".into(), arguments: Default::default() }, caller).await
}

async fn assert_reaches_hub(client: &HubClient) -> String {
    let result = call(client).await;
    assert_eq!(result.error, Some(ErrorCode::BadArguments), "{}", result.text);
    result.text
}

#[tokio::test]
async fn twenty_agents_start_one_hub() {
    let fixture = Fixture::new(Ports::only(0));
    let clients: Vec<_> = (0..20).map(|n| fixture.client(&n.to_string(), 1)).collect();
    futures_util::future::join_all(clients.iter().map(assert_reaches_hub)).await;
    assert_eq!(fixture.starts.load(Ordering::Relaxed), 1);
    let second = Server::bind(fixture.home.clone(), fixture.options.clone()).await;
    assert!(matches!(second, Err(StartError::AlreadyRunning(Some(_)))));
}

#[tokio::test]
async fn a_port_that_another_program_holds_is_skipped() {
    let other_program = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = other_program.local_addr().unwrap().port();

    let refusal = call(&Fixture::new(Ports::only(taken)).client("a", 1)).await;
    assert!(refusal.text.starts_with(&format!("[no_hub] Another program holds port {taken}.")), "{}", refusal.text);

    let fixture = Fixture::new(format!("{taken}-{}", taken + 9).parse().unwrap());
    assert_reaches_hub(&fixture.client("a", 1)).await;
    assert!(fixture.hub().unwrap().port > taken);
}

#[tokio::test]
async fn a_hub_on_another_port_than_the_chosen_one_is_an_error() {
    let fixture = Fixture::new(Ports::only(0));
    assert_reaches_hub(&fixture.client("a", 1)).await;
    let mut client = fixture.client("b", 1);
    client.finder.ports = Some(Ports::only(fixture.hub().unwrap().port ^ 1));
    assert!(call(&client).await.text.starts_with("[no_hub] Tabwright's hub is running on port"));
}

#[tokio::test]
async fn a_hub_ends_once_nobody_is_left() {
    let mut fixture = Fixture::new(Ports::only(0));
    fixture.options.idle_timeout = Duration::from_millis(500);
    let client = fixture.client("a", 1);
    assert_reaches_hub(&client).await;
    assert!(
        Lock::Hub.acquire(&fixture.home, Duration::from_secs(1)).await.unwrap().is_none(),
        "it ended under an agent"
    );
    drop(client);
    assert!(Lock::Hub.acquire(&fixture.home, Duration::from_secs(10)).await.unwrap().is_some());
}

#[tokio::test]
async fn a_newer_agent_replaces_an_idle_hub_and_the_older_agent_is_told_once() {
    let fixture = Fixture::new(Ports::only(0));
    let (old, new) = (fixture.client("old", 1), fixture.client("new", 2));
    old.warm_up().await;
    assert!(!assert_reaches_hub(&new).await.contains("note:"));
    assert_eq!(fixture.hub().unwrap().version.major, 2);
    assert!(assert_reaches_hub(&old).await.contains("this is Tabwright 1.0.0, but its hub is 2.0.0"));
    assert!(!assert_reaches_hub(&old).await.contains("note:"));
}

#[tokio::test]
async fn a_busy_hub_is_not_replaced() {
    let fixture = Fixture::new(Ports::only(0));
    let (old, new) = (fixture.client("old", 1), fixture.client("new", 2));
    assert_reaches_hub(&old).await;
    assert!(assert_reaches_hub(&new).await.ends_with("The hub will be replaced once it is idle."));
    assert_eq!(fixture.hub().unwrap().version.major, 1);
}

#[tokio::test]
async fn stopping_ends_the_hub_and_the_next_call_starts_another() {
    let fixture = Fixture::new(Ports::only(0));
    assert!(stop_hub(&fixture.home).await.unwrap().is_none());
    let client = fixture.client("a", 1);
    assert_reaches_hub(&client).await;
    assert!(stop_hub(&fixture.home).await.unwrap().is_some());
    assert!(fixture.hub().is_none());
    assert_reaches_hub(&client).await;
    assert_eq!(fixture.starts.load(Ordering::Relaxed), 2);
}
