package org.jmca.cli.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jmca.support.launch.JobFolders;

/**
 * Keeps the classes of programs that are run from source, so that each is compiled once.
 *
 * <p>An entry is {@code REQUEST/INPUTS}. The first digest covers what is known beforehand: the
 * file, the JDK, the options and the jars. The second covers the content of all that the compiler
 * then read, which the entry lists. An entry appears by one rename and never changes, so any number
 * of jobs can share the cache.
 */
final class SourceCache {
  private static final String INPUTS = "inputs";
  private static final String MAIN_CLASS = "main-class";
  private static final String CLASSES = "classes";
  private static final String UNFINISHED = "compiling-";
  private static final int DIGEST_BYTES = 16;
  private static final Duration KEPT_UNUSED = Duration.ofDays(90);

  private final Path root;

  SourceCache(Path root) {
    this.root = root;
  }

  /** The user's cache folder or, with a home that cannot be written, a private temporary one. */
  static SourceCache open(Map<String, String> environment) throws IOException {
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
    Path root = caches.isEmpty() ? Path.of(home, ".cache") : Path.of(caches);
    File folder = root.resolve("jmca/programs").toFile();
    if (folder.isAbsolute() && (folder.mkdirs() || folder.isDirectory()) && folder.canWrite()) {
      return new SourceCache(folder.toPath());
    }
    return new SourceCache(JobFolders.open(environment).root().resolve(JobFolders.CACHE));
  }

  CompiledSource get(Path source, List<Path> classPath, List<String> javaOptions)
      throws IOException {
    List<String> options = SourceCompiler.optionsFrom(javaOptions);
    Path request = root.resolve(requestDigest(source, classPath, options));
    for (Path entry : children(request)) {
      if (isCurrent(entry)) {
        request.toFile().setLastModified(System.currentTimeMillis());
        return programIn(entry);
      }
    }
    removeUnused();
    Path draft = Files.createTempDirectory(Files.createDirectories(request), UNFINISHED);
    try {
      Path classes = Files.createDirectory(draft.resolve(CLASSES));
      SourceCompiler compiler = new SourceCompiler(source, classPath, options);
      Files.writeString(draft.resolve(MAIN_CLASS), compiler.compileInto(classes));
      Files.write(draft.resolve(INPUTS), compiler.inputs().keySet());
      Path entry = request.resolve(inputDigest(compiler.inputs()));
      publish(draft, entry);
      return programIn(entry);
    } finally {
      JobFolders.remove(draft);
    }
  }

  private static void publish(Path draft, Path entry) throws IOException {
    try {
      Files.move(draft, entry, StandardCopyOption.ATOMIC_MOVE);
    } catch (FileSystemException e) {
      if (!Files.isDirectory(entry)) { // Or else another job has just compiled the same.
        throw e;
      }
    }
  }

  private static CompiledSource programIn(Path entry) throws IOException {
    return new CompiledSource(entry.resolve(CLASSES), Files.readString(entry.resolve(MAIN_CLASS)));
  }

  private static boolean isCurrent(Path entry) throws IOException {
    String name = entry.getFileName().toString();
    if (name.startsWith(UNFINISHED) || !Files.exists(entry.resolve(INPUTS))) {
      return false;
    }
    Map<String, byte[]> inputs = new TreeMap<>();
    for (String input : Files.readAllLines(entry.resolve(INPUTS))) {
      inputs.put(input, SourceCompiler.contentOf(Path.of(input)));
    }
    return name.equals(inputDigest(inputs));
  }

  private void removeUnused() throws IOException {
    for (Path request : children(root)) {
      long used = request.toFile().lastModified();
      if (used > 0 && System.currentTimeMillis() - used > KEPT_UNUSED.toMillis()) {
        JobFolders.remove(request);
      }
    }
  }

  private static String requestDigest(Path source, List<Path> classPath, List<String> options)
      throws IOException {
    StringBuilder facts = new StringBuilder().append(Runtime.version()).append(options);
    for (Path entry : classPath) {
      File file = entry.toFile();
      facts.append('\n').append(entry);
      if (file.isFile()) {
        facts.append(' ').append(file.length()).append(' ').append(file.lastModified());
      }
    }
    return inputDigest(Map.of(facts.append(source).toString(), Files.readAllBytes(source)));
  }

  private static String inputDigest(Map<String, byte[]> contents) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (Map.Entry<String, byte[]> input : contents.entrySet()) {
        digest.update((input.getKey() + '\0' + input.getValue().length + '\0').getBytes(UTF_8));
        digest.update(input.getValue());
      }
      return HexFormat.of().formatHex(digest.digest(), 0, DIGEST_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    List<Path> children = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
        for (Path child : stream) {
          children.add(child);
        }
      }
    }
    return children;
  }
}
