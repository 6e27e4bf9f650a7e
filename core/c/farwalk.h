// farwalk: where a portal or rotor-router walk stands after up to 2^64 - 1 steps.
//
//     farwalk_index index;
//     uint32_t room;
//     farwalk_image_open(&index, bytes, size);
//     farwalk_room_after(&index, steps, &room);
//
// The rules of every call:
// - A call returns FARWALK_OK or a negative code. Without FARWALK_OK, its output numbers are 0.
// - No pointer may be null, even with a count of 0. A size is in bytes, and a count in elements.
//   Cities and rooms, the places, are numbered from 1.
// - You own all memory, and there is nothing to close. A struct needs no initial value before the
//   call that opens, begins or inits it. Any other call needs one that is set up, or zeroed.
// - A struct that has failed gives the same code until it is set up again.
// - A struct keeps what you lend it: an image, an arena, a callback and its context. These must
//   last, unchanged by other code, while the struct or an index from it is in use.
// - You may begin new work in any arena but a server's. Whatever used that arena before then gives
//   FARWALK_ERR_STALE.
// - An index from a store or a server asks through it, so that must last and stay where it is.
// - There is no global state. Calls may run at the same time if all that they share is const, and
//   they share no store or server.
// - If a callback uses the struct that is calling it, it gets FARWALK_ERR_NOT_READY.
// - A step does at most `budget` units of work, of about 100 instructions each, and returns
//   FARWALK_PENDING until it is the last. Every budget gives the same result.
//
// cbindgen makes this file from the library's source.

#ifndef FARWALK_H
#define FARWALK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The budget of a step that does all the work.
#define FARWALK_NO_LIMIT UINT32_MAX

// The elements of a uint32_t arena that is enough for any map, or its tally, of these sizes.
// `slots` is the sum of the periods. Count slots and exits after any widening.
#define FARWALK_MAZE_ARENA_WORDS(rooms, exits) (1u + 3u * (rooms) + 2u * (exits))
#define FARWALK_PORTALS_ARENA_WORDS(cities, slots) (1u + (cities) + 8u * (slots))
#define FARWALK_MAZE_TALLY_WORDS(rooms, exits) \
    (1u + 4u * (rooms) + ((rooms) + 31u) / 32u + (exits) + ((exits) + 31u) / 32u * 2u)
#define FARWALK_PORTALS_TALLY_WORDS(cities, slots) (1u + ((cities) + 31u) / 32u + 2u * (slots))

// The result of a call: FARWALK_OK, or one of the negative codes. Later versions may add codes.
typedef int farwalk_status;

// A map that is ready for queries. It borrows its tables, and may be copied.
typedef struct farwalk_index {
    uint64_t aligned;
    size_t opaque[62];
} farwalk_index;

// Which of the two walks a map is for: FARWALK_PORTALS or FARWALK_MAZE.
typedef uint32_t farwalk_kind;

// The facts of an index's map, and of the image that holds it.
typedef struct farwalk_info {
    farwalk_kind kind;
    // The number of cities or rooms.
    uint32_t places;
    // The number of slots or exits.
    uint32_t links;
    // The format of the image, or 0 for a map that was built here or is shown to the `accept`
    // callback of a farwalk_flash.
    uint32_t image_version;
    // The CRC-32 in the image's header, which `farwalk` prints as its id, or 0.
    uint32_t image_checksum;
    // FARWALK_OK, or why a newer image that the flash may hold is not the one that is served.
    farwalk_status fallback;
    // Zeros, until a later version has a use for them.
    uint32_t reserved[6];
} farwalk_info;

// Reads `size` bytes at `offset` of a flash into `buffer`, and returns 0. Any other value says
// that the read failed. A read has 1 to 64 bytes at any offset, and the buffer is aligned to 4.
typedef int (*farwalk_read_fn)(void *context, uint32_t offset, void *buffer, size_t size);

// How a walk goes on: it comes to a state that it then meets again and again. A maze's state is
// the room and all pointers. A portal walk's is the city, and the day modulo all periods.
typedef struct farwalk_fate {
    // The fewest more steps until the walk is in a state that comes again.
    uint64_t lead;
    // The steps after which that state comes again.
    uint64_t cycle;
} farwalk_fate;

