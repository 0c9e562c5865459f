//! From renderers to buckets, and from buckets to the one order that every pass draws from.

mod buckets;
mod candidates;
mod memberships;
mod order;
mod sort_keys;

pub(crate) use buckets::Buckets;
pub use candidates::BatchingMode;
pub(crate) use candidates::{BucketContents, Candidate, LAST_OPAQUE_QUEUE};
pub(crate) use order::{Batch, Order};
pub(crate) use sort_keys::GeometryKey;
