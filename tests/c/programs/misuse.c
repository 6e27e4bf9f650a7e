// Null pointers, zeroed and failed structs, the wrong kind of map, and faulty maps and images. Its
// input is the image of the maze sample.

#include "check.h"

static uint32_t image[64], arena[256], tally_arena[64];
static size_t image_size;

static const uint32_t ONE[] = {1};
// Two cities that lead to each other.
static const uint32_t TWO_CITIES[] = {1, 1, 2, 1};

#define ON_HEADERS                                                                         \
    "; a text begins with a header, the map's number of places and then the number of " \
    "queries, and only # comments and titles with no digit may come before that"

static void expect_message(const farwalk_error *error, const char *expected) {
    char text[300];
    CHECK(farwalk_error_message(error, text, sizeof text));
    if (strcmp(text, expected) != 0) {
        fprintf(stderr, "the message is \"%s\", not \"%s\"\n", text, expected);
        abort();
    }
}

static void expect_of_maze_queries(const farwalk_index *index, const farwalk_tally *tally,
                                   farwalk_status status) {
    uint32_t place = 9, trail[2] = {9, 9};
    uint64_t visits = 9, more = 9;
    farwalk_fate fate = {9, 9};
    EXPECT(farwalk_room_after(index, 1, &place), status);
    EXPECT(farwalk_maze_trail(index, 1, trail, 2), status);
    EXPECT(farwalk_maze_fate(index, 1, &fate), status);
    EXPECT(farwalk_maze_visits(tally, index, 1, &visits), status);
    EXPECT(farwalk_maze_arrival(tally, index, 1, 1, &more), status);
    EXPECT(place | trail[0] | trail[1] | visits | more | fate.lead | fate.cycle, 0);
}

static void expect_of_portal_queries(const farwalk_index *index, const farwalk_tally *tally,
                                     uint32_t city, farwalk_status status) {
    uint32_t place = 9, trail[2] = {9, 9};
    uint64_t visits = 9, more = 9;
    farwalk_fate fate = {9, 9};
    EXPECT(farwalk_city_after(index, city, 0, 1, &place), status);
    EXPECT(farwalk_portals_trail(index, city, 0, 1, trail, 2), status);
    EXPECT(farwalk_portals_fate(index, city, 0, 1, &fate), status);
    EXPECT(farwalk_portals_visits(tally, index, city, 0, 1, &visits), status);
    EXPECT(farwalk_portals_arrival(tally, index, city, 0, 1, 1, &more), status);
    EXPECT(place | trail[0] | trail[1] | visits | more | fate.lead | fate.cycle, 0);
}

static void watch_place_1(farwalk_tally *tally, const farwalk_index *index) {
    CHECK(farwalk_tally_begin(tally, index, ONE, 1, tally_arena, sizeof tally_arena));
    CHECK(farwalk_tally_step(tally, index, FARWALK_NO_LIMIT));
}

static void open_maze(farwalk_index *index, farwalk_tally *tally) {
    CHECK(farwalk_image_open(index, image, image_size));
    watch_place_1(tally, index);
}

// Every call that takes an index gives this status.
static void expect_of_index(farwalk_index *index, farwalk_status status) {
    farwalk_index maze;
    farwalk_tally tally;
    farwalk_info info;
    open_maze(&maze, &tally);
    expect_of_maze_queries(index, &tally, status);
    expect_of_portal_queries(index, &tally, 1, status);
    EXPECT(farwalk_index_info(index, &info), status);
    EXPECT(farwalk_image_verify(index), status);
    EXPECT(farwalk_image_verify_step(index, 1), status);
    EXPECT(farwalk_tally_step(&tally, index, 1), status);
    EXPECT(farwalk_tally_begin(&tally, index, ONE, 1, arena, sizeof arena), status);
}

static void expect_of_builder(farwalk_builder *builder, farwalk_status status) {
    farwalk_index index;
    EXPECT(farwalk_builder_start_at(builder, 1), status);
    EXPECT(farwalk_builder_any_periods(builder, 1), status);
    EXPECT(farwalk_builder_one_way(builder, 1), status);
    EXPECT(farwalk_builder_push(builder, ONE, 1), status);
    EXPECT(farwalk_builder_step(builder, 1, &index), status);
    expect_of_index(&index, status);
}

