#include "io/formats/dicom/folder.h"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <set>

#include "base/thread_pool.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

namespace fs = std::filesystem;

// Lists the files below a folder, by their paths within it. It follows links, but only once each.
class FolderWalk {
 public:
  explicit FolderWalk(fs::path root) : root_(std::move(root)) {
    visit("", 0);
    std::ranges::sort(names);
  }

  Words names;

 private:
  void visit(const std::string& folder, int depth) {
    const fs::path path = root_ / folder;
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && !visited_.emplace(status.st_dev, status.st_ino).second)
      return;
    if (depth > kMaxDicomDepth)
      throw Error("it is over the limit of {} levels of folders", kMaxDicomDepth);
    Words inner;
    std::error_code failure;
    for (fs::directory_iterator entry(path, failure), end; entry != end; entry.increment(failure)) {
      if (++entries_ > kMaxDicomFiles) {
        throw Error("it is over the limit of {} files; name a folder within it", kMaxDicomFiles);
      }
      const std::string name = entry->path().filename();
      std::error_code absent;
      if (entry->is_directory(absent)) {
        // Such as .git and .Trash. Only root may list a disk's lost+found.
        if (!name.starts_with('.') && name != "lost+found") inner.push_back(folder + name + '/');
      } else if (entry->is_regular_file(absent) || !entry->is_other(absent)) {
        names.push_back(folder + name);
      }
    }
    // A series may span folders, so one that is left out could hold some of its slices.
    if (failure)
      throw Error("cannot list {}: {}", depth == 0 ? "it" : excerpt(folder), failure.message());
    std::ranges::sort(inner);
    for (const std::string& name : inner) visit(name, depth + 1);
  }

  fs::path root_;
  std::set<std::pair<dev_t, ino_t>> visited_;
  int64_t entries_ = 0;
};

std::string folderOfName(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }

// IM0012.dcm gives IM#.dcm.
std::string patternOf(const std::string& name) {
  std::string pattern = folderOfName(name);
  for (const char letter : name.substr(pattern.size())) {
    const bool isDigit = letter >= '0' && letter <= '9';
    if (!isDigit || !pattern.ends_with('#')) pattern += isDigit ? '#' : letter;
  }
  return pattern;
}

bool hasDicomSuffix(const std::string& name) {
  const std::string own = lowercase(name.substr(folderOfName(name).size()));
  return !own.starts_with('.') && (own.ends_with(".dcm") || own.ends_with(".ima"));
}

// True if it is empty or begins with zeros, as a file does whose copying failed.
bool isUnwritten(const FileBytes& file) {
  std::array<std::byte, kSignatureBytes> start{};
  std::ignore = file.readSome(0, start);
  return start == decltype(start){};
}

}  // namespace

Collection scanFolder(const std::string& path) {
  const Words names = FolderWalk(path).names;
  std::vector<std::unique_ptr<Instance>> instances(names.size());
  Words causes(names.size());  // why a file that may have been a slice gave no instance
  std::atomic<int64_t> frames = 0;
  threadPool().parallelFor(std::ssize(names), false, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      FileBytes file;
      try {
        file = FileBytes::at(fs::path(path) / names[i]);
      } catch (const Error& error) {
        if (hasDicomSuffix(names[i]) || !fs::path(names[i]).has_extension())
          causes[i] = error.what();
        continue;
      }
      instances[i] = readInstance(file);
      if (!instances[i] && hasDicomSuffix(names[i]) && isUnwritten(file))
        causes[i] = "it is empty, or holds only zeros where DICOM has its mark";
      if (instances[i] && (frames += std::ssize(instances[i]->frames)) > kMaxDicomFrames) {
        throw Error("it is over the limit of {} frames; name a folder within it", kMaxDicomFrames);
      }
    }
  });

  std::set<std::string> patterns;
  for (size_t i = 0; i < names.size(); ++i) {
    if (instances[i] && instances[i]->isImage) patterns.insert(patternOf(names[i]));
  }
  Collection collection;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    if (!instances[i]) {
      // The loss of a first or last slice would leave no gap to show it.
      if (causes[i].empty() && !patterns.contains(patternOf(name))) continue;
      instances[i] = std::make_unique<Instance>();
      instances[i]->trouble =
          causes[i].empty() ? "it cannot be read as DICOM, and is named like the slices beside it"
                            : causes[i];
    }
    instances[i]->path = fs::path(path) / name;
    instances[i]->name = name;
    std::ranges::replace_if(
        instances[i]->name, [](unsigned char letter) { return letter < ' '; }, '?');
    instances[i]->folder = folderOfName(name);
    collection.instances.push_back(std::move(instances[i]));
  }
  return collection;
}

Words listDicomFiles(const std::string& path) {
  Words paths;
  for (const std::string& name : FolderWalk(path).names) {
    std::array<std::byte, kSignatureBytes> start{};
    const std::string file = fs::path(path) / name;
    try {
      if (hasSignature(textOf(start).substr(0, FileBytes::at(file).readSome(0, start))))
        paths.push_back(file);
    } catch (const Error&) {
      // What cannot be read is no input.
    }
  }
  return paths;
}

}  // namespace gput::io::dicom
