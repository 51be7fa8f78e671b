// A thread can be overtaken wherever it lets go of a lock. The linker sends each unlocking through this file, so a test
// can try every such place in turn.
#include "runtime/pool.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>
#include <optional>
#include <utility>

#include "cpu/device.h"

namespace {

thread_local int unlocks_left = 0;
thread_local const std::function<void()>* overtaker = nullptr;

}  // namespace

int real_unlock(pthread_mutex_t* mutex) asm("__real_pthread_mutex_unlock");
int unlock_and_yield(pthread_mutex_t* mutex) asm("__wrap_pthread_mutex_unlock");

int unlock_and_yield(pthread_mutex_t* mutex) {
  const int status = real_unlock(mutex);
  if (overtaker != nullptr && unlocks_left-- == 0) (*std::exchange(overtaker, nullptr))();
  return status;
}

namespace dwell::runtime {
namespace {

// Does `other` after unlocking number `place` of `own`. False if there were not so many.
bool overtake(int place, const std::function<void()>& own, const std::function<void()>& other) {
  unlocks_left = place;
  overtaker = &other;
  own();
  return std::exchange(overtaker, nullptr) == nullptr;
}

TEST(Pool, StaysUnderItsCapIfAnIdleBlockIsTakenWhileItMakesRoom) {
  constexpr int64_t kBlock = 4096;
  const std::unique_ptr<backend::Device> device = cpu::open();
  const std::unique_ptr<backend::Queue> queue = device->make_queue();
  int taken = 0;
  bool overtaken = true;
  for (int place = 0; overtaken; ++place) {
    Pool pool(*device, *queue, backend::Space::kDevice, true);
    pool.set_cap(3 * kBlock);
    {
      const Pool::Block first = pool.take(kBlock);
      const Pool::Block second = pool.take(kBlock);
    }
    std::optional<Pool::Block> large;
    std::optional<Pool::Block> small;
    overtaken = overtake(
        place, [&] { large.emplace(pool.take(2 * kBlock)); }, [&] { small.emplace(pool.take(kBlock)); });
    taken += small ? 1 : 0;
    EXPECT_LE(pool.bytes_reserved(), 3 * kBlock) << "overtaken after unlocking number " << place;
  }
  EXPECT_GE(taken, 3);
}

}  // namespace
}  // namespace dwell::runtime
