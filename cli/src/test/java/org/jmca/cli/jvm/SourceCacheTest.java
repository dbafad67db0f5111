package org.jmca.cli.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SourceCacheTest {
  @TempDir Path folder;

  /** Each file gets the same date, so only its content can tell of a change. */
  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setLastModifiedTime(Files.writeString(file, text), FileTime.fromMillis(0));
  }

  private CompiledSource get(Path source, Path... classPath) throws IOException {
    return new SourceCache(folder.resolve("cache")).get(source, List.of(classPath), List.of());
  }

  @Test
  void aProgramIsCompiledAgainOnlyWhenASourceThatItUsesChanges() throws IOException {
    Path main = write("a/b/Main.java", "package a.b; class Main { void main() { a.Dep.run(); } }");
    write("a/Dep.java", "package a; public class Dep { public static void run() {/*1*/} }");
    write("a/Unused.java", "does not compile");
    CompiledSource first = get(main);
    assertThat(first.mainClass()).isEqualTo("a.b.Main");
    Path witness = Files.createFile(first.classes().resolve("witness"));
    assertThat(get(main).classes().resolve("witness")).isEqualTo(witness).exists();

    write("a/Dep.java", "package a; public class Dep { public static void run() {/*2*/} }");
    assertThat(get(main).classes().resolve("a/Dep.class")).exists();
    assertThat(get(main)).isNotEqualTo(first);
  }

  @Test
  void aConstantFromTheClassPathIsNeverStale() throws IOException {
    Path main = write("app/Main.java", "void main() { IO.println(Limits.N); }");
    Path classes = folder.resolve("classes");
    compileLimits(1, classes);
    CompiledSource first = get(main, classes);
    compileLimits(2, classes);
    assertThat(get(main, classes)).isNotEqualTo(first);
  }

  @Test
  void aSourceThatAppearsBesideTheProgramReplacesTheClassThatItUsed() throws IOException {
    Path main = write("app/Main.java", "void main() { IO.println(Limits.N); }");
    Path classes = folder.resolve("classes");
    compileLimits(1, classes);
    assertThat(get(main, classes).classes().resolve("Limits.class")).doesNotExist();
    write("app/Limits.java", "interface Limits { int N = 2; }");
    assertThat(get(main, classes).classes().resolve("Limits.class")).exists();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  @Timeout(value = 120, threadMode = ThreadMode.SEPARATE_THREAD)
  void filesThatTheProgramDoesNotUseAreNeitherReadNorWatched() throws Exception {
    Path main = write("app/Main.java", "void main() { IO.println(Limits.N); }");
    Path app = main.getParent();
    compileLimits(1, app);
    for (String name : List.of("results.bin", "Huge.class", "Huge.java")) {
      try (RandomAccessFile sparse = new RandomAccessFile(app.resolve(name).toFile(), "rw")) {
        sparse.setLength(3L << 30);
      }
    }
    ProcessBuilder mkfifo = new ProcessBuilder("mkfifo", "pipe", "IO.java", "Pipe.class");
    assertThat(mkfifo.directory(app.toFile()).start().waitFor()).isZero();
    Files.createSymbolicLink(app.resolve("loop"), app);
    Files.createSymbolicLink(app.resolve("Self.class"), Path.of("Self.class"));
    Files.createSymbolicLink(app.resolve("java"), Path.of("java"));
    write("app/log.txt", "first run");
    CompiledSource first = get(main, app);
    write("app/log.txt", "second run");
    assertThat(get(main, app)).isEqualTo(first);
  }

  @Test
  void theFileMayHaveAnyNameAByteOrderMarkAndHelpersFirst() throws IOException {
    String text = "\uFEFFpackage p;\r\nclass Helper {}\r\npublic class App { void main() {} }";
    assertThat(get(write("my app.java", text)).mainClass()).isEqualTo("p.App");
  }

  @Test
  void aProgramThatDoesNotCompileIsRefused() throws IOException {
    Path main = write("Bad.java", "class Bad { int x = \"\"; }");
    assertThatThrownBy(() -> get(main))
        .isInstanceOf(SourceCompiler.Refusal.class)
        .hasMessageContaining("Bad.java:1: error");
  }

  private void compileLimits(int n, Path classes) throws IOException {
    Path source = write("lib/Limits.java", "interface Limits { int N = " + n + "; }");
    assertThat(SourceCompiler.javac().run(null, null, null, "-d", classes + "", source + ""))
        .isZero();
  }
}
