// Version 1 of the C interface. It compiles only while farwalk.h keeps all of it.

#include "farwalk.h"

#define SAME(value, expected) _Static_assert((value) == (expected), #value)
#define FIELD(type, name, offset, field_type)         \
    SAME(offsetof(type, name), offset);               \
    SAME(_Generic(((type *)0)->name, field_type: 1), 1)

SAME(FARWALK_OK, 0);
SAME(FARWALK_PENDING, -1);
SAME(FARWALK_NEVER, -2);
SAME(FARWALK_ERR_NULL, -10);
SAME(FARWALK_ERR_NOT_READY, -11);
SAME(FARWALK_ERR_INVALID, -12);
SAME(FARWALK_ERR_WRONG_KIND, -13);
SAME(FARWALK_ERR_NO_SUCH_PLACE, -14);
SAME(FARWALK_ERR_READ, -15);
SAME(FARWALK_ERR_MISALIGNED, -16);
SAME(FARWALK_ERR_MESSAGE_CUT, -17);
SAME(FARWALK_ERR_OTHER, -18);
SAME(FARWALK_ERR_ERASED, -30);
SAME(FARWALK_ERR_NOT_AN_IMAGE, -31);
SAME(FARWALK_ERR_NEWER_IMAGE, -32);
SAME(FARWALK_ERR_IMAGE_CUT, -33);
SAME(FARWALK_ERR_DAMAGED, -34);
SAME(FARWALK_ERR_ARENA_TOO_SMALL, -50);
SAME(FARWALK_ERR_MAP_SIZE, -51);
SAME(FARWALK_ERR_NO_LINKS, -52);
SAME(FARWALK_ERR_NO_SUCH_TARGET, -53);
SAME(FARWALK_ERR_PERIODS_CLASH, -54);
SAME(FARWALK_ERR_TOO_WIDE, -55);
SAME(FARWALK_ERR_UNBALANCED, -56);
SAME(FARWALK_ERR_UNREACHABLE, -57);
SAME(FARWALK_ERR_MISCOUNT, -58);
SAME(FARWALK_ERR_NOT_A_NUMBER, -59);
SAME(FARWALK_PORTALS, 1);
SAME(FARWALK_MAZE, 2);
SAME(FARWALK_NO_LIMIT, 0xffffffff);

SAME(sizeof(farwalk_index), 8 + 62 * sizeof(size_t));
SAME(sizeof(farwalk_builder), 8 + 62 * sizeof(size_t));
SAME(sizeof(farwalk_parser), 8 + 158 * sizeof(size_t));
SAME(sizeof(farwalk_tally), 8 + 46 * sizeof(size_t));
SAME(sizeof(farwalk_server), 8 + 318 * sizeof(size_t));
SAME(sizeof(farwalk_info), 48);
SAME(sizeof(farwalk_fate), 16);
SAME(sizeof(farwalk_error), 160);

FIELD(farwalk_info, kind, 0, uint32_t);
FIELD(farwalk_info, places, 4, uint32_t);
FIELD(farwalk_info, links, 8, uint32_t);
FIELD(farwalk_info, image_version, 12, uint32_t);
FIELD(farwalk_info, image_checksum, 16, uint32_t);
FIELD(farwalk_fate, lead, 0, uint64_t);
FIELD(farwalk_fate, cycle, 8, uint64_t);
FIELD(farwalk_error, status, 0, int);
FIELD(farwalk_error, place, 4, uint32_t);
FIELD(farwalk_error, line, 8, uint64_t);
FIELD(farwalk_error, needed_size, 16, uint64_t);

typedef int farwalk_status;
typedef uint32_t farwalk_kind;
typedef int (*farwalk_read_fn)(void *context, uint32_t offset, void *buffer, size_t size);

// The macros size static arrays.
uint32_t maze[FARWALK_MAZE_ARENA_WORDS(5, 8)], portals[FARWALK_PORTALS_ARENA_WORDS(5, 14)];
uint32_t maze_tally[FARWALK_MAZE_TALLY_WORDS(5, 8)], portals_tally[FARWALK_PORTALS_TALLY_WORDS(5, 14)];

