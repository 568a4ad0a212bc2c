pub mod browser;
pub mod call;
pub mod demo;
pub mod extension;
pub mod hub;
pub mod pair;
pub mod serve;
pub mod stop;
