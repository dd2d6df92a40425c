// What PQClean's schemes take from its common folder, besides hashes and random bytes.
#define PQCLEAN_VLA(type, name, count) type name[count]
// The compiler may assume nothing of the variable afterwards, so it makes no branch of a mask.
#define PQCLEAN_PREVENT_BRANCH_HACK(variable) __asm__("" : "+r"(variable));
