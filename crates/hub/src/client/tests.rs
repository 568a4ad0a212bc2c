//! Links against real hubs in this process, of chosen versions and on ports of their own.

use std::{
    net::TcpListener,
    sync::atomic::{AtomicUsize, Ordering},
};

use tabwright_protocol::{ErrorCode, agent::ToolSet};
use tempfile::TempDir;

use super::*;
use crate::server::{Options, Server, StartError};

#[derive(Clone)]
struct World {
    _folder: Arc<TempDir>,
    home: Home,
    options: Options,
    starts: Arc<AtomicUsize>,
}

#[async_trait]
impl HubStarter for World {
    async fn start(&self) -> Result<(), String> {
        let server = Server::bind(self.home.clone(), self.options.clone()).await.map_err(|error| error.to_string())?;
        self.starts.fetch_add(1, Ordering::Relaxed);
        tokio::spawn(server.run(std::future::pending()));
        Ok(())
    }
}

impl World {
    /// Port 0 is any free one.
    fn new(ports: Ports) -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        let (home, options) = (Home::at(folder.path()).unwrap(), Options::new(ports));
        Self { _folder: folder, home, options, starts: Arc::default() }
    }

    fn link(&self, id: &str, major_version: u64) -> Link {
        let mut world = self.clone();
        let version = Version::new(major_version, 0, 0);
        world.options.version = version.clone();
        let finder = HubFinder { home: self.home.clone(), ports: None, version, starter: Box::new(world) };
        let identity = AgentIdentity {
            id: id.into(),
            name: id.into(),
            tools: ToolSet::All,
            profile: None,
            door: Default::default(),
        };
        Link::new(finder, identity, AgentLifetime::WhileConnected)
    }

    fn hub(&self) -> Option<HubRecord> {
        running_hub(&self.home).unwrap()
    }
}

/// A hub answers this with no browser.
async fn call(link: &Link) -> ToolResult {
    let caller = Caller::default();
    link.call(ToolCall { tool: "no_such_tool".into(), arguments: Default::default() }, caller).await
}

async fn assert_reaches_hub(link: &Link) -> String {
    let result = call(link).await;
    assert_eq!(result.error, Some(ErrorCode::BadArguments), "{}", result.text);
    result.text
}

#[tokio::test]
async fn twenty_agents_start_one_hub() {
    let world = World::new(Ports::only(0));
    let links: Vec<_> = (0..20).map(|n| world.link(&n.to_string(), 1)).collect();
    futures_util::future::join_all(links.iter().map(assert_reaches_hub)).await;
    assert_eq!(world.starts.load(Ordering::Relaxed), 1);
    let second = Server::bind(world.home.clone(), world.options.clone()).await;
    assert!(matches!(second, Err(StartError::AlreadyRunning(Some(_)))));
}

#[tokio::test]
async fn a_stranger_keeps_its_port() {
    let stranger = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = stranger.local_addr().unwrap().port();

    let refusal = call(&World::new(Ports::only(taken)).link("a", 1)).await;
    assert!(refusal.text.starts_with(&format!("[no_hub] Another program holds port {taken}.")), "{}", refusal.text);

    let world = World::new(format!("{taken}-{}", taken + 9).parse().unwrap());
    assert_reaches_hub(&world.link("a", 1)).await;
    assert!(world.hub().unwrap().port > taken);
}

#[tokio::test]
async fn a_hub_on_another_port_than_the_chosen_one_is_an_error() {
    let world = World::new(Ports::only(0));
    assert_reaches_hub(&world.link("a", 1)).await;
    let mut link = world.link("b", 1);
    link.finder.ports = Some(Ports::only(world.hub().unwrap().port ^ 1));
    assert!(call(&link).await.text.starts_with("[no_hub] Tabwright's hub is running on port"));
}

#[tokio::test]
async fn a_hub_ends_once_nobody_is_left() {
    let mut world = World::new(Ports::only(0));
    world.options.idle_exit = Duration::from_millis(500);
    let link = world.link("a", 1);
    assert_reaches_hub(&link).await;
    assert!(Lock::Hub.take(&world.home, Duration::from_secs(1)).await.unwrap().is_none(), "it ended under an agent");
    drop(link);
    assert!(Lock::Hub.take(&world.home, LOCK_PATIENCE).await.unwrap().is_some());
}

#[tokio::test]
async fn a_newer_agent_replaces_an_idle_hub_and_the_older_agent_is_told_once() {
    let world = World::new(Ports::only(0));
    let (old, new) = (world.link("old", 1), world.link("new", 2));
    old.warm_up().await;
    assert!(!assert_reaches_hub(&new).await.contains("note:"));
    assert_eq!(world.hub().unwrap().version.major, 2);
    assert!(assert_reaches_hub(&old).await.contains("this is Tabwright 1.0.0, but its hub is 2.0.0"));
    assert!(!assert_reaches_hub(&old).await.contains("note:"));
}

#[tokio::test]
async fn a_hub_at_work_is_not_replaced() {
    let world = World::new(Ports::only(0));
    let (old, new) = (world.link("old", 1), world.link("new", 2));
    assert_reaches_hub(&old).await;
    assert!(assert_reaches_hub(&new).await.ends_with("The hub will be replaced once it is idle."));
    assert_eq!(world.hub().unwrap().version.major, 1);
}

#[tokio::test]
async fn stopping_ends_the_hub_and_the_next_call_starts_another() {
    let world = World::new(Ports::only(0));
    assert!(stop_hub(&world.home).await.unwrap().is_none());
    let link = world.link("a", 1);
    assert_reaches_hub(&link).await;
    assert!(stop_hub(&world.home).await.unwrap().is_some());
    assert!(world.hub().is_none());
    assert_reaches_hub(&link).await;
    assert_eq!(world.starts.load(Ordering::Relaxed), 2);
}
