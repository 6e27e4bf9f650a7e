//! A ticket lock: threads use a value one at a time, in the order of their numbered turns.

use std::sync::{Condvar, Mutex, MutexGuard};

use super::cores;

pub struct Turns<T> {
    state: Mutex<State<T>>,
    turn_ended: Condvar,
}

struct State<T> {
    /// The turn that may use the value now. Turns count from 0.
    current_turn: u64,
    value: T,
}

impl<T> Turns<T> {
    pub fn new(value: T) -> Self {
        Self { state: Mutex::new(State { current_turn: 0, value }), turn_ended: Condvar::new() }
    }

    /// Waits until all turns before this one have ended, and then calls `act`.
    pub fn take<R>(&self, turn: u64, act: impl FnOnce(&mut T) -> R) -> R {
        let mut state = self.wait_for(turn);
        let outcome = act(&mut state.value);
        state.current_turn += 1;
        drop(state);
        self.turn_ended.notify_all();
        outcome
    }

    pub fn into_inner(self) -> T {
        self.state.into_inner().expect("no thread panics").value
    }

    fn wait_for(&self, turn: u64) -> MutexGuard<'_, State<T>> {
        let if_due = || self.state.try_lock().ok().filter(|state| state.current_turn == turn);
        cores::spin(if_due).unwrap_or_else(|| {
            let state = cores::lock(&self.state);
            let state = self.turn_ended.wait_while(state, |state| state.current_turn != turn);
            state.expect("no thread panics")
        })
    }
}
