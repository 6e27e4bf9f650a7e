//! The public functions of the parsers and solvers.

use core::fmt::Display;

use farwalk_core::text::{
    self, Cause, Excerpt, Expected, MapParser, Prescan, QueryParser, Reader, Record, Solver,
    StreamError, TextError,
};

use crate::unknown::{Port, any, callback, drain};

pub fn cover() {
    cover![
        MapParser::<[u32]>::new,
        MapParser::<[u32]>::start_at,
        MapParser::<[u32]>::is_complete,
        MapParser::<[u32]>::any_periods,
        MapParser::<[u32]>::one_way,
        MapParser::<[u32]>::any_layout,
        MapParser::<[u32]>::for_answers_only,
        MapParser::<[u32]>::on_cores,
        MapParser::<[u32]>::push,
        Prescan::new,
        MapParser::<[u32]>::push_prescanned,
        MapParser::<[u32]>::step,
        || drain(MapParser::<[u32]>::list_lens(any())),
        MapParser::<[u32]>::finish,
    ];
    cover![
        QueryParser::bare,
        QueryParser::expected_count,
        QueryParser::is_complete,
        || QueryParser::push::<TextError>(any(), any(), |queries| callback(queries)),
        || QueryParser::finish::<TextError>(any(), |queries| callback(queries)),
    ];
    cover![
        Solver::<[u32]>::new,
        Solver::<[u32]>::with_budget,
        Solver::<[u32]>::restart,
        Solver::<[u32]>::is_building,
        Solver::<[u32]>::index,
        Solver::<[u32]>::is_complete,
        || Solver::<[u32]>::push::<TextError>(any(), any(), |answers| callback(answers)),
        || Solver::<[u32]>::finish::<TextError>(any(), |answers| callback(answers)),
    ];
    cover![
        Reader::<Port>::new,
        |arena: &mut [u32]| Reader::<Port>::solve(any(), any(), arena, Port),
        |arena: &mut [u32]| Reader::<Port>::solve_duplex(any(), any(), arena),
        |parser: MapParser<'static>| Reader::<Port>::solve_with(any(), parser, Port),
        Reader::<Port>::expect_end,
        text::write_answers::<Port>,
        text::write_decimal,
    ];
    cover![
        Excerpt::as_bytes,
        Excerpt::fmt,
        TextError::fmt,
        Cause::fmt,
        Expected::fmt,
        Record::fmt,
        StreamError::<u8, u8>::fmt,
    ];
}