// A map that is arriving as numbers, or being built. After any error it has failed, so it is
// enough to check the last step.
typedef struct farwalk_builder {
    uint64_t aligned;
    size_t opaque[62];
} farwalk_builder;

// A map that is arriving as text, or being built. After any error it has failed, so it is enough
// to check the last step.
typedef struct farwalk_parser {
    uint64_t aligned;
    size_t opaque[158];
} farwalk_parser;

// A table beside an index, which says how often and when a walk ends in some watched places. Asked
// with the index of any other map, even one of the same sizes, it gives FARWALK_ERR_STALE.
typedef struct farwalk_tally {
    uint64_t aligned;
    size_t opaque[46];
} farwalk_tally;

// Keeps an image in a farwalk_flash, and takes new ones. If the power is cut at any moment, it
// comes up with the old image or the new. An update that fails leaves the store itself usable.
// The calls of that update give the same code until the next update begins.
typedef struct farwalk_store {
    uint64_t aligned;
    size_t opaque[126];
} farwalk_store;

// A region of flash that keeps an image, and takes new ones. `program` and `erase` return 0 once
// they have finished, or any other value if they failed.
typedef struct farwalk_flash {
    farwalk_read_fn read;
    // Writes whole words that are erased, from bytes that are aligned to 4. A call has at most 32
    // bytes. If `word_size` is a power of two, it never crosses the end of a 256-byte page.
    int (*program)(void *context, uint32_t offset, const void *bytes, size_t size);
    // Erases the sector that begins at `offset`.
    int (*erase)(void *context, uint32_t offset);
    // Says whether the firmware wants a new image, which has been verified. If not, the old one
    // stays. Only query `index`, and do not act yet: if a read fails meanwhile, this verdict is
    // dropped.
    bool (*accept)(void *context, const struct farwalk_index *index);
    // This is only passed on to the callbacks, and may be null.
    void *context;
    // Where the region begins. The region is whole sectors, and an update may erase any of them.
    uint32_t offset;
    // The size of the region, in bytes.
    uint32_t size;
    // The least that the flash writes at once: 1 to 32 bytes.
    uint32_t word_size;
    // The least that the flash erases at once.
    uint32_t sector_size;
} farwalk_flash;

// Answers the framed requests of `farwalk --device`. It never waits for the line. Its current map
// is its image, or a map that a client has loaded after the image arrived. A load never takes the
// image away.
typedef struct farwalk_server {
    uint64_t aligned;
    size_t opaque[318];
} farwalk_server;

// Why a struct has failed. A field that does not apply is 0.
typedef struct farwalk_error {
    // What its calls return, or FARWALK_OK if it has not failed.
    farwalk_status status;
    // The city or room at fault.
    uint32_t place;
    // The line of the text, counted from 1.
    uint64_t line;
    // The size that the arena or the image needs. While a map is arriving, the rest may need more.
    uint64_t needed_size;
    // Zeros, until a later version has a use for them.
    uint64_t reserved[3];
    uint64_t opaque[14];
} farwalk_error;

// The call did what was asked.
#define FARWALK_OK 0

// The work needs another step, or the frame another byte. Nothing is wrong.
#define FARWALK_PENDING -1

// The walk does not arrive within 2^64 - 1 steps. Nothing is wrong.
#define FARWALK_NEVER -2

// A pointer is null.
#define FARWALK_ERR_NULL -10

// The struct is zeroed, or its work is unfinished.
#define FARWALK_ERR_NOT_READY -11

// The call does not apply to this struct, or an argument has a value with no meaning.
#define FARWALK_ERR_INVALID -12

// The query is for the other kind of map.
#define FARWALK_ERR_WRONG_KIND -13

// The map has no such city or room to start in or to watch.
#define FARWALK_ERR_NO_SUCH_PLACE -14

// The read callback failed.
#define FARWALK_ERR_READ -15

// An image or an array is not aligned to 4 bytes.
#define FARWALK_ERR_MISALIGNED -16

