use core::fmt::Display;

use embedded_io::ErrorKind;
use farwalk_core::text::{
    self, Cause, Excerpt, Expected, LineCheck, MapParser, OffLine, Prescan, QueryParser, Reader,
    Scanner, Solver, StreamError, TextError,
};

use crate::unknown::{Port, Words, any, callback, drain};

pub fn cover() {
    cover![Scanner::new, Scanner::line, Scanner::terminator, Scanner::push];
    cover![
        MapParser::<[u32]>::new,
        MapParser::<[u32]>::start_at,
        MapParser::<[u32]>::is_complete,
        MapParser::<[u32]>::any_periods,
        MapParser::<[u32]>::for_answers_only,
        MapParser::<[u32]>::on_cores,
        MapParser::<[u32]>::push,
        Prescan::new,
        MapParser::<[u32]>::push_prescanned,
        MapParser::<[u32]>::step,
        || drain(MapParser::<[u32]>::periods(any())),
        MapParser::<[u32]>::finish,
    ];
    cover![
        QueryParser::bare,
        QueryParser::expected_count,
        QueryParser::is_complete,
        QueryParser::has_begun,
        || QueryParser::push::<TextError>(any(), any(), |queries| callback(queries)),
        || QueryParser::finish::<TextError>(any(), |queries| callback(queries)),
    ];
    cover![
        Solver::<[u32]>::new,
        Solver::<[u32]>::with_budget,
        Solver::<[u32]>::any_periods,
        Solver::<[u32]>::start_at,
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
        Reader::<Port>::read_map::<[u32]>,
        Reader::<Port>::receive_map::<[u32]>,
        Reader::<Port>::expect_bare,
        Reader::<Port>::expect_queries::<[u32]>,
        Reader::<Port>::queries,
        Reader::<Port>::input_mut,
        Reader::<Port>::expected_count,
        || Reader::<Port>::read_queries::<ErrorKind>(any(), |queries| callback(queries)),
        Reader::<Port>::answer_all::<Port>,
        Reader::<Port>::expect_end,
        text::write_answers::<Port>,
        text::write_decimal,
    ];
    cover![
        LineCheck::<Words>::new,
        LineCheck::<Words>::push,
        LineCheck::<Words>::finish,
        LineCheck::<Words>::first_off,
        LineCheck::<Words>::map_agrees,
        LineCheck::<Words>::announced_records,
        LineCheck::<Words>::is_one_record_a_line,
        OffLine::fmt,
    ];
    cover![
        Excerpt::as_bytes,
        Excerpt::fmt,
        TextError::fmt,
        Cause::fmt,
        Expected::fmt,
        StreamError::<u8, u8>::fmt,
    ];
}
