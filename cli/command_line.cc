#include <CLI/CLI.hpp>

#include "cli/commands.h"

namespace softshade::cli {
namespace {

constexpr const char* kSource = "An effect's or a transition's name, a shader file, or a case file";

void AddList(CLI::App& app, const std::string& name, std::vector<std::string>& list,
             const std::string& type, const std::string& help) {
  app.add_option(name, list, help)->type_name(type)->allow_extra_args(false);
}

void AddEngine(CLI::App& app, EngineFlags& flags, bool has_choice = true) {
  const std::string group = "Engine";
  if (has_choice)
    app.add_option("--engine", flags.engine,
                   "auto (default), ref or simd, which give the same bytes; or gl")
        ->type_name("NAME")
        ->group(group);
  app.add_option("--target", flags.target, "A SIMD target such as AVX2 or SSE4; default: the best")
      ->type_name("NAME")
      ->group(group);
  app.add_option("--threads", flags.threads, "Default: every core")->type_name("N")->group(group);
}

void AddShaderSettings(CLI::App& app, JobFlags& job) {
  AddList(app, "-i,--input", job.inputs, "NAME=FILE",
          "An image, a video, or - for raw RGBA; `softshade info SOURCE` lists the names");
  AddList(app, "--sampler", job.samplers, "NAME=HOW",
          "nearest|linear|mipmap[,clamp|repeat|mirror]");
  AddList(app, "--set", job.values, "NAME=V[,V...]", "A uniform, or a parameter of an effect");
  app.add_option("--size", job.size, "Default: that of the screen or first input, else 640x360")
      ->type_name("WxH");
  app.add_option("--fps", job.fps, "Default: that of the first video, else 60 (30 for join)")
      ->type_name("F");
  app.add_option("--fit", job.fit,
                 "How a transition fits its pictures: cover (default), contain or stretch")
      ->type_name("HOW");
}

void AddJob(CLI::App& app, JobFlags& job, const std::string& source = kSource) {
  app.add_option("SOURCE", job.source, source)->type_name("")->required();
  AddShaderSettings(app, job);
  app.add_option("--time", job.time, "Of the first frame, in seconds")->type_name("T");
  app.add_option("--frames", job.frames, "Default: 1, or all of a video input")->type_name("N");
  app.add_option("--rect", job.rect, "Where a Godot node is, in pixels from the top left")
      ->type_name("X,Y,W,H");
  app.add_option("--color", job.color, "A Godot node's colour, from 0 to 1")->type_name("R,G,B,A");
  app.add_option("--modulate", job.modulate, "A Godot node's modulate")->type_name("R,G,B,A");
  app.add_option("--dialect", job.dialect,
                 "godot3, godot4, shadertoy, transition or glsl; default: recognised")
      ->type_name("NAME");
}

void AddOutput(CLI::App& app, OutputFlags& output) {
  const std::string group = "Output";
  app.add_option("-o,--output", output.name,
                 "An image (.png .jpg .exr), a sequence (f%04d.png), a video (.mp4 .webm .mov .mkv "
                 ".gif), or - for raw RGBA")
      ->type_name("OUT")
      ->required()
      ->group(group);
  app.add_option("--crf", output.crf,
                 "Video quality, where lower is better; default: 18, or 28 for WebM")
      ->type_name("N")
      ->group(group);
  app.add_option("--preset", output.preset,
                 "x264's speed, from ultrafast to veryslow; default: medium")
      ->type_name("NAME")
      ->group(group);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "softshade " SOFTSHADE_VERSION);
    app_.require_subcommand(1);
    app_.get_formatter()->column_width(26);
    app_.footer(
        "Examples:\n"
        "  softshade render trampoline -i screen=photo.jpg --set force=-0.3 -o out.png\n"
        "  softshade render my.frag --size 1280x720 --frames 120 -o out.mp4\n"
        "  softshade render --help\n\n"
        "Exit status: 0 fine, 1 a difference or a finding, 2 bad input, 3 something is not "
        "installed.");
    AddDrawing();
    AddTesting();
    AddInspecting();
  }

