use core::fmt::Display;

use embedded_io::ErrorKind;
use farwalk_core::text::{
    self, Cause, Excerpt, Expected, MapParser, QueryParser, Reader, Scanner, Solver, StreamError,
    TextError,
};

use crate::unknown::{Port, any, callback};

pub fn cover() {
    cover![Scanner::new, Scanner::line, Scanner::terminator, Scanner::push];
    cover![
        MapParser::<[u32]>::new,
        MapParser::<[u32]>::start_at,
        MapParser::<[u32]>::is_complete,
        MapParser::<[u32]>::push,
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
        Solver::<[u32]>::restart,
        Solver::<[u32]>::is_complete,
        || Solver::<[u32]>::push::<TextError>(any(), any(), |answers| callback(answers)),
        || Solver::<[u32]>::finish::<TextError>(any(), |answers| callback(answers)),
    ];
    cover![
        Reader::<Port>::new,
        |arena: &mut [u32]| Reader::<Port>::solve(any(), any(), arena, Port),
        |arena: &mut [u32]| Reader::<Port>::solve_duplex(any(), any(), arena),
        Reader::<Port>::read_map::<[u32]>,
        Reader::<Port>::expect_bare,
        Reader::<Port>::expected_count,
        || Reader::<Port>::read_queries::<ErrorKind>(any(), |queries| callback(queries)),
        Reader::<Port>::answer_all::<Port>,
        Reader::<Port>::expect_end,
        text::write_answers::<Port>,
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
