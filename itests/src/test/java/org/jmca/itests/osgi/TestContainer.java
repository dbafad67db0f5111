package org.jmca.itests.osgi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jmca.itests.harness.CaseList;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.osgi.app.Worker;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.startlevel.FrameworkStartLevel;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * The framework on the class path, as an operator sees it. The library is at start level 1, the
 * components at 2 and the application at 3. Closing it fails if it reported an error, stops slowly
 * or leaves something behind.
 */
final class TestContainer implements AutoCloseable {
  static final List<String> LIBRARY = List.of("api", "runtime", "support", "spi", "base");
  static final String APP = "app";

  /** Well below mpi_successor_timeout, so that a wait for that counts as a hang. */
  private static final Duration PATIENCE = Duration.ofSeconds(40);

  private static final List<String> DS =
      List.of(
          "org.osgi.util.function",
          "org.osgi.util.promise",
          "org.osgi.service.component",
          "org.apache.felix.scr");

  final Path folder = Files.createTempDirectory(Path.of(System.getProperty("folder")), "container");

  /** What the application's component counts. See {@link Worker}. */
  final Map<String, Long> counts = new ConcurrentHashMap<>();

  private final Set<String> heldBefore = Host.held();
  private final Map<String, String> properties = new HashMap<>();
  private final List<Throwable> errors = new CopyOnWriteArrayList<>();
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream standardError = System.err;
  private Framework framework;

