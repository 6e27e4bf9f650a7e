//! Receives the map that a client loads, and builds its index in the arena.
//!
//! A load is a `Load` request, then `Piece`s with the map's numbers, and then a `Build`. If a reply
//! is lost, the client repeats its request, and must get the same reply.

use core::task::Poll;

use super::images::UseMap;
use super::message::{Load, MapInfo, Refusal};
use crate::base::storage::Dynamic;
use crate::base::{Error, Part, arena};
use crate::image::Checksum;
use crate::image::header::Header;
use crate::map::{Holder, Index};

/// Whether a [`Service`](super::Service) builds the maps that clients load: [`Loader`] or
/// [`NoLoader`].
///
/// Use this trait only as a bound. A service takes no other implementation, and the methods are for
/// the service alone, so they may change. Their defaults are those of `NoLoader`.
#[expect(clippy::missing_errors_doc, reason = "each error is the refusal that the client gets")]
pub trait Loads {
    /// The size of the whole arena.
    fn arena_bytes(&self) -> u64 {
        0
    }

    /// Whether a load was accepted, and has not led to a map.
    fn is_unfinished(&self) -> bool {
        false
    }

    /// The loaded map, once it is built.
    fn built(&self) -> Option<MapInfo> {
        None
    }

    /// The words of the arena that no built map takes.
    fn spare(&mut self) -> &mut [u32] {
        &mut []
    }

    /// Calls `use_map` with the built map, if there is one.
    fn lend(&mut self, _use_map: &mut UseMap<'_>) {}

    /// Drops the loaded map, or what has arrived of it.
    fn clear(&mut self) {}

    /// Handles a `Load` request.
    fn begin(&mut self, _load: u32, sizes: Load) -> Result<(), Refusal> {
        // The refusal is that of an empty arena, which every client understands.
        let needed_bytes = arena::bytes(sizes.kind.arena_len(sizes.places, sizes.links));
        Err(Error::ArenaTooSmall { needed_bytes, available_bytes: 0, at_least: false }.into())
    }

    /// Handles a `Piece` request, and returns the count of numbers that have arrived.
    fn take_piece(&mut self, _load: u32, _offset: u32, _numbers: &[u32]) -> Result<u32, Refusal> {
        Err(Refusal::NoSuchLoad)
    }

    /// Takes a step on a `Build` request. The last step returns the map.
    fn build(&mut self, _load: u32, _budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        Poll::Ready(Err(Refusal::NoSuchLoad))
    }
}

/// Stands in place of a [`Loader`], in a service that only serves images.
#[derive(Debug)]
#[non_exhaustive]
pub struct NoLoader;

impl Loads for NoLoader {}

/// The part of a service that builds maps in an arena.
#[derive(Debug)]
pub struct Loader<'a> {
    /// The arena and the map in it. The holder also remembers why a map has failed.
    holder: Holder<&'a mut [u32]>,
    /// The number that the client gave its load.
    load: Option<u32>,
    stage: Stage,
}

/// How far a load has come.
#[derive(Debug)]
enum Stage {
    /// Of the map's `total` numbers, `received` have arrived.
    Receiving { received: u32, total: u32 },
    /// The holder is building the index.
    Building,
    /// The index is built, and its checksum is being computed. That becomes the map's id.
    Checksumming(Checksum),
    /// The index takes the first `len` words of the arena.
    Built { map: MapInfo, len: usize },
    /// The load has failed, because too many numbers came, or too few before the `Build`.
    Miscounted { received: u32, total: u32 },
}

impl<'a> Loader<'a> {
    pub(super) const fn new(arena: &'a mut [u32]) -> Self {
        let stage = Stage::Receiving { received: 0, total: 0 };
        Self { holder: Holder::new(arena), load: None, stage }
    }

    /// Checks that `load` is the current load, and has not failed. A load that has failed gets the
    /// same refusal each time.
    fn check_load(&self, load: u32) -> Result<(), Refusal> {
        if self.load != Some(load) {
            return Err(Refusal::NoSuchLoad);
        }
        if let Stage::Miscounted { received, total } = self.stage {
            return Err(Error::miscount(Part::Numbers, total, received).into());
        }
        match self.holder.lifecycle.error() {
            Some(error) => Err(error.into()),
            None => Ok(()),
        }
    }

