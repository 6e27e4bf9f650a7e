// Reads maps and queries, and prints the answers from each source of an index. answers.rs has the
// other half.

#include <inttypes.h>

#include "check.h"

enum { TRAIL_LEN = 5 };

typedef struct {
    void *first;
    size_t count;
} list;

typedef struct {
    farwalk_kind kind;
    uint32_t places, links, start, is_widened, budget;
    list numbers, watched, text, images[2], queries;
    size_t tally_size;
} job;

static chip flash;

static uint64_t read_number(void) {
    uint64_t number = 0;
    EXPECT(scanf("%" SCNu64, &number), 1);
    return number;
}

static list read_list(size_t element_size) {
    list read = {.count = read_number()};
    read.first = allocate(read.count * element_size);
    for (size_t i = 0; i < read.count; i++) {
        uint64_t number = read_number();
        if (element_size == 1) {
            ((uint8_t *)read.first)[i] = (uint8_t)number;
        } else if (element_size == 4) {
            ((uint32_t *)read.first)[i] = (uint32_t)number;
        } else {
            ((uint64_t *)read.first)[i] = number;
        }
    }
    return read;
}

// Makes a call again and again with a later read failing, until it gets by. `status` is its last.
#define DESPITE_FAULTS(call, result)                      \
    for (uint64_t fuse = 1;; fuse += fuse / 4 + 1) {      \
        flash.fuse = fuse;                                \
        status = (call);                                  \
        bool has_failed = flash.fuse == 0;                \
        flash.fuse = 0;                                   \
        EXPECT(status == FARWALK_ERR_READ, has_failed);   \
        if (!has_failed) {                                \
            break;                                        \
        }                                                 \
        EXPECT(result, 0);                                \
    }

static void answer(const farwalk_index *index, const farwalk_tally *tally, bool is_maze,
                   const uint64_t query[4]) {
    uint32_t city = (uint32_t)query[0], place, trail[TRAIL_LEN];
    uint64_t day = query[1], moves = query[2], nth = query[3], visits, more;
    farwalk_fate fate;
    farwalk_status status;

    DESPITE_FAULTS(is_maze ? farwalk_room_after(index, moves, &place)
                           : farwalk_city_after(index, city, day, moves, &place),
                   place)
    CHECK(status);
    DESPITE_FAULTS(is_maze ? farwalk_maze_trail(index, moves, trail, TRAIL_LEN)
                           : farwalk_portals_trail(index, city, day, moves, trail, TRAIL_LEN),
                   trail[0] | trail[TRAIL_LEN - 1])
    CHECK(status);
    DESPITE_FAULTS(is_maze ? farwalk_maze_fate(index, moves, &fate)
                           : farwalk_portals_fate(index, city, day, moves, &fate),
                   fate.lead | fate.cycle)
    CHECK(status);
    DESPITE_FAULTS(is_maze ? farwalk_maze_visits(tally, index, moves, &visits)
                           : farwalk_portals_visits(tally, index, city, day, moves, &visits),
                   visits)
    CHECK(status);
    DESPITE_FAULTS(is_maze ? farwalk_maze_arrival(tally, index, moves, nth, &more)
                           : farwalk_portals_arrival(tally, index, city, day, moves, nth, &more),
                   more)

    printf("%" PRIu32, place);
    for (size_t i = 0; i < TRAIL_LEN; i++) {
        printf(" %" PRIu32, trail[i]);
    }
    printf(" %" PRIu64 " %" PRIu64 " %" PRIu64, fate.lead, fate.cycle, visits);
    if (status == FARWALK_NEVER) {
        puts(" never");
    } else {
        CHECK(status);
        printf(" %" PRIu64 "\n", more);
    }
}

static void answer_all(const job *map, const farwalk_index *index, bool is_in_flash) {
    farwalk_info info;
    CHECK(farwalk_index_info(index, &info));
    printf("index %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 " %" PRIu32 "\n", info.kind,
           info.places, info.links, info.image_version, info.image_checksum);

    farwalk_tally tally;
    uint32_t *arena = allocate(map->tally_size);
    CHECK(farwalk_tally_begin(&tally, index, map->watched.first, map->watched.count, arena,
                              map->tally_size));
    if (is_in_flash) {
        flash.fuse = 1 + map->links / 2;
        STEPS(farwalk_tally_step(&tally, index, map->budget), FARWALK_ERR_READ);
    }
    STEPS(farwalk_tally_step(&tally, index, map->budget), FARWALK_OK);
    for (size_t i = 0; i < map->queries.count; i += 4) {
        answer(index, &tally, map->kind == FARWALK_MAZE, (uint64_t *)map->queries.first + i);
    }
    free(arena);
}

static size_t piece(size_t left, uint32_t budget) {
    size_t most = budget % 17 + 1;
    return left < most ? left : most;
}