// The message is longer than its buffer.
#define FARWALK_ERR_MESSAGE_CUT -17

// A fault that has no code of its own. Its message names it.
#define FARWALK_ERR_OTHER -18

// The arena has been begun again, the image has been replaced, or the tally is of another map.
#define FARWALK_ERR_STALE -19

// There is no image, only erased memory.
#define FARWALK_ERR_ERASED -30

// The bytes are not an image.
#define FARWALK_ERR_NOT_AN_IMAGE -31

// The image has a newer format than this library reads.
#define FARWALK_ERR_NEWER_IMAGE -32

// The image goes on past the end of the bytes.
#define FARWALK_ERR_IMAGE_CUT -33

// The image's header or checksum is wrong.
#define FARWALK_ERR_DAMAGED -34

// The arena is too small.
#define FARWALK_ERR_ARENA_TOO_SMALL -50

// The map has no places, or more than 2^28 places or links.
#define FARWALK_ERR_MAP_SIZE -51

// A city has period 0, or a room has no exits.
#define FARWALK_ERR_NO_LINKS -52

// A link leads to a place that the map does not have.
#define FARWALK_ERR_NO_SUCH_TARGET -53

// Of two periods, neither divides the other.
#define FARWALK_ERR_PERIODS_CLASH -54

// Widening the periods or a one-way maze takes more links than were allowed.
#define FARWALK_ERR_TOO_WIDE -55

// A room has more ways in than exits.
#define FARWALK_ERR_UNBALANCED -56

// No path leads from the start to some room or, in a one-way maze, from some room to the start.
#define FARWALK_ERR_UNREACHABLE -57

// The map or one of its lines has too few numbers, or too many.
#define FARWALK_ERR_MISCOUNT -58

// The text has a word that is no number.
#define FARWALK_ERR_NOT_A_NUMBER -59

// The flash failed to program or to erase, or did not keep that, as in a protected sector.
#define FARWALK_ERR_WRITE -70

// The new image does not fit into the flash, or not beside the present one.
#define FARWALK_ERR_NO_SPACE -71

// Bytes of the new image are missing, or there are too many. The update can go on, from the offset
// that farwalk_store_received gives.
#define FARWALK_ERR_OUT_OF_ORDER -72

// The firmware has refused the new image.
#define FARWALK_ERR_UNWANTED -73

// No update has begun, or its begin was missed. Nothing mends that but farwalk_store_begin.
#define FARWALK_ERR_OUT_OF_TURN -74

// Cities that forward by the day.
#define FARWALK_PORTALS 1

// A rotor-router walk.
#define FARWALK_MAZE 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Points `*text` to a constant line that says what a status means. An unknown status gives
// FARWALK_ERR_INVALID, but gets a line too.
farwalk_status farwalk_status_text(farwalk_status status, const char **text);

// Says which map an index answers for.
farwalk_status farwalk_index_info(const struct farwalk_index *index, struct farwalk_info *info);

// Verifies and opens the image at the front of `size` bytes of RAM or mapped flash, in either
// format. They must be aligned to 4, as `farwalk pack --c-array` has them.
farwalk_status farwalk_image_open(struct farwalk_index *index, const void *bytes, size_t size);

// Opens an image as farwalk_image_open does, but leaves the verification to
// farwalk_image_verify_step. The index answers nothing before the last step.
farwalk_status farwalk_image_open_in_steps(struct farwalk_index *index,
                                           const void *bytes,
                                           size_t size);

// Opens an image in constant time, which suits one that is compiled in. It checks only the
// header: a damaged image gives wrong answers, though no query hangs or reads outside it.
farwalk_status farwalk_image_open_unchecked(struct farwalk_index *index,
                                            const void *bytes,
                                            size_t size);

// Verifies and opens an image in the `size` bytes at `offset` of a flash that is read by a
// callback. It finds an image that begins there, or the one that a store left at either end of
// them. `context` is only passed on to `read`, and may be null.
//
// A call in which a read fails gives FARWALK_ERR_READ and no answer, and may be made again. Once a
// store has erased the image, the index gives FARWALK_ERR_STALE.
farwalk_status farwalk_image_open_flash(struct farwalk_index *index,
                                        farwalk_read_fn read,
                                        void *context,
                                        uint32_t offset,
                                        uint32_t size);

