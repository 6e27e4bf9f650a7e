//! The options of a build, for the builders that take a map of either kind.

use crate::base::Cores;
use crate::maze::OneWay;
use crate::portals::AnyPeriods;

/// What a caller has asked of a build. `None` leaves an option as it was, and each kind of map
/// ignores the options of the other.
#[derive(Clone, Copy, Default)]
pub(crate) struct BuildOptions {
    /// The room in which a maze's walk starts.
    pub(crate) start: Option<u32>,
    pub(crate) any_periods: Option<AnyPeriods>,
    pub(crate) one_way: Option<OneWay>,
    pub(crate) cores: Option<Cores>,
}
