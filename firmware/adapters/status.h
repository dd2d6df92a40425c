// What an adapter returns for a fault that it finds. flow/simulation/verdict.py puts these into words.
enum { WRONG_LENGTH = 0x0D5E0001, OTHER_SIZES = 0x0D5E0002, OTHER_MESSAGE = 0x0D5E0003 };