static void expect_of_parser(farwalk_parser *parser, farwalk_status status) {
    farwalk_index index;
    size_t taken;
    bool is_complete;
    EXPECT(farwalk_parser_start_at(parser, 1), status);
    EXPECT(farwalk_parser_any_periods(parser, 1), status);
    EXPECT(farwalk_parser_one_way(parser, 1), status);
    EXPECT(farwalk_parser_any_layout(parser), status);
    EXPECT(farwalk_parser_push(parser, "1", 1, &taken), status);
    EXPECT(farwalk_parser_is_complete(parser, &is_complete), status);
    EXPECT(farwalk_parser_step(parser, 1, &index), status);
    expect_of_index(&index, status);
}

static void expect_of_tally(farwalk_tally *tally, farwalk_status status) {
    farwalk_index index;
    uint64_t number;
    CHECK(farwalk_image_open(&index, image, image_size));
    EXPECT(farwalk_maze_visits(tally, &index, 1, &number), status);
    EXPECT(farwalk_maze_arrival(tally, &index, 1, 1, &number), status);
    EXPECT(farwalk_portals_visits(tally, &index, 1, 0, 1, &number), status);
    EXPECT(farwalk_portals_arrival(tally, &index, 1, 0, 1, 1, &number), status);
    EXPECT(farwalk_tally_step(tally, &index, 1), status);
}

static void expect_of_server(farwalk_server *server, farwalk_status status) {
    farwalk_index index;
    const uint8_t *reply;
    size_t size = 9;
    bool has_changed;
    EXPECT(farwalk_server_serve_image(server, image, image_size), status);
    EXPECT(farwalk_server_push(server, 0), status);
    EXPECT(farwalk_server_step(server, 1), status);
    EXPECT(farwalk_server_respond(server, &reply, &size), status);
    EXPECT(size, 0);
    EXPECT(farwalk_server_take_change(server, &has_changed), status);
    EXPECT(farwalk_server_index(server, &index), status);
    EXPECT(farwalk_server_offer_questions(server, arena, sizeof arena), status);
}

static void expect_of_store(farwalk_store *store, farwalk_status status) {
    farwalk_index index;
    uint32_t free_size = 9, total_size = 9;
    EXPECT(farwalk_store_step(store, 1), status);
    EXPECT(farwalk_store_index(store, &index), status);
    EXPECT(farwalk_store_space(store, &free_size, &total_size), status);
    EXPECT(free_size | total_size, 0);
    EXPECT(farwalk_store_received(store, &free_size), status);
    EXPECT(farwalk_store_begin(store, 99, false), status);
    EXPECT(farwalk_store_write(store, 0, image, image_size), status);
    EXPECT(farwalk_store_commit(store, 1), status);
}

static void null_and_zeroed_structs(void) {
    static farwalk_index index;
    static farwalk_builder builder;
    static farwalk_parser parser;
    static farwalk_tally tally;
    static farwalk_server server;
    static farwalk_store store;
    static farwalk_error error;
    char text[8];
    expect_of_index(&index, FARWALK_ERR_NOT_READY);
    expect_of_builder(&builder, FARWALK_ERR_NOT_READY);
    expect_of_parser(&parser, FARWALK_ERR_NOT_READY);
    expect_of_tally(&tally, FARWALK_ERR_NOT_READY);
    expect_of_server(&server, FARWALK_ERR_NOT_READY);
    expect_of_store(&store, FARWALK_ERR_NOT_READY);
    EXPECT(farwalk_error_message(&error, text, sizeof text), FARWALK_ERR_NOT_READY);
    EXPECT(text[0], '\0');
    CHECK(farwalk_index_error(&index, &error));
    EXPECT(error.status, FARWALK_ERR_NOT_READY);
    expect_message(&error, "the struct is zeroed or unfinished");

    expect_of_index(NULL, FARWALK_ERR_NULL);
    expect_of_builder(NULL, FARWALK_ERR_NULL);
    expect_of_parser(NULL, FARWALK_ERR_NULL);
    expect_of_tally(NULL, FARWALK_ERR_NULL);
    expect_of_server(NULL, FARWALK_ERR_NULL);
    expect_of_store(NULL, FARWALK_ERR_NULL);
}