farwalk_status farwalk_status_text(farwalk_status status, const char **text);
farwalk_status farwalk_index_info(const farwalk_index *index, farwalk_info *info);
farwalk_status farwalk_image_open(farwalk_index *index, const void *bytes, size_t size);
farwalk_status farwalk_image_open_flash(farwalk_index *index, farwalk_read_fn read, void *context, uint32_t offset, uint32_t size);
farwalk_status farwalk_image_verify(farwalk_index *index);
farwalk_status farwalk_image_verify_step(farwalk_index *index, uint32_t budget);
farwalk_status farwalk_room_after(const farwalk_index *index, uint64_t steps, uint32_t *room);
farwalk_status farwalk_city_after(const farwalk_index *index, uint32_t city, uint64_t day, uint64_t moves, uint32_t *place);
farwalk_status farwalk_maze_trail(const farwalk_index *index, uint64_t steps, uint32_t *rooms, size_t count);
farwalk_status farwalk_portals_trail(const farwalk_index *index, uint32_t city, uint64_t day, uint64_t moves, uint32_t *cities, size_t count);
farwalk_status farwalk_maze_fate(const farwalk_index *index, uint64_t steps, farwalk_fate *fate);
farwalk_status farwalk_portals_fate(const farwalk_index *index, uint32_t city, uint64_t day, uint64_t moves, farwalk_fate *fate);
farwalk_status farwalk_builder_begin(farwalk_builder *builder, farwalk_kind kind, uint32_t places, uint32_t *arena, size_t arena_size);
farwalk_status farwalk_builder_start_at(farwalk_builder *builder, uint32_t room);
farwalk_status farwalk_builder_any_periods(farwalk_builder *builder, uint32_t max_slots);
farwalk_status farwalk_builder_push(farwalk_builder *builder, const uint32_t *numbers, size_t count);
farwalk_status farwalk_builder_step(farwalk_builder *builder, uint32_t budget, farwalk_index *index);
farwalk_status farwalk_widened_slots(const uint32_t *periods, size_t count, uint32_t *slots);
farwalk_status farwalk_parser_begin(farwalk_parser *parser, farwalk_kind kind, uint32_t *arena, size_t arena_size);
farwalk_status farwalk_parser_start_at(farwalk_parser *parser, uint32_t room);
farwalk_status farwalk_parser_any_periods(farwalk_parser *parser, uint32_t max_slots);
farwalk_status farwalk_parser_push(farwalk_parser *parser, const char *text, size_t size, size_t *taken);
farwalk_status farwalk_parser_is_complete(const farwalk_parser *parser, bool *is_complete);
farwalk_status farwalk_parser_step(farwalk_parser *parser, uint32_t budget, farwalk_index *index);
farwalk_status farwalk_tally_begin(farwalk_tally *tally, const farwalk_index *index, const uint32_t *watched, size_t count, uint32_t *arena, size_t arena_size);
farwalk_status farwalk_tally_step(farwalk_tally *tally, const farwalk_index *index, uint32_t budget);
farwalk_status farwalk_maze_visits(const farwalk_tally *tally, const farwalk_index *index, uint64_t steps, uint64_t *visits);
farwalk_status farwalk_portals_visits(const farwalk_tally *tally, const farwalk_index *index, uint32_t city, uint64_t day, uint64_t moves, uint64_t *visits);
farwalk_status farwalk_maze_arrival(const farwalk_tally *tally, const farwalk_index *index, uint64_t steps, uint64_t nth, uint64_t *more);
farwalk_status farwalk_portals_arrival(const farwalk_tally *tally, const farwalk_index *index, uint32_t city, uint64_t day, uint64_t moves, uint64_t nth, uint64_t *more);
farwalk_status farwalk_server_init(farwalk_server *server, uint32_t *arena, size_t arena_size);
farwalk_status farwalk_server_init_image_only(farwalk_server *server);
farwalk_status farwalk_server_init_flash(farwalk_server *server, farwalk_read_fn read, void *context, uint32_t offset, uint32_t size);
farwalk_status farwalk_server_serve_image(farwalk_server *server, const void *bytes, size_t size);
farwalk_status farwalk_server_push(farwalk_server *server, uint8_t byte);
farwalk_status farwalk_server_step(farwalk_server *server, uint32_t budget);
farwalk_status farwalk_server_respond(farwalk_server *server, const uint8_t **reply, size_t *size);
farwalk_status farwalk_server_take_change(farwalk_server *server, bool *has_changed);
farwalk_status farwalk_server_index(farwalk_server *server, farwalk_index *index);
farwalk_status farwalk_index_error(const farwalk_index *index, farwalk_error *error);
farwalk_status farwalk_builder_error(const farwalk_builder *builder, farwalk_error *error);
farwalk_status farwalk_parser_error(const farwalk_parser *parser, farwalk_error *error);
farwalk_status farwalk_tally_error(const farwalk_tally *tally, farwalk_error *error);
farwalk_status farwalk_error_message(const farwalk_error *error, char *text, size_t size);