  TestContainer() throws IOException {
    properties.put("felix.resolver.parallelism", "1"); // Felix's own pool would outlive it.
    properties.put("felix.log.level", "0"); // Its errors come as events too.
    properties.put("equinox.resolver.thread.count", "1");
    properties.put(Constants.FRAMEWORK_STORAGE, folder.resolve("cache").toString());
    properties.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, "org.slf4j;version=2.0");
    properties.put(Constants.FRAMEWORK_BEGINNING_STARTLEVEL, "3");
    System.setErr(
        new PrintStream(standardError, true, UTF_8) {
          @Override
          public void println(String line) {
            if (line.startsWith("jmca: warning: ")) {
              printed.writeBytes((line + "\n").getBytes(UTF_8));
            } else {
              super.println(line);
            }
          }
        });
  }

  /** The arguments are those of {@link CaseList}. */
  public static void main(String[] args) throws Exception {
    SocketChannel.open().close(); // The JDK keeps a socket of its own from the first use on.
    CaseList.run(args, TestContainer::new);
  }

  /** The words that start a main class with this framework and no jmca on its class path. */
  static Object[] java(String frameworkJar, Path folder, Class<?> main) {
    String classPath =
        String.join(
            File.pathSeparator,
            Bundles.download(frameworkJar).toString(),
            Distribution.HOME.resolve("lib/slf4j-api.jar").toString(),
            Cases.classPath());
    return new Object[] {
      Distribution.JAVA,
      "@" + Distribution.HOME.resolve("etc/jvm.options"),
      "-XX:TieredStopAtLevel=1",
      "-XX:+UseSerialGC",
      "-Dfolder=" + folder,
      "-Ditests.checkout=" + Distribution.CHECKOUT,
      "-cp",
      classPath,
      main.getName()
    };
  }

  /** Such as {@code btl.sm}. */
  static List<String> components() throws IOException {
    return Bundles.ofDistribution().stream()
        .skip(LIBRARY.size())
        .map(jar -> jar.getFileName().toString().replaceAll("^mca-|\\.jar$", "").replace('-', '.'))
        .toList();
  }

  TestContainer set(String property, Object value) {
    properties.put(property, value.toString());
    return this;
  }

  /**
   * Initialises the framework on its cache. Bundles that are started now wait for {@link #launch}.
   */
  TestContainer init() throws BundleException {
    framework =
        ServiceLoader.load(FrameworkFactory.class)
            .findFirst()
            .orElseThrow()
            .newFramework(properties);
    framework.init();
    context()
        .addFrameworkListener(
            event -> {
              if (event.getType() == FrameworkEvent.ERROR) {
                errors.add(event.getThrowable());
              }
            });
    context()
        .registerService(
            ConcurrentMap.class.getName(),
            counts,
            FrameworkUtil.asDictionary(Map.of("name", "counts")));
    return this;
  }

  TestContainer launch() throws BundleException {
    if (framework == null) {
      init();
    }
    framework.start();
    return this;
  }

  /** Launches it with the library and every component but these. */
  TestContainer launchWithout(String... absent) throws Exception {
    launch().start(LIBRARY);
    return start(components().stream().filter(name -> !List.of(absent).contains(name)).toList());
  }

  BundleContext context() {
    return framework.getBundleContext();
  }

  /** Installs bundles that are not there, and then starts them all in this order. */
  TestContainer start(List<String> names) throws Exception {
    for (String name : names) {
      install(name);
    }
    for (String name : names) {
      bundle(name).start();
    }
    return this;
  }

  TestContainer start(String... names) throws Exception {
    return start(List.of(names));
  }

  /** Starts Declarative Services, and the application with its {@link Worker}. */
  TestContainer startWorker() throws Exception {
    return start(DS).start(APP);
  }

  Bundle install(String name) throws Exception {
    Bundle bundle = bundle(name);
    if (bundle == null) {
      int level = name.equals(APP) ? 3 : LIBRARY.contains(name) || name.startsWith("org.") ? 1 : 2;
      FrameworkStartLevel levels = framework.adapt(FrameworkStartLevel.class);
      levels.setInitialBundleStartLevel(level);
      bundle = context().installBundle(jarOf(name).toUri().toString());
      levels.setInitialBundleStartLevel(1);
    }
    return bundle;
  }

  List<Bundle> bundles(String name) {
    return Stream.of(context().getBundles())
        .filter(
            bundle ->
                List.of(name, "org.jmca." + name)
                    .contains(String.valueOf(bundle.getSymbolicName())))
        .toList();
  }

  /** Null if it is not installed. */
  Bundle bundle(String name) {
    return bundles(name).stream().findFirst().orElse(null);
  }

  boolean isActive(String name) {
    return bundle(name) != null && bundle(name).getState() == Bundle.ACTIVE;
  }

  Path jarOf(String name) throws IOException {
    if (name.equals(APP)) {
      return Bundles.application(folder);
    }
    if (name.startsWith("org.")) {
      return Bundles.download(name);
    }
    return Distribution.HOME.resolve(
        name.equals("base")
            ? "lib/mca-base.jar"
            : LIBRARY.contains(name)
                ? "lib/jmca-" + name + ".jar"
                : "components/mca-" + name.replace('.', '-') + ".jar");
  }

  /** A component's jar with another version, in a new folder. */
  Path version(String name, String version) throws IOException {
    Path copy =
        Files.copy(
            jarOf(name),
            Files.createTempDirectory(folder, version).resolve(jarOf(name).getFileName()));
    try (FileSystem jar = FileSystems.newFileSystem(copy)) {
      Path manifest = jar.getPath(JarFile.MANIFEST_NAME);
      Files.writeString(
          manifest,
          Files.readString(manifest)
              .replaceFirst("Bundle-Version: .*", "Bundle-Version: " + version));
    }
    return copy;
  }

  boolean offersSessions() {
    try {
      return context().getAllServiceReferences("mpi.SessionService", null) != null;
    } catch (InvalidSyntaxException noFilter) {
      throw new AssertionError(noFilter);
    }
  }

  void goToLevel(int level) throws Exception {
    CompletableFuture<Void> done = new CompletableFuture<>();
    framework.adapt(FrameworkStartLevel.class).setStartLevel(level, _ -> done.complete(null));
    await("start level " + level, done::isDone);
  }

  /** With no name, the bundles that have been updated or uninstalled. */
  void refresh(String... names) throws Exception {
    CompletableFuture<Void> done = new CompletableFuture<>();
    framework
        .adapt(FrameworkWiring.class)
        .refreshBundles(
            names.length == 0 ? null : Stream.of(names).map(this::bundle).toList(),
            _ -> done.complete(null));
    await("the refresh of " + List.of(names), done::isDone);
  }

  /** Calls a static method of a class of the application, inside its bundle. */
  Object call(String type, String method, Object... args) throws Exception {
    for (Method each : bundle(APP).loadClass("org.jmca.itests.osgi.app." + type).getMethods()) {
      if (each.getName().equals(method)) {
        try {
          return each.invoke(null, args);
        } catch (InvocationTargetException e) {
          if (e.getCause() instanceof Error error) {
            throw error;
          }
          throw (Exception) e.getCause();
        }
      }
    }
    throw new NoSuchMethodException(method);
  }

  /** Runs {@code mca:NAME}, and returns what it printed. */
  String shell(String command, String... args) throws Exception {
    Object commands =
        context()
            .getService(context().getAllServiceReferences(null, "(osgi.command.scope=mca)")[0]);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PrintStream original = System.out;
    System.setOut(new PrintStream(out, true, UTF_8));
    try {
      commands
          .getClass()
          .getMethod(command, Stream.of(args).map(Object::getClass).toArray(Class<?>[]::new))
          .invoke(commands, (Object[]) args);
    } finally {
      System.setOut(original);
    }
    return out.toString(UTF_8);
  }

  /** Runs {@code jmca ctl}, and returns all that it printed. */
  String ctl(Object... words) throws Exception {
    List<String> command =
        Stream.concat(Stream.of(Distribution.bin("jmca"), "ctl"), Stream.of(words))
            .map(String::valueOf)
            .toList();
    Process ctl = new ProcessBuilder(command).redirectErrorStream(true).start();
    String text = new String(ctl.getInputStream().readAllBytes(), UTF_8).strip();
    return ctl.waitFor() == 0 ? text : "failed: " + text;
  }

  /** The warnings since the last call. */
  String takeWarnings() {
    String text = printed.toString(UTF_8);
    printed.reset();
    return text;
  }

  long count(String what) {
    return counts.getOrDefault(what, 0L);
  }

  void awaitTraffic(String after) throws Exception {
    long goal = count(Worker.ROUNDS) + 3;
    await("traffic after " + after, () -> count(Worker.ROUNDS) >= goal);
  }

  void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() - deadline > 0) {
        StringBuilder stacks = new StringBuilder();
        Thread.getAllStackTraces()
            .forEach(
                (thread, stack) ->
                    stacks.append(thread).append(Stream.of(stack).limit(14).toList()).append('\n'));
        throw new AssertionError(
            "waited in vain for "
                + what
                + ", with "
                + counts
                + errors
                + takeWarnings()
                + "\n"
                + stacks);
      }
      Thread.sleep(2);
    }
  }

  /** It can be launched again, on the same cache. */
  void stop() throws Exception {
    Framework stopping = framework;
    stopping.stop();
    await(
        "the container's stop",
        () -> stopping.waitForStop(100).getType() != FrameworkEvent.WAIT_TIMEDOUT);
    framework = null;
  }

  /**
   * Forgets the errors of bundles that could not resolve, as those of a library in parts cannot.
   */
  void excuseUnresolved() {
    errors.removeIf(
        error ->
            error instanceof BundleException refused
                && refused.getType() == BundleException.RESOLVE_ERROR);
  }

  @Override
  public void close() throws Exception {
    try {
      if (framework != null) {
        stop();
      }
      Set<String> left = new TreeSet<>();
      await(
          "the end of all that it held",
          () -> {
            left.clear();
            left.addAll(Host.held());
            left.removeAll(heldBefore);
            left.removeIf(
                thing -> thing.startsWith("thread") && !thing.matches(".*(jmca|worker).*"));
            counts.put("left " + left, 1L);
            return left.isEmpty();
          });
      assertThat(errors).isEmpty();
      assertThat(takeWarnings()).isEmpty();
      assertThat(count(Worker.STUCK)).as("workers that did not end").isZero();
    } finally {
      System.setErr(standardError);
    }
  }
}
