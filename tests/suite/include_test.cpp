// Files of definitions.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "suite/device.h"
#include "suite/trial.h"
#include "support/compare.h"
#include "support/data.h"

namespace dwell::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Includes : public DeviceTest {
 protected:
  ~Includes() override { fs::remove_all(folder_); }

  // Gives the statement that includes it.
  std::string file(const std::string& name, const std::string& text) {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << text;
    return including(name);
  }

  [[nodiscard]] std::string including(const std::string& name) const {
    return "include \"" + (folder_ / name).string() + "\"\n";
  }

  static std::string refusal(const std::string& text) {
    try {
      std::ignore = Pipeline(shared_context("cpu"), text).output_shape({Type::kU8, 8, 8, 3});
    } catch (const AbiError& error) {
      EXPECT_EQ(error.status(), DWELL_ERROR_PIPELINE);
      return error.what();
    }
    return "accepted";
  }

  fs::path folder_ = fs::temp_directory_path() / ("dwell-includes-" + std::to_string(std::random_device()()));
};

TEST_F(Includes, MeanTheirDefinitionsInTheirPlace) {
  file("lib/base.dwell",
       "\xEF\xBB\xBF"
       "define soft { erode(3) }\r\n# no line end");
  file("lib/more/left.dwell", "include \"../base.dwell\"; define left { soft | own }");
  const std::string text = "define own { dilate(5) }; " + file("lib/top.dwell", "include \"more/left.dwell\"") +
                           including("lib/base.dwell") + "define erode { left }\nsoft | erode";
  const Image image = noise({Type::kU8, 23, 9, 1}, 1);
  const Image wanted = Trial("erode(3) | erode(3) | dilate(5)", image).expected();
  const Pipeline pipeline(shared_context("cpu"), text);
  fs::remove_all(folder_);
  EXPECT_TRUE(same_bits(pipeline.process(image), wanted));
  EXPECT_TRUE(same_bits(Pipeline(shared_context("cpu"), pipeline.info("text")).process(image), wanted));
}

TEST_F(Includes, LeaveTheWordFreeAsAName) { EXPECT_EQ(refusal("include = erode(3); include | dilate(3)"), "accepted"); }

TEST_F(Includes, MessagesNameTheFile) {
  EXPECT_THAT(refusal(file("a.dwell", "\ndefine f { erode(3 }") + "f"), HasSubstr("a.dwell, line 2, column 20"));
  EXPECT_THAT(refusal(file("b.dwell", "define f { demosaic(rggb) }") + "f"),
              AllOf(HasSubstr(": line 2, column 1: in f, demosaic"), HasSubstr("b.dwell, line 1, column 12: that is")));
}

TEST_F(Includes, ReadNoOtherKindOfFile) {
  const auto keeps_quiet = AllOf(HasSubstr("ends in .dwell"), Not(HasSubstr("private")));
  EXPECT_THAT(refusal(file("notes.txt", "private words") + "identity"), keeps_quiet);
  fs::create_symlink(folder_ / "notes.txt", folder_ / "link.dwell");
  EXPECT_THAT(refusal(including("link.dwell") + "identity"), keeps_quiet);
  fs::create_directory(folder_ / "folder.dwell");
  EXPECT_THAT(refusal(including("folder.dwell") + "identity"), HasSubstr("cannot read"));
}

TEST_F(Includes, MistakesAreRefusedByName) {
  file("b.dwell", "include \"a.dwell\"");
  const std::string fine = file("fine.dwell", "define f { identity }");
  for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
           {file("a.dwell", "include \"b.dwell\""), "a.dwell would include itself"},
           {including("absent.dwell"), "cannot read"},
           {file("job.dwell", "erode(3)"), "only definitions"},
           {file("wide.dwell", std::string("d\0e\0", 4)), "save it as UTF-8"},
           {fine + "define f { identity }\n", "already defined"},
           {"a = identity\n" + fine, "come first"},
           {"include \"a.dwell\n", "no closing quote"},
           {"include a.dwell\n", "in plain double quotes"},
           {"include my-lab/a.dwell\n", "in plain double quotes"},
           {"include 'a.dwell'\n", "in plain double quotes"}}) {
    EXPECT_THAT(refusal(text + "identity"), HasSubstr(said)) << text;
  }
}

TEST_F(Includes, HaveLimits) {
  std::string nested = file("0.dwell", "");
  for (int depth = 1; depth <= 16; ++depth) {
    EXPECT_EQ(refusal(nested + "identity"), "accepted");
    nested = file(std::to_string(depth) + ".dwell", nested);
  }
  EXPECT_THAT(refusal(nested + "identity"), HasSubstr("deeper than 16"));
  std::string many;
  for (int i = 0; i < 256; ++i) many += file("many" + std::to_string(i) + ".dwell", "");
  EXPECT_EQ(refusal(many + "identity"), "accepted");
  EXPECT_THAT(refusal(many + including("0.dwell") + "identity"), HasSubstr("more than 256 files"));
  const std::string half(1 << 19, ' ');
  EXPECT_EQ(refusal(file("half.dwell", half) + "identity"), "accepted");
  EXPECT_THAT(refusal(including("half.dwell") + half + "identity"), HasSubstr("1 MiB"));
}

}  // namespace
}  // namespace dwell::test
