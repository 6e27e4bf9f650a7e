// Runs each part of the library on a small processor, and prints the stack that it took. boards.rs
// makes expected.h.

#include "board.h"
#include "farwalk.h"

#include "expected.h"

#define QUOTED(line) #line
#define LINE(line) QUOTED(line)
#define EXPECT(condition) ((condition) ? (void)0 : fail("line " LINE(__LINE__) "\n"))
#define CHECK(call) EXPECT((call) == FARWALK_OK)

#ifdef __arm__
#define READ_STACK_POINTER "mov %0, sp"
#define STACK_BOTTOM(top) ((volatile uint32_t *)0x20000000)
#else
#define READ_STACK_POINTER "mv %0, sp"
#define STACK_BOTTOM(top) ((top) - 1000)
#endif
#define PAINT 0xccccccccu

extern const unsigned char *const image;
extern const size_t image_len;

static farwalk_index index;
static farwalk_parser parser;
static uint32_t arena[256];

static void fail(const char *text) {
    board_print(text);
    board_exit(1);
}

static bool is_same(const void *left, const void *right, size_t size) {
    const uint8_t *a = left, *b = right;
    while (size > 0 && *a++ == *b++) {
        size--;
    }
    return size == 0;
}

#ifdef __arm__
// The archive's own, which the test has made global.
void __aeabi_memcpy4(void *to, const void *from, size_t size);
void __aeabi_memmove(void *to, const void *from, size_t size);
void __aeabi_memset8(void *to, size_t size, int byte);
void __aeabi_memclr(void *to, size_t size);

static void forward_to_c(void) {
    __attribute__((aligned(8))) char text[] = "abcdefgh";
    __aeabi_memcpy4(text + 4, text, 2);
    __aeabi_memmove(text + 5, text + 4, 2);
    __aeabi_memset8(text, 2, 'x');
    __aeabi_memclr(text + 2, 1);
    EXPECT(is_same(text, "xx\0daabh", sizeof text));
}
#endif

static void ask(void) {
    uint32_t city, trail[2];
    farwalk_fate fate;
    CHECK(farwalk_city_after(&index, 2, 4, MOVES, &city));
    CHECK(farwalk_portals_trail(&index, 2, 4, MOVES - 1, trail, 2));
    CHECK(farwalk_portals_fate(&index, 2, 4, MOVES, &fate));
    EXPECT(city == CITY && trail[1] == CITY && fate.lead == 0);
}

static void in_memory(void) {
    CHECK(farwalk_image_open(&index, image, image_len));
    ask();
}

static int read_image(void *context, uint32_t offset, void *buffer, size_t size) {
    (void)context;
    __builtin_memcpy(buffer, image + offset, size);
    return 0;
}

static void behind_a_callback(void) {
    CHECK(farwalk_image_open_flash(&index, read_image, NULL, 0, image_len));
    ask();
}

// Of the image behind the callback, which takes the most stack.
static void count(void) {
    static farwalk_tally tally;
    const uint32_t watched = (uint32_t)CITY;
    uint64_t visits, more;
    CHECK(farwalk_tally_begin(&tally, &index, &watched, 1, arena, sizeof arena));
    CHECK(farwalk_tally_step(&tally, &index, FARWALK_NO_LIMIT));
    CHECK(farwalk_portals_visits(&tally, &index, 2, 4, MOVES, &visits));
    CHECK(farwalk_portals_arrival(&tally, &index, 2, 4, MOVES, 7, &more));
    EXPECT(visits == VISITS && more == ARRIVAL);
}

static void build(void) {
    static farwalk_builder builder;
    farwalk_builder_begin(&builder, FARWALK_PORTALS, 5, arena, sizeof arena);
    farwalk_builder_push(&builder, NUMBERS, sizeof NUMBERS / sizeof NUMBERS[0]);
    CHECK(farwalk_builder_step(&builder, FARWALK_NO_LIMIT, &index));
    ask();
}