// Opens an image as farwalk_image_open_flash does, but leaves all the work to
// farwalk_image_verify_step.
farwalk_status farwalk_image_open_flash_in_steps(struct farwalk_index *index,
                                                 farwalk_read_fn read,
                                                 void *context,
                                                 uint32_t offset,
                                                 uint32_t size);

// Verifies an image from its beginning, as opening does. If it is damaged, the index has failed. A
// built map has no checksum, and gives FARWALK_ERR_INVALID.
farwalk_status farwalk_image_verify(struct farwalk_index *index);

// Takes a step of farwalk_image_verify, over 4 bytes for each unit of the budget. After the last
// step or a failed read, the next step begins again. An index that is read by a callback answers
// nothing until the last step, but a copy of it from before the first step does.
farwalk_status farwalk_image_verify_step(struct farwalk_index *index, uint32_t budget);

// Gives the room that a maze's walker is in after this many steps.
farwalk_status farwalk_room_after(const struct farwalk_index *index,
                                  uint64_t steps,
                                  uint32_t *room);

// Gives the city that a walker is in after this many moves, if it is in `city` on `day`.
farwalk_status farwalk_city_after(const struct farwalk_index *index,
                                  uint32_t city,
                                  uint64_t day,
                                  uint64_t moves,
                                  uint32_t *place);

// Writes `count` rooms: the answer of farwalk_room_after, and then those that the walker goes on
// to, at constant cost each.
farwalk_status farwalk_maze_trail(const struct farwalk_index *index,
                                  uint64_t steps,
                                  uint32_t *rooms,
                                  size_t count);

// Writes `count` cities: the answer of farwalk_city_after, and then those that the walker would go
// on to, at constant cost each.
farwalk_status farwalk_portals_trail(const struct farwalk_index *index,
                                     uint32_t city,
                                     uint64_t day,
                                     uint64_t moves,
                                     uint32_t *cities,
                                     size_t count);

// Says when a maze's walk begins to repeat, and how often, counted from this many steps.
farwalk_status farwalk_maze_fate(const struct farwalk_index *index,
                                 uint64_t steps,
                                 struct farwalk_fate *fate);

// Says when a portal walk begins to repeat, and how often, counted from this many moves.
farwalk_status farwalk_portals_fate(const struct farwalk_index *index,
                                    uint32_t city,
                                    uint64_t day,
                                    uint64_t moves,
                                    struct farwalk_fate *fate);

// Begins a map of this many cities or rooms, in an arena of `arena_size` bytes.
farwalk_status farwalk_builder_begin(struct farwalk_builder *builder,
                                     farwalk_kind kind,
                                     uint32_t places,
                                     uint32_t *arena,
                                     size_t arena_size);

// Starts a maze's walk in another room than 1. Call it before the first step. A portal map
// ignores it.
farwalk_status farwalk_builder_start_at(struct farwalk_builder *builder, uint32_t room);

// Also accepts periods that do not divide each other, by widening the map to at most `max_slots`.
// Widening repeats lists, and changes no walk. Call this before the periods are pushed. A maze
// ignores it.
farwalk_status farwalk_builder_any_periods(struct farwalk_builder *builder, uint32_t max_slots);

// Accepts any maze in which every room can reach every other, by widening it to at most
// `max_exits`. That changes no walk. Call this before the first step. A portal map ignores it.
farwalk_status farwalk_builder_one_way(struct farwalk_builder *builder, uint32_t max_exits);

// Adds the next numbers of the map, in pieces of any length. For portals they are all the
// periods, and then all the targets. For a maze they are each room's number of exits, and then
// the rooms that those lead to.
farwalk_status farwalk_builder_push(struct farwalk_builder *builder,
                                    const uint32_t *numbers,
                                    size_t count);

// Takes a step of the build, once all numbers are pushed. With FARWALK_OK, `index` is ready, and
// needs only the arena from then on. Otherwise it is unfinished, or has failed with the builder.
farwalk_status farwalk_builder_step(struct farwalk_builder *builder,
                                    uint32_t budget,
                                    struct farwalk_index *index);

