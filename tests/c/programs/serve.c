// usage: serve loads|image|flash|store [IMAGE]
// A frame server on the standard streams. Of each new map it reports to stderr, from its own index.
// All but `image` answer every question, and `store` wants no portal map.

#include "nor.h"

static farwalk_server server;
static uint32_t arena[256], tally_arena[1024], image[4096];

static void report_change(void) {
    bool has_changed;
    farwalk_index index;
    CHECK(farwalk_server_take_change(&server, &has_changed));
    if (!has_changed) {
        return;
    }
    if (farwalk_server_index(&server, &index) == FARWALK_ERR_NOT_READY) {
        fputs("no map\n", stderr);
        return;
    }
    fprintf(stderr, "ends in %lld\n", end_of(&index));
}

static void start(const char *flavour, const char *path) {
    static chip flash = {(const uint8_t *)image, 0, 0};
    if (path != NULL) {
        FILE *file = fopen(path, "rb");
        EXPECT(file != NULL, true);
        flash.size = fread(image, 1, sizeof image, file);
        fclose(file);
    }
    if (strcmp(flavour, "store") == 0) {
        static nor writable;
        make_nor(&writable, 8, 256, 32);
        writable.unwanted = FARWALK_PORTALS;
        CHECK(farwalk_server_init_store(&server, &writable.flash));
        return;
    }
    if (strcmp(flavour, "flash") == 0) {
        uint32_t size = (uint32_t)flash.size;
        CHECK(farwalk_server_init_flash(&server, read_chip, &flash, CHIP_OFFSET, size));
        return;
    }
    CHECK(strcmp(flavour, "image") == 0 ? farwalk_server_init_image_only(&server)
                                        : farwalk_server_init(&server, arena, sizeof arena));
    if (path != NULL) {
        CHECK(farwalk_server_serve_image(&server, image, flash.size));
    }
}

int main(int argc, char **argv) {
    start(argv[1], argc > 2 ? argv[2] : NULL);
    if (strcmp(argv[1], "image") != 0) {
        CHECK(farwalk_server_offer_questions(&server, tally_arena, sizeof tally_arena));
    }
    for (int byte, frames = 0; (byte = getchar()) != EOF;) {
        if (farwalk_server_push(&server, (uint8_t)byte) == FARWALK_PENDING) {
            continue;
        }
        // Steps are optional.
        if (frames++ % 3 != 0) {
            STEPS(farwalk_server_step(&server, 2), FARWALK_OK);
        }
        const uint8_t *reply;
        size_t size;
        CHECK(farwalk_server_respond(&server, &reply, &size));
        EXPECT(fwrite(reply, 1, size, stdout), size);
        fflush(stdout);
        report_change();
    }
    return 0;
}
