/* Simple System's RAM. flow/simulation/memory_map.py holds the same map for the host.

   No __global_pointer$ is defined, as in Simple System, so the linker addresses nothing through gp
   and assembly may borrow it. */
OUTPUT_ARCH(riscv)
ENTRY(dse_reset)

MEMORY {
  runtime : ORIGIN = 0x100000, LENGTH = 0x400
  program : ORIGIN = 0x100400, LENGTH = 0x4FC00
  /* 64 KiB that nothing may write */
  stack   : ORIGIN = 0x160000, LENGTH = 0x10000
  buffers : ORIGIN = 0x170000, LENGTH = 0x90000
}

_stack_len = LENGTH(stack);
_stack_start = ORIGIN(stack) + LENGTH(stack);
dse_job = ORIGIN(buffers);

SECTIONS {
  /* Apart, so that a change here moves no measured instruction. */
  .runtime : { KEEP(*(.vectors)) KEEP(*(.runtime)) } > runtime

  .text : { *(.text .text.*) } > program
  .rodata : { *(SORT_BY_ALIGNMENT(.rodata*) SORT_BY_ALIGNMENT(.srodata*)) } > program
  .init_array : {
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    __init_array_end = .;
  } > program

  .data : { *(SORT_BY_ALIGNMENT(.data*) SORT_BY_ALIGNMENT(.sdata*)) } > program
  .tdata : { *(.tdata .tdata.*) } > program
  .tbss : { *(.tbss .tbss.*) } > program
  __tls_base = SIZEOF(.tdata) ? ADDR(.tdata) : ADDR(.tbss);
  /* The linker gives .tbss no room of its own. */
  .bss (NOLOAD) : {
    . += SIZEOF(.tbss) ? ADDR(.tbss) + SIZEOF(.tbss) - ABSOLUTE(.) : 0;
    *(SORT_BY_ALIGNMENT(.bss*) SORT_BY_ALIGNMENT(.sbss*) COMMON)
  } > program

  __heap_start = ALIGN(16);
  __heap_end = ORIGIN(program) + LENGTH(program);

  /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
