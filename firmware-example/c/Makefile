# make run [BOARD=mps2-an386]: builds the example, and runs it under QEMU.

BOARD = microbit
ifeq ($(BOARD),microbit)
  RUST_TARGET = thumbv6m-none-eabi
  CPU = -mcpu=cortex-m0
else ifeq ($(BOARD),mps2-an386)
  RUST_TARGET = thumbv7em-none-eabihf
  CPU = -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16
else
  $(error BOARD must be microbit or mps2-an386)
endif

TOP = ../..
OUT = target/$(BOARD)
CC = arm-none-eabi-gcc
CFLAGS = -std=c99 -Os -Wall -Wextra -Wconversion -pedantic -Werror
# Without --gc-sections, the whole library would be linked.
LINK = -ffreestanding -nostdlib -T link.ld -Wl,--gc-sections,--fatal-warnings
SOURCES = main.c board.c string.c $(OUT)/maze_image.c

.PHONY: all run clean always

all: $(OUT)/example.elf

run: $(OUT)/example.elf
	@../need qemu-system-arm
	qemu-system-arm -M $(BOARD) -display none -monitor none -serial none -kernel $< \
	    -chardev stdio,id=out -semihosting-config enable=on,chardev=out

$(OUT)/example.elf: $(SOURCES) board.h link.ld $(OUT)/libfarwalk.a
	@../need arm-none-eabi-gcc gcc-arm-none-eabi
	$(CC) -mthumb $(CPU) $(CFLAGS) $(LINK) -I $(OUT) $(SOURCES) -L $(OUT) -lfarwalk -lgcc -o $@

# Cargo knows whether these two have changed.
$(OUT)/libfarwalk.a: always
	$(TOP)/core/c/build $(RUST_TARGET) $(OUT)

$(OUT)/maze_image.c: always
	mkdir -p $(OUT)
	+cd $(TOP) && cargo build --quiet --release --package farwalk --target-dir target
	$(TOP)/target/release/farwalk pack maze $(TOP)/tests/samples/maze-1.in --c-array maze_image -o $@

clean:
	rm -rf target