// The builders are freed before the queries, since an index needs only the arena.
static void build_from_numbers(const job *map, uint32_t *arena, size_t size, farwalk_index *index) {
    farwalk_builder *builder = allocate(sizeof *builder);
    CHECK(farwalk_builder_begin(builder, map->kind, map->places, arena, size));
    CHECK(farwalk_builder_start_at(builder, map->start));
    if (map->is_widened) {
        CHECK(farwalk_builder_any_periods(builder, map->links));
        CHECK(farwalk_builder_one_way(builder, map->links));
    }
    for (size_t done = 0, count; done < map->numbers.count; done += count) {
        count = piece(map->numbers.count - done, map->budget);
        CHECK(farwalk_builder_push(builder, (uint32_t *)map->numbers.first + done, count));
    }
    STEPS(farwalk_builder_step(builder, map->budget, index), FARWALK_OK);
    free(builder);
}

static void build_from_text(const job *map, uint32_t *arena, size_t size, farwalk_index *index) {
    farwalk_parser *parser = allocate(sizeof *parser);
    CHECK(farwalk_parser_begin(parser, map->kind, arena, size));
    CHECK(farwalk_parser_start_at(parser, map->start));
    if (map->is_widened) {
        CHECK(farwalk_parser_any_periods(parser, map->links));
        CHECK(farwalk_parser_one_way(parser, map->links));
    }
    bool is_complete = false;
    for (size_t done = 0, taken; !is_complete; done += taken) {
        size_t count = piece(map->text.count - done, map->budget);
        EXPECT(count > 0, true);
        CHECK(farwalk_parser_push(parser, (char *)map->text.first + done, count, &taken));
        CHECK(farwalk_parser_is_complete(parser, &is_complete));
    }
    STEPS(farwalk_parser_step(parser, map->budget, index), FARWALK_OK);
    free(parser);
}

static void run(job *map) {
    bool is_maze = map->kind == FARWALK_MAZE;
    if (!is_maze) {
        uint32_t slots;
        CHECK(farwalk_widened_slots(map->numbers.first, map->places, &slots));
        EXPECT(slots, map->links);
    }
    size_t words = is_maze ? FARWALK_MAZE_ARENA_WORDS(map->places, map->links)
                           : FARWALK_PORTALS_ARENA_WORDS(map->places, map->links);
    size_t tally_words = is_maze ? FARWALK_MAZE_TALLY_WORDS(map->places, map->links)
                                 : FARWALK_PORTALS_TALLY_WORDS(map->places, map->links);
    printf("arenas %zu %zu\n", words, tally_words);
    map->tally_size = 4 * tally_words;

    farwalk_index index;
    uint32_t *arena = allocate(4 * words);
    build_from_numbers(map, arena, 4 * words, &index);
    answer_all(map, &index, false);
    free(arena);
    arena = allocate(4 * words);
    build_from_text(map, arena, 4 * words, &index);
    answer_all(map, &index, false);
    free(arena);

    for (size_t i = 0; i < COUNT(map->images); i++) {
        CHECK(farwalk_image_open_in_steps(&index, map->images[i].first, map->images[i].count));
        STEPS(farwalk_image_verify_step(&index, map->budget), FARWALK_OK);
        answer_all(map, &index, false);
    }
    for (size_t i = 0; i < COUNT(map->images); i++) {
        flash = (chip){map->images[i].first, map->images[i].count, UINT64_MAX};
        uint32_t size = (uint32_t)flash.size;
        CHECK(farwalk_image_open_flash(&index, read_chip, &flash, CHIP_OFFSET, size));
        uint64_t last_read = UINT64_MAX - flash.fuse;
        flash.fuse = last_read;
        EXPECT(farwalk_image_open_flash(&index, read_chip, &flash, CHIP_OFFSET, size),
               FARWALK_ERR_READ);
        CHECK(farwalk_image_open_flash_in_steps(&index, read_chip, &flash, CHIP_OFFSET, size));
        flash.fuse = last_read;
        STEPS(farwalk_image_verify_step(&index, map->budget), FARWALK_ERR_READ);
        STEPS(farwalk_image_verify_step(&index, map->budget), FARWALK_OK);
        answer_all(map, &index, true);
    }
}

int main(void) {
    job map;
    while (scanf("%" SCNu32, &map.kind) == 1) {
        uint32_t *sizes[] = {&map.places, &map.links, &map.start, &map.is_widened, &map.budget};
        for (size_t i = 0; i < COUNT(sizes); i++) {
            *sizes[i] = (uint32_t)read_number();
        }
        list *lists[] = {&map.numbers,   &map.watched,   &map.text,
                         &map.images[0], &map.images[1], &map.queries};
        const size_t element_sizes[] = {4, 4, 1, 1, 1, 8};
        for (size_t i = 0; i < COUNT(lists); i++) {
            *lists[i] = read_list(element_sizes[i]);
        }
        run(&map);
        for (size_t i = 0; i < COUNT(lists); i++) {
            free(lists[i]->first);
        }
    }
    return 0;
}
