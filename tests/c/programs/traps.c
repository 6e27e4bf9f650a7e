// usage: traps IMAGE OTHER_IMAGE COMPACT_IMAGE
// Uses that look innocent, and must give an error and never a wrong answer. The images are those of
// RING, of OTHER_RING, and of RING again.

#include "nor.h"

// Two mazes of the same sizes, and where their walks end.
#define RING "4 0\n1 2\n1 3\n1 4\n1 1\n"
#define OTHER_RING "4 0\n1 4\n1 1\n1 2\n1 3\n"
enum { END = 4, OTHER_END = 2 };

static const uint32_t ROOM_2[] = {2}, ROOM_3[] = {3};
static uint32_t arena[FARWALK_MAZE_ARENA_WORDS(4, 4)], tally_arena[FARWALK_MAZE_TALLY_WORDS(4, 4)];
static file image, other_image, compact_image;

static farwalk_status load(farwalk_index *index, const char *text, size_t arena_size) {
    farwalk_parser parser;
    size_t taken;
    farwalk_parser_begin(&parser, FARWALK_MAZE, arena, arena_size);
    farwalk_parser_push(&parser, text, strlen(text), &taken);
    return farwalk_parser_step(&parser, FARWALK_NO_LIMIT, index);
}

// How verifying ends. Until it does, the index answers nothing.
static farwalk_status verified(farwalk_index *index) {
    farwalk_status status;
    do {
        EXPECT(end_of(index) < 0, true);
    } while ((status = farwalk_image_verify_step(index, 1)) == FARWALK_PENDING);
    return status;
}

// Every way to open it comes to the same, which is returned.
static long long end_of_image(const file *opened) {
    farwalk_index index;
    farwalk_server server;
    chip flash = {(const uint8_t *)opened->words, opened->size, 0};
    farwalk_status status = farwalk_image_open(&index, opened->words, opened->size);
    long long end = end_of(&index);
    EXPECT(status, end < 0 ? end : FARWALK_OK);

    farwalk_image_open_in_steps(&index, opened->words, opened->size);
    EXPECT(verified(&index), status);
    EXPECT(end_of(&index), end);
    EXPECT(farwalk_image_open_flash(&index, read_chip, &flash, CHIP_OFFSET, opened->size), status);
    EXPECT(end_of(&index), end);
    farwalk_image_open_flash_in_steps(&index, read_chip, &flash, CHIP_OFFSET, opened->size);
    EXPECT(verified(&index), status);
    EXPECT(end_of(&index), end);

    CHECK(farwalk_server_init_image_only(&server));
    farwalk_server_serve_image(&server, opened->words, opened->size);
    STEPS(farwalk_server_step(&server, 1), FARWALK_OK);
    EXPECT(farwalk_server_index(&server, &index), status);
    EXPECT(end_of(&index), end);
    return end;
}

static void a_damaged_image_does_not_open(const file *whole) {
    static file copy;
    uint8_t *bytes = (uint8_t *)copy.words;
    EXPECT(end_of_image(whole), END);
    for (uint32_t bit = 0; bit < 8 * whole->size; bit++) {
        copy = *whole;
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        EXPECT(end_of_image(&copy) < 0, true);
    }
    for (uint32_t written = 0; written < whole->size; written++) {
        copy = *whole;
        memset(bytes + written, 0xff, whole->size - written);
        EXPECT(end_of_image(&copy) < 0, memcmp(bytes, whole->words, whole->size) != 0);
    }
}

