//! The manual's code.

use farwalk_core::Kind;
use farwalk_tests::program::Shell;
use farwalk_tests::simulate::Walk;
use farwalk_tests::{Map, path, sample};

use crate::tools::{STRICT, blocks, library};

#[test]
fn the_manuals_c_compiles_and_its_first_program_runs() {
    let (shell, library, blocks) = (Shell::default(), library("host"), blocks("c"));
    shell.write("main.c", &blocks[0]);
    shell.write("rest.c", ["#include \"farwalk.h\"\n", &blocks[1..].concat()].concat());
    let script = format!(
        "farwalk pack maze maze-1.in --c-array maze -o maze.c &&
         cc -std=c99 {STRICT} -I {library:?} -c rest.c &&
         cc -std=c99 {STRICT} -I {library:?} main.c maze.c -L {library:?} -lfarwalk && ./a.out"
    );
    let map = Map::parse(Kind::Maze, &sample("maze-1").0);
    let room = Walk::of_maze(&map).after(1_000_000_000_000_u64);
    assert_eq!(shell.run(&script).output(), format!("room {room}\n"));
}

/// Runs `main` behind the manual's `block`. It has three images of cities in a ring: `ring` with 5,
/// `small` with 4 and `large` with 101.
fn run_with(block: usize, main: &str) -> String {
    let (shell, library, programs) = (Shell::default(), library("host"), path("tests/c/programs"));
    let prelude = "#include \"check.h\"\nvoid feed_watchdog(void) {}\n";
    shell.write("main.c", [prelude, &blocks("c")[block], main].concat());
    for (name, cities) in [("ring", 5), ("small", 4), ("large", 101)] {
        let targets = (1..=cities).map(|city| vec![city % cities + 1]);
        shell.write(name, Map::portals(targets.collect()).text());
        shell.run(&format!("farwalk pack portals {name} --c-array {name} -o {name}.c")).output();
    }
    let script = format!(
        "cc -I {library:?} -I {programs:?} main.c ring.c small.c large.c -L {library:?} -lfarwalk && ./a.out"
    );
    shell.run(&script).output().to_owned()
}

#[test]
fn its_load_keeps_the_live_map_when_a_text_is_rejected() {
    let main = r#"
        void log_line(const char *line) { printf("%.7s ", line); }

        int main(void) {
            const char *texts[] = {
                "2 0\n1 1\n2\n1\n", "2 0\n1 1\n1\n9\n", "2 0\n2 3\n1 1\n1 1 1\n\n# end\n", "1 0\n",
                "3 0\n1 1 1\n2\n2\n3\n1\n", "3 1\n1 1 1\n2\n2\n3\n1\n", "2 0\n1 1\n2\n2",
            };
            farwalk_index live;
            for (size_t i = 0; i < COUNT(texts); i++) {
                bool is_loaded = load(&live, texts[i], strlen(texts[i]));
                printf("%d %lld\n", is_loaded, end_of(&live));
            }
            uint32_t arena[FARWALK_PORTALS_ARENA_WORDS(3, 3)];
            farwalk_parser parser;
            size_t size = strlen(texts[4]);
            CHECK(farwalk_parser_begin(&parser, FARWALK_PORTALS, arena, sizeof arena));
            EXPECT(farwalk_parser_push(&parser, texts[4], size, &size), FARWALK_ERR_MISCOUNT);
        }"#;
    let printed = run_with(1, main);
    let loads = ["1 2", "line 4: 0 2", "1 1", "line 1: 0 1"];
    let doubled_or_cut = ["line 6: 0 1", "the tex 0 1", "the tex 0 1"];
    assert_eq!(printed.lines().collect::<Vec<_>>(), [&loads[..], &doubled_or_cut].concat());
}

#[test]
fn its_update_outlasts_lost_packets_spares_the_firmware_and_keeps_a_schedule_that_works() {
    let main = r#"
        extern const unsigned char *const ring, *const small, *const large;
        extern const size_t ring_len, small_len, large_len;
        enum { FIRMWARE_SIZE = 0x10000 };
        static uint8_t cells[0x18000];
        static const uint8_t *sent;
        static size_t sent_len;

        int chip_read(void *chip, uint32_t offset, void *buffer, size_t size) {
            return !memcpy(buffer, cells + offset, size);
        }
        int chip_program(void *chip, uint32_t offset, const void *bytes, size_t size) {
            EXPECT(offset >= FIRMWARE_SIZE, true);
            return !memcpy(cells + offset, bytes, size);
        }
        int chip_erase(void *chip, uint32_t offset) {
            EXPECT(offset >= FIRMWARE_SIZE, true);
            return !memset(cells + offset, 0xff, 1024);
        }

        uint32_t radio_receive(uint32_t wanted_offset, uint32_t *offset, uint8_t packet[64]) {
            static uint32_t turn;
            const uint32_t offsets[] = {wanted_offset + 10, 0, wanted_offset};
            *offset = offsets[turn++ % 3] % sent_len;
            uint32_t size = sent_len - *offset < 10 ? sent_len - *offset : 10;
            memset(packet, 0, 10);
            memcpy(packet, sent + *offset, size);
            return 10;
        }

        static farwalk_status send(farwalk_store *store, const uint8_t *image, size_t len) {
            sent = image;
            sent_len = len;
            return update(store, len);
        }

        int main(void) {
            farwalk_store store;
            uint64_t moves;
            CHECK(boot(&store, FIRMWARE_SIZE, 0x8000));
            EXPECT(next_arrival(&store, &moves), FARWALK_ERR_ERASED);
            CHECK(send(&store, ring, ring_len));
            EXPECT(send(&store, small, small_len), FARWALK_ERR_UNWANTED);
            EXPECT(send(&store, large, large_len), FARWALK_ERR_UNWANTED);
            EXPECT(send(&store, ring, 0x8000), FARWALK_ERR_NO_SPACE);
            CHECK(boot(&store, FIRMWARE_SIZE, 0x8000));
            CHECK(next_arrival(&store, &moves));
            printf("%d", (int)moves);
        }"#;
    assert_eq!(run_with(2, main), "4");
}
