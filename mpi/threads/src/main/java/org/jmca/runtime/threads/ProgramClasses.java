package org.jmca.runtime.threads;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The class files of a program, each read once for all ranks. */
final class ProgramClasses {
  /** A class file, and where it came from. */
  @SuppressWarnings("ArrayRecordComponent")
  record Found(byte[] bytes, CodeSource origin, @Nullable Manifest manifest) {}

  private final ClassLoader source;
  private final UnaryOperator<byte[]> rewrite;
  private final Map<String, Found> found = new ConcurrentHashMap<>();

  /** The operator changes each class file before it is defined. */
  ProgramClasses(ClassLoader source, UnaryOperator<byte[]> rewrite) {
    this.rewrite = rewrite;
    this.source = source;
  }

  /** The loader whose class path holds the program. */
  ClassLoader source() {
    return source;
  }

  Found find(String name) throws ClassNotFoundException {
    try {
      Found known = found.computeIfAbsent(name, this::read);
      if (known == null) {
        throw new ClassNotFoundException(name);
      }
      return known;
    } catch (UncheckedIOException e) {
      throw new ClassNotFoundException(name, e.getCause());
    }
  }

  private @Nullable Found read(String name) {
    String file = name.replace('.', '/') + ".class";
    URL url = source.getResource(file);
    if (url == null) {
      return null;
    }
    try {
      URLConnection connection = url.openConnection();
      byte[] bytes;
      try (InputStream in = connection.getInputStream()) {
        bytes = rewrite.apply(in.readAllBytes());
      }
      if (connection instanceof JarURLConnection jar) {
        return new Found(bytes, origin(jar.getJarFileURL()), jar.getManifest());
      }
      String up = "./" + "../".repeat((int) name.chars().filter(c -> c == '.').count());
      return new Found(bytes, origin(URI.create(url.toString()).resolve(up).toURL()), null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CodeSource origin(URL place) {
    return new CodeSource(place, (CodeSigner[]) null);
  }
}
