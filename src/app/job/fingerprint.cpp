#include "app/job/fingerprint.h"

#include <sys/stat.h>

#include "base/image_name.h"
#include "io/file/file_identity.h"
#include "io/reader.h"

namespace gput::app {
namespace {

namespace fs = std::filesystem;

// Sums are used since hosts may list a folder in different orders.
uint64_t hashOfFile(const fs::path& path, const std::string& name) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  return std::hash<std::string>()(fmt::format("{} {} {}.{}", name, status.st_size,
                                              status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
}

uint64_t hashOfStore(const fs::path& store) {
  uint64_t sum = 0;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(store, failure); !failure && entry != end(entry);
       entry.increment(failure)) {
    sum += hashOfFile(entry->path(), entry->path().lexically_relative(store));
  }
  return sum;
}

uint64_t hashOfInput(const std::string& name) {
  if (io::isReadOnce(name)) {
    throw UsageError(
        "with --shard, each task reads its input itself, so that must be a file, not {}",
        name == "-" ? "standard input" : "the pipe " + name);
  }
  if (const std::optional<std::string> store = io::findStore(name)) return hashOfStore(*store);
  uint64_t sum = hashOfFile(ImageName(name).path, "");
  for (const fs::path file : io::dataFilesOf(name)) sum += hashOfFile(file, file.filename());
  return sum;
}

}  // namespace

std::string commandFingerprint(const Request& request) {
  const Words withValues{"--shard", "--device", "--memory"};
  const Words flags{"--skip-existing", "--quiet", "--timing"};
  Words kept{request.policies().ignoresMeaning ? "unu" : "gput"};
  for (size_t i = 0; i < request.words.size(); ++i) {
    const std::string& word = request.words[i];
    const std::string name = word.substr(0, word.find('='));
    if (std::ranges::count(withValues, name) > 0) {
      i += name == word ? 1 : 0;
    } else if (std::ranges::count(flags, word) == 0) {
      kept.push_back(word.find(' ') == std::string::npos ? word : "'" + word + "'");
    }
  }
  return fmt::format("`{} --shard K/{}` in version {}\n", join(kept, " "), request.shardCount,
                     GPUT_VERSION);
}

std::string inputFingerprint(const Request& request, const Job& job) {
  Words names = job.reads();
  for (const Words& ofStep : job.rawInputs) names.insert(names.end(), ofStep.begin(), ofStep.end());
  for (const std::string& word : request.words) {
    if (word.starts_with('@')) names.push_back(word.substr(1));
  }
  std::string text;
  for (const std::string& name : names) text += fmt::format("{:016x}\n", hashOfInput(name));
  return text;
}

}  // namespace gput::app
