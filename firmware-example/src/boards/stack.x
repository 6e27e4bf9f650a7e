/* The stack lies below all data, so that an overflow leaves the RAM and faults. Where cortex-m-rt
   puts it, at the top, it would run into the arena unnoticed. */
_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
