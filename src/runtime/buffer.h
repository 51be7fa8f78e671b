// An array on the device, or a part of one.
#pragma once

#include <memory>

#include "runtime/context.h"
#include "runtime/revision.h"

namespace dwell::runtime {

// Copies share the memory, and keep it alive.
class Buffer {
 public:
  Buffer(const std::shared_ptr<Context>& context, const Shape& shape);

  // Over memory that stays the caller's.
  Buffer(const std::shared_ptr<Context>& context, const backend::View& foreign);

  [[nodiscard]] Buffer part(const Region& region) const;
  [[nodiscard]] Context& context() const { return *storage_->context; }
  [[nodiscard]] const backend::View& view() const { return view_; }
  [[nodiscard]] const Shape& shape() const { return view_.shape; }

  // "640x480x3 u8, a view"
  [[nodiscard]] std::string description() const;
  void set_label(const std::string& label) const;

  // In a forked child, for a buffer on the CPU, with its views and bindings. See api/inheritance.h.
  void move_to(const std::shared_ptr<Context>& heir) const;

  // The caller is about to learn the address, and may use it in any stream.
  void expose() const;

  // The handle has been released. If it wrapped the caller's memory, that may be freed next, so all use of it ends.
  void close() const noexcept;
  void require_open() const;

  // New memory is cleared only if something could see it. These need the context's order().
  void before_reading() const;
  void before_writing() const;
  void after_writing(const Checks& checks = {}) const;

  // For a user's kernel, which may write any of the samples or none. It needs the context's order().
  void before_lending() const;

  // It changes whenever the samples may have, so for a shared buffer each time. It needs the context's order().
  [[nodiscard]] uint64_t revision() const { return is_shared() ? new_revision() : storage_->revision; }

  // Those that the samples depend on. These need the context's order().
  [[nodiscard]] Checks checks() const;
  void require_right() const { context().check_log().require(checks()); }

  // Whether other code can read the samples without a call to dwell. Such a buffer carries no checks, so whatever
  // writes it must require them.
  [[nodiscard]] bool is_shared() const { return storage_->exposed || !storage_->block; }

  void upload(const backend::View& host) const;
  void download(const backend::View& host) const;

 private:
  struct Storage {
    Storage(std::shared_ptr<Context> owner, std::optional<Pool::Block> own, int64_t size)
        : context(std::move(owner)), block(std::move(own)), bytes(size), stale(block.has_value()) {}

    std::shared_ptr<Context> context;
    std::optional<Pool::Block> block;  // none for the caller's memory
    int64_t bytes;

    // Changing these needs the context's order().
    bool stale;  // still holds what its last user left
    uint64_t revision = new_revision();
    bool exposed = false;
    bool has_unseen_work = false;                          // clearing it, which the caller never asked for
    std::vector<std::pair<Region, Checks>> checked_parts;  // they do not overlap
    std::atomic<bool> closed{false};
  };

  [[nodiscard]] Region region() const;

  std::shared_ptr<Storage> storage_;
  backend::View view_;
  PerAxis origin_;  // within the storage
  bool is_view_ = false;
};

// Their shapes match.
void copy(const Buffer& from, const Buffer& to);

}  // namespace dwell::runtime
