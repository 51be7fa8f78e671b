// What a kernel compiled for the host needs at run time. Each kernel includes this, so it includes
// nothing. One grid runs at a time, under the fake driver's lock.
#pragma once

namespace dwell::warp {

constexpr unsigned kLanes = 32;
constexpr unsigned kThreads = 128;  // in a block of a generated kernel
constexpr unsigned kMostSharedBytes = 227 * 1024;

// Where a parameter lies among a kernel's arguments.
struct Slot {
  unsigned long offset;
  unsigned long bytes;
};

// A compiled kernel exports one of these, as NAME_entry. Only a user's has slots.
struct Entry {
  void (*run)(const void* arguments);
  unsigned long argument_bytes;
  const Slot* slots = nullptr;
  unsigned slot_count = 0;
};

struct Index {
  unsigned x, y, z;
};

// Runs in each thread ahead of the kernel. It may change the thread's indices, or end the thread by giving false.
struct Prologue {
  virtual bool run() = 0;

 protected:
  ~Prologue() = default;
};

struct Launch {
  const Entry* entry;
  const void* arguments;
  Index blocks;
  Index threads;
  unsigned shared_bytes;
  // A user's kernel may do what a GPU puts up with: end some lanes of a warp early, shuffle within part of one,
  // and fault on an address that is not mapped. In a generated kernel each of those ends the process.
  bool is_users;
  Prologue* prologue = nullptr;
};

// With the driver's numbers.
enum Fault { kNoFault = 0, kIllegalAddress = 700, kAssertion = 710, kTrap = 719 };

Fault run_grid(const Launch& launch);

// Does not return. It is not marked so, or the sanitizer would try to clean a stack that it does not know.
void stop_grid(Fault fault);

// These describe the GPU thread that is running.
extern Index thread_index;
extern Index block_index;
extern Index block_size;
extern Index grid_size;
extern unsigned char* const block_memory;
unsigned lane();

// Fills a static __shared__ variable with garbage, if this is the first thread of its block to come by.
bool declare_shared(const volatile void* variable, unsigned long bytes, unsigned long& last_block);

// Each waits for the other threads, which must come to the same `line`. A shuffle gives the value of
// the lane `offset` above this one, or this lane's own where there is none.
unsigned long long shuffle(unsigned mask, unsigned long long value, int offset, int line);
unsigned ballot(unsigned mask, bool vote, int line);
void barrier(int line);

unsigned byte_permute(unsigned low, unsigned high, unsigned selector);

// Unlike the C library's, these pass over a signalling NaN too, and put -0 below +0, as a GPU does.
float fminf(float a, float b);
float fmaxf(float a, float b);
float fmin(float a, float b);
float fmax(float a, float b);
double fmin(double a, double b);
double fmax(double a, double b);

// Pairs of binary16 numbers. Each operation rounds once, to nearest even.
unsigned half2_add(unsigned a, unsigned b);
unsigned half2_sub(unsigned a, unsigned b);
unsigned half2_mul(unsigned a, unsigned b);
unsigned half2_fma(unsigned a, unsigned b, unsigned c);
unsigned half2_greater(unsigned a, unsigned b);
unsigned half2_min(unsigned a, unsigned b);
unsigned half2_max(unsigned a, unsigned b);
unsigned half2_pack(float low, float high);
float half2_low(unsigned a);
float half2_high(unsigned a);

}  // namespace dwell::warp
