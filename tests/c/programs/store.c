// usage: store MAZE_IMAGE PORTALS_IMAGE FLASH
// Stores images without a server. FLASH is a region that the first release wrote.

#include "nor.h"

static file images[2], released;
static nor flash_chip;
static farwalk_store store;

static uint32_t id_of(const file *image) {
    return image->words[3];
}

// The index is that of one of the images, and answers as that does. Returns its id.
static uint32_t id_in(const farwalk_index *index) {
    farwalk_index original;
    farwalk_info info;
    CHECK(farwalk_index_info(index, &info));
    const file *image = &images[info.kind == FARWALK_PORTALS];
    CHECK(farwalk_image_open(&original, image->words, image->size));
    EXPECT(end_of(index), end_of(&original));
    EXPECT(info.image_checksum, id_of(image));
    EXPECT(info.image_version, image->words[2]);
    return info.image_checksum;
}

static uint32_t id_held(void) {
    farwalk_index index;
    CHECK(farwalk_store_index(&store, &index));
    return id_in(&index);
}

// Of the image that a store finds after a reset, as do an index and a server that only read.
static uint32_t id_after_reset(void) {
    farwalk_index index;
    farwalk_server server;
    const farwalk_flash *flash = &flash_chip.flash;
    boot(&store, &flash_chip);
    CHECK(farwalk_image_open_flash(&index, read_nor, &flash_chip, flash->offset, flash->size));
    EXPECT(id_in(&index), id_held());
    CHECK(farwalk_server_init_flash(&server, read_nor, &flash_chip, flash->offset, flash->size));
    STEPS(farwalk_server_step(&server, 5), FARWALK_OK);
    CHECK(farwalk_server_index(&server, &index));
    EXPECT(id_in(&index), id_held());
    return id_held();
}

// Whether the update got by before the fuse blew.
static bool store_until(uint32_t fuse, bool is_reset, const file *image) {
    static jmp_buf reset;
    flash_chip.fuse = fuse;
    flash_chip.reset = is_reset ? &reset : NULL;
    if (setjmp(reset) != 0) {
        return false;
    }
    farwalk_status status = store_image(&store, image);
    EXPECT(status, flash_chip.fuse == 0 ? FARWALK_ERR_WRITE : FARWALK_OK);
    flash_chip.fuse = 0;
    // The store needs no reset to answer again.
    id_held();
    return status == FARWALK_OK;
}

static void a_cut_or_a_failure_leaves_the_old_image_or_the_new(bool is_reset, const file *new) {
    static nor before;
    before = flash_chip;
    for (uint32_t fuse = 1;; fuse++) {
        flash_chip = before;
        EXPECT(id_after_reset() != id_of(new), true);
        bool is_stored = store_until(fuse, is_reset, new);
        uint32_t found = id_after_reset();
        if (is_stored) {
            EXPECT(found, id_of(new));
            EXPECT(fuse > 3, true);
            return;
        }
        CHECK(store_image(&store, new));
    }
}

static void every_geometry_takes_updates_on_both_sides(void) {
    static const uint32_t sizes[][3] = {{1, 64, 16}, {4, 256, 5}, {8, 1024, 2}, {32, 128, 12}};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        make_nor(&flash_chip, sizes[i / 2][0], sizes[i / 2][1], sizes[i / 2][2]);
        boot(&store, &flash_chip);
        CHECK(store_image(&store, &images[0]));
        a_cut_or_a_failure_leaves_the_old_image_or_the_new(i % 2, &images[1]);
        a_cut_or_a_failure_leaves_the_old_image_or_the_new(i % 2, &images[0]);
    }
}

// Boots with a burst of failed reads, and updates with a cut at each change in turn. Returns
// whether the update was refused.
static bool update_after_burst(const nor *wreck, uint32_t good_reads, uint32_t failing_reads) {
    for (uint32_t fuse = 1;; fuse++) {
        flash_chip = *wreck;
        flash_chip.good_reads = good_reads;
        flash_chip.failing_reads = failing_reads;
        flash_chip.fuse = fuse;
        flash_chip.reset = NULL;
        boot(&store, &flash_chip);
        farwalk_status status = store_image(&store, &images[0]);
        flash_chip.failing_reads = 0;
        // This checks that some image is left.
        id_after_reset();
        if (status != FARWALK_ERR_WRITE) {
            EXPECT(status == FARWALK_OK || status == FARWALK_ERR_READ, true);
            return flash_chip.fuse == fuse;
        }
    }
}

