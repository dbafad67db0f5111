package org.jmca.runtime.threads;

import java.io.IOException;
import java.net.URL;
import java.security.SecureClassLoader;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankSource;
import org.jspecify.annotations.Nullable;

/**
 * Gives a rank its own copy of the program, of the libraries that it uses, and of package {@code
 * mpi}, and so its own statics. Only the JDK and the layers below that package are shared.
 */
final class RankLoader extends SecureClassLoader implements RankSource {
  private static final List<String> SHARED =
      List.of("org.jmca.base.", "org.jmca.spi.", "org.jmca.support.", "org.jmca.runtime.");

  static {
    registerAsParallelCapable();
  }

  private final ProgramClasses classes;
  private final ThreadRank rank;

  RankLoader(ProgramClasses classes, ThreadRank rank) {
    super(getPlatformClassLoader());
    this.classes = classes;
    this.rank = rank;
  }

  ThreadRank rank() {
    return rank;
  }

  @Override
  public Rank startRank() {
    return rank.startRank();
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    for (String prefix : SHARED) {
      if (name.startsWith(prefix)) {
        return Class.forName(name, false, RankLoader.class.getClassLoader());
      }
    }
    ProgramClasses.Found found = classes.find(name);
    Manifest manifest = found.manifest();
    if (manifest != null && name.contains(".")) {
      describePackage(name.substring(0, name.lastIndexOf('.')), manifest.getMainAttributes());
    }
    return defineClass(name, found.bytes(), 0, found.bytes().length, found.origin());
  }

  @Override
  public @Nullable URL getResource(String name) {
    return classes.source().getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return classes.source().getResources(name);
  }

  private synchronized void describePackage(String name, Attributes jar) {
    if (getDefinedPackage(name) == null) {
      definePackage(
          name,
          jar.getValue(Attributes.Name.SPECIFICATION_TITLE),
          jar.getValue(Attributes.Name.SPECIFICATION_VERSION),
          jar.getValue(Attributes.Name.SPECIFICATION_VENDOR),
          jar.getValue(Attributes.Name.IMPLEMENTATION_TITLE),
          jar.getValue(Attributes.Name.IMPLEMENTATION_VERSION),
          jar.getValue(Attributes.Name.IMPLEMENTATION_VENDOR),
          null);
    }
  }
}
