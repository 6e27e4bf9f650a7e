// usage: serve loads|image|flash [IMAGE]
// A frame server on the standard streams. Of each new map it reports to stderr, from its own index.

#include <inttypes.h>

#include "check.h"

static farwalk_server server;
static uint32_t arena[256], image[4096];

static void report_change(void) {
    bool has_changed;
    farwalk_index index;
    farwalk_info info;
    CHECK(farwalk_server_take_change(&server, &has_changed));
    if (!has_changed) {
        return;
    }
    if (farwalk_server_index(&server, &index) == FARWALK_ERR_NOT_READY) {
        fputs("no map\n", stderr);
        return;
    }
    uint32_t place;
    CHECK(farwalk_index_info(&index, &info));
    CHECK(info.kind == FARWALK_MAZE ? farwalk_room_after(&index, UINT64_MAX, &place)
                                    : farwalk_city_after(&index, 1, 0, UINT64_MAX, &place));
    fprintf(stderr, "ends in %" PRIu32 "\n", place);
}

static void start(const char *flavour, const char *path) {
    static chip flash = {(const uint8_t *)image, 0, 0};
    if (path != NULL) {
        FILE *file = fopen(path, "rb");
        EXPECT(file != NULL, true);
        flash.size = fread(image, 1, sizeof image, file);
        fclose(file);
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
