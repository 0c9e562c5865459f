//! Shared ownership of a context's resources.
//!
//! A resource is an `Arc<CountedResource>`: whatever refers to it holds a clone. Dropping the last clone only notes the
//! release, so it is safe on any thread at any time. The context frees the resource when it next collects.

use std::sync::{Arc, Mutex};

use super::{Handle, IndexPool, Kind, Result, ensure, fail, lock};

/// Context indices go round, so that each is reused as late as possible.
static CONTEXT_INDICES: Mutex<ContextIndices> = Mutex::new(ContextIndices { all: [(false, 0); _], next: 0 });

struct ContextIndices {
    /// Whether each is taken, and how many owners have left it.
    all: [(bool, u32); Handle::CONTEXTS as usize],
    next: u32,
}

/// A context's identity, and the register of its resources' indices.
pub(crate) struct Owner {
    /// What its handles carry.
    pub number: u32,
    register: Mutex<Register>,
}

#[derive(Default)]
struct Register {
    indices: [IndexPool; Kind::Readback as usize + 1],
    released: Vec<(Kind, u32)>,
}

impl Owner {
    pub fn new() -> Result<Arc<Self>> {
        let ContextIndices { all, next } = &mut *lock(&CONTEXT_INDICES);
        let mut indices = (*next..*next + Handle::CONTEXTS).map(|context_index| context_index % Handle::CONTEXTS);
        let Some(context_index) = indices.find(|&context_index| !all[context_index as usize].0) else {
            fail!(LimitExceeded, "at most {} contexts can exist", Handle::CONTEXTS);
        };
        let (is_taken, earlier) = &mut all[context_index as usize];
        (*is_taken, *next) = (true, context_index + 1);
        Ok(Arc::new(Self { number: Handle::owner_number(context_index, *earlier), register: Mutex::default() }))
    }

    /// Hands each released resource to `free`, which may release more, and then lets its index be reused.
    pub fn collect(&self, mut free: impl FnMut(Kind, u32)) {
        loop {
            let Some((kind, index)) = lock(&self.register).released.pop() else { return };
            free(kind, index);
            lock(&self.register).indices[kind as usize].give(index);
        }
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let context_index = &mut lock(&CONTEXT_INDICES).all[Handle::context_index_of(self.number) as usize];
        *context_index = (false, context_index.1.wrapping_add(1));
    }
}

/// A claim on one index of one kind, with the facts about the resource that never change.
pub(crate) struct CountedResource<T> {
    pub owner: Arc<Owner>,
    kind: Kind,
    pub index: u32,
    pub info: T,
}

impl<T> CountedResource<T> {
    pub fn new(owner: &Arc<Owner>, kind: Kind, info: T) -> Arc<Self> {
        let index = lock(&owner.register).indices[kind as usize].take();
        Arc::new(Self { owner: owner.clone(), kind, index, info })
    }

    pub fn place(&self) -> (u32, u32) {
        (self.index, self.owner.number)
    }

    pub fn expect_owner(&self, owner: &Owner) -> Result<()> {
        ensure!(self.owner.number == owner.number, InvalidHandle, "the {} belongs to another context", self.kind);
        Ok(())
    }
}

impl<T> Drop for CountedResource<T> {
    fn drop(&mut self) {
        lock(&self.owner.register).released.push((self.kind, self.index));
    }
}

/// Declares a public, cheaply cloned resource type over a `CountedResource`. `$info` has a `name` field.
macro_rules! resource {
    ($(#[$doc:meta])* $name:ident($info:ty)) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name(std::sync::Arc<$crate::base::CountedResource<$info>>);

        impl $name {
            pub(crate) fn new(owner: &std::sync::Arc<$crate::base::Owner>, info: $info) -> Self {
                Self($crate::base::CountedResource::new(owner, $crate::base::Kind::$name, info))
            }

            pub(crate) fn index(&self) -> u32 {
                self.0.index
            }

            pub(crate) fn info(&self) -> &$info {
                &self.0.info
            }

            pub(crate) fn expect_owner(&self, owner: &$crate::base::Owner) -> $crate::base::Result<()> {
                self.0.expect_owner(owner)
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                std::sync::Arc::ptr_eq(&self.0, &other.0)
            }
        }

        impl Eq for $name {}

        /// An arbitrary order, which holds for as long as both live.
        impl Ord for $name {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.0.place().cmp(&other.0.place())
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        /// Shows the kind and the name, as error messages do.
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(f, "{} {:?}", $crate::base::Kind::$name, self.info().name)
            }
        }
    };
}

pub(crate) use resource;