    /// Takes a step towards [`Stage::Built`]. A failure shows in the next `check_load`.
    fn advance(&mut self, budget: u32) {
        match &mut self.stage {
            &mut Stage::Receiving { received, total } if received < total => {
                self.stage = Stage::Miscounted { received, total };
            }
            Stage::Receiving { .. } => self.stage = Stage::Building,
            Stage::Building => match self.holder.lifecycle.layout() {
                Some(&layout) => self.stage = Stage::Checksumming(Checksum::of_layout(layout)),
                // The holder has no layout until its build is done.
                None => _ = self.holder.step(budget),
            },
            Stage::Checksumming(checksum) => {
                let Some(layout) = self.holder.lifecycle.layout() else { return };
                let len = layout.plain_len() as usize;
                let words = self.holder.arena.get(..len).unwrap_or_default();
                if let Some(id) = checksum.words_step(words, budget) {
                    let map = MapInfo {
                        kind: layout.kind(),
                        places: layout.places(),
                        links: layout.links(),
                        id,
                    };
                    self.stage = Stage::Built { map, len };
                }
            }
            Stage::Built { .. } | Stage::Miscounted { .. } => {}
        }
    }
}

impl Loads for Loader<'_> {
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
        let taken = if let Stage::Built { len, .. } = self.stage { len } else { 0 };
        self.holder.arena.get_mut(taken..).unwrap_or_default()
    }

    fn lend(&mut self, use_map: &mut UseMap<'_>) {
        let Stage::Built { map, len } = &self.stage else { return };
        let Some(layout) = self.holder.lifecycle.layout() else { return };
        let (words, spare) = self.holder.arena.split_at_mut_checked(*len).unwrap_or_default();
        let words: &[u32] = words;
        // The index is read as if it were a plain image, so both share one copy of the query code.
        let header = Header::plain(layout.with_id(map.id));
        if let Some(body) = &header.body() {
            use_map(&Index::new(header.layout, Dynamic::new(&words, &body.tables)), spare);
        }
    }

    fn clear(&mut self) {
        self.load = None;
        self.stage = Stage::Receiving { received: 0, total: 0 };
    }

    /// A load that is refused here leaves the old map in place. A load with the same number as the
    /// last starts afresh too, since it may come from a new run of the client, with another map.
    #[inline(never)] // Inlined, its locals would stay on the stack under every other request.
    fn begin(&mut self, load: u32, sizes: Load) -> Result<(), Refusal> {
        self.holder.begin_sized(sizes.kind, sizes.places, sizes.links, sizes.start)?;
        // Each place sends the length of its list, and then one number for each link.
        let total = sizes.places.saturating_add(sizes.links);
        self.load = Some(load);
        self.stage = Stage::Receiving { received: 0, total };
        Ok(())
    }

    #[inline(never)] // Inlined, its locals would stay on the stack under every other request.
    fn take_piece(&mut self, load: u32, offset: u32, numbers: &[u32]) -> Result<u32, Refusal> {
        self.check_load(load)?;
        let Stage::Receiving { received, total } = self.stage else {
            return Err(Refusal::NoSuchLoad);
        };
        let end = offset.saturating_add(numbers.len() as u32);
        if offset != received {
            let is_repeat = end == received;
            return if is_repeat { Ok(end) } else { Err(Refusal::OutOfOrder { received }) };
        }
        if end > total {
            self.stage = Stage::Miscounted { received: end, total };
        } else {
            self.stage = Stage::Receiving { received: end, total };
            // The holder keeps its error, and `check_load` reports it.
            _ = self.holder.push(numbers);
        }
        self.check_load(load)?;
        Ok(end)
    }

    #[inline(never)] // Inlined, its locals would stay on the stack under every other request.
    fn build(&mut self, load: u32, budget: u32) -> Poll<Result<MapInfo, Refusal>> {
        self.check_load(load)?;
        self.advance(budget);
        match self.built() {
            Some(map) => Poll::Ready(Ok(map)),
            None => Poll::Pending,
        }
    }
}
