#include <windows.h>
// These two need the one above.
#include <aclapi.h>
#include <sddl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>

#include "base/platform.h"
#include "base/platform/durable_files.h"
#include "base/platform/private_files.h"

namespace dwell::platform {
namespace {

using SystemHandle = std::unique_ptr<void, decltype(&CloseHandle)>;
using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

// The account that this process runs as. advapi32.dll is loaded only when it is needed.
class Account {
 public:
  Account() {
    HANDLE token = nullptr;
    if (!library_ ||
        find<decltype(OpenProcessToken)>("OpenProcessToken")(GetCurrentProcess(), TOKEN_QUERY, &token) == 0)
      return;
    const SystemHandle closer(token, CloseHandle);
    DWORD bytes = sizeof user_;
    if (find<decltype(GetTokenInformation)>("GetTokenInformation")(token, TokenUser, &user_, bytes, &bytes) != 0)
      id_ = user_.head.User.Sid;
  }
  Account(const Account&) = delete;  // id_ points into user_
  Account& operator=(const Account&) = delete;

  [[nodiscard]] bool owns(HANDLE file) const {
    PSID owner = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (id_ == nullptr ||
        find<decltype(GetSecurityInfo)>("GetSecurityInfo")(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner,
                                                           nullptr, nullptr, nullptr, &descriptor) != ERROR_SUCCESS)
      return false;
    const LocalMemory freer(descriptor, LocalFree);
    return owner != nullptr && find<decltype(EqualSid)>("EqualSid")(owner, id_) != 0;
  }

  // A security descriptor that inherits nothing and admits this account alone, or null. It names the owner, which for
  // an elevated process would otherwise be the administrators' group.
  [[nodiscard]] LocalMemory sole_access() const {
    wchar_t* name = nullptr;
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    if (id_ != nullptr && find<decltype(ConvertSidToStringSidW)>("ConvertSidToStringSidW")(id_, &name) != 0) {
      const LocalMemory freer(name, LocalFree);
      const std::wstring text = std::wstring(L"O:") + name + L"D:P(A;;FA;;;" + name + L")";
      find<decltype(ConvertStringSecurityDescriptorToSecurityDescriptorW)>(
          "ConvertStringSecurityDescriptorToSecurityDescriptorW")(text.c_str(), SDDL_REVISION_1, &descriptor, nullptr);
    }
    return {descriptor, LocalFree};
  }

 private:
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(library_->symbol(name));
  }

  std::string unused_reason_;
  std::optional<SharedLibrary> library_ =
      SharedLibrary::open("advapi32.dll", unused_reason_, SharedLibrary::Owner::kSystem);
  struct {
    TOKEN_USER head;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
  } user_{};
  PSID id_ = nullptr;
};

// Others may replace or remove it meanwhile.
SystemHandle open_file(const std::filesystem::path& path, DWORD access, SECURITY_ATTRIBUTES* security, DWORD creation) {
  HANDLE file = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                            creation, FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
  return {file == INVALID_HANDLE_VALUE ? nullptr : file, CloseHandle};
}

bool write_all(const SystemHandle& file, std::string_view bytes) {
  DWORD written = 0;
  return file && WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) != 0 &&
         written == bytes.size();
}

std::error_code error_unless(bool succeeded) {
  return {succeeded ? 0 : static_cast<int>(std::max<DWORD>(GetLastError(), 1)), std::system_category()};
}

}  // namespace

std::optional<std::string> read_private_file(const std::filesystem::path& path, uintmax_t most_bytes) {
  const SystemHandle file = open_file(path, GENERIC_READ, nullptr, OPEN_EXISTING);
  LARGE_INTEGER size{};
  if (!file || !Account().owns(file.get()) || GetFileSizeEx(file.get(), &size) == 0 ||
      static_cast<uintmax_t>(size.QuadPart) > std::min<uintmax_t>(most_bytes, MAXDWORD))
    return std::nullopt;
  std::string bytes(size.LowPart, '\0');
  DWORD read = 0;
  if (ReadFile(file.get(), bytes.data(), size.LowPart, &read, nullptr) == 0 || read != size.LowPart)
    return std::nullopt;
  return bytes;
}

bool write_private_file(const std::filesystem::path& path, std::string_view bytes) {
  const LocalMemory descriptor = Account().sole_access();
  if (!descriptor) return false;
  SECURITY_ATTRIBUTES security{sizeof security, descriptor.get(), FALSE};
  return write_all(open_file(path, GENERIC_WRITE, &security, CREATE_NEW), bytes);
}

std::error_code write_durably(const std::filesystem::path& path, std::string_view bytes) {
  const SystemHandle file = open_file(path, GENERIC_WRITE, nullptr, CREATE_NEW);
  return error_unless(write_all(file, bytes) && FlushFileBuffers(file.get()) != 0);
}

std::error_code rename_durably(const std::filesystem::path& from, const std::filesystem::path& to) {
  return error_unless(MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0);
}

}  // namespace dwell::platform
