package org.jmca.base.catalog;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.NoSuchFileException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jmca.base.McaException;
import org.osgi.framework.Bundle;

/** Packs an installed bundle as a jar again. Its location may be gone, or hold something else. */
final class BundleJar {
  private BundleJar() {}

  static byte[] of(Bundle bundle) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      jar.setLevel(Deflater.BEST_SPEED);
      copy(bundle, JarFile.MANIFEST_NAME, jar);
      copyFolder(bundle, "/", jar);
    } catch (IOException | IllegalStateException e) {
      throw new McaException("cannot read the bundle " + bundle.getLocation() + ": " + e, e);
    }
    return bytes.toByteArray();
  }

  private static void copyFolder(Bundle bundle, String folder, ZipOutputStream jar)
      throws IOException {
    Enumeration<String> paths = bundle.getEntryPaths(folder);
    for (String path : paths == null ? List.<String>of() : Collections.list(paths)) {
      if (path.endsWith("/")) {
        jar.putNextEntry(new ZipEntry(path));
        copyFolder(bundle, path, jar);
      } else if (!path.equals(JarFile.MANIFEST_NAME)) {
        copy(bundle, path, jar);
      }
    }
  }

  private static void copy(Bundle bundle, String path, ZipOutputStream jar) throws IOException {
    URL entry = bundle.getEntry(path);
    if (entry == null) {
      throw new NoSuchFileException(path);
    }
    jar.putNextEntry(new ZipEntry(path));
    try (InputStream content = entry.openStream()) {
      content.transferTo(jar);
    }
  }
}
