// Advice for messages. Following it must lose no data.
#pragma once

#include <string>
#include <string_view>

namespace dwell::ops {

// For a word that is not known, in lower case, where the nearest spelling would mean something else. Empty if there is
// nothing to say.
std::string advise_on_type(const std::string& word);
std::string advise_on_border(const std::string& word);
std::string advise_on_function(const std::string& word);
std::string advise_on_operator(const std::string& word);

// A map that leaves no channel out, such as "map(v[0] + v[1])".
std::string all_channels(int channels, std::string_view joint);

}  // namespace dwell::ops
