/* target: thumbv6m-none-eabi */
/* model: the micro:bit v1 (nRF51822), and not the v2 */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 64K
  IMAGE : ORIGIN = 0x00010000, LENGTH = 192K
  STACK : ORIGIN = 0x20000000, LENGTH = 2064
  RAM   : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 16K - LENGTH(STACK)
}

_image_start = ORIGIN(IMAGE);
_image_end = ORIGIN(IMAGE) + LENGTH(IMAGE);
