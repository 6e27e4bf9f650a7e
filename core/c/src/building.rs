//! What a builder and a parser share: both work in a leased arena, and leave an index there.

use farwalk_core::Index as CoreIndex;

use crate::arena::Lease;
use crate::fault::Fault;
use crate::handle::{self, Handle};
use crate::index::Index;
use crate::origin::Origin;
use crate::pointers::status;
use crate::status::{FARWALK_ERR_NOT_READY, FARWALK_ERR_NULL, FARWALK_PENDING, Status};

/// The state of a builder or a parser.
pub(crate) struct Building<W> {
    pub(crate) lease: Lease,
    /// The core's own builder or parser, which has the arena's words.
    pub(crate) work: W,
}

/// A finished index, with the lease of the arena that it lies in.
type Built = (CoreIndex<'static>, Lease);

/// Changes the work of a builder or a parser. The handle fails if `change` does, or if its arena
/// has been begun again.
pub(crate) fn update<W, T: Handle<State = Building<W>>>(
    builder: Option<&mut T>,
    change: impl FnOnce(&mut W) -> Result<(), Fault>,
) -> Status {
    status(handle::update_or_fail(builder, |building| {
        building.lease.check()?;
        change(&mut building.work)
    }))
}

/// Takes a step of a build, and leaves `index` as the build is: unfinished, failed or ready.
/// The closure `step` returns the core's index, or `None` while that is unfinished.
pub(crate) fn step<W, T: Handle<State = Building<W>>>(
    mut builder: Option<&mut T>,
    index: Option<&mut Index>,
    step: impl FnOnce(&mut W) -> Result<Option<CoreIndex<'static>>, Fault>,
) -> Status {
    let Some(index) = index else { return FARWALK_ERR_NULL };
    let outcome = handle::update_or_fail(builder.as_deref_mut(), |Building { lease, work }| {
        lease.check()?;
        let Some(built) = step(work)? else { return Ok(None) };
        let digest = built.id() ^ built.kind() as u32;
        lease.restamp(digest);
        Ok(Some((built, *lease)))
    });
    set_index(index, &outcome, builder.as_deref())
}

/// Sets `index` up from the outcome of a step, and returns the status of that step.
fn set_index(
    index: &mut Index,
    outcome: &Result<Option<Built>, Status>,
    builder: Option<&impl Handle>,
) -> Status {
    let status = handle::init(Some(index), || match outcome {
        Ok(Some((built, lease))) => {
            Ok(Origin::Built { index: built.to_any_width(), lease: *lease })
        }
        Ok(None) => Err(FARWALK_ERR_NOT_READY.into()),
        Err(_) => Err(handle::fault(builder)),
    });
    if let Ok(None) = outcome { FARWALK_PENDING } else { status }
}