static void parse(void) {
    size_t taken;
    farwalk_parser_begin(&parser, FARWALK_PORTALS, arena, sizeof arena);
    farwalk_parser_any_periods(&parser, 14);
    farwalk_parser_push(&parser, TEXT, sizeof TEXT - 1, &taken);
    CHECK(farwalk_parser_step(&parser, FARWALK_NO_LIMIT, &index));
    ask();
    farwalk_parser_begin(&parser, FARWALK_MAZE, arena, sizeof arena);
    farwalk_parser_push(&parser, "2 0\n1 3\n", 8, &taken);
}

static void explain(void) {
    static const char expected[] = "line 2: room 1 leads to room 3, but there are only 2 rooms";
    static farwalk_error error;
    static char text[sizeof expected];
    CHECK(farwalk_parser_error(&parser, &error));
    CHECK(farwalk_error_message(&error, text, sizeof text));
    EXPECT(error.line == 2 && is_same(text, expected, sizeof text));
}

static void serve(void) {
    static farwalk_server server;
    size_t sent = 0;
    CHECK(farwalk_server_init(&server, arena, sizeof arena));
    for (size_t i = 0; i < sizeof REQUESTS; i++) {
        if (farwalk_server_push(&server, REQUESTS[i]) == FARWALK_OK) {
            const uint8_t *reply;
            size_t size;
            CHECK(farwalk_server_respond(&server, &reply, &size));
            EXPECT(sent + size <= sizeof REPLIES && is_same(reply, REPLIES + sent, size));
            sent += size;
        }
    }
    EXPECT(sent == sizeof REPLIES);
    CHECK(farwalk_server_index(&server, &index));
    ask();
}

static uint8_t cells[1024];

static int read_cells(void *context, uint32_t offset, void *buffer, size_t size) {
    __builtin_memcpy(buffer, (const uint8_t *)context + offset, size);
    return 0;
}

static int program(void *context, uint32_t offset, const void *bytes, size_t size) {
    __builtin_memcpy((uint8_t *)context + offset, bytes, size);
    return 0;
}

static int erase(void *context, uint32_t offset) {
    __builtin_memset((uint8_t *)context + offset, 0xff, 128);
    return 0;
}

static bool accept(void *context, const farwalk_index *shown) {
    uint32_t city;
    (void)context;
    return farwalk_city_after(shown, 2, 4, MOVES, &city) == FARWALK_OK && city == CITY;
}

static void update(void) {
    static const farwalk_flash flash = {read_cells, program, erase, accept, cells, 0, 1024, 4, 128};
    static farwalk_store store;
    farwalk_status status;
    CHECK(farwalk_store_init(&store, &flash));
    CHECK(farwalk_store_begin(&store, image_len, false));
    while (farwalk_store_write(&store, 0, image, image_len) == FARWALK_PENDING) {
    }
    while ((status = farwalk_store_commit(&store, 100)) == FARWALK_PENDING) {
    }
    CHECK(status);
    CHECK(farwalk_store_index(&store, &index));
    ask();
}

static void run(const char *name, void (*volatile part)(void)) {
    volatile uint32_t *top, *word;
    __asm__ volatile(READ_STACK_POINTER : "=r"(top));
    for (word = STACK_BOTTOM(top); word < top; word++) {
        *word = PAINT;
    }
    part();
    for (word = STACK_BOTTOM(top); *word == PAINT; word++) {
    }
    size_t bytes = (uintptr_t)top - (uintptr_t)word;
    char text[] = ": 000\n";
    for (size_t digit = 0; digit < 3; digit++) {
        text[4 - digit] = "0123456789abcdef"[(bytes >> (4 * digit)) % 16];
    }
    board_print(name);
    board_print(text);
}

int main(void) {
#ifdef __arm__
    forward_to_c();
#endif
    run("Opening and one kind of query", in_memory);
    run("A read callback", behind_a_callback);
    run("Visits and arrivals", count);
    run("Building from numbers", build);
    run("Building from text", parse);
    run("An error's details and message", explain);
    run("A store", update);
    run("A server that loads maps", serve);
    return 0;
}
