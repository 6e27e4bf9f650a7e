//! Takes in the map that a client loads, and builds it.

use core::task::Poll;

use super::images::Ask;
use super::message::{Load, MapInfo, Refusal};
use crate::base::storage::Dynamic;
use crate::base::{Error, Part, arena};
use crate::image::Checksum;
use crate::image::header::Header;
use crate::map::{Holder, Index};

/// Whether a [`Service`](super::Service) builds the maps that clients load: [`Loader`] or
/// [`NoLoader`].
#[expect(private_bounds, reason = "it is sealed")]
pub trait Loads: Loading {}

/// The defaults are those of a service that builds nothing.
pub(super) trait Loading {
    fn arena_bytes(&self) -> u64 {
        0
    }

    /// Whether a load was accepted, and has not led to a map.
    fn is_unfinished(&self) -> bool {
        false
    }

    fn built(&self) -> Option<MapInfo> {
        None
    }

    /// What a built map leaves of the arena.
    fn spare(&mut self) -> &mut [u32] {
        &mut []
    }

    /// Lends the built map, if there is one.
    fn lend(&mut self, _: &mut Ask<'_>) {}

    fn clear(&mut self) {}

    /// Every client understands a refusal for an arena that is too small.
    fn begin(&mut self, _load: u32, sizes: Load) -> Result<(), Refusal> {
        let needed_bytes = arena::bytes(sizes.kind.arena_len(sizes.places, sizes.links));
        Err(Error::ArenaTooSmall { needed_bytes, available_bytes: 0, at_least: false }.into())
    }

    /// Gives the count of numbers that have arrived.
    fn take_piece(&mut self, _load: u32, _offset: u32, _: &[u32]) -> Result<u32, Refusal> {
        Err(Refusal::NoSuchLoad)
    }

    fn build(&mut self, _load: u32, _budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        Poll::Ready(Err(Refusal::NoSuchLoad))
    }
}

/// The part of a service that builds maps in an arena.
#[derive(Debug)]
pub struct Loader<'a> {
    holder: Holder<&'a mut [u32]>,
    /// The number that the client gave its load.
    load: Option<u32>,
    stage: Stage,
}

/// What the protocol adds to the life of the holder's map.
#[derive(Debug)]
enum Stage {
    Counting {
        received: u32,
        total: u32,
    },
    Building,
    /// The map's id is being worked out.
    Naming(Checksum),
    /// Its index takes the first `len` words of the arena.
    Built {
        map: MapInfo,
        len: usize,
    },
    /// Too many numbers came, or too few before the build.
    Miscounted {
        received: u32,
        total: u32,
    },
}

impl<'a> Loader<'a> {
    pub(super) const fn new(arena: &'a mut [u32]) -> Self {
        let stage = Stage::Counting { received: 0, total: 0 };
        Self { holder: Holder::new(arena), load: None, stage }
    }

    /// Refuses every request that does not belong to a sound load, each time in the same words.
    #[inline(never)]
    fn expect(&self, load: u32) -> Result<(), Refusal> {
        if self.load != Some(load) {
            return Err(Refusal::NoSuchLoad);
        }
        if let Stage::Miscounted { received, total } = self.stage {
            return Err(Error::miscount(Part::Numbers, total, received).into());
        }
        self.holder.lifecycle.error().map_or(Ok(()), |error| Err(error.into()))
    }

    /// Takes a step towards `Stage::Built`.
    fn advance(&mut self, budget: u32) {
        match (&mut self.stage, self.holder.lifecycle.layout()) {
            (&mut Stage::Counting { received, total }, _) if received < total => {
                self.stage = Stage::Miscounted { received, total };
            }
            (Stage::Counting { .. }, _) => self.stage = Stage::Building,
            // The holder keeps its error.
            (Stage::Building, None) => drop(self.holder.step(budget)),
            (Stage::Building, Some(&layout)) => {
                self.stage = Stage::Naming(Checksum::of_layout(layout))
            }
            (Stage::Naming(checksum), Some(layout)) => {
                let len = layout.plain_len() as usize;
                let words = self.holder.arena.get(..len).unwrap_or_default();
                if let Some(id) = checksum.words_step(words, budget) {
                    let (kind, places, links) = (layout.kind(), layout.places(), layout.links());
                    self.stage = Stage::Built { map: MapInfo { kind, places, links, id }, len };
                }
            }
            _ => {}
        }
    }
}

impl Loads for Loader<'_> {}

impl Loading for Loader<'_> {
    fn arena_bytes(&self) -> u64 {
        arena::bytes(self.holder.arena.len())
    }

    fn is_unfinished(&self) -> bool {
        self.load.is_some() && self.built().is_none()
    }

    fn built(&self) -> Option<MapInfo> {
        if let Stage::Built { map, .. } = self.stage { Some(map) } else { None }
    }

    fn spare(&mut self) -> &mut [u32] {
        let len = if let Stage::Built { len, .. } = self.stage { len } else { 0 };
        self.holder.arena.get_mut(len..).unwrap_or_default()
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn lend(&mut self, ask: &mut Ask<'_>) {
        if let (Stage::Built { map, len }, Some(layout)) =
            (&self.stage, self.holder.lifecycle.layout())
        {
            let header = Header::plain(layout.with_id(map.id));
            let (front, spare) = self.holder.arena.split_at_mut_checked(*len).unwrap_or_default();
            if let (Some(body), front) = (&header.body(), &*front) {
                ask(&Index::new(header.layout, Dynamic::new(&front, &body.tables)), spare);
            }
        }
    }

    fn clear(&mut self) {
        (self.load, self.stage) = (None, Stage::Counting { received: 0, total: 0 });
    }

    /// A load that is refused here leaves the old map in place. One with the number of the last
    /// starts afresh too: it may come from a new run of the same client, with another map.
    #[inline(never)] // Its locals leave the stack with it.
    fn begin(&mut self, load: u32, sizes: Load) -> Result<(), Refusal> {
        self.holder.begin_sized(sizes.kind, sizes.places, sizes.links, sizes.start)?;
        let total = sizes.places.saturating_add(sizes.links);
        (self.load, self.stage) = (Some(load), Stage::Counting { received: 0, total });
        Ok(())
    }

    #[inline(never)] // Its locals leave the stack with it.
    fn take_piece(&mut self, load: u32, offset: u32, numbers: &[u32]) -> Result<u32, Refusal> {
        self.expect(load)?;
        let Stage::Counting { received, total } = self.stage else {
            return Err(Refusal::NoSuchLoad);
        };
        let end = offset.saturating_add(numbers.len() as u32);
        if offset == received && end > total {
            self.stage = Stage::Miscounted { received: end, total };
        } else if offset == received {
            self.stage = Stage::Counting { received: end, total };
            // The holder keeps its error.
            let _ = self.holder.push(numbers);
        } else if end != received {
            return Err(Refusal::OutOfOrder { received });
        }
        self.expect(load).map(|()| end)
    }

    #[inline(never)] // As above.
    fn build(&mut self, load: u32, budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        self.expect(load)?;
        self.advance(budget);
        // If that step failed, the next says so.
        self.built().map_or(Poll::Pending, |map| Poll::Ready(Ok(map)))
    }
}

/// In place of a [`Loader`], in a service that only serves images.
#[derive(Debug)]
#[non_exhaustive]
pub struct NoLoader;

impl Loads for NoLoader {}

impl Loading for NoLoader {}
