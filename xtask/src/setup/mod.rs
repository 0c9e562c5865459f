//! Installs what a task lacks. Where all is present, that costs a few file look-ups.

pub mod conda;
pub mod cross;
pub mod system;
mod tools;
mod web;

pub use tools::Tools;
pub use web::WebTools;
