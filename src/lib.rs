//! Scoria.