static void no_verification_goes_by_an_earlier_one(void) {
    static file copy;
    farwalk_index in_memory, in_flash;
    copy = image;
    chip flash = {(const uint8_t *)copy.words, copy.size, 0};
    CHECK(farwalk_image_open_in_steps(&in_memory, copy.words, copy.size));
    CHECK(farwalk_image_open_flash_in_steps(&in_flash, read_chip, &flash, CHIP_OFFSET, copy.size));
    CHECK(verified(&in_memory));
    CHECK(verified(&in_flash));

    farwalk_index checked = in_flash;
    EXPECT(farwalk_image_verify_step(&checked, 1), FARWALK_PENDING);
    EXPECT(farwalk_image_verify_step(&in_memory, 1), FARWALK_PENDING);
    EXPECT(end_of(&checked), FARWALK_ERR_NOT_READY);
    EXPECT(end_of(&in_flash), END);
    EXPECT(end_of(&in_memory), END);

    copy.words[copy.size / 4 - 1] ^= 1;
    farwalk_index *indexes[] = {&in_memory, &in_flash};
    for (size_t i = 0; i < COUNT(indexes); i++) {
        farwalk_index index = *indexes[i];
        STEPS(farwalk_image_verify_step(&index, 1), FARWALK_ERR_DAMAGED);
        EXPECT(end_of(&index), FARWALK_ERR_DAMAGED);
        EXPECT(farwalk_image_verify(indexes[i]), FARWALK_ERR_DAMAGED);
    }
    CHECK(farwalk_image_open_unchecked(&in_memory, copy.words, copy.size));
    EXPECT(farwalk_image_verify(&in_memory), FARWALK_ERR_DAMAGED);
}

static void watch(farwalk_tally *tally, const farwalk_index *index, const uint32_t *room) {
    CHECK(farwalk_tally_begin(tally, index, room, 1, tally_arena, sizeof tally_arena));
    CHECK(farwalk_tally_step(tally, index, FARWALK_NO_LIMIT));
}

// The steps until the first arrival, or the negative status.
static long long arrival(const farwalk_tally *tally, const farwalk_index *index) {
    uint64_t steps, visits;
    farwalk_status status = farwalk_maze_arrival(tally, index, 0, 1, &steps);
    EXPECT(farwalk_maze_visits(tally, index, 9, &visits), status);
    return status == FARWALK_OK ? (long long)steps : status;
}

static void a_tally_takes_no_other_map(void) {
    farwalk_index index, other;
    farwalk_tally tally;
    CHECK(farwalk_image_open(&index, image.words, image.size));
    CHECK(farwalk_image_open(&other, other_image.words, other_image.size));
    watch(&tally, &index, ROOM_2);
    EXPECT(arrival(&tally, &index), 1);
    EXPECT(arrival(&tally, &other), FARWALK_ERR_STALE);
    CHECK(farwalk_tally_begin(&tally, &index, ROOM_2, 1, tally_arena, sizeof tally_arena));
    EXPECT(farwalk_tally_step(&tally, &other, 1), FARWALK_ERR_STALE);

    CHECK(load(&index, RING, sizeof arena));
    watch(&tally, &index, ROOM_2);
    CHECK(load(&index, OTHER_RING, sizeof arena));
    EXPECT(arrival(&tally, &index), FARWALK_ERR_STALE);
    watch(&tally, &index, ROOM_2);
    EXPECT(arrival(&tally, &index), 3);

    farwalk_server server;
    CHECK(farwalk_server_init_image_only(&server));
    CHECK(farwalk_server_serve_image(&server, image.words, image.size));
    STEPS(farwalk_server_step(&server, 1), FARWALK_OK);
    CHECK(farwalk_server_index(&server, &index));
    watch(&tally, &index, ROOM_2);
    CHECK(farwalk_server_serve_image(&server, other_image.words, other_image.size));
    STEPS(farwalk_server_step(&server, 1), FARWALK_OK);
    CHECK(farwalk_server_index(&server, &other));
    EXPECT(end_of(&index), FARWALK_ERR_STALE);
    EXPECT(end_of(&other), OTHER_END);
    EXPECT(arrival(&tally, &other), FARWALK_ERR_STALE);
}

