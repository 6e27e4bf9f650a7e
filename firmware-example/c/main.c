// Answers from an image that is part of the program, and from a map that it builds in steps.

#include "board.h"
#include "farwalk.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// `farwalk pack --c-array maze_image` writes the file that defines these.
extern const unsigned char *const maze_image;
extern const size_t maze_image_len;

enum { CITIES = 5, SLOTS = 14 };

static void print_number(uint32_t number) {
    char line[sizeof "4294967295\n"];
    char *first = line + sizeof line;
    *--first = '\0';
    *--first = '\n';
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number != 0);
    board_print(first);
}

static void check(farwalk_status status) {
    if (status != FARWALK_OK) {
        const char *text;
        farwalk_status_text(status, &text);
        board_print(text);
        board_print("\n");
        board_exit(1);
    }
}

static void walk_the_maze(void) {
    farwalk_index index;
    check(farwalk_image_open(&index, maze_image, maze_image_len));

    board_print("maze\n");
    for (uint64_t steps = 1; steps <= 6; steps++) {
        uint32_t room;
        check(farwalk_room_after(&index, steps, &room));
        print_number(room);
    }
}

static void walk_the_portals(void) {
    static const uint32_t periods[CITIES] = {1, 2, 1, 2, 8};
    static const uint32_t targets[SLOTS] = {2, 3, 4, 4, 2, 3, 5, 5, 5, 5, 5, 1, 5, 5};
    static const struct {
        uint32_t city;
        uint64_t day, moves;
    } trips[] = {{2, 4, 3}, {3, 3, 6}, {5, 3, 2}, {5, 3, 7}};
    static uint32_t arena[FARWALK_PORTALS_ARENA_WORDS(CITIES, SLOTS)];

    // A builder keeps its first error, so only its last step needs a check.
    farwalk_builder builder;
    farwalk_builder_begin(&builder, FARWALK_PORTALS, CITIES, arena, sizeof arena);
    farwalk_builder_push(&builder, periods, COUNT(periods));
    farwalk_builder_push(&builder, targets, COUNT(targets));

    farwalk_index index;
    farwalk_status status;
    while ((status = farwalk_builder_step(&builder, 20, &index)) == FARWALK_PENDING) {
        // Feed the watchdog here, or yield.
    }
    check(status);

    board_print("portals\n");
    for (size_t i = 0; i < COUNT(trips); i++) {
        uint32_t city;
        check(farwalk_city_after(&index, trips[i].city, trips[i].day, trips[i].moves, &city));
        print_number(city);
    }
}

int main(void) {
    walk_the_maze();
    walk_the_portals();
    return 0;
}
