#include "apps/study/report.hpp"
#include "apps/study/stages.hpp"
#include "apps/table.hpp"
#include "apps/terminal.hpp"
#include "core/progress.hpp"

namespace glyphsift {
namespace {

/// The seconds that each stage took.
class Timings {
 public:
  /// Ends the stage that began when the last one ended.
  void lap(const char* stage) {
    table_.add({stage, {stopwatch_.seconds() - last_, 3}});
    last_ = stopwatch_.seconds();
  }

  std::string csv() const { return table_.csv(); }

 private:
  Table table_{{"stage", "seconds"}};
  Stopwatch stopwatch_;
  double last_ = 0;
};

int run(const Arguments& arguments) {
  const std::size_t word_count = arguments.count("--words", 2, 4096);
  Timings timings;
  const StudyInput input(arguments);
  const StudyFolder folder(arguments.output(), input.files());
  const Dataset dataset =
      input.open(input.is_corpus() ? folder.place_for("parts.safetensors") : "");
  timings.lap("extract");

  auto [model, scores] = train_and_score(arguments, dataset, folder.checkpoint());
  save_model(*model, folder.place_for("model.safetensors"));
  timings.lap("train");
  if (arguments.has("--cnn")) {
    scores.whole_image = whole_image_scores(arguments, dataset, folder.checkpoint().piece("cnn"));
    timings.lap("cnn");
  }

  const Assessment assessment = assess(dataset, scores);
  folder.save(dataset, model->card, scores);
  write_score_tables(folder, dataset, scores, assessment);
  timings.lap("evaluate");

  const Quantisation quantisation = quantise_parts(dataset, word_count, arguments.seed());
  timings.lap("kmeans");
  const Analysis analysis{weigh_words(dataset, *model, quantisation), arguments.seed()};
  timings.lap("histograms");
  const Findings findings = draw_findings(dataset, analysis.words, analysis.seed);
  folder.save(dataset, model->card, analysis);
  write_word_tables(folder, dataset, analysis.words, findings);
  timings.lap("compare");

  folder.write("report.html", report_page(dataset, scores, assessment, analysis.words, findings));
  timings.lap("report");
  folder.write("timings.csv", timings.csv());
  folder.checkpoint().discard();
  print(summary_of(dataset, scores, assessment) +
        printable(to_utf8(arguments.output() / "report.html")) + '\n');
  return 0;
}

const Registration registration({
    .name = "study",
    .topic = Topic::study,
    .rank = 0,
    .summary = "Run all five stages below, and write a report",
    .operands = "CORPUS",
    .description =
        "Finds the parts of every font, trains a model, tests it on fonts that it has not seen, "
        "and works out which parts go with which tags. DIR gets report.html, the model, and every "
        "number as CSV.\n"
        "CORPUS is a folder with fonts and a tags.csv, a checkout of google/fonts, the MyFonts "
        "layout, a parts file, or the word 'practice' for built-in synthetic fonts. A run that was "
        "stopped goes on from its last checkpoint when it is started again.",
    .options = std::vector{output_option("DIR", "The folder for the results")} +
               extraction_options() + training_options() +
               std::vector<Option>{
                   words_option(),
                   {"--cnn", "", "Also train a whole-image CNN, and report it beside the model"}},
    .examples = {"study practice -o out", "study my-fonts -o out --cross-validate",
                 "study my-fonts -o out --recipe paper --words 128"},
    .run = run,
});

}  // namespace
}  // namespace glyphsift
