use std::sync::{Arc, OnceLock};

use axum::{
    Router,
    response::Html,
    routing::{get, post},
};
use tokio::net::TcpListener;

/// A booking form served on loopback. It keeps the first booking, so the demo can show that the click had an effect.
pub struct SampleSite {
    pub url: String,
    booking: Arc<OnceLock<String>>,
}

impl SampleSite {
    pub async fn start() -> std::io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let site = Self { url: format!("http://{}/", listener.local_addr()?), booking: Arc::default() };
        let booking = site.booking.clone();
        let book = async move |form: String| {
            booking.get_or_init(|| form);
        };
        let routes = Router::new().route("/", get(Html(include_str!("site.html")))).route("/bookings", post(book));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(site)
    }

    pub fn booking(&self) -> Option<&String> {
        self.booking.get()
    }
}