  int Run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (argc > 1) return app_.exit(error) == 0 ? kFine : kBadInput;
      std::cerr << app_.help();
      return kBadInput;
    }
    return commands_.at(app_.get_subcommands().front())(flags_);
  }

 private:
  CLI::App& Add(const std::string& name, const std::string& summary, int (*run)(const Flags&),
                const std::vector<std::string>& examples) {
    CLI::App* const command = app_.add_subcommand(name, summary);
    std::string footer = "Examples:";
    for (const std::string& example : examples)
      footer.append("\n  softshade ").append(name).append(" ").append(example);
    commands_[command->footer(footer)] = run;
    return *command;
  }

  void AddJson(CLI::App& command) { command.add_flag("--json", flags_.json, "Print JSON"); }

  void AddDrawing() {
    CLI::App& render =
        Add("render", "Draw an image, a sequence or a video", Render,
            {"magnifier -i screen=photo.jpg --rect 100,50,300,300 --set zoom=0.6 -o out.png",
             "trampoline -i screen=photo.jpg --frames 190 -o frames/f%04d.png",
             "crosswarp -i from=a.png -i to=b.png --frames 50 --fps 25 -o out.gif"});
    AddJob(render, flags_.job);
    AddOutput(render, flags_.output);
    render
        .add_option("--range", flags_.render.range,
                    "Only frames FIRST to LAST of the job, counted from 0")
        ->type_name("FIRST-LAST")
        ->group("Output");
    render.add_option("--save-case", flags_.render.save_case, "Also write the job as a case file")
        ->type_name("FILE")
        ->group("Output");
    AddEngine(render, flags_.engine);

    CLI::App& join =
        Add("join", "Join clips or stills with a transition", Join,
            {"a.mp4 b.mp4 --transition crosswarp --duration 1 -o out.mp4",
             "1.jpg 2.jpg 3.jpg --transition push --easing in-out --size 1280x720 -o show.webm"});
    join.add_option("CLIPS", flags_.join.clips, "Two or more videos or images")
        ->type_name("")
        ->required();
    flags_.job.source = "push";
    join.add_option("--transition", flags_.job.source,
                    "push (default), a GL transition's name, or a file")
        ->type_name("SOURCE");
    join.add_option("--duration", flags_.join.duration, "Of each transition; default: 1")
        ->type_name("SECONDS");
    join.add_option("--easing", flags_.join.easing, "linear (default), in, out, in-out or out-back")
        ->type_name("NAME");
    join.add_option("--hold", flags_.join.hold,
                    "How long a still shows between transitions; default: 2")
        ->type_name("SECONDS");
    AddShaderSettings(join, flags_.job);
    AddOutput(join, flags_.output);
    AddEngine(join, flags_.engine);
  }

  void AddTesting() {
    CLI::App& test = Add("test", "Compare cases with their golden images", Test,
                         {"tests/shaders --report report", "--update --filter blur"});
    test.add_option("PATH", flags_.test.path, "A folder or a case file; default: this folder")
        ->type_name("");
    test.add_flag("--update", flags_.test.update, "Write the goldens that are missing or differ");
    test.add_flag("--prune", flags_.test.prune, "Remove the goldens that no case asks for");
    AddList(test, "--filter", flags_.test.filters, "TEXT",
            "Only names that contain this, match it as a glob, or follow its =");
    test.add_option("--shard", flags_.test.shard, "Only part I of N, counted from 1")
        ->type_name("I/N");
    test.add_option("--report", flags_.test.report, "Write index.html and report.json there")
        ->type_name("DIR");
    test.add_option("--junit", flags_.test.junit, "Write JUnit XML")->type_name("FILE");
    AddJson(test);
    AddEngine(test, flags_.engine);

    const std::string or_folder = std::string(kSource) + "; or a folder of shaders";
    CLI::App& check =
        Add("check", "Compare ref, simd and OpenGL", Check,
            {"trampoline -i screen=photo.jpg --diff diff.png", "shaders/ --size 320x180"});
    AddJob(check, flags_.job, or_folder);
    check
        .add_option("--tolerance", flags_.check.tolerance,
                    "Levels by which OpenGL may differ; default: 2")
        ->type_name("N")
        ->check(CLI::Range(0, 254));
    check
        .add_option("--outliers", flags_.check.outliers,
                    "Share of pixels that may differ more; default: 0.01")
        ->type_name("SHARE")
        ->check(CLI::Range(0.0, 0.5));
    check
        .add_option("--diff", flags_.check.diff, "Write a heat map of the differences from OpenGL")
        ->type_name("FILE");
    AddJson(check);
    AddEngine(check, flags_.engine, /*has_choice=*/false);

    CLI::App& bench = Add("bench", "Time the draw", Bench,
                          {"push --size 1920x1080 --against gl", "my.frag --save before.json",
                           "my.frag --baseline before.json"});
    AddJob(bench, flags_.job, or_folder);
    bench.add_option("--against", flags_.bench.against, "Also time gl or ref, and give the ratio")
        ->type_name("ENGINE");
    bench
        .add_option("--seconds", flags_.bench.seconds,
                    "To spend on each engine; default: 1, or 0.2 in a folder")
        ->type_name("S")
        ->check(CLI::Range(0.0, 3600.0));
    bench.add_option("--save", flags_.bench.save, "Save the times as a baseline")
        ->type_name("FILE");
    bench
        .add_option("--baseline", flags_.bench.baseline,
                    "Compare with saved times; exit 1 if slower beyond the noise")
        ->type_name("FILE");
    AddJson(bench);
    AddEngine(bench, flags_.engine);

    CLI::App& lint = Add("lint", "Find what will differ between GPUs", Lint,
                         {"my.frag --frames 5 --fps 1 --map map.png"});
    AddJob(lint, flags_.job, or_folder);
    lint.add_option("--map", flags_.lint_map,
                    "Write a map of the pixels; with %d, one for each finding")
        ->type_name("FILE");
    AddJson(lint);
    AddEngine(lint, flags_.engine);
  }

  void AddInspecting() {
    CLI::App& trace =
        Add("trace", "Follow one pixel through a shader", Trace, {"my.frag --pixel 120,40"});
    AddJob(trace, flags_.job);
    trace.add_option("--pixel", flags_.trace.pixel, "From the top left")
        ->type_name("X,Y")
        ->required();
    trace.add_option("--steps", flags_.trace.steps, "The most to show; default: 2000")
        ->type_name("N")
        ->check(CLI::Range(1, 10'000'000));
    AddEngine(trace, flags_.engine);

    CLI::App& eval = Add("eval", "Evaluate an expression with a shader's own functions", Eval,
                         {"push.frag 'EaseOutBack(0.5)'"});
    AddJob(eval, flags_.job);
    eval.add_option("EXPRESSION", flags_.expression, "GLSL")->type_name("")->required();
    AddJson(eval);

    CLI::App& emit = Add("emit", "Print the C++ that a shader becomes", Emit, {"crosswarp"});
    AddJob(emit, flags_.job);
    emit.add_flag("--ir", flags_.emit.ir, "Print the IR after each pass instead");
    emit.add_option("--prebuilt", flags_.emit.prebuilt,
                    "Write a file for softshade_add_shader() instead")
        ->type_name("FILE");

    CLI::App& info = Add("info", "List effects, targets and the GL driver, or what a shader takes",
                         Info, {"", "magnifier"});
    info.add_option("SOURCE", flags_.info_source, kSource)->type_name("");
    info.add_option("--dialect", flags_.job.dialect, "Default: recognised")->type_name("NAME");
  }

  CLI::App app_{"Runs 2D fragment shaders on the CPU, with the same bytes on every machine.",
                "softshade"};
  Flags flags_;
  std::map<const CLI::App*, int (*)(const Flags&)> commands_;
};

}  // namespace

int Run(int argc, const char* const* argv) { return CommandLine().Run(argc, argv); }

}  // namespace softshade::cli