static void nothing_answers_from_an_arena_that_was_begun_again(void) {
    static const struct {
        const char *text;
        size_t arena_size;
    } seconds[] = {{OTHER_RING, sizeof arena},
                   {"4 0\n1 4\n1 9\n", sizeof arena},
                   {"1 0\n1 1\n", 4 * FARWALK_MAZE_ARENA_WORDS(1, 1)}};
    farwalk_index index, other;
    for (size_t i = 0; i < COUNT(seconds); i++) {
        CHECK(load(&index, RING, sizeof arena));
        EXPECT(end_of(&index), END);
        load(&other, seconds[i].text, seconds[i].arena_size);
        EXPECT(end_of(&index), FARWALK_ERR_STALE);
    }

    static const uint32_t one_room[] = {1, 1};
    farwalk_builder builder, rival;
    CHECK(farwalk_builder_begin(&builder, FARWALK_MAZE, 1, arena, sizeof arena));
    EXPECT(end_of(&other), FARWALK_ERR_STALE);
    CHECK(farwalk_builder_push(&builder, one_room, 2));
    CHECK(farwalk_builder_begin(&rival, FARWALK_MAZE, 1, arena, sizeof arena));
    EXPECT(farwalk_builder_step(&builder, FARWALK_NO_LIMIT, &index), FARWALK_ERR_STALE);
    CHECK(load(&index, RING, sizeof arena));
    EXPECT(farwalk_builder_push(&rival, one_room, 2), FARWALK_ERR_STALE);
    EXPECT(end_of(&index), END);

    farwalk_tally tally;
    watch(&tally, &index, ROOM_2);
    farwalk_tally kept = tally;
    watch(&tally, &index, ROOM_3);
    EXPECT(arrival(&kept, &index), FARWALK_ERR_STALE);
    EXPECT(arrival(&tally, &index), 2);
    EXPECT(farwalk_tally_begin(&tally, &index, ROOM_2, 1, arena, sizeof arena), FARWALK_ERR_STALE);
}

static farwalk_store store;
static farwalk_index stored, candidate;

static bool keep_candidate(void *context, const farwalk_index *index) {
    (void)context;
    EXPECT(end_of(index), OTHER_END);
    EXPECT(end_of(&stored), FARWALK_ERR_NOT_READY);
    candidate = *index;
    return true;
}

static void no_index_outlives_its_image(void) {
    static nor chip;
    farwalk_index direct;
    make_nor(&chip, 4, 64, 12);
    boot(&store, &chip);
    CHECK(store_image(&store, &image));
    CHECK(farwalk_store_index(&store, &stored));
    CHECK(farwalk_image_open_flash(&direct, read_nor, &chip, chip.flash.offset, chip.flash.size));
    // The image changes sides, and the next update erases the first.
    CHECK(store_image(&store, &image));
    EXPECT(end_of(&stored), END);
    CHECK(farwalk_store_begin(&store, other_image.size, false));
    STEPS(farwalk_store_write(&store, 0, other_image.words, other_image.size), FARWALK_OK);
    EXPECT(end_of(&stored), END);
    EXPECT(end_of(&direct), FARWALK_ERR_STALE);

    chip.flash.accept = keep_candidate;
    boot(&store, &chip);
    CHECK(store_image(&store, &other_image));
    EXPECT(end_of(&stored), FARWALK_ERR_STALE);
    EXPECT(end_of(&direct), FARWALK_ERR_STALE);
    EXPECT(end_of(&candidate), FARWALK_ERR_STALE);
}

static jmp_buf escape;

static int read_and_escape(void *index, uint32_t offset, void *buffer, size_t size) {
    (void)offset, (void)buffer, (void)size;
    EXPECT(end_of(index), FARWALK_ERR_NOT_READY);
    longjmp(escape, 1);
}

static void a_struct_is_not_ready_until_its_callback_returns(void) {
    static farwalk_index index;
    CHECK(farwalk_image_open(&index, image.words, image.size));
    if (setjmp(escape) == 0) {
        farwalk_image_open_flash(&index, read_and_escape, &index, 0, image.size);
    }
    EXPECT(end_of(&index), FARWALK_ERR_NOT_READY);
}

int main(int argc, char **argv) {
    EXPECT(argc, 4);
    read_file(&image, argv[1]);
    read_file(&other_image, argv[2]);
    read_file(&compact_image, argv[3]);
    a_damaged_image_does_not_open(&image);
    a_damaged_image_does_not_open(&compact_image);
    no_verification_goes_by_an_earlier_one();
    a_tally_takes_no_other_map();
    nothing_answers_from_an_arena_that_was_begun_again();
    no_index_outlives_its_image();
    a_struct_is_not_ready_until_its_callback_returns();
    puts("all checks ran");
    return 0;
}
