// What the test programs share.

#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "farwalk.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define EXPECT(value, expected) \
    expect((long long)(value), (long long)(expected), __LINE__, #value)
#define CHECK(call) EXPECT(call, FARWALK_OK)

// Takes steps until the last, and checks how that ends.
#define STEPS(step, expected)                         \
    do {                                              \
        farwalk_status ended;                         \
        while ((ended = (step)) == FARWALK_PENDING) { \
        }                                             \
        EXPECT(ended, expected);                      \
    } while (0)

static inline void expect(long long value, long long expected, int line, const char *source) {
    if (value != expected) {
        fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, source, value, expected);
        abort();
    }
}

// Exactly this many bytes, which are not initialised.
static inline void *allocate(size_t size) {
    void *memory = malloc(size);
    EXPECT(memory != NULL, true);
    return memory;
}

typedef struct {
    uint32_t words[1024], size;
} file;

static inline void read_file(file *into, const char *path) {
    FILE *stream = fopen(path, "rb");
    EXPECT(stream != NULL, true);
    into->size = (uint32_t)fread(into->words, 1, sizeof into->words, stream);
    EXPECT(feof(stream) != 0, true);
    fclose(stream);
}

// Where a walk of either kind ends, or the negative status.
static inline long long end_of(const farwalk_index *index) {
    uint32_t place;
    farwalk_status status = farwalk_room_after(index, UINT64_MAX, &place);
    if (status == FARWALK_ERR_WRONG_KIND) {
        status = farwalk_city_after(index, 1, 0, UINT64_MAX, &place);
    }
    EXPECT(place == 0, status != FARWALK_OK);
    return status == FARWALK_OK ? (long long)place : status;
}

// A flash with an image at an odd offset, and nothing else that may be read.
enum { CHIP_OFFSET = 1001 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
    // Counts the reads down. The one that finds it at 1 fails.
    uint64_t fuse;
} chip;

static inline int read_chip(void *context, uint32_t offset, void *buffer, size_t size) {
    chip *self = context;
    EXPECT(size >= 1 && size <= 64 && (uintptr_t)buffer % 4 == 0, true);
    EXPECT(offset >= CHIP_OFFSET && offset - CHIP_OFFSET + size <= self->size, true);
    if (self->fuse != 0 && --self->fuse == 0) {
        memset(buffer, 0x5a, size);
        return 7;
    }
    memcpy(buffer, self->bytes + (offset - CHIP_OFFSET), size);
    return 0;
}

#endif
