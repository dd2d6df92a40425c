// SUPERCOP's name for this directive.
#define ASM_HIDDEN .hidden
