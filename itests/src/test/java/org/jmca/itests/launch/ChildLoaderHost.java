package org.jmca.itests.launch;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class from a class path that the JVM does not have, as a build tool or a server does. */
public final class ChildLoaderHost {
  private ChildLoaderHost() {}

  public static void main(String[] args) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : args[0].split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass(args[1])
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    }
  }
}
