// The files through which the host talks to a reference implementation.
enum { CAPACITY = 1 << 22 };

typedef struct {
  unsigned char data[CAPACITY];
  unsigned long long size;
} buffer;

void dse_load(buffer *into, const char *name);
void dse_save(const char *name, const void *bytes, unsigned long long size);

// Whether this is the operation that the host asks for.
int dse_is(const char *operation);

// Loads the inputs, each from the file of its name, and saves `output` unless the call refuses.
void dse_perform(void);
