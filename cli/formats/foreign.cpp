#include "cli/formats/foreign.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/errors.h"
#include "cli/formats/cells.h"
#include "cli/formats/file.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

using namespace std::string_view_literals;

struct PythonReader {
  std::string_view package;
  std::string_view module;
  std::string_view arguments;  // of the pipeline, with {} for the path
};

constexpr PythonReader bioio(std::string_view packages) {
  return {packages, "bioio", R"(bioio.BioImage({}).get_image_data("TZYX", C=0), axes="tzyx")"};
}

constexpr PythonReader kImageio{"imageio", "imageio.v3", "imageio.v3.imread({})"};
constexpr PythonReader kH5py{"h5py", "h5py", R"(h5py.File({})["DATASET"][()])"};

struct ForeignFormat {
  std::string_view name;
  PythonReader reader;
  std::string_view signature;
  size_t offset = 0;
  std::string_view extension = {};  // needed too, where the signature is weak or there is none
};

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"HDF5", kH5py, "\x89HDF\r\n\x1A\n"},
    {"MATLAB 7.3 (HDF5)", kH5py, "MATLAB 7.3 MAT"},
    {"MATLAB", {"scipy", "scipy.io", R"(scipy.io.loadmat({})["VARIABLE"])"}, "MATLAB 5.0 MAT"},
    {"FITS", {"astropy", "astropy.io.fits", "astropy.io.fits.getdata({})"}, "SIMPLE  ="},
    {"Nikon ND2", bioio("bioio bioio-nd2"), "\xDA\xCE\xBE\x0A"},
    {"Nikon ND2", bioio("bioio bioio-nd2"), "", 0, ".nd2"},
    {"Zeiss CZI", bioio("bioio bioio-czi"), "ZISRAWFILE"},
    {"Leica LIF", bioio("bioio bioio-lif"), "\x70\0\0\0"sv, 0, ".lif"},
    {"DeltaVision", bioio("bioio bioio-dv"), "\xA0\xC0", 96, ".dv"},
    {"Princeton SPE",
     {"imageio", "imageio.v3", R"(imageio.v3.imread({}, plugin="SPE", index=...), axes="tyx")"},
     "",
     0,
     ".spe"},
    {"MRC", {"mrcfile", "mrcfile", "mrcfile.read({})"}, "MAP ", 208},
    {"DICOM", {"pydicom", "pydicom", "pydicom.dcmread({}).pixel_array"}, "DICM", 128},
    {"NIfTI", {"nibabel", "nibabel", R"(nibabel.load({}).get_fdata(), axes="xyz")"}, "n+1\0"sv, 344},
    {"NIfTI", {"nibabel", "nibabel", R"(nibabel.load({}).get_fdata(), axes="xyz")"}, "\x1F\x8B", 0, ".nii.gz"},
    {"NPZ", {"numpy", "numpy", R"(numpy.load({})["ARRAY"])"}, "PK", 0, ".npz"},
    {"GIF", {"imageio", "imageio.v3", "imageio.v3.imread({}, index=0)"}, "GIF8"},
    {"WebP", kImageio, "WEBPVP8", 8},
    {"JPEG 2000", kImageio, "\0\0\0\x0CjP  "sv},
    {"AVIF", kImageio, "ftypavif", 4},
    {"HEIF", {"pillow-heif", "numpy, pillow_heif", "numpy.asarray(pillow_heif.open_heif({}))"}, "ftyphei", 4},
});

constexpr ForeignFormat kZarrArray{"Zarr", {"zarr", "zarr", R"(zarr.open({}, mode="r")[...])"}, ""};
constexpr ForeignFormat kZarrGroup{"Zarr", {"zarr", "zarr", R"(zarr.open({}, mode="r")["ARRAY"][...])"}, ""};

// Empty if it cannot be read.
std::string first_bytes(const std::string& path) {
  constexpr size_t kBytes = 4096;
  std::string start;
  if (!is_stream(path)) failure_of([&] { start = File::open_to_read(path).read_text(kBytes); });
  return start;
}

const ForeignFormat* find_foreign_format(const std::string& path) {
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    const std::string node = first_bytes(path + "/zarr.json");
    if (node.find("\"chunk_grid\"") != std::string::npos && node.find("\"group\"") == std::string::npos)
      return &kZarrArray;
    if (!first_bytes(path + "/.zarray").empty()) return &kZarrArray;
    return node.empty() && first_bytes(path + "/.zgroup").empty() ? nullptr : &kZarrGroup;
  }
  const std::string start = first_bytes(path);
  const auto* found = std::ranges::find_if(kForeignFormats, [&](const ForeignFormat& format) {
    return format.offset < start.size() &&
           std::string_view(start).substr(format.offset).starts_with(format.signature) &&
           lower_case(path).ends_with(format.extension);
  });
  return found != kForeignFormats.end() ? found : nullptr;
}

}  // namespace

void require_not_foreign(const std::string& path) {
  const ForeignFormat* format = find_foreign_format(path);
  if (format == nullptr) return;
  const PythonReader& reader = format->reader;
  throw Error(
      "this is {}, which the command does not read. Python does, after 'pip install {}':\n"
      "  import dwell, {}; result = dwell.Pipeline(\"PIPELINE\")({})",
      format->name, reader.package, reader.module, fmt::format(fmt::runtime(reader.arguments), json_string(path)));
}

}  // namespace dwell::cli
