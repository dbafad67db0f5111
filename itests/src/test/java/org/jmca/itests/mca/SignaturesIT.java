package org.jmca.itests.mca;

import static java.lang.reflect.Modifier.isProtected;
import static java.lang.reflect.Modifier.isPublic;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.FieldModel;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import mpi.MPI;
import org.jmca.base.Mca;
import org.jmca.itests.harness.Distribution;
import org.jmca.junit.MpiTest;
import org.jmca.runtime.threads.Ranks;
import org.jmca.spi.Progress;
import org.jmca.support.SharedFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds what programs and components may use to the baseline in {@code config/signatures}. A line
 * that is gone is a break. A new line is a new promise: add it with {@code -Dsignatures.add=true}.
 */
class SignaturesIT {
  private static final Path BASELINES = Distribution.CHECKOUT.resolve("config/signatures");

  static Stream<Arguments> promised() throws Exception {
    return Stream.of(
        Arguments.of("api", jarOf(MPI.class), "mpi\\.[^.]+"),
        Arguments.of("mpj", Distribution.HOME.resolve("lib/mpj/jmca-mpj.jar"), "(?!org\\.).*"),
        Arguments.of("threads", jarOf(Ranks.class), Ranks.class.getName()),
        Arguments.of("junit", jarOf(MpiTest.class), "(?!.*\\.kit\\.).*"),
        Arguments.of(
            "base", jarOf(Mca.class), "org\\.jmca\\.base\\.(host\\.(?!HostActivator))?[^.]+"),
        Arguments.of("support", jarOf(SharedFile.class), "org\\.jmca\\.support\\.[^.]+"),
        Arguments.of("spi", jarOf(Progress.class), ".*"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("promised")
  void keepsItsPromises(String name, Path jar, String classes) throws Exception {
    Path baseline = BASELINES.resolve(name + ".txt");
    Set<String> now = signatures(jar, classes);
    Set<String> before = new LinkedHashSet<>(Files.readAllLines(baseline));
    assertThat(before.stream().filter(line -> !now.contains(line)))
        .as("signatures that programs may rely on, and that are gone")
        .isEmpty();
    if (Boolean.getBoolean("signatures.add")) {
      Files.write(baseline, now);
    } else {
      assertThat(now.stream().filter(line -> !before.contains(line)))
          .as("new signatures; if they are meant to stay, run with -Dsignatures.add=true")
          .isEmpty();
    }
  }

  private static Set<String> signatures(Path jar, String classes) throws Exception {
    Set<String> lines = new TreeSet<>();
    try (JarFile file = new JarFile(jar.toFile());
        URLClassLoader loader = loaderWithFirst(jar)) {
      for (JarEntry entry : file.stream().toList()) {
        String name = entry.getName().replace('/', '.').replaceFirst("\\.class$", "");
        if (entry.getName().endsWith(".class") && name.matches(classes)) {
          Class<?> type = Class.forName(name, false, loader);
          if (isReachable(type)) {
            describe(type).forEach(line -> lines.add(name + ": " + line));
          }
        }
      }
    }
    return lines;
  }

  /** What a hidden superclass declares counts as the class's own. */
  private static List<String> describe(Class<?> type) throws IOException {
    List<String> lines = new ArrayList<>(List.of(Modifier.toString(type.getModifiers())));
    visible(type.getDeclaredConstructors()).forEach(one -> lines.add(one.toGenericString()));
    Class<?> owner = type;
    do {
      String prefix = " " + owner.getName() + ".";
      Arrays.stream(owner.getInterfaces())
          .filter(SignaturesIT::isReachable)
          .forEach(one -> lines.add("implements " + one.getName()));
      Stream.concat(
              visible(owner.getDeclaredMethods()).map(one -> one.toGenericString()),
              visible(owner.getDeclaredFields()).map(one -> one.toGenericString()))
          .map(line -> line.replaceFirst("(.*)\\Q" + prefix + "\\E", "$1 "))
          .forEach(lines::add);
      lines.addAll(constants(owner));
      owner = owner.getSuperclass();
    } while (owner != null && !isReachable(owner));
    if (owner != null && owner != Object.class) {
      lines.add("extends " + owner.getName());
    }
    return lines;
  }

  /** A compiler copies these values into the program. */
  private static List<String> constants(Class<?> type) throws IOException {
    List<String> lines = new ArrayList<>();
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      for (FieldModel field : ClassFile.of().parse(in.readAllBytes()).fields()) {
        field
            .findAttribute(Attributes.constantValue())
            .filter(_ -> isVisible(field.flags().flagsMask()))
            .ifPresent(v -> lines.add(field.fieldName() + " = " + v.constant().constantValue()));
      }
    }
    return lines;
  }

  private static <M extends Member> Stream<M> visible(M[] members) {
    return Arrays.stream(members)
        .filter(one -> !one.isSynthetic() && isVisible(one.getModifiers()));
  }

  private static boolean isReachable(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    return isVisible(type.getModifiers()) && (outer == null || isReachable(outer));
  }

  private static boolean isVisible(int modifiers) {
    return isPublic(modifiers) || isProtected(modifiers);
  }

  /** Two jars have a package mpi, so the one to describe must come first. */
  private static URLClassLoader loaderWithFirst(Path jar) throws IOException {
    List<URL> urls = new ArrayList<>(List.of(jar.toUri().toURL()));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static Path jarOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
