package org.jmca.runtime.ending;

import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Notices another MPI's classes behind ours on the class path, where they are never used. */
final class ShadowedApi {
  private static final String ENTRY_CLASS = "mpi/MPI.class";

  /** Only our jars have this, and a program's jar may well hold a copy of them. */
  private static final String OWN_CLASS = "mpi/Session.class";

  private ShadowedApi() {}

  static void warn(ClassLoader loader) {
    try {
      List<String> others = places(loader, ENTRY_CLASS);
      if (others.size() < 2) {
        return;
      }
      others.removeFirst();
      others.removeAll(places(loader, OWN_CLASS));
      if (!others.isEmpty()) {
        System.err.println(
            "jmca: warning: the class path has another mpi.MPI, which is not used, in "
                + String.join(" and ", others));
      }
    } catch (IOException _) {
      // The program will meet an unreadable class path itself, if that matters.
    }
  }

  /** The jars and folders that hold a resource, in the order of the class path. */
  private static List<String> places(ClassLoader loader, String resource) throws IOException {
    List<String> places = new ArrayList<>();
    for (URL url : Collections.list(loader.getResources(resource))) {
      String text = url.toString();
      String place = text.substring(0, text.length() - resource.length());
      places.add(place.replace("jar:", "").replace("file:", "").replace("!/", ""));
    }
    return places;
  }
}