static void a_cut_then_failed_reads_then_another_cut_leave_an_image(void) {
    static nor before, wreck;
    static const uint32_t burst_lens[] = {1, 2, 8};
    uint32_t refusals = 0;
    make_nor(&flash_chip, 4, 256, 4);
    boot(&store, &flash_chip);
    CHECK(store_image(&store, &images[0]));
    before = flash_chip;
    bool is_stored = false;
    for (uint32_t fuse = 1; !is_stored; fuse++) {
        flash_chip = before;
        boot(&store, &flash_chip);
        is_stored = store_until(fuse, true, &images[1]);
        wreck = flash_chip;
        for (uint32_t good_reads = 0; good_reads < 12; good_reads++) {
            for (size_t i = 0; i < COUNT(burst_lens); i++) {
                refusals += update_after_burst(&wreck, good_reads, burst_lens[i]);
            }
        }
    }
    EXPECT(refusals > 100, true);
}

static void a_gap_can_be_mended_and_a_dead_update_has_another_code(void) {
    const file *new = &images[1];
    uint32_t received;
    make_nor(&flash_chip, 8, 256, 4);
    boot(&store, &flash_chip);
    EXPECT(farwalk_store_received(&store, &received), FARWALK_ERR_OUT_OF_TURN);
    CHECK(farwalk_store_begin(&store, new->size, false));
    STEPS(farwalk_store_write(&store, 0, new->words, 20), FARWALK_OK);
    EXPECT(farwalk_store_write(&store, 40, new->words + 10, 20), FARWALK_ERR_OUT_OF_ORDER);
    CHECK(farwalk_store_received(&store, &received));
    EXPECT(received, 20);
    STEPS(farwalk_store_write(&store, 20, new->words + 5, new->size - 20), FARWALK_OK);
    STEPS(farwalk_store_commit(&store, 100), FARWALK_OK);
    EXPECT(id_held(), id_of(new));
    EXPECT(farwalk_store_write(&store, 40, new->words + 10, 20), FARWALK_ERR_OUT_OF_TURN);
    EXPECT(farwalk_store_received(&store, &received), FARWALK_ERR_OUT_OF_TURN);
}

static void the_first_releases_flash_boots_and_takes_a_store(void) {
    make_nor(&flash_chip, 4, 64, 10);
    memcpy(flash_chip.bytes, released.words, released.size);
    EXPECT(id_after_reset(), id_of(&images[1]));
    CHECK(store_image(&store, &images[0]));
    EXPECT(id_after_reset(), id_of(&images[0]));
}

static void an_update_that_is_refused_leaves_the_old_image(void) {
    static file damaged;
    const file *old = &images[0], *new = &images[1];
    farwalk_index index;
    uint32_t free_size, total_size;
    make_nor(&flash_chip, 4, 64, 12);
    CHECK(farwalk_store_init(&store, &flash_chip.flash));
    EXPECT(farwalk_store_index(&store, &index), FARWALK_ERR_ERASED);
    EXPECT(farwalk_store_write(&store, 0, old->words, 4), FARWALK_ERR_OUT_OF_TURN);
    CHECK(store_image(&store, old));

    flash_chip.unwanted = FARWALK_PORTALS;
    EXPECT(store_image(&store, new), FARWALK_ERR_UNWANTED);
    EXPECT(farwalk_store_commit(&store, 1), FARWALK_ERR_UNWANTED);
    flash_chip.unwanted = 0;
    damaged = *new;
    damaged.words[20] ^= 1;
    EXPECT(store_image(&store, &damaged), FARWALK_ERR_DAMAGED);

    CHECK(farwalk_store_begin(&store, new->size, false));
    EXPECT(farwalk_store_write(&store, 4, new->words + 1, 4), FARWALK_ERR_OUT_OF_ORDER);
    EXPECT(farwalk_store_commit(&store, 1), FARWALK_ERR_OUT_OF_ORDER);
    CHECK(farwalk_store_space(&store, &free_size, &total_size));
    EXPECT(farwalk_store_begin(&store, total_size + 1, true), FARWALK_ERR_NO_SPACE);
    EXPECT(farwalk_store_begin(&store, free_size + 1, false), FARWALK_ERR_NO_SPACE);
    CHECK(farwalk_store_begin(&store, free_size, false));
    EXPECT(id_held(), id_of(old));
    EXPECT(id_after_reset(), id_of(old));
    CHECK(farwalk_store_begin(&store, total_size, true));
}