static void other_null_pointers(void) {
    farwalk_index index, other;
    farwalk_tally tally, failed;
    farwalk_builder builder;
    farwalk_parser parser;
    farwalk_server server;
    farwalk_error error;
    const uint8_t *reply;
    uint32_t slots;
    size_t size;
    char text[8];
    open_maze(&index, &tally);
    CHECK(farwalk_index_error(&index, &error));
    CHECK(farwalk_builder_begin(&builder, FARWALK_MAZE, 1, arena, sizeof arena));
    CHECK(farwalk_parser_begin(&parser, FARWALK_MAZE, arena + 100, 400));
    CHECK(farwalk_server_init_image_only(&server));

#define REFUSED(call) EXPECT(farwalk_##call, FARWALK_ERR_NULL)
    REFUSED(status_text(FARWALK_OK, NULL));
    REFUSED(index_info(&index, NULL));
    REFUSED(image_open(NULL, image, image_size));
    REFUSED(image_open(&other, NULL, 0));
    REFUSED(image_open_in_steps(&other, NULL, 0));
    REFUSED(image_open_unchecked(&other, NULL, 0));
    REFUSED(image_open_flash_in_steps(&other, NULL, NULL, 0, 99));
    REFUSED(image_open_flash(NULL, read_chip, NULL, 0, 99));
    REFUSED(image_open_flash(&other, NULL, NULL, 0, 99));
    REFUSED(room_after(&index, 1, NULL));
    REFUSED(city_after(&index, 1, 0, 1, NULL));
    REFUSED(maze_trail(&index, 1, NULL, 1));
    REFUSED(portals_trail(&index, 1, 0, 1, NULL, 1));
    REFUSED(maze_fate(&index, 1, NULL));
    REFUSED(portals_fate(&index, 1, 0, 1, NULL));
    REFUSED(builder_step(&builder, 1, NULL));
    REFUSED(builder_push(&builder, NULL, 1));
    REFUSED(builder_begin(NULL, FARWALK_MAZE, 1, arena, sizeof arena));
    REFUSED(builder_begin(&builder, FARWALK_MAZE, 1, NULL, 99));
    REFUSED(widened_slots(NULL, 1, &slots));
    REFUSED(widened_slots(ONE, 1, NULL));
    REFUSED(parser_step(&parser, 1, NULL));
    REFUSED(parser_is_complete(&parser, NULL));
    REFUSED(parser_push(&parser, NULL, 1, &size));
    REFUSED(parser_begin(NULL, FARWALK_MAZE, arena, sizeof arena));
    REFUSED(parser_begin(&parser, FARWALK_MAZE, NULL, 99));
    REFUSED(tally_begin(NULL, &index, ONE, 1, arena, sizeof arena));
    REFUSED(tally_begin(&failed, &index, NULL, 1, arena, sizeof arena));
    REFUSED(tally_begin(&failed, &index, ONE, 1, NULL, 99));
    REFUSED(maze_visits(&tally, &index, 1, NULL));
    REFUSED(portals_visits(&tally, &index, 1, 0, 1, NULL));
    REFUSED(maze_arrival(&tally, &index, 1, 1, NULL));
    REFUSED(portals_arrival(&tally, &index, 1, 0, 1, 1, NULL));
    REFUSED(server_serve_image(&server, NULL, 1));
    REFUSED(server_respond(&server, NULL, &size));
    REFUSED(server_respond(&server, &reply, NULL));
    REFUSED(server_offer_questions(&server, NULL, 99));
    REFUSED(server_take_change(&server, NULL));
    REFUSED(server_index(&server, NULL));
    REFUSED(server_init(NULL, arena, sizeof arena));
    REFUSED(server_init(&server, NULL, 99));
    REFUSED(server_init_image_only(NULL));
    REFUSED(server_init_flash(NULL, read_chip, NULL, 0, 99));
    REFUSED(server_init_flash(&server, NULL, NULL, 0, 99));
    REFUSED(index_error(&index, NULL));
    REFUSED(error_message(&error, NULL, 9));
    REFUSED(error_message(NULL, text, sizeof text));
    REFUSED(index_error(NULL, &error));
    REFUSED(builder_error(NULL, &error));
    REFUSED(parser_error(NULL, &error));
    REFUSED(tally_error(NULL, &error));

    // Text that was dropped must not go unnoticed by one who checks only the last step.
    CHECK(farwalk_parser_begin(&parser, FARWALK_MAZE, arena, sizeof arena));
    REFUSED(parser_push(&parser, "1", 1, NULL));
    expect_of_parser(&parser, FARWALK_ERR_NULL);
}

