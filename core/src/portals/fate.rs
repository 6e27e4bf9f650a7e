//! Cycle detection for a portal walk: hops find the cycle's length, and a binary search over whole
//! queries finds the length of the tail.

use super::chain::common_multiple;
use super::index::{Portals, Trip};
use super::query::Days;
use crate::base::storage::Storage;
use crate::base::{Error, Fate};

impl<S: Storage> Portals<'_, S> {
    /// How the walk goes on from the end of a trip. It costs two trips for each bit of the lead.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchStart`].
    pub fn fate(&self, trip: Trip) -> Result<Fate, Error> {
        // With days enough to spend, a walker hops until it is on a cycle of some period.
        let onward = self.continuation(trip, u64::MAX)?;
        let mut walker = self.walker(onward)?;
        self.hop_on(&Days, &mut walker);
        let days_to_cycle = u64::MAX - walker.left;
        let lap = self.node(walker.node).days.get();
        let cycle = common_multiple(lap, self.longest_period());

        // A state comes again if the city does after a whole cycle, since the day then does too.
        let city_after = |moves| self.city_after(Trip { moves, ..onward });
        let (mut least, mut most) = (0, days_to_cycle);
        // Most trips end on their cycle, so a lead of 0 is tried first.
        let mut lead = 0;
        while least < most {
            if city_after(lead)? == city_after(lead.wrapping_add(cycle))? {
                most = lead;
            } else {
                least = lead + 1;
            }
            lead = least.midpoint(most);
        }
        Ok(Fate { lead: most, cycle })
    }
}
