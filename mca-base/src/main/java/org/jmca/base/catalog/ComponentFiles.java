package org.jmca.base.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Lists the bundles in a folder. */
final class ComponentFiles {
  /** A bundle to install: used in place, unless it has a URL to be copied from. */
  record Found(String location, String origin, @Nullable URL nested) {
    static Found inPlace(Path path) {
      return new Found("reference:file:" + path.toUri().getRawPath(), path.toString(), null);
    }

    static Found copyOf(URL url) {
      return new Found(url.toString(), url.toString(), url);
    }

    @Nullable InputStream open() throws IOException {
      return nested == null ? null : nested.openStream();
    }
  }

  private ComponentFiles() {}

  /** The jars in a folder by name, or the path itself if it is a jar or an unpacked bundle. */
  static List<Found> at(Path path) throws IOException {
    Path absolute = path.toAbsolutePath().normalize();
    if (!Files.isDirectory(absolute) || Files.exists(absolute.resolve(JarFile.MANIFEST_NAME))) {
      return List.of(Found.inPlace(absolute));
    }
    TreeSet<Path> jars = new TreeSet<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(absolute)) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        if (name.endsWith(".jar") && !name.startsWith(".")) {
          jars.add(file);
        }
      }
    }
    List<Found> found = new ArrayList<>();
    for (Path jar : jars) {
      found.add(Found.inPlace(jar));
    }
    return found;
  }
}