static void calls_out_of_place(void) {
    farwalk_index maze, portals;
    farwalk_tally tally;
    farwalk_builder builder;
    farwalk_error error;
    uint64_t visits;
    open_maze(&maze, &tally);
    expect_of_portal_queries(&maze, &tally, 1, FARWALK_ERR_WRONG_KIND);

    CHECK(farwalk_builder_begin(&builder, FARWALK_PORTALS, 2, arena, sizeof arena));
    CHECK(farwalk_builder_push(&builder, TWO_CITIES, COUNT(TWO_CITIES)));
    portals = maze;
    EXPECT(farwalk_builder_step(&builder, 1, &portals), FARWALK_PENDING);
    expect_of_index(&portals, FARWALK_ERR_NOT_READY);
    CHECK(farwalk_builder_begin(&builder, FARWALK_PORTALS, 2, arena, sizeof arena));
    CHECK(farwalk_builder_push(&builder, TWO_CITIES, COUNT(TWO_CITIES)));
    CHECK(farwalk_builder_step(&builder, FARWALK_NO_LIMIT, &portals));
    CHECK(farwalk_builder_step(&builder, 0, &portals));
    EXPECT(farwalk_builder_push(&builder, ONE, 1), FARWALK_ERR_INVALID);
    EXPECT(farwalk_image_verify(&portals), FARWALK_ERR_INVALID);

    open_maze(&maze, &tally);
    EXPECT(farwalk_portals_visits(&tally, &portals, 1, 0, 1, &visits), FARWALK_ERR_STALE);
    CHECK(farwalk_tally_begin(&tally, &portals, ONE, 1, tally_arena, sizeof tally_arena));
    EXPECT(farwalk_portals_visits(&tally, &portals, 1, 0, 1, &visits), FARWALK_ERR_NOT_READY);
    watch_place_1(&tally, &portals);
    expect_of_maze_queries(&portals, &tally, FARWALK_ERR_WRONG_KIND);
    expect_of_portal_queries(&portals, &tally, 0, FARWALK_ERR_NO_SUCH_PLACE);
    expect_of_portal_queries(&portals, &tally, 3, FARWALK_ERR_NO_SUCH_PLACE);

    const uint32_t sixth = 6;
    farwalk_tally_begin(&tally, &maze, &sixth, 1, tally_arena, sizeof tally_arena);
    expect_of_tally(&tally, FARWALK_ERR_NO_SUCH_PLACE);
    CHECK(farwalk_tally_error(&tally, &error));
    EXPECT(error.place, 6);
    expect_message(&error, "cannot watch room 6, but there are only 5 rooms");
    EXPECT(farwalk_tally_begin(&tally, &maze, ONE, 1, tally_arena, 4), FARWALK_ERR_ARENA_TOO_SMALL);
    CHECK(farwalk_tally_error(&tally, &error));
    CHECK(farwalk_tally_begin(&tally, &maze, ONE, 1, tally_arena, error.needed_size));

    EXPECT(farwalk_builder_begin(&builder, 0, 2, arena, sizeof arena), FARWALK_ERR_INVALID);
    EXPECT(farwalk_image_open(&maze, image, SIZE_MAX), FARWALK_ERR_INVALID);
}

