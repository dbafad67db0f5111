package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jmca.base.TextFile;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.LineWords;
import org.jmca.cli.command.Options;
import org.jmca.cli.command.Options.Given;
import org.jmca.cli.job.JobPlan;
import org.jmca.cli.job.OutputStyle;
import org.jmca.cli.job.OutputStyle.Flag;
import org.jmca.support.launch.RawBytes;
import org.jspecify.annotations.Nullable;

/** The command line of {@code jmca run}, read but not yet acted on. */
final class RunLine {
  static final Options<RunOption> OPTIONS = new Options<>("jmca run", List.of(RunOption.values()));
  private static final String SEPARATOR = ":";
  private static final String OUTPUT_DIRECTIVES =
      "tag tag-detailed tag-fullname timestamp xml merge-stderr-to-stdout directory filename nocopy raw";

  final List<Segment> segments = new ArrayList<>();
  final Map<String, String> parameters = new LinkedHashMap<>();
  final List<Path> tuneFiles = new ArrayList<>();
  final Placement placement = new Placement();
  @Nullable String jobName;
  @Nullable Path report;
  @Nullable Path prefix;
  int stdinRank;
  int timeoutSeconds;
  boolean stackTraces;
  boolean showMap;
  boolean threads;
  boolean survivesFailures;
  boolean help;
  boolean version;

  private final Set<Flag> outputFlags = new HashSet<>();
  private @Nullable Path outputFolder;
  private @Nullable Path outputPrefix;
  private @Nullable Path appFile;

  RunLine(List<String> args, Map<String, String> environment) throws IOException {
    String limit = environment.getOrDefault("MPIEXEC_TIMEOUT", "");
    timeoutSeconds = limit.isBlank() ? 0 : Options.number("MPIEXEC_TIMEOUT", limit, 0);
    readSegments(args, new Segment());
    if (appFile != null) {
      readAppFile(appFile);
    }
    for (Segment segment : segments) {
      if (segment.words.isEmpty() && !help && !version) {
        throw new CommandFailure("no program to run. jmca run --help shows how to give one.");
      }
    }
    if (outputFlags.contains(Flag.NOCOPY) && outputFolder == null && outputPrefix == null) {
      throw new CommandFailure("--output nocopy needs dir= or file=, or the output would be lost");
    }
  }

  OutputStyle outputStyle() {
    return new OutputStyle(outputFlags, outputFolder, outputPrefix);
  }

  private void readSegments(List<String> args, Segment defaults) throws IOException {
    List<String> words = new ArrayList<>(args);
    while (true) {
      Segment segment = defaults.copyOfOptions();
      segments.add(segment);
      readOptions(words, segment);
      List<String> plain = words.subList(0, Math.min(segment.plainWords, words.size()));
      segment.words.addAll(plain);
      plain.clear();
      int end = words.indexOf(SEPARATOR);
      segment.words.addAll(end < 0 ? words : words.subList(0, end));
      if (end < 0) {
        return;
      }
      words.subList(0, end + 1).clear();
    }
  }

  private void readOptions(List<String> words, Segment segment) throws IOException {
    while (!words.isEmpty() && words.getFirst().startsWith("-")) {
      String word = words.getFirst();
      if (word.equals("--")) {
        words.removeFirst();
        return;
      } else if (word.startsWith("-J")) {
        if (!word.startsWith("-J-") && !word.startsWith("-J@")) {
          throw new CommandFailure("-J takes a JVM option with no blank, as in -J-Xmx2g");
        }
        segment.jvmOptions.add(words.removeFirst().substring(2));
      } else if (word.startsWith("-D") || word.startsWith("-X") || word.equals("-ea")) {
        segment.jvmOptions.add(words.removeFirst());
      } else {
        apply(take(words), segment);
      }
    }
  }

  private static Given<RunOption> take(List<String> words) {
    String word = words.getFirst();
    try {
      return OPTIONS.take(words);
    } catch (CommandFailure unknown) {
      RefusedOptions.check(word);
      throw unknown;
    }
  }

