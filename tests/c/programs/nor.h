// A flash chip that takes no liberties, and whose power can be cut.

#ifndef NOR_H
#define NOR_H

#include <setjmp.h>

#include "check.h"

typedef struct {
    farwalk_flash flash;
    uint8_t bytes[8192];
    // Counts the erases and writes down. The one that finds it at 1 is left half done.
    uint32_t fuse;
    // Where that goes on, as after a reset. Without one, the callback only fails.
    jmp_buf *reset;
    // After this many more reads, `failing_reads` fail in a row.
    uint32_t good_reads, failing_reads;
    // If this is set, the chip ignores erases and writes, and says nothing.
    bool is_protected;
    // The kind of map that the firmware refuses, if any.
    farwalk_kind unwanted;
} nor;

static inline uint8_t *bytes_at(nor *self, uint32_t offset, size_t size, uint32_t unit) {
    EXPECT(offset >= self->flash.offset, true);
    EXPECT(offset - self->flash.offset + size <= self->flash.size, true);
    EXPECT(offset % unit + size % unit, 0);
    return self->bytes + (offset - self->flash.offset);
}

static inline bool is_cut(nor *self) {
    return self->fuse != 0 && --self->fuse == 0;
}

static inline int cut(nor *self) {
    if (self->reset != NULL) {
        longjmp(*self->reset, 1);
    }
    return 7;
}

static inline int read_nor(void *context, uint32_t offset, void *buffer, size_t size) {
    EXPECT(size >= 1 && size <= 64 && (uintptr_t)buffer % 4 == 0, true);
    nor *self = context;
    if (self->good_reads > 0) {
        self->good_reads--;
    } else if (self->failing_reads > 0) {
        self->failing_reads--;
        return 7;
    }
    memcpy(buffer, bytes_at(self, offset, size, 1), size);
    return 0;
}

static inline int program_nor(void *context, uint32_t offset, const void *bytes, size_t size) {
    nor *self = context;
    uint8_t *cells = bytes_at(self, offset, size, self->flash.word_size);
    EXPECT(size <= 32 && (uintptr_t)bytes % 4 == 0, true);
    // A plain SPI driver cannot cross the end of a page.
    EXPECT(offset % 256 + size <= 256, true);
    if (self->is_protected) {
        return 0;
    }
    for (size_t i = 0; i < size; i++) {
        EXPECT(cells[i], 0xff);
    }
    bool is_torn = is_cut(self);
    memcpy(cells, bytes, is_torn ? size / 2 : size);
    return is_torn ? cut(self) : 0;
}

static inline int erase_nor(void *context, uint32_t offset) {
    nor *self = context;
    uint32_t size = self->flash.sector_size;
    if (self->is_protected) {
        return 0;
    }
    bool is_torn = is_cut(self);
    memset(bytes_at(self, offset, size, size), 0xff, is_torn ? size / 2 : size);
    return is_torn ? cut(self) : 0;
}

static inline bool is_wanted(void *context, const farwalk_index *index) {
    farwalk_info info;
    CHECK(farwalk_index_info(index, &info));
    return info.kind != ((nor *)context)->unwanted;
}

// A region of zeros, in the middle of a chip.
static inline void make_nor(nor *self, uint32_t word_size, uint32_t sector_size, uint32_t sectors) {
    *self = (nor){.flash = {.read = read_nor,
                            .program = program_nor,
                            .erase = erase_nor,
                            .accept = is_wanted,
                            .context = self,
                            .offset = 3 * sector_size,
                            .size = sectors * sector_size,
                            .word_size = word_size,
                            .sector_size = sector_size}};
}

static inline void boot(farwalk_store *store, const nor *chip) {
    CHECK(farwalk_store_init(store, &chip->flash));
    STEPS(farwalk_store_step(store, 3), FARWALK_OK);
}

// Stores an image that arrives in packets of 7 bytes, and gives the first failure.
static inline farwalk_status store_image(farwalk_store *store, const file *image) {
    farwalk_status status = farwalk_store_begin(store, image->size, false);
    for (uint32_t sent = 0; sent < image->size && status == FARWALK_OK; sent += 7) {
        const uint8_t *packet = (const uint8_t *)image->words + sent;
        uint32_t size = image->size - sent < 7 ? image->size - sent : 7;
        while ((status = farwalk_store_write(store, sent, packet, size)) == FARWALK_PENDING) {
        }
    }
    if (status == FARWALK_OK) {
        while ((status = farwalk_store_commit(store, 3)) == FARWALK_PENDING) {
        }
    }
    return status;
}

#endif
