package org.jmca.itests.mca;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Makes other components, sound or not, out of the distribution's. */
final class EditedJars {
  private EditedJars() {}

  /** Copies the jar, with the edit applied to each header's value, and the classes added. */
  static Path copy(Path from, Path to, UnaryOperator<String> edit, Class<?>... added)
      throws IOException {
    Files.copy(from, to);
    try (FileSystem jar = FileSystems.newFileSystem(to)) {
      Manifest manifest;
      try (InputStream in = Files.newInputStream(jar.getPath(JarFile.MANIFEST_NAME))) {
        manifest = new Manifest(in);
      }
      manifest.getMainAttributes().replaceAll((name, value) -> edit.apply((String) value));
      try (OutputStream out = Files.newOutputStream(jar.getPath(JarFile.MANIFEST_NAME))) {
        manifest.write(out);
      }
      for (Class<?> type : added) {
        String name = "/" + type.getName().replace('.', '/') + ".class";
        Files.createDirectories(jar.getPath(name).getParent());
        try (InputStream in = type.getResourceAsStream(name)) {
          Files.copy(in, jar.getPath(name));
        }
      }
    }
    return to;
  }

  /** Renames coll/self, and has it ask for major version 7 of its framework's API. */
  static String fromTheFuture(String header) {
    return header
        .replaceAll("name=\"?self\"?", "name=future")
        .replace("org.jmca.coll.self", "org.jmca.coll.future")
        .replaceAll(
            "org.jmca.spi.coll;version=\"[^\"]*\"", "org.jmca.spi.coll;version=\"[7.0,8)\"");
  }
}
