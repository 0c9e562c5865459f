//! Installs what a task lacks. Where all is present, that costs a few file look-ups.

mod tools;

pub use tools::Tools;
