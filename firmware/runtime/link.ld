/* Simple System's RAM.

   No __global_pointer$ is defined, as in Simple System, so the linker addresses nothing through gp
   and assembly may borrow it. */
OUTPUT_ARCH(riscv)
ENTRY(dse_reset)

MEMORY {
  runtime : ORIGIN = 0x100000, LENGTH = 0x400
  /* The host puts the stack and the buffers into what the program leaves of this. */
  program : ORIGIN = 0x100400, LENGTH = DEFINED(dse_program_room) ? dse_program_room : 0xFFC00
}

/* The build of a program that uses Simple System's timer defines this as its handler. */
PROVIDE(dse_timer_vector = dse_unhandled);

SECTIONS {
  /* Apart, so that a change here moves no measured instruction. */
  .runtime : { KEEP(*(.dse_vectors)) KEEP(*(.runtime)) } > runtime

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
    . += SIZEOF(.tbss) ? MAX(ADDR(.tbss) + SIZEOF(.tbss), ABSOLUTE(.)) - ABSOLUTE(.) : 0;
    *(SORT_BY_ALIGNMENT(.bss*) SORT_BY_ALIGNMENT(.sbss*) COMMON)
  } > program

  __heap_start = ALIGN(16);
  __heap_end = ORIGIN(program) + LENGTH(program);

  /DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}