// Gives the number of slots that a portal map with these periods has once it is widened. Use it to
// size the arena. If there are more than UINT32_MAX, it gives UINT32_MAX.
farwalk_status farwalk_widened_slots(const uint32_t *periods, size_t count, uint32_t *slots);

// Begins a map's text, in an arena of `arena_size` bytes. The text is what the `farwalk` program
// reads: the numbers of places and of queries, and then the numbers of farwalk_builder_push.
// The header and each list must have a line to themselves, unless the whole map is on the header's
// line, or every line has one number. Lines with no digit above the header are titles, and are
// skipped.
farwalk_status farwalk_parser_begin(struct farwalk_parser *parser,
                                    farwalk_kind kind,
                                    uint32_t *arena,
                                    size_t arena_size);

// Starts a maze's walk in another room, as farwalk_builder_start_at does. If there is no such
// room, the next push or step says so.
farwalk_status farwalk_parser_start_at(struct farwalk_parser *parser, uint32_t room);

// Also accepts periods that do not divide each other, as farwalk_builder_any_periods does.
farwalk_status farwalk_parser_any_periods(struct farwalk_parser *parser, uint32_t max_slots);

// Also accepts mazes with one-way corridors, as farwalk_builder_one_way does.
farwalk_status farwalk_parser_one_way(struct farwalk_parser *parser, uint32_t max_exits);

// Also accepts lists that are wrapped over several lines, or joined on one. A missing or extra
// number may then make another map.
farwalk_status farwalk_parser_any_layout(struct farwalk_parser *parser);

// Adds the next `size` bytes of the text, which may be cut anywhere. `*taken` is all of them,
// unless the announced queries begin among them: those are left to the caller. If none are
// announced, only white space and comments may follow the map.
farwalk_status farwalk_parser_push(struct farwalk_parser *parser,
                                   const char *text,
                                   size_t size,
                                   size_t *taken);

// Says whether the whole map has arrived, with the end of its last line. After
// farwalk_parser_any_layout, the end of its last number is enough. Until then that number may have
// been cut, and a step would take it as it is.
farwalk_status farwalk_parser_is_complete(const struct farwalk_parser *parser, bool *is_complete);

// Takes a step of the build, as farwalk_builder_step does. Call it once the map is complete, or
// its text has ended.
farwalk_status farwalk_parser_step(struct farwalk_parser *parser,
                                   uint32_t budget,
                                   struct farwalk_index *index);

// Begins a tally of `count` watched cities or rooms, in an arena of its own of `arena_size` bytes.
farwalk_status farwalk_tally_begin(struct farwalk_tally *tally,
                                   const struct farwalk_index *index,
                                   const uint32_t *watched,
                                   size_t count,
                                   uint32_t *arena,
                                   size_t arena_size);

// Takes a step towards the finished tally. All steps together take about as long as a build.
// After FARWALK_ERR_READ, the next step starts the work over.
farwalk_status farwalk_tally_step(struct farwalk_tally *tally,
                                  const struct farwalk_index *index,
                                  uint32_t budget);

// Counts how many of a maze's first `steps` steps ended in a watched room.
farwalk_status farwalk_maze_visits(const struct farwalk_tally *tally,
                                   const struct farwalk_index *index,
                                   uint64_t steps,
                                   uint64_t *visits);

// Counts how many of these moves ended in a watched city.
farwalk_status farwalk_portals_visits(const struct farwalk_tally *tally,
                                      const struct farwalk_index *index,
                                      uint32_t city,
                                      uint64_t day,
                                      uint64_t moves,
                                      uint64_t *visits);

// Gives how many more steps it takes, after `steps`, until `nth` of them have ended in a watched
// room. With an `nth` of 1 that is the next arrival. If there is none, it gives FARWALK_NEVER.
farwalk_status farwalk_maze_arrival(const struct farwalk_tally *tally,
                                    const struct farwalk_index *index,
                                    uint64_t steps,
                                    uint64_t nth,
                                    uint64_t *more);

