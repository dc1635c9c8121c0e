#include <map>

#include "tests/apps/letter_folders.hpp"
#include "tests/apps/run.hpp"
#include "tests/support/support.hpp"

namespace glyphsift::testing {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

/// Thirty small fonts in the MyFonts layout, and one without letters.
Path write_corpus(const TemporaryFolder& folder) {
  Path root = folder / "corpus";
  std::string sets[3];
  for (std::size_t index = 0; index < 31; ++index) {
    const std::string name = concat("font", index);
    if (index < 30) {
      write_letters(root / "fontimage" / name, index, {.cap_height = 48, .characters = U"EHRagn"});
    }
    write_file(root / "taglabel" / name, "any " + join(practice_tags_of(5, index), " "));
    sets[index < 20 ? 0 : index < 22 ? 1 : 2] += name + '\n';
  }
  write_file(root / "fontset/trainset", sets[0]);
  write_file(root / "fontset/valset", sets[1]);
  write_file(root / "fontset/testset", sets[2]);
  write_file(root / "myfonts-testset/singletag-test", "serif\nbold\n");
  write_file(root / "myfonts-testset/multitag-test", "bold&&&any\n");
  return root;
}

const Path& corpus() {
  static const TemporaryFolder folder;
  static const Path root = write_corpus(folder);
  return root;
}

Outcome succeed(const Words& words) {
  Outcome outcome = run(words);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.messages);
  return outcome;
}

Outcome study(const Path& root, const Path& out, const std::string& options) {
  Words words = {"study", root, "-o", out, "--least-fonts", "3", "--words", "12"};
  for (const std::string& word : split(options, " ")) words.push_back(word);
  return succeed(words);
}

/// Every file but the timings, by name.
std::map<std::string, std::string> results_in(const Path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    files[to_utf8(entry.path().filename())] = read_file(entry);
  }
  files.erase("timings.csv");
  return files;
}

void check_same_results(const Path& a, const Path& b) {
  std::map<std::string, std::string> others = results_in(b);
  CHECK(results_in(a).size() == others.size());
  for (const auto& file : results_in(a)) {
    CHECK_MESSAGE((file.second == others[file.first]), file.first);
  }
}

}  // namespace

TEST_CASE("a study uses the corpus's own split and queries, and lists what it left out") {
  const TemporaryFolder out;
  const Outcome outcome = study(corpus(), out.path(), "--recipe paper --epochs 3");
  CHECK(contains(outcome.results, "by the corpus's own test set"));
  CHECK(contains(outcome.messages, "font30"));
  std::map<std::string, std::string> files = results_in(out.path());
  CHECK(files["predictions.csv"].starts_with("file,tag,score\nfont22,"));
  CHECK(contains(files["summary.csv"], "test_fonts,8\n"));
  CHECK(contains(files["summary.csv"], "multi_tag_queries,1\n"));
  CHECK(contains(files["average_precision.csv"], ",0.60000,"));  // The paper's AP for serif.
  CHECK(contains(files["left_out.csv"], "font30"));
  CHECK(contains(files["report.html"], "font30"));
  for (const char* stage : {"\nextract,", "\ntrain,", "\nkmeans,"}) {
    CHECK(contains(read_file(out / "timings.csv"), stage));
  }
}

TEST_CASE("one seed gives the same bytes on any number of threads, and stage by stage") {
  for (const std::string recipe : {"paper", "default"}) {
    const TemporaryFolder folder;
    const std::string options = "--recipe " + recipe + (recipe == "paper" ? " --epochs 3" : "");
    study(corpus(), folder / "one", options + " --threads 1");
    study(corpus(), folder / "three", options + " --threads 3");
    check_same_results(folder / "one", folder / "three");

    const Path out = folder / "stages";
    const Path parts = out / "parts.safetensors";
    const Path model = out / "model.safetensors";
    succeed({"extract", corpus(), "-o", parts, "--least-fonts", "3", "--recipe", recipe});
    Words train = {"train", parts, "-o", model};
    for (const std::string& word : split(options, " ")) train.push_back(word);
    succeed(train);
    succeed({"evaluate", parts, "--model", model, "-o", out});
    succeed({"analyze", parts, "--model", model, "-o", out, "--words", "12"});
    succeed({"report", out});
    check_same_results(folder / "one", out);
  }
}

TEST_CASE("a changed font, tag or setting never reuses stale results") {
  const TemporaryFolder folder;
  const Path root = folder / "corpus";
  fs::copy(corpus(), root, fs::copy_options::recursive);
  const auto check_rerun = [&](const std::string& options) {
    const std::string before = read_file(folder / "reused/predictions.csv");
    study(root, folder / "reused", "--recipe paper " + options);
    fs::remove_all(folder / "fresh");
    study(root, folder / "fresh", "--recipe paper " + options);
    check_same_results(folder / "reused", folder / "fresh");
    CHECK((read_file(folder / "reused/predictions.csv") != before));
  };
  study(root, folder / "reused", "--recipe paper --epochs 2");
  write_letters(root / "fontimage/font3", 99, {.cap_height = 48, .characters = U"R"});
  check_rerun("--epochs 2");
  write_file(root / "taglabel/font4", "any serif slab");
  check_rerun("--epochs 2");
  check_rerun("--epochs 3 --cross-validate");
}

TEST_CASE("stages refuse results and models that do not belong together") {
  const TemporaryFolder out;
  study(corpus(), out.path(), "--recipe paper --epochs 1 --cross-validate");
  const Path parts = out / "parts.safetensors";
  const auto fails_with = [](const Words& words, const char* phrase) {
    const Outcome outcome = run(words);
    CHECK_MESSAGE((outcome.status != 0 && contains(outcome.messages, phrase)), outcome.messages);
  };
  fails_with({"evaluate", parts, "--model", out / "model.safetensors", "-o", out.path()},
             "trained on all these fonts");
  fails_with({"train", parts, "-o", parts}, "is an input");
  fails_with({"report", out.path(), "-o", out / "model.safetensors"}, "is an input");
  fails_with({"study", corpus(), "-o", corpus(), "--least-fonts", "3"}, "is an input");
  fails_with({"train", parts, "-o", out / "other", "--recipe", "default"}, "for the paper recipe");
  fails_with({"predict", "font.ttf", "--model", parts}, "is a parts file, not a model file");

  succeed({"train", parts, "-o", out / "other", "--epochs", "2"});
  succeed({"analyze", parts, "--model", out / "other", "-o", out.path()});
  CHECK_FALSE(fs::exists(out / "report.html"));
  fails_with({"report", out.path()}, "different models");

  // Even from another extraction, the fonts that a model was trained on are not scored.
  succeed({"evaluate", corpus(), "--model", out / "other", "--least-fonts", "3", "--seed", "1",
           "-o", out / "again"});
  const std::string scored = read_file(out / "again/predictions.csv");
  CHECK((contains(scored, "font25,") && !contains(scored, "font3,")));

  succeed({"extract", corpus(), "-o", parts, "--least-fonts", "4"});
  fails_with({"report", out.path()}, "from other fonts or settings");

  const FolderLock other_run(out.path());
  fails_with({"study", parts, "-o", out.path()}, "another glyphsift is writing");
}

}  // namespace glyphsift::testing
