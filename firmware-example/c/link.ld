/* The micro:bit's memory. The mps2-an386 has more of both, at the same addresses. */
MEMORY
{
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM   (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}

ENTRY(reset)

SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) . = ALIGN(4); } > FLASH

  /* The stack lies below all data, so that an overflow leaves the RAM and faults. */
  .stack (NOLOAD) : { . += 3K; stack_top = .; } > RAM
  .data : { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
  .bss (NOLOAD) : { bss_start = .; *(.bss .bss.* COMMON) bss_end = .; } > RAM
  data_in_flash = LOADADDR(.data);

  /* Nothing unwinds. */
  /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