  /** What the command line itself said of its one segment holds for every line of the file. */
  private void readAppFile(Path file) throws IOException {
    Segment shared = segments.removeFirst();
    if (!shared.words.isEmpty() || !segments.isEmpty()) {
      throw new CommandFailure("give the programs either in --app's file or here, not in both");
    }
    int number = 0;
    for (String line : TextFile.lines(file, "app file", Options.MAX_FILE_MEBIBYTES)) {
      String where = file + ":" + ++number;
      List<String> words = LineWords.split(line, where);
      try {
        if (!words.isEmpty()) {
          readSegments(words, shared);
        }
      } catch (CommandFailure e) {
        throw new CommandFailure(where + ": " + e.getMessage());
      }
    }
    if (segments.isEmpty()) {
      throw new CommandFailure("the app file " + file + " names no program");
    }
  }

  private void apply(Given<RunOption> given, Segment segment) throws IOException {
    switch (given.option()) {
      case RANKS -> segment.count = given.number(1);
      case PREFIX -> prefix = Path.of(given.value());
      case SEARCH_PATH -> segment.searchPath = given.value();
      case REPORT_PID -> reportPid(given.value());
      case CLASS_PATH -> segment.classPath = given.value();
      case PROGRAM_WORDS -> segment.plainWords = given.number(1);
      case JAR -> segment.jar = true;
      case API -> segment.api = Api.named(given.value());
      case THREADS -> threads = true;
      case FAULT_TOLERANCE -> {
        survivesFailures = survivesFailures(given.value());
        parameter("mpi_ft_enable", Boolean.toString(survivesFailures));
      }
      case CHECK -> check();
      case CHECK_SYNCHRONOUS -> {
        check();
        parameter("pml_check_synchronous", "true");
      }
      case REPORT -> {
        report = ReportFile.writable(given.value());
        parameter("pml_monitoring_enable", "true");
        parameter("mpi_report", "true");
      }
      case EXPORT, SET_VARIABLE -> segment.export(given.value());
      case WORKING_FOLDER -> {
        segment.workingFolder = RawBytes.workingFolder().resolve(given.value());
        segment.givenFolder = given.value();
      }
      case MCA, GLOBAL_MCA -> parameter(given.value(), given.values().get(1));
      case TUNE, OLD_TUNE -> {
        for (String file : given.value().split(",", 0)) {
          tuneFiles.add(Path.of(file.strip()).toAbsolutePath());
        }
      }
      case JOB_NAME -> jobName = jobName(given.value());
      case APP_FILE -> appFile = Path.of(given.value());
      case HOSTS -> segment.hosts.addList(given.value());
      case HOST_FILE -> segment.hosts.addFile(Path.of(given.value()));
      case SHOW_MAP, SHOW_MAP_OTHERWISE -> showMap = true;
      case DISPLAY -> showMap |= given.value().matches("(?i).*(map|bind).*");
      case STDIN -> stdinRank = stdinRank(given);
      case TAG_OUTPUT -> outputFlags.add(Flag.TAG);
      case TIMESTAMP_OUTPUT -> outputFlags.add(Flag.TIMESTAMP);
      case MERGE_OUTPUT -> outputFlags.add(Flag.MERGE_STDERR_TO_STDOUT);
      case XML_OUTPUT -> outputFlags.add(Flag.XML);
      case OUTPUT_FOLDER, OUTPUT_DIRECTORY -> outputFolder = Path.of(given.value());
      case OUTPUT -> {
        for (String item : given.value().split(",|:(?=(?i:noc(?:o|op|opy)?|raw)(?:[,:]|$))", 0)) {
          if (!item.isBlank()) {
            output(item.strip());
          }
        }
      }
      case TIMEOUT -> timeoutSeconds = given.number(0);
      case STACK_TRACES -> stackTraces = true;
      case VERSION -> version = true;
      case HELP -> help = true;
      case HARMLESS, HARMLESS_WITH_VALUE, FOREIGN_MCA -> {
        // They ask for what we do anyway, or speak to parts that only Open MPI has.
      }
      default -> place(given);
    }
  }

