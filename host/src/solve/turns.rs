//! A value that threads use in a set order.

use std::sync::{Condvar, Mutex};

use super::cores;

pub struct Turns<T> {
    /// With the number of the turn that comes next.
    state: Mutex<(u64, T)>,
    next_turn: Condvar,
}

impl<T> Turns<T> {
    pub fn new(value: T) -> Self {
        Self { state: Mutex::new((0, value)), next_turn: Condvar::new() }
    }

    /// Waits until all turns before this one have ended, and then calls `act`.
    pub fn take<R>(&self, turn: u64, act: impl FnOnce(&mut T) -> R) -> R {
        let state = cores::spin(|| self.state.try_lock().ok().filter(|state| state.0 == turn));
        let state = state.unwrap_or_else(|| cores::lock(&self.state));
        let state = self.next_turn.wait_while(state, |state| state.0 != turn);
        let mut state = state.expect("no thread panics");
        let outcome = act(&mut state.1);
        state.0 += 1;
        drop(state);
        self.next_turn.notify_all();
        outcome
    }

    pub fn into_inner(self) -> T {
        self.state.into_inner().expect("no thread panics").1
    }
}