static void faulty_maps(void) {
    static const struct {
        farwalk_kind kind;
        const char *text;
        farwalk_status status;
        uint32_t place, line;
        const char *message, *hint_for_text;
    } faults[] = {
        {FARWALK_MAZE, "0 0\n", FARWALK_ERR_MAP_SIZE, 0, 1,
         "a map must have 1 to 268435456 rooms, not 0", ON_HEADERS},
        {FARWALK_MAZE, "2 0\n1 2\n0\n", FARWALK_ERR_NO_LINKS, 2, 3, "room 2 has no exits", ""},
        {FARWALK_MAZE, "2 0\n1 3\n", FARWALK_ERR_NO_SUCH_TARGET, 1, 2,
         "room 1 leads to room 3, but there are only 2 rooms", ""},
        {FARWALK_MAZE, "2 0\n2 2 2\n1 1", FARWALK_ERR_UNBALANCED, 2, 3,
         "room 2 is unbalanced: it has 2 ways in but 1 exit",
         "; if that is meant, one_way walks it"},
        {FARWALK_MAZE, "2 0\n1 1\n1 2", FARWALK_ERR_UNREACHABLE, 2, 3,
         "room 2 is unreachable from room 1", ""},
        {FARWALK_PORTALS, "2 0\n2 3\n", FARWALK_ERR_PERIODS_CLASH, 2, 2,
         "city 1 has period 2 and city 2 has period 3, but of any two periods the shorter must "
         "divide the longer, unless `any_periods` is asked for", ""},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        farwalk_parser parser;
        farwalk_builder builder;
        farwalk_index index;
        farwalk_error error;
        char message[300], *rest;
        size_t taken;
        farwalk_parser_begin(&parser, faults[i].kind, arena, sizeof arena);
        farwalk_parser_push(&parser, faults[i].text, strlen(faults[i].text), &taken);
        STEPS(farwalk_parser_step(&parser, 1, &index), faults[i].status);
        expect_of_parser(&parser, faults[i].status);
        CHECK(farwalk_parser_error(&parser, &error));
        EXPECT(error.status, faults[i].status);
        EXPECT(error.place, faults[i].place);
        EXPECT(error.line, faults[i].line);
        sprintf(message, "line %d: %s%s", (int)faults[i].line, faults[i].message,
                faults[i].hint_for_text);
        expect_message(&error, message);

        uint32_t number = (uint32_t)strtoul(faults[i].text, &rest, 10);
        farwalk_builder_begin(&builder, faults[i].kind, number, arena, sizeof arena);
        for (rest += strlen(" 0\n"); strpbrk(rest, "0123456789") != NULL;) {
            number = (uint32_t)strtoul(rest, &rest, 10);
            farwalk_builder_push(&builder, &number, 1);
        }
        STEPS(farwalk_builder_step(&builder, 1, &index), faults[i].status);
        expect_of_builder(&builder, faults[i].status);
        CHECK(farwalk_builder_error(&builder, &error));
        expect_message(&error, faults[i].message);
        CHECK(farwalk_index_error(&index, &error));
        expect_message(&error, faults[i].message);
    }
}