static void an_update_whose_begin_is_lost_fails(void) {
    const file *last = &images[1], *new = &images[0];
    make_nor(&flash_chip, 4, 64, 20);
    boot(&store, &flash_chip);
    CHECK(store_image(&store, last));
    // The last update is done, or has some of its bytes, or all.
    const uint32_t sent[] = {0, 20, last->size};
    for (size_t i = 0; i < COUNT(sent); i++) {
        if (sent[i] != 0) {
            CHECK(farwalk_store_begin(&store, last->size, false));
            STEPS(farwalk_store_write(&store, 0, last->words, sent[i]), FARWALK_OK);
            CHECK(farwalk_store_write(&store, 0, last->words, sent[i]));
        }
        EXPECT(farwalk_store_write(&store, 0, new->words, new->size), FARWALK_ERR_OUT_OF_TURN);
        EXPECT(farwalk_store_commit(&store, 100), FARWALK_ERR_OUT_OF_TURN);
        EXPECT(id_held(), id_of(last));
    }
    CHECK(store_image(&store, new));
    EXPECT(id_after_reset(), id_of(new));
}

static void a_protected_flash_does_not_pass_for_stored(void) {
    make_nor(&flash_chip, 4, 64, 12);
    boot(&store, &flash_chip);
    CHECK(store_image(&store, &images[0]));
    flash_chip.is_protected = true;
    EXPECT(store_image(&store, &images[1]), FARWALK_ERR_WRITE);
    EXPECT(id_after_reset(), id_of(&images[0]));
}

static void a_fall_back_to_the_older_image_is_reported(void) {
    farwalk_index index;
    farwalk_info info;
    farwalk_server server;
    make_nor(&flash_chip, 4, 64, 12);
    boot(&store, &flash_chip);
    CHECK(store_image(&store, &images[0]));
    // The power is cut when the new image has taken over, and the old one is still whole.
    const nor before = flash_chip;
    for (uint32_t fuse = 1; id_after_reset() != id_of(&images[1]); fuse++) {
        flash_chip = before;
        boot(&store, &flash_chip);
        store_until(fuse, true, &images[1]);
    }
    memcpy(flash_chip.bytes, before.bytes, 64);
    CHECK(farwalk_store_index(&store, &index));
    CHECK(farwalk_index_info(&index, &info));
    CHECK(info.fallback);

    flash_chip.bytes[flash_chip.flash.size - 100] ^= 1;
    EXPECT(id_after_reset(), id_of(&images[0]));
    CHECK(farwalk_store_index(&store, &index));
    CHECK(farwalk_index_info(&index, &info));
    EXPECT(info.fallback, FARWALK_ERR_DAMAGED);
    CHECK(farwalk_server_init_store(&server, &flash_chip.flash));
    STEPS(farwalk_server_step(&server, 5), FARWALK_OK);
    CHECK(farwalk_server_index(&server, &index));
    CHECK(farwalk_index_info(&index, &info));
    EXPECT(info.fallback, FARWALK_ERR_DAMAGED);
}

static void a_flash_that_makes_no_sense_is_refused(void) {
    farwalk_flash faulty[8];
    make_nor(&flash_chip, 4, 64, 12);
    for (size_t i = 0; i < COUNT(faulty); i++) {
        faulty[i] = flash_chip.flash;
    }
    faulty[0].read = NULL;
    faulty[1].program = NULL;
    faulty[2].erase = NULL;
    faulty[3].accept = NULL;
    faulty[4].word_size = 0;
    faulty[5].sector_size = 0;
    faulty[6].offset++;
    faulty[7].word_size = 24;
    for (size_t i = 0; i < COUNT(faulty); i++) {
        farwalk_server server;
        farwalk_status status = i < 4 ? FARWALK_ERR_NULL : FARWALK_ERR_INVALID;
        EXPECT(farwalk_store_init(&store, &faulty[i]), status);
        EXPECT(farwalk_store_step(&store, 1), status);
        EXPECT(farwalk_server_init_store(&server, &faulty[i]), status);
    }
    EXPECT(farwalk_store_init(&store, NULL), FARWALK_ERR_NULL);
}

int main(int argc, char **argv) {
    EXPECT(argc, 4);
    read_file(&images[0], argv[1]);
    read_file(&images[1], argv[2]);
    read_file(&released, argv[3]);
    every_geometry_takes_updates_on_both_sides();
    a_cut_then_failed_reads_then_another_cut_leave_an_image();
    a_gap_can_be_mended_and_a_dead_update_has_another_code();
    the_first_releases_flash_boots_and_takes_a_store();
    an_update_that_is_refused_leaves_the_old_image();
    an_update_whose_begin_is_lost_fails();
    a_protected_flash_does_not_pass_for_stored();
    a_fall_back_to_the_older_image_is_reported();
    a_flash_that_makes_no_sense_is_refused();
    puts("all checks ran");
    return 0;
}
