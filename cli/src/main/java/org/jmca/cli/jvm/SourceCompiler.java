package org.jmca.cli.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import javax.lang.model.element.TypeElement;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jmca.cli.command.CommandFailure;

/**
 * Compiles a program as {@code java File.java} would: the file may have any name, and the classes
 * that it uses may be in files beside it.
 */
final class SourceCompiler {
  private static final List<String> SHARED_WITH_JAVA =
      List.of("--add-modules=", "--add-exports=", "--module-path=");

  /** The program does not compile. The message is all that the compiler said. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refusal(String messages) {
      super(messages);
    }
  }

  private final Path source;
  private final List<Path> classPath;
  private final List<String> options;
  private final Map<String, byte[]> inputs = new TreeMap<>();

  SourceCompiler(Path source, List<Path> classPath, List<String> options) {
    this.source = source.toAbsolutePath().normalize();
    this.classPath = classPath;
    this.options = options;
  }

  static JavaCompiler javac() {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new CommandFailure(
          1, "compiling needs a JDK, and " + System.getProperty("java.home") + " has no javac");
    }
    return compiler;
  }

  /** The compiler's options that follow from those of a java command. */
  static List<String> optionsFrom(List<String> javaOptions) {
    List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source"));
    String release = Integer.toString(Runtime.version().feature());
    for (String option : javaOptions) {
      if (option.startsWith("--source=")) {
        release = option.substring("--source=".length());
      } else if (option.equals("--enable-preview")
          || SHARED_WITH_JAVA.contains(option.substring(0, option.indexOf('=') + 1))) {
        options.add(option);
      }
    }
    options.addAll(List.of("--source", release));
    return options;
  }

  /** The source and class files that the result depends on, by path, as they were when read. */
  Map<String, byte[]> inputs() {
    return inputs;
  }

  /** Returns the name of the class to run. */
  String compileInto(Path classes) throws IOException {
    JavaCompiler javac = javac();
    JavaFileObject main = new MainSource(source, read(source));
    StringWriter messages = new StringWriter();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
      files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
      files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
      Path root = sourceRoot(javac, main);
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
      JavacTask task =
          (JavacTask)
              javac.getTask(
                  messages, new Recording(files, root), null, options, null, List.of(main));
      Listener listener = new Listener(main, task);
      task.addTaskListener(listener);
      if (!task.call()) {
        throw new Refusal(messages.toString());
      }
      return mainClass(listener.topLevel, classes);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure("cannot compile " + source + ": " + e.getMessage());
    }
  }

  /** The folder above those of the file's package, or its own if it does not lie in such. */
  private Path sourceRoot(JavaCompiler javac, JavaFileObject main) throws IOException {
    JavacTask task =
        (JavacTask) javac.getTask(new StringWriter(), null, null, null, null, List.of(main));
    CompilationUnitTree unit = task.parse().iterator().next();
    Path folder = source.resolve("..").normalize();
    if (unit.getPackageName() == null) {
      return folder;
    }
    Path packagePath = Path.of(unit.getPackageName().toString().replace('.', '/'));
    return folder.endsWith(packagePath)
        ? folder.resolve("../".repeat(packagePath.getNameCount())).normalize()
        : folder;
  }

  /** The first class with a main method; failing that, the first, which may inherit one. */
  private String mainClass(List<String> topLevel, Path classes) throws IOException {
    if (topLevel.isEmpty()) {
      throw new CommandFailure(1, source + " declares no class");
    }
    for (String name : topLevel) {
      ClassModel model = ClassFile.of().parse(classes.resolve(name.replace('.', '/') + ".class"));
      if (model.methods().stream().anyMatch(m -> m.methodName().equalsString("main"))) {
        return name;
      }
    }
    return topLevel.getFirst();
  }

  /** Empty if there is no such file. */
  static byte[] contentOf(Path file) throws IOException {
    return Files.isRegularFile(file) ? Files.readAllBytes(file) : new byte[0];
  }

  private byte[] read(Path file) {
    try {
      byte[] content = Files.readAllBytes(file);
      inputs.putIfAbsent(file.toString(), content);
      return content;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Notes the sources that are parsed, and the classes that the main file declares. */
  private final class Listener implements TaskListener {
    private final JavaFileObject main;
    private final JavacTask task;
    private final List<String> topLevel = new ArrayList<>();

    Listener(JavaFileObject main, JavacTask task) {
      this.main = main;
      this.task = task;
    }

    @Override
    public void started(TaskEvent event) {
      if (event.getKind() == TaskEvent.Kind.PARSE) {
        read(Path.of(event.getSourceFile().toUri()));
      } else if (event.getKind() == TaskEvent.Kind.ANALYZE
          && event.getSourceFile().toUri().equals(main.toUri())) {
        TypeElement type = event.getTypeElement();
        topLevel.add(task.getElements().getBinaryName(type).toString());
      }
    }
  }

  /** Notes the loose class files that the compiler reads. It lists all files, whatever they are. */
  private final class Recording extends ForwardingJavaFileManager<JavaFileManager> {
    private final Path sourceRoot;

    Recording(JavaFileManager files, Path sourceRoot) {
      super(files);
      this.sourceRoot = sourceRoot;
    }

    @Override
    public Iterable<JavaFileObject> list(
        Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
        throws IOException {
      List<JavaFileObject> found = new ArrayList<>();
      for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
        boolean loose =
            (location == StandardLocation.CLASS_PATH || location == StandardLocation.SOURCE_PATH)
                && file.getKind() != JavaFileObject.Kind.OTHER
                && "file".equals(file.toUri().getScheme());
        if (!loose) {
          found.add(file);
        } else if (Files.isRegularFile(Path.of(file.toUri()))) {
          found.add(file.getKind() == JavaFileObject.Kind.CLASS ? new LooseClass(file) : file);
        }
      }
      return found;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
      return super.inferBinaryName(
          location, file instanceof LooseClass loose ? loose.file() : file);
    }

    @Override
    public boolean contains(Location location, FileObject file) throws IOException {
      return file instanceof MainSource
          || super.contains(location, file instanceof LooseClass loose ? loose.file() : file);
    }

    private final class LooseClass extends ForwardingJavaFileObject<JavaFileObject> {
      LooseClass(JavaFileObject file) {
        super(file);
      }

      JavaFileObject file() {
        return fileObject;
      }

      @Override
      public InputStream openInputStream() throws IOException {
        // A source that appears later would be preferred to this class.
        String name = inferBinaryName(StandardLocation.CLASS_PATH, this);
        Path rival = sourceRoot.resolve(name.replace('.', '/') + ".java");
        inputs.putIfAbsent(rival.toString(), contentOf(rival));
        return new ByteArrayInputStream(read(Path.of(toUri())));
      }
    }
  }

  private static final class MainSource extends SimpleJavaFileObject {
    private final String text;

    MainSource(Path file, byte[] content) {
      super(file.toUri(), Kind.SOURCE);
      String decoded = new String(content, UTF_8);
      this.text = decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.equals("package-info") && !simpleName.equals("module-info");
    }
  }
}