// Gives how many more moves it takes, after `moves`, until `nth` of them have ended in a watched
// city. With an `nth` of 1 that is the next arrival. If there is none, it gives FARWALK_NEVER.
farwalk_status farwalk_portals_arrival(const struct farwalk_tally *tally,
                                       const struct farwalk_index *index,
                                       uint32_t city,
                                       uint64_t day,
                                       uint64_t moves,
                                       uint64_t nth,
                                       uint64_t *more);

// Sets a store up, with a copy of `flash`. It reads nothing yet.
farwalk_status farwalk_store_init(struct farwalk_store *store, const struct farwalk_flash *flash);

// Takes a step of finding and verifying the image, after the init or a failed update. A call that
// needs the image takes the steps that are left.
farwalk_status farwalk_store_step(struct farwalk_store *store, uint32_t budget);

// Opens the store's image, or fails with why there is none. The index asks through the store, and
// gives FARWALK_ERR_STALE once that has another image.
farwalk_status farwalk_store_index(struct farwalk_store *store, struct farwalk_index *index);

// Gives the size of the largest image that fits beside the present one, and of the largest that
// fits in its place.
farwalk_status farwalk_store_space(struct farwalk_store *store,
                                   uint32_t *free_size,
                                   uint32_t *total_size);

// Drops any earlier update, and begins one with an image of `size` bytes. One that does not fit
// beside the present image gives FARWALK_ERR_NO_SPACE, unless it `may_overwrite` that: a power cut
// or a refusal then leaves none.
//
// Without `may_overwrite` it gives FARWALK_ERR_READ if a failed read may have hidden the only
// image, and the next call searches again. So flash that cannot be read while it is blank needs
// `may_overwrite` for its first image.
farwalk_status farwalk_store_begin(struct farwalk_store *store, uint32_t size, bool may_overwrite);

// Takes `size` bytes of the new image from `offset` on, and skips those that it has already. With
// FARWALK_PENDING it has only erased a sector, so call it again with the same arguments.
//
// After a gap it gives FARWALK_ERR_OUT_OF_ORDER, and the update can go on. FARWALK_ERR_OUT_OF_TURN
// ends the update. It says that a begin has been missed: the last update is committed, or has
// other bytes at this offset.
farwalk_status farwalk_store_write(struct farwalk_store *store,
                                   uint32_t offset,
                                   const void *bytes,
                                   size_t size);

// Gives how many bytes of the new image have arrived, which is the offset to write next. If the
// update has failed it returns that code, and if none has begun, FARWALK_ERR_OUT_OF_TURN.
farwalk_status farwalk_store_received(const struct farwalk_store *store, uint32_t *size);

// Takes a step of verifying the new image, asking `accept`, and putting it in the old one's place.
// A step makes at most one write or erase. With FARWALK_OK, the new image survives a reset.
farwalk_status farwalk_store_commit(struct farwalk_store *store, uint32_t budget);

// Sets up a server that builds the maps that clients load, in an arena of `arena_size` bytes.
farwalk_status farwalk_server_init(struct farwalk_server *server,
                                   uint32_t *arena,
                                   size_t arena_size);

// Sets up a server that refuses loads, and links no builder. Give it an image next.
farwalk_status farwalk_server_init_image_only(struct farwalk_server *server);

// Sets up a server that refuses loads, and serves an image as farwalk_image_open_flash finds it.
// Its first steps open and verify that image.
farwalk_status farwalk_server_init_flash(struct farwalk_server *server,
                                         farwalk_read_fn read,
                                         void *context,
                                         uint32_t offset,
                                         uint32_t size);

// Sets up a server that refuses loads, and serves the image in a store of its own. `farwalk store`
// can replace that image.
farwalk_status farwalk_server_init_store(struct farwalk_server *server,
                                         const struct farwalk_flash *flash);

// Gives a server an image as farwalk_image_open takes it. Its next steps verify the image, and it
// then serves that. If the image is faulty the server goes on as it was, and tells its clients.
// A server of a flash gives FARWALK_ERR_INVALID.
farwalk_status farwalk_server_serve_image(struct farwalk_server *server,
                                          const void *bytes,
                                          size_t size);