static void maps_that_do_not_fit(void) {
    farwalk_builder builder;
    farwalk_index index;
    farwalk_error error;
    farwalk_builder_begin(&builder, FARWALK_PORTALS, 2, arena, 16);
    farwalk_builder_push(&builder, TWO_CITIES, COUNT(TWO_CITIES));
    EXPECT(farwalk_builder_step(&builder, 9, &index), FARWALK_ERR_ARENA_TOO_SMALL);
    CHECK(farwalk_builder_error(&builder, &error));
    EXPECT(error.needed_size, 4 * FARWALK_PORTALS_ARENA_WORDS(2, 2));

    farwalk_builder_begin(&builder, FARWALK_PORTALS, 2, arena, sizeof arena);
    farwalk_builder_push(&builder, TWO_CITIES, 3);
    EXPECT(farwalk_builder_step(&builder, 9, &index), FARWALK_ERR_MISCOUNT);
    farwalk_builder_begin(&builder, FARWALK_MAZE, 1, arena, sizeof arena);
    farwalk_builder_push(&builder, TWO_CITIES, 3);
    EXPECT(farwalk_builder_step(&builder, 9, &index), FARWALK_ERR_MISCOUNT);
    farwalk_builder_begin(&builder, FARWALK_MAZE, 1, arena, sizeof arena);
    EXPECT(farwalk_builder_start_at(&builder, 2), FARWALK_ERR_NO_SUCH_PLACE);
    expect_of_builder(&builder, FARWALK_ERR_NO_SUCH_PLACE);

    const uint32_t periods[] = {2, 3};
    farwalk_builder_begin(&builder, FARWALK_PORTALS, 2, arena, sizeof arena);
    farwalk_builder_any_periods(&builder, 5);
    const uint32_t targets[] = {1, 1, 1, 1, 1};
    EXPECT(farwalk_builder_push(&builder, periods, 2), FARWALK_OK);
    EXPECT(farwalk_builder_push(&builder, targets, 5), FARWALK_OK);
    EXPECT(farwalk_builder_step(&builder, FARWALK_NO_LIMIT, &index), FARWALK_ERR_TOO_WIDE);

    const uint32_t uneven[] = {2, 2, 2, 1, 1}, dead_end[] = {1, 2, 1, 2};
    farwalk_builder_begin(&builder, FARWALK_MAZE, 2, arena, sizeof arena);
    farwalk_builder_one_way(&builder, 3);
    farwalk_builder_push(&builder, uneven, COUNT(uneven));
    EXPECT(farwalk_builder_step(&builder, FARWALK_NO_LIMIT, &index), FARWALK_ERR_TOO_WIDE);
    farwalk_builder_begin(&builder, FARWALK_MAZE, 2, arena, sizeof arena);
    farwalk_builder_one_way(&builder, 99);
    farwalk_builder_push(&builder, dead_end, COUNT(dead_end));
    EXPECT(farwalk_builder_step(&builder, FARWALK_NO_LIMIT, &index), FARWALK_ERR_UNREACHABLE);
    CHECK(farwalk_builder_error(&builder, &error));
    EXPECT(error.place, 2);
}

static void a_list_has_a_line_to_itself_unless_any_layout_is_asked_for(void) {
    static const char wrapped[] = "2 0\n2 2\n2\n2 1 1\n";
    farwalk_parser parser;
    farwalk_index index;
    farwalk_error error;
    size_t taken;
    farwalk_parser_begin(&parser, FARWALK_MAZE, arena, sizeof arena);
    EXPECT(farwalk_parser_push(&parser, wrapped, strlen(wrapped), &taken), FARWALK_ERR_MISCOUNT);
    CHECK(farwalk_parser_error(&parser, &error));
    EXPECT(error.line, 2);

    farwalk_parser_begin(&parser, FARWALK_MAZE, arena, sizeof arena);
    farwalk_parser_any_layout(&parser);
    farwalk_parser_push(&parser, wrapped, strlen(wrapped), &taken);
    CHECK(farwalk_parser_step(&parser, FARWALK_NO_LIMIT, &index));
    EXPECT(end_of(&index), 2);
}

static void text_and_messages(void) {
    farwalk_parser parser;
    farwalk_index index;
    farwalk_error error;
    size_t taken;
    farwalk_parser_begin(&parser, FARWALK_MAZE, arena, sizeof arena);
    CHECK(farwalk_parser_push(&parser, "1 1 1 1\n777\n", 12, &taken));
    EXPECT(taken, 8);
    CHECK(farwalk_parser_step(&parser, FARWALK_NO_LIMIT, &index));
    CHECK(farwalk_parser_push(&parser, "777", 3, &taken));
    EXPECT(taken, 0);
    CHECK(farwalk_parser_step(&parser, 1, &index));
    CHECK(farwalk_parser_error(&parser, &error));
    expect_message(&error, "no error");

    farwalk_parser_begin(&parser, FARWALK_MAZE, arena, sizeof arena);
    EXPECT(farwalk_parser_step(&parser, 1, &index), FARWALK_ERR_MISCOUNT);
    farwalk_parser_begin(&parser, FARWALK_MAZE, arena, sizeof arena);
    EXPECT(farwalk_parser_push(&parser, "1 \xc3\xa9\a ", 6, &taken), FARWALK_ERR_NOT_A_NUMBER);
    CHECK(farwalk_parser_error(&parser, &error));
    const char whole[] =
        "line 1: expected the number of queries, found \"\xc3\xa9\\u{7}\"" ON_HEADERS;
    expect_message(&error, whole);
    for (size_t size = 1; size <= sizeof whole; size++) {
        char *text = allocate(size);
        EXPECT(farwalk_error_message(&error, text, size),
               size < sizeof whole ? FARWALK_ERR_MESSAGE_CUT : FARWALK_OK);
        // It is never cut within a character.
        EXPECT(strlen(text), size - 1 - (whole[size - 1] == '\xa9'));
        EXPECT(strncmp(text, whole, strlen(text)), 0);
        EXPECT(farwalk_error_message(&error, text, 0), FARWALK_ERR_MESSAGE_CUT);
        free(text);
    }

    const char *text;
    EXPECT(farwalk_status_text(1, &text), FARWALK_ERR_INVALID);
    EXPECT(strcmp(text, "unknown status"), 0);
}

