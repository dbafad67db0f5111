package org.jmca.cli.run;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JobPlan;
import org.jmca.cli.jvm.CompiledSource;
import org.jmca.cli.remote.HelperMessage;
import org.jmca.cli.remote.RawText;
import org.jmca.support.launch.RawBytes;
import org.jmca.support.linux.Hosts;

/**
 * One host's part of a job, which its helper plans with that host's JDK, memory and cores.
 *
 * @param size the whole job's
 * @param variables those that all ranks get
 */
public record HostOrder(
    int size,
    Map<String, RawText> variables,
    List<Program> programs,
    List<Seat> seats,
    boolean showsMap) {
  /**
   * A {@link Segment} on its way.
   *
   * @param classPath none or one
   * @param folders the names of the working folder, of which the first that exists holds
   * @param mainClass of a source file that the launcher has compiled into {@code classes}, or empty
   */
  record Program(
      List<RawText> words,
      List<RawText> classPath,
      boolean jar,
      Api api,
      List<RawText> jvmOptions,
      Map<String, RawText> variables,
      List<String> folders,
      String givenFolder,
      String searchPath,
      String mainClass,
      Map<String, byte[]> classes) {}

  /** The plan of a host's ranks, by rank, and what to tell the user. */
  public record Planned(Map<Integer, JobPlan.Rank> ranks, List<String> notes) {}

  /** This host's cores, and its count of what {@code --map-by ppr} names. */
  public static HelperMessage.Ready describeThisHost(byte[] encodedBinding, Path jobFolder)
      throws IOException {
    CpuBinding binding = CpuBinding.decode(encodedBinding);
    return new HelperMessage.Ready(
        Hosts.localName(), jobFolder.toString(), binding.cores(), binding.mapUnits());
  }

  static Program of(Segment segment, Installation installation, Map<String, String> environment)
      throws IOException {
    Map<String, String> variables = new LinkedHashMap<>();
    for (String name :
        Stream.concat(segment.exported.stream(), environment.keySet().stream())
            .filter(segment::exports)
            .toList()) {
      RankEnvironment.usersValue(name, environment).ifPresent(value -> variables.put(name, value));
    }
    variables.putAll(segment.variables);
    Map<String, String> whole = new HashMap<>(environment);
    whole.putAll(variables);
    CompiledSource compiled = new Programs(installation, segment, whole).compile();
    Map<String, byte[]> classes = new TreeMap<>();
    if (compiled != null) {
      try (Stream<Path> files = Files.walk(compiled.classes())) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          classes.put(compiled.classes().relativize(file).toString(), Files.readAllBytes(file));
        }
      }
    }
    return new Program(
        RawText.of(segment.words),
        segment.classPath == null ? List.of() : List.of(RawText.of(segment.classPath)),
        segment.jar,
        segment.api,
        RawText.of(segment.jvmOptions),
        RawText.of(variables),
        foldersOf(segment, environment),
        segment.givenFolder,
        segment.searchPath,
        compiled == null ? "" : compiled.mainClass(),
        classes);
  }

  /** The shell's name for it comes first, since a link may lead elsewhere on each host. */
  private static List<String> foldersOf(Segment segment, Map<String, String> environment)
      throws IOException {
    String shells = environment.getOrDefault("PWD", "");
    String real = segment.workingFolder.toString();
    File known = new File(shells);
    return known.isAbsolute()
            && known.isDirectory()
            && Files.isSameFile(known.toPath(), RawBytes.workingFolder())
        ? List.of(known.toPath().resolve(segment.givenFolder).toString(), real)
        : List.of(real);
  }

  /** On the host that it is for. */
  public Planned plan(
      Installation installation,
      Map<String, String> environment,
      byte[] encodedBinding,
      Path jobFolder)
      throws IOException {
    Map<Integer, Segment> segments = new HashMap<>();
    for (Seat seat : seats) {
      if (!segments.containsKey(seat.app())) {
        segments.put(
            seat.app(),
            segmentOf(programs.get(seat.app()), jobFolder.resolve("classes-" + seat.app())));
      }
    }
    HostPlanner planner =
        new HostPlanner(installation, environment, CpuBinding.decode(encodedBinding), size);
    List<Segment> byApp =
        IntStream.range(0, programs.size())
            .mapToObj(app -> segments.getOrDefault(app, new Segment()))
            .toList();
    List<JobPlan.Rank> plans = planner.plan(byApp, seats, RawText.variables(variables));
    Map<Integer, JobPlan.Rank> ranks = new TreeMap<>();
    for (int local = 0; local < seats.size(); local++) {
      ranks.put(seats.get(local).rank(), plans.get(local));
    }
    return new Planned(ranks, showsMap ? planner.map() : List.of());
  }

  private static Segment segmentOf(Program program, Path classes) throws IOException {
    Segment segment = new Segment();
    segment.words.addAll(RawText.words(program.words()));
    segment.classPath =
        program.classPath().isEmpty() ? null : program.classPath().getFirst().text();
    segment.jar = program.jar();
    segment.api = program.api();
    segment.searchPath = program.searchPath();
    segment.jvmOptions.addAll(RawText.words(program.jvmOptions()));
    segment.variables.putAll(RawText.variables(program.variables()));
    // As with mpirun, a host that lacks the launcher's own folder starts in that of the login.
    segment.givenFolder = program.givenFolder();
    segment.workingFolder =
        program.folders().stream()
            .map(Path::of)
            .filter(Files::isDirectory)
            .findFirst()
            .orElse(
                segment.givenFolder.isEmpty()
                    ? segment.workingFolder
                    : Path.of(program.folders().getFirst()));
    for (Map.Entry<String, byte[]> file : program.classes().entrySet()) {
      Path path = classes.resolve(file.getKey());
      Files.createDirectories(path.resolve("..").normalize());
      Files.write(path, file.getValue());
    }
    segment.compiled =
        program.mainClass().isEmpty() ? null : new CompiledSource(classes, program.mainClass());
    return segment;
  }
}
