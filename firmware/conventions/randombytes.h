// SUPERCOP's source of random bytes. Here they are the same in every run.
void randombytes(unsigned char *bytes, unsigned long long length);