// In memory, behind a callback, and in a server.
static void expect_of_image(const uint32_t *words, size_t size, farwalk_status status) {
    farwalk_index index;
    farwalk_server server;
    chip flash = {(const uint8_t *)words, size, 0};
    EXPECT(farwalk_image_open(&index, words, size), status);
    expect_of_index(&index, status);
    farwalk_image_open_flash_in_steps(&index, read_chip, &flash, CHIP_OFFSET, (uint32_t)size);
    STEPS(farwalk_image_verify_step(&index, 1), status);
    expect_of_index(&index, status);

    CHECK(farwalk_server_init_image_only(&server));
    farwalk_status served = farwalk_server_serve_image(&server, words, size);
    EXPECT(served == FARWALK_OK ? FARWALK_ERR_DAMAGED : served, status);
    STEPS(farwalk_server_step(&server, 1), FARWALK_OK);
    EXPECT(farwalk_server_index(&server, &index), status);
    CHECK(farwalk_server_init_flash(&server, read_chip, &flash, CHIP_OFFSET, (uint32_t)size));
    STEPS(farwalk_server_step(&server, 1), FARWALK_OK);
    EXPECT(farwalk_server_index(&server, &index), status);
    EXPECT(farwalk_server_serve_image(&server, image, image_size), FARWALK_ERR_INVALID);
}

static void faulty_images(void) {
    uint32_t copy[COUNT(image)] = {0};
    expect_of_image(copy, sizeof copy, FARWALK_ERR_ERASED);
    expect_of_image(image, image_size - 1, FARWALK_ERR_IMAGE_CUT);
    const struct {
        size_t word;
        farwalk_status status;
    } changes[] = {{0, FARWALK_ERR_NOT_AN_IMAGE},
                   {2, FARWALK_ERR_NEWER_IMAGE},
                   {4, FARWALK_ERR_DAMAGED},
                   {12, FARWALK_ERR_DAMAGED}};
    for (size_t i = 0; i < COUNT(changes); i++) {
        memcpy(copy, image, sizeof image);
        copy[changes[i].word] ^= 0x01010101;
        expect_of_image(copy, image_size, changes[i].status);
    }

    farwalk_index index;
    farwalk_error error;
    EXPECT(farwalk_image_open(&index, image, 50), FARWALK_ERR_IMAGE_CUT);
    CHECK(farwalk_index_error(&index, &error));
    EXPECT(error.needed_size, image_size);
    memcpy((char *)copy + 1, image, image_size);
    EXPECT(farwalk_image_open(&index, (char *)copy + 1, image_size), FARWALK_ERR_MISALIGNED);
}

int main(void) {
    image_size = fread(image, 1, sizeof image, stdin);
    null_and_zeroed_structs();
    other_null_pointers();
    calls_out_of_place();
    faulty_maps();
    maps_that_do_not_fit();
    a_list_has_a_line_to_itself_unless_any_layout_is_asked_for();
    text_and_messages();
    faulty_images();
    puts("all checks ran");
    return 0;
}
