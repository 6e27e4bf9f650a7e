//! `farwalk_parser`, which builds a map from text.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use farwalk_core::Index as CoreIndex;
use farwalk_core::text::MapParser;

use crate::arena::{Lease, stamp_of};
use crate::building::{self, Building};
use crate::fault::Fault;
use crate::handle::{self, Handle};
use crate::index::{Index, Kind, core_kind};
use crate::pointers::{array, write_output};
use crate::status::{FARWALK_ERR_INVALID, FARWALK_ERR_NULL, Status};

/// A map that is arriving as text, or being built. After any error it has failed, so it is enough
/// to check the last step.
#[repr(C)]
pub struct Parser {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 158],
}

impl Handle for Parser {
    type State = Building<Parsing>;
    const TAG: [u8; 4] = *b"fwPS";
}

/// `MapParser::finish` consumes the parser and returns the index, so one of the two is set.
pub(crate) struct Parsing {
    parser: Option<MapParser<'static>>,
    index: Option<CoreIndex<'static>>,
}

/// Begins a map's text, in an arena of `arena_size` bytes. The text is what the `farwalk` program
/// reads: the numbers of places and of queries, and then the numbers of farwalk_builder_push.
/// The header and each list must have a line to themselves, unless the whole map is on the header's
/// line, or every line has one number. Lines with no digit above the header are titles, and are
/// skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_parser_begin(
    parser: Option<&mut Parser>,
    kind: Kind,
    arena: *mut u32,
    arena_size: usize,
) -> Status {
    let stamp = stamp_of(parser.as_deref());
    handle::init(parser, || {
        // SAFETY: the header's rules.
        let (lease, words) = unsafe { Lease::take(arena, arena_size, stamp) }?;
        let parser = MapParser::new(core_kind(kind)?, words);
        Ok(Building { lease, work: Parsing { parser: Some(parser), index: None } })
    })
}

/// Starts a maze's walk in another room, as farwalk_builder_start_at does. If there is no such
/// room, the next push or step says so.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_start_at(parser: Option<&mut Parser>, room: u32) -> Status {
    building::update(parser, |state| state.configure(|parser| parser.start_at(room)))
}

/// Also accepts periods that do not divide each other, as farwalk_builder_any_periods does.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_any_periods(
    parser: Option<&mut Parser>,
    max_slots: u32,
) -> Status {
    building::update(parser, |state| state.configure(|parser| parser.any_periods(max_slots)))
}

/// Also accepts mazes with one-way corridors, as farwalk_builder_one_way does.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_one_way(parser: Option<&mut Parser>, max_exits: u32) -> Status {
    building::update(parser, |state| state.configure(|parser| parser.one_way(max_exits)))
}

/// Also accepts lists that are wrapped over several lines, or joined on one. A missing or extra
/// number may then make another map.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_any_layout(parser: Option<&mut Parser>) -> Status {
    building::update(parser, |state| state.configure(MapParser::any_layout))
}

/// Adds the next `size` bytes of the text, which may be cut anywhere. `*taken` is all of them,
/// unless the announced queries begin among them: those are left to the caller. If none are
/// announced, only white space and comments may follow the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_parser_push(
    parser: Option<&mut Parser>,
    text: *const c_char,
    size: usize,
    taken: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the header's rules.
    let text = unsafe { array(text.cast(), size) };
    let taken = taken.map(|taken| taken.write(0));
    building::update(parser, |state| {
        let text = text?;
        let taken = taken.ok_or(FARWALK_ERR_NULL)?;
        if let Some(parser) = &mut state.parser {
            *taken = parser.push(text)?;
        }
        Ok(())
    })
}

/// Says whether the whole map has arrived, with the end of its last line. After
/// farwalk_parser_any_layout, the end of its last number is enough. Until then that number may have
/// been cut, and a step would take it as it is.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_is_complete(
    parser: Option<&Parser>,
    is_complete: Option<&mut MaybeUninit<bool>>,
) -> Status {
    write_output(is_complete, || {
        let parsing = &handle::get(parser)?.work;
        Ok(parsing.parser.as_ref().is_none_or(MapParser::is_complete))
    })
}

/// Takes a step of the build, as farwalk_builder_step does. Call it once the map is complete, or
/// its text has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_parser_step(
    parser: Option<&mut Parser>,
    budget: u32,
    index: Option<&mut Index>,
) -> Status {
    building::step(parser, index, |state| state.step(budget))
}

impl Parsing {
    /// Sets an option, by a method that takes the parser by value.
    fn configure(
        &mut self,
        change: impl FnOnce(MapParser<'static>) -> MapParser<'static>,
    ) -> Result<(), Fault> {
        let parser = self.parser.take().ok_or(FARWALK_ERR_INVALID)?;
        self.parser = Some(change(parser));
        Ok(())
    }

    fn step(&mut self, budget: u32) -> Result<Option<CoreIndex<'static>>, Fault> {
        if let Some(parser) = &mut self.parser
            && parser.step(budget)?.is_done()
        {
            self.finish()?;
        }
        Ok(self.index)
    }

    #[inline(never)] // Inlined, its copy of the parser adds about 500 bytes to a build's stack.
    fn finish(&mut self) -> Result<(), Fault> {
        let parser = self.parser.take().ok_or(FARWALK_ERR_INVALID)?;
        let (index, _queries) = parser.finish()?;
        self.index = Some(index);
        Ok(())
    }
}