  private void place(Given<RunOption> given) throws IOException {
    switch (given.option()) {
      case MAP_BY -> placement.mapBy(given.value());
      case PER_HOST -> placement.mapBy("ppr:" + given.number(1) + ":node");
      case ONE_PER_HOST -> placement.mapBy("ppr:1:node");
      case PER_PACKAGE -> placement.mapBy("ppr:" + given.number(1) + ":package");
      case PER_UNIT -> placement.mapBy("ppr:" + given.value());
      case BY_NODE -> placement.mapBy("node");
      case BY_PACKAGE -> placement.mapBy("package");
      case CPUS_PER_RANK -> placement.mapBy("pe=" + given.number(1));
      case NO_LOCAL -> placement.avoidsThisHost = true;
      case OVERSUBSCRIBE -> placement.passesMaxSlots = true;
      case RANK_BY -> placement.rankBy(given.value());
      case RANK_FILE -> placement.rankFile = RankFile.read(Path.of(given.value()));
      case CPU_LIST -> placement.useOnly(given.value());
      case BIND_TO -> placement.bindTo(given.value());
      case BIND_TO_CORE -> placement.bindTo("core");
      case BIND_TO_PACKAGE -> placement.bindTo("package");
      case HARDWARE_THREADS -> placement.countHardwareThreads();
      default -> throw new AssertionError(given.option());
    }
  }

  private static void reportPid(String where) throws IOException {
    String line = ProcessHandle.current().pid() + "\n";
    switch (where) {
      case "-" -> System.out.print(line);
      case "+" -> System.err.print(line);
      default -> Files.writeString(Path.of(where), line);
    }
  }

  private static int stdinRank(Given<RunOption> given) {
    return switch (given.value().toLowerCase(Locale.ROOT)) {
      case "none" -> JobPlan.NO_RANK;
      case "all" -> JobPlan.EVERY_RANK;
      default -> given.number(0);
    };
  }

  private void parameter(String name, String value) {
    if (name.isEmpty() || name.contains("=") || name.startsWith("-")) {
      throw new CommandFailure("--mca takes a name and a value as two words, not '" + name + "'");
    }
    String earlier = parameters.put(name, value);
    if (earlier != null && !earlier.equals(value)) {
      throw new CommandFailure(
          "--mca " + name + " is given twice, as '" + earlier + "' and as '" + value + "'");
    }
  }

  /** The words are those of Open MPI's mpirun. */
  private static boolean survivesFailures(String mode) {
    return switch (mode.strip().toLowerCase(Locale.ROOT)) {
      case "ulfm", "mpi", "yes", "true", "1" -> true;
      case "no", "false", "0" -> false;
      default -> throw new CommandFailure("--with-ft takes ulfm or no, not '" + mode + "'");
    };
  }

  private void check() {
    parameter("pml_check_enable", "true");
    parameter("coll_check_enable", "true");
  }

  private void output(String item) {
    String word = Directives.complete(item, OUTPUT_DIRECTIVES);
    String value = item.substring(item.indexOf('=') + 1);
    if (word.startsWith("directory=")) {
      outputFolder = Path.of(value);
      return;
    }
    if (word.startsWith("filename=")) {
      outputPrefix = Path.of(value);
      return;
    }
    try {
      outputFlags.add(
          word.equals("tag-fullname")
              ? Flag.TAG
              : Flag.valueOf(word.toUpperCase(Locale.ROOT).replace('-', '_')));
    } catch (IllegalArgumentException _) {
      throw new CommandFailure("--output does not know '" + item + "'. " + RunOption.OUTPUT.help());
    }
  }

  private static String jobName(String name) {
    if (name.isBlank() || name.length() > 200 || name.chars().anyMatch(Character::isISOControl)) {
      throw new CommandFailure("--job-name takes one line of 1 to 200 characters");
    }
    return name;
  }
}