// Lets clients ask for visits, arrivals, fates and trails too. Their tally goes into an arena of
// `arena_size` bytes, and one that does not fit is refused with the bytes that it needs.
farwalk_status farwalk_server_offer_questions(struct farwalk_server *server,
                                              uint32_t *arena,
                                              size_t arena_size);

// Takes a byte from the line, in constant time. It gives FARWALK_OK if a frame is waiting for
// farwalk_server_respond, and otherwise FARWALK_PENDING. While one waits, bytes are dropped.
farwalk_status farwalk_server_push(struct farwalk_server *server, uint8_t byte);

// Takes a step of the verification of an image, or of the work on the waiting frame. A batch of
// queries is one step.
farwalk_status farwalk_server_step(struct farwalk_server *server, uint32_t budget);

// Takes the steps that are left, and points `*reply` to the `*size` bytes to send. They last until
// the next call on this server. There are none if no frame was waiting, or if it was damaged.
farwalk_status farwalk_server_respond(struct farwalk_server *server,
                                      const uint8_t **reply,
                                      size_t *size);

// Says whether the server holds another map than at the last call. At first it held none.
farwalk_status farwalk_server_take_change(struct farwalk_server *server, bool *has_changed);

// Opens the server's map, whatever its format and wherever it lies. The index asks through the
// server, and gives FARWALK_ERR_STALE once that has another map.
//
// If there is no map, the index has failed with what was wrong with the image, or else with
// FARWALK_ERR_NOT_READY.
farwalk_status farwalk_server_index(struct farwalk_server *server, struct farwalk_index *index);

// Says why an index has failed: its opening, its verification or its build. The call itself gives
// FARWALK_OK.
farwalk_status farwalk_index_error(const struct farwalk_index *index, struct farwalk_error *error);

// Says why a builder has failed. The call itself gives FARWALK_OK.
farwalk_status farwalk_builder_error(const struct farwalk_builder *builder,
                                     struct farwalk_error *error);

// Says why a parser has failed. The call itself gives FARWALK_OK.
farwalk_status farwalk_parser_error(const struct farwalk_parser *parser,
                                    struct farwalk_error *error);

// Says why a tally has failed. The call itself gives FARWALK_OK.
farwalk_status farwalk_tally_error(const struct farwalk_tally *tally, struct farwalk_error *error);

// Writes an error as one line of UTF-8 in the user's terms, followed by a NUL. If that takes
// more than `size` bytes, it writes the beginning and gives FARWALK_ERR_MESSAGE_CUT.
farwalk_status farwalk_error_message(const struct farwalk_error *error, char *text, size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FARWALK_H */

// A compiler option such as -fpack-struct would make these types differ from the library's.
#ifndef FARWALK_ASSERT_SIZE
#define FARWALK_ASSERT_SIZE(type, size)                                                    \
    typedef struct { char before; type value; } type##_aligned;                            \
    typedef char type##_is_as_built[sizeof(type) == (size) && sizeof(type##_aligned) >= (size) + 4 ? 1 : -1]
FARWALK_ASSERT_SIZE(farwalk_index, 8 + 62 * sizeof(size_t));
FARWALK_ASSERT_SIZE(farwalk_builder, 8 + 62 * sizeof(size_t));
FARWALK_ASSERT_SIZE(farwalk_parser, 8 + 158 * sizeof(size_t));
FARWALK_ASSERT_SIZE(farwalk_tally, 8 + 46 * sizeof(size_t));
FARWALK_ASSERT_SIZE(farwalk_store, 8 + 126 * sizeof(size_t));
FARWALK_ASSERT_SIZE(farwalk_flash, 16 + 5 * sizeof(size_t));
FARWALK_ASSERT_SIZE(farwalk_server, 8 + 318 * sizeof(size_t));
FARWALK_ASSERT_SIZE(farwalk_info, 48);
FARWALK_ASSERT_SIZE(farwalk_fate, 16);
FARWALK_ASSERT_SIZE(farwalk_error, 160);
#endif
