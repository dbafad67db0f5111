package org.jmca.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jmca.benchmarks.Contest.Contender;
import org.jmca.benchmarks.Contest.Outcome;
import org.jmca.benchmarks.Samples.Summary;

/** Prints the comparison as Markdown tables. */
public final class Compare {
  private static final String HELP =
      """
      Usage: benchmarks/compare [options] [-- options of jmca run]

        --only REGEX     the rows whose names match, such as 'sm/pingpong/.*' or cold
        --against LIST   some of openmpi, nocma and mpich; by default all that are installed
        --samples N      samples per contender and row; by default 7
        --plot FILE      instead of the tables, draw ping-pong against size as SVG
        --list           print the rows' names
      """;

  private Pattern only = Pattern.compile(".*");
  private List<Library> libraries =
      List.of(Library.JMCA, Library.OPENMPI, Library.NOCMA, Library.MPICH);
  private int samples = 7;
  private String plot = "";
  private List<String> jmcaOptions = List.of();

  private Compare() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Locale.setDefault(Locale.ROOT);
    Compare compare = new Compare();
    if (compare.read(new ArrayDeque<>(List.of(args)))) {
      compare.run();
    }
  }

  private boolean read(Deque<String> words) {
    while (!words.isEmpty()) {
      String word = words.remove();
      switch (words.isEmpty() && !word.equals("--list") ? "--help" : word) {
        case "--only" -> only = Pattern.compile(words.remove());
        case "--plot" -> plot = words.remove();
        case "--samples" -> samples = Integer.parseInt(words.remove());
        case "--against" ->
            libraries =
                Arrays.stream(("jmca," + words.remove()).toUpperCase(Locale.ROOT).split(",", 0))
                    .map(Library::valueOf)
                    .toList();
        case "--" -> {
          jmcaOptions = List.copyOf(words);
          words.clear();
        }
        case "--list" -> {
          Row.all().forEach(row -> System.out.println(row.id()));
          System.out.println("cold\ncosts\nscaling\njava\ncrowd");
          SwapCosts.COMPONENTS.forEach(component -> System.out.println("swap/" + component));
          return false;
        }
        default -> {
          System.out.print(HELP);
          return false;
        }
      }
    }
    return true;
  }

  private void run() throws IOException, InterruptedException {
    for (Library library : libraries) {
      if (!library.isInstalled()) {
        System.err.println(library.title + " is left out: its mpicc is not installed");
      }
    }
    libraries = libraries.stream().filter(Library::isInstalled).toList();
    if (!plot.isEmpty()) {
      Files.writeString(Path.of(plot), Plot.of(Sweep.measure(libraries, samples, jmcaOptions)));
      return;
    }
    if (only.matcher("cold").matches()) {
      ColdJobs.print(samples, jmcaOptions);
    }
    List<Row> rows = Row.all().stream().filter(row -> only.matcher(row.id()).matches()).toList();
    if (!rows.isEmpty()) {
      printTable(rows);
    }
    if (only.matcher("java").matches()) {
      JavaRivals.print(samples, jmcaOptions);
    }
    if (only.matcher("crowd").matches()) {
      JavaRivals.printCrowd(samples, jmcaOptions);
    }
    if (only.matcher("scaling").matches()) {
      System.out.print(Costs.output(Library.JMCA.command(Row.Setting.SM, "Scaling", jmcaOptions)));
    }
    List<String> swapped =
        SwapCosts.COMPONENTS.stream().filter(one -> only.matcher("swap/" + one).matches()).toList();
    if (!swapped.isEmpty()) {
      SwapCosts.print(swapped, samples, jmcaOptions);
    }
    if (only.matcher("costs").matches()) {
      Costs.print(jmcaOptions);
    }
  }

  private void printTable(List<Row> rows) throws IOException, InterruptedException {
    StringBuilder head = new StringBuilder("| µs per operation | jmca, arrays | jmca, direct |");
    libraries.stream().skip(1).forEach(library -> head.append(" " + library.title + " |"));
    System.out.println(head + " × Open MPI | × best C | Garbage, B | Hop, ns |");
    System.out.println("|---".repeat(libraries.size() + 6) + "|");
    Contest contest = new Contest(samples);
    for (Row.Setting setting : Row.Setting.values()) {
      List<Row> ofSetting = rows.stream().filter(row -> row.setting() == setting).toList();
      if (!ofSetting.isEmpty()) {
        runSetting(setting, ofSetting, contest);
      }
    }
    System.out.printf(
        "%nCache-line hop: %.0f ns at best, %.0f ns at worst. Copying 1 MiB: %.0f µs.%n",
        contest.hopQuantile(0.02), contest.hopQuantile(0.98), Machine.copySeconds() * 1e6);
  }

  private void runSetting(Row.Setting setting, List<Row> rows, Contest contest)
      throws IOException, InterruptedException {
    List<Job> jobs = new ArrayList<>();
    List<Contender> contenders = new ArrayList<>();
    try {
      for (Library library : libraries) {
        if (library.competesIn(setting)) {
          jobs.add(new Job(library, setting, jmcaOptions));
          contenders.add(new Contender(library, false, jobs.getLast()));
          if (library == Library.JMCA) {
            contenders.add(new Contender(library, true, jobs.getLast()));
          }
        }
      }
      for (Row row : rows) {
        printRow(row, contest.run(row, contenders));
      }
    } finally {
      for (Job job : jobs) {
        job.close();
      }
    }
  }

  private void printRow(Row row, Outcome outcome) {
    StringBuilder line = new StringBuilder("| " + row.title() + " |");
    Map<Library, Summary> onArrays = new EnumMap<>(Library.class);
    for (Library library : libraries) {
      line.append(library.competesIn(row.setting()) ? "" : " |");
      for (Map.Entry<Contender, Summary> entry : outcome.times().entrySet()) {
        if (entry.getKey().library() == library) {
          line.append(" " + entry.getValue().cell(1e6) + " |");
          onArrays.putIfAbsent(library, entry.getValue());
        }
      }
    }
    Summary ours = Objects.requireNonNull(onArrays.remove(Library.JMCA));
    System.out.printf(
        "%s %s | %s | %.0f | %.0f |%n",
        line,
        Optional.ofNullable(onArrays.get(Library.OPENMPI)).map(time -> time.over(ours)).orElse(""),
        onArrays.values().stream()
            .min(Comparator.comparingDouble(Summary::median))
            .map(time -> time.over(ours))
            .orElse(""),
        outcome.garbage(),
        outcome.hop());
  }
}
