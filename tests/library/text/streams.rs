//! A reader on streams that wait, fail and are interrupted.

use std::error::Error;
use std::io;

use embedded_io::{ErrorKind, ErrorType, Read, Write};
use embedded_io_adapters::std::FromStd;
use farwalk_core::Kind;
use farwalk_core::text::{Reader, StreamError, TextError};
use farwalk_tests::sample;

/// A terminal: each read gives a line, and needs every earlier answer to have been flushed.
#[derive(Default)]
struct Dialogue {
    lines: Vec<&'static str>,
    unflushed: Vec<u8>,
    transcript: Vec<u8>,
}

impl ErrorType for Dialogue {
    type Error = ErrorKind;
}

impl Read for Dialogue {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        let line = self.lines.pop().ok_or(ErrorKind::TimedOut)?;
        self.transcript.extend(line.bytes());
        Ok(line.as_bytes().read(buffer).unwrap())
    }
}

impl Write for Dialogue {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.unflushed.push(bytes[0]);
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.transcript.append(&mut self.unflushed);
        Ok(())
    }
}

#[test]
fn a_reader_answers_before_it_waits_and_stops_after_the_last_answer() {
    let lines = vec!["1 1 9\n", "40 1 1 ", "31\n", "2 2 1 2 1 1\n"];
    let (mut port, mut buffer) = (Dialogue { lines, ..Dialogue::default() }, [0; 64]);
    let mut reader = Reader::new(&mut port, &mut buffer);
    assert_eq!(reader.solve_duplex(Kind::Maze, &mut [0; 20]), Ok(()));
    // The second input began in the same read as the first ended.
    assert_eq!(reader.solve_duplex(Kind::Maze, &mut [0; 20]), Ok(()));
    assert_eq!(reader.expect_end(), Err(StreamError::Read(ErrorKind::TimedOut)));
    assert_eq!(port.transcript, b"2 2 1 2 1 1\n31\n2\n40 1 1 1\n1 1 9\n1\n");
}

#[test]
fn an_output_that_fails_or_takes_nothing_is_an_error() {
    fn solve_into<W: Write>(output: W) -> String {
        let (input, mut buffer) = ("1 1 1 1 5".as_bytes(), [0; 9]);
        let error = Reader::new(input, &mut buffer).solve(Kind::Maze, &mut [0; 9], output);
        error.unwrap_err().to_string()
    }
    struct Stuck;
    impl ErrorType for Stuck {
        type Error = ErrorKind;
    }
    impl Write for Stuck {
        fn write(&mut self, _: &[u8]) -> Result<usize, ErrorKind> {
            Ok(0)
        }

        fn flush(&mut self) -> Result<(), ErrorKind> {
            Ok(())
        }
    }
    assert_eq!(solve_into(Stuck), "cannot write the answers: the output takes no more");
    let unflushable = io::BufWriter::new(io::Cursor::new([]));
    assert!(solve_into(FromStd::new(unflushable)).starts_with("cannot write the answers: failed"));
}

/// Every second call is interrupted.
struct Interrupted<T>(T, bool);

impl<T> Interrupted<T> {
    fn next(&mut self) -> Result<&mut T, ErrorKind> {
        self.1 = !self.1;
        if self.1 { Err(ErrorKind::Interrupted) } else { Ok(&mut self.0) }
    }
}

impl<T> ErrorType for Interrupted<T> {
    type Error = ErrorKind;
}

impl Read for Interrupted<&[u8]> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        Ok(self.next()?.read(buffer).unwrap())
    }
}

impl Write for Interrupted<Vec<u8>> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize, ErrorKind> {
        self.next()?.push(bytes[0]);
        Ok(1)
    }

    fn flush(&mut self) -> Result<(), ErrorKind> {
        self.next().map(drop)
    }
}

#[test]
fn a_reader_goes_on_after_an_interruption() {
    let ((text, answers), mut buffer) = (sample("maze-1"), [0; 3]);
    let mut output = Interrupted(Vec::new(), false);
    let mut reader = Reader::new(Interrupted(text.as_bytes(), false), &mut buffer);
    assert_eq!(reader.solve(Kind::Maze, &mut [0; 99], &mut output), Ok(()));
    assert_eq!((reader.expect_end(), output.0), (Ok(()), answers.into_bytes()));
}

#[test]
fn an_empty_buffer_is_named_and_no_buffer_is_dumped() {
    let error = Reader::new(&b"1 0 1 1"[..], &mut []).solve(Kind::Maze, &mut [0; 9], Vec::new());
    assert_eq!(error.unwrap_err().to_string(), "cannot read the input: the buffer for it is empty");
    assert!(format!("{:?}", Reader::new(&[0; 999][..], &mut [0; 999])).len() < 99);
}

#[test]
fn an_error_leads_to_its_source() {
    let error = Reader::new(&b"1 0 0 "[..], &mut [0]).solve(Kind::Maze, &mut [0; 9], Vec::new());
    let error = error.unwrap_err();
    let of_text = error.source().unwrap();
    assert!(of_text.is::<TextError>() && of_text.source().unwrap().is::<farwalk_core::Error>());
    for of_stream in [StreamError::Read(error), StreamError::Write(error)] {
        assert!(of_stream.source().unwrap().is::<TextError>());
    }
}
