//! Building a map from text.

use core::ffi::c_char;
use core::mem::MaybeUninit;

use farwalk_core::Index as CoreIndex;
use farwalk_core::text::MapParser;

use crate::arena::{Claim, address_of};
use crate::fault::Fault;
use crate::index::{self, Index, Kind, kind_from};
use crate::opaque::{self, Opaque};
use crate::pointers::{array, give};
use crate::status::{FARWALK_ERR_INVALID, FARWALK_ERR_NULL, Status};

/// A map that is arriving as text, or being built. After any error it has failed, so it is enough
/// to check the last step.
#[repr(C)]
pub struct Parser {
    aligned: MaybeUninit<u64>,
    opaque: [MaybeUninit<usize>; 158],
}

impl Opaque for Parser {
    type State = (Claim, State);
    const TAG: [u8; 4] = *b"fwPS";
}

/// A finished `MapParser` turns into its index, so there is one or the other.
pub(crate) struct State {
    parser: Option<MapParser<'static>>,
    index: Option<CoreIndex<'static>>,
}

/// Begins a map's text, in an arena of `arena_size` bytes. The text is what the `farwalk` program
/// reads: the numbers of places and of queries, and then the numbers of farwalk_builder_push. If
/// its first line has just two numbers, each list must have a line to itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_parser_begin(
    parser: Option<&mut Parser>,
    kind: Kind,
    arena: *mut u32,
    arena_size: usize,
) -> Status {
    let stamp = address_of(&parser);
    opaque::set(parser, || {
        // SAFETY: the header's rules.
        let (claim, words) = unsafe { Claim::take(arena, arena_size, stamp) }?;
        Ok((claim, State { parser: Some(MapParser::new(kind_from(kind)?, words)), index: None }))
    })
}

/// As farwalk_builder_start_at. If there is no such room, the next push or step says so.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_start_at(parser: Option<&mut Parser>, room: u32) -> Status {
    opaque::in_arena(parser, |state| state.configure(|parser| parser.start_at(room)))
}

/// As farwalk_builder_any_periods.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_any_periods(
    parser: Option<&mut Parser>,
    max_slots: u32,
) -> Status {
    opaque::in_arena(parser, |state| state.configure(|parser| parser.any_periods(max_slots)))
}

/// As farwalk_builder_one_way.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_one_way(parser: Option<&mut Parser>, max_exits: u32) -> Status {
    opaque::in_arena(parser, |state| state.configure(|parser| parser.one_way(max_exits)))
}

/// Takes lists that are wrapped or joined too. A missing or extra number may then make another map.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_any_layout(parser: Option<&mut Parser>) -> Status {
    opaque::in_arena(parser, |state| state.configure(MapParser::any_layout))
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
    let taken = taken.map(|taken| taken.write(0));
    opaque::in_arena(parser, |state| {
        // SAFETY: the header's rules.
        let (text, taken) = (unsafe { array(text.cast(), size) }?, taken.ok_or(FARWALK_ERR_NULL)?);
        *taken = state.parser.as_mut().map_or(Ok(0), |parser| parser.push(text))?;
        Ok(())
    })
}

/// Whether the whole map has arrived, with the end of its last line, or in a free layout of its
/// last number. Until then that number may have been cut, and a step would take it as it is.
#[unsafe(no_mangle)]
pub extern "C" fn farwalk_parser_is_complete(
    parser: Option<&Parser>,
    is_complete: Option<&mut MaybeUninit<bool>>,
) -> Status {
    give(is_complete, || {
        Ok(opaque::get(parser)?.1.parser.as_ref().is_none_or(MapParser::is_complete))
    })
}

/// As farwalk_builder_step, once the map is complete or its text has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn farwalk_parser_step(
    parser: Option<&mut Parser>,
    budget: u32,
    index: Option<&mut Index>,
) -> Status {
    // SAFETY: the parser has the claim's arena.
    unsafe { index::step_towards(index, parser, |state| state.step(budget)) }
}

impl State {
    fn configure(
        &mut self,
        change: impl FnOnce(MapParser<'static>) -> MapParser<'static>,
    ) -> Result<(), Fault> {
        self.parser = Some(change(self.parser.take().ok_or(FARWALK_ERR_INVALID)?));
        Ok(())
    }

    fn step(&mut self, budget: u32) -> Result<Option<CoreIndex<'_>>, Fault> {
        if let Some(parser) = &mut self.parser
            && parser.step(budget)?.is_done()
        {
            self.finish()?;
        }
        Ok(self.index)
    }

    #[inline(never)] // Its copy of the parser is not on the stack during the build.
    fn finish(&mut self) -> Result<(), Fault> {
        self.index = Some(self.parser.take().ok_or(FARWALK_ERR_INVALID)?.finish()?.0);
        Ok(())
    }
}
