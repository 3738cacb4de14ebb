//! What a bot has to think with.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    time::Instant,
};

use rand::rngs::StdRng;

/// The means for one thought.
pub(crate) struct SearchContext<'a> {
    pub rng: StdRng,
    /// When the answer is due. It may already have passed.
    pub deadline: Instant,
    pub tables: &'a mut SearchTables,
}

/// What one worker keeps between thoughts. Memory grows with the workers, and not with the rooms.
#[derive(Default)]
pub(crate) struct SearchTables(HashMap<TypeId, Box<dyn Any>>);

impl SearchTables {
    /// The table of that type, which is made when it is first asked for.
    pub fn get<T: Default + 'static>(&mut self) -> &mut T {
        let table = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        table.downcast_mut().expect("a table is filed under its own type")
    }
}

#[cfg(test)]
impl SearchTables {
    /// A desk whose chances are fixed, with that many milliseconds to think.
    pub fn context(&mut self, seed: u64, millis: u64) -> SearchContext<'_> {
        let deadline = Instant::now() + std::time::Duration::from_millis(millis);
        SearchContext { rng: rand::SeedableRng::seed_from_u64(seed), deadline, tables: self }
    }
}
