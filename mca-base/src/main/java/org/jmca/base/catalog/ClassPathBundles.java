package org.jmca.base.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.McaComponent;
import org.jmca.base.McaFramework;
import org.jmca.base.catalog.ComponentFiles.Found;

/**
 * What the class path holds for an embedded container: APIs for the system bundle to export, and
 * components to install.
 *
 * <p>A shaded jar keeps no manifests. So an artifact may carry an index, each line of which names a
 * resource: a nested component jar, or the manifest of an API, ending in {@code .MF}.
 */
final class ClassPathBundles {
  static final String INDEX = "META-INF/jmca/index";

  private final ClassLoader loader;
  private final List<Attributes> apis = new ArrayList<>();
  private final List<Found> components = new ArrayList<>();
  private final List<Found> nested = new ArrayList<>();

  ClassPathBundles(ClassLoader loader) throws IOException {
    this.loader = loader;
    for (URL url : Collections.list(loader.getResources(JarFile.MANIFEST_NAME))) {
      Attributes headers = headers(url);
      String provided = header(headers, "Provide-Capability");
      boolean isComponent = provided.contains(McaComponent.NAMESPACE);
      if (isComponent) {
        components.add(bundleAround(url));
      }
      if (provided.contains(McaFramework.NAMESPACE) || (!isComponent && isApi(headers))) {
        apis.add(headers);
      }
    }
    for (URL index : Collections.list(loader.getResources(INDEX))) {
      readIndex(index);
    }
  }

  Set<String> exports() {
    Set<String> exports = clausesOfApis("Export-Package");
    exportSlf4j(exports);
    return exports;
  }

  /** What the system bundle offers on the APIs' behalf. */
  Set<String> capabilities() {
    Set<String> capabilities = clausesOfApis("Provide-Capability");
    capabilities.removeIf(clause -> clause.startsWith(McaComponent.NAMESPACE));
    return capabilities;
  }

  List<FrameworkEntry> frameworks() {
    List<FrameworkEntry> declared = new ArrayList<>();
    for (String clause : capabilities()) {
      if (clause.startsWith(McaFramework.NAMESPACE + ";")) {
        String type = attribute(clause, "class");
        declared.add(
            new FrameworkEntry(
                attribute(clause, "name"), "the class path", () -> loader.loadClass(type)));
      }
    }
    return declared;
  }

  private static String attribute(String clause, String name) {
    Matcher value = Pattern.compile(";" + name + "=\"?([^\";]*)").matcher(clause);
    return value.find() ? value.group(1) : "";
  }

  List<Found> components() {
    return components;
  }

  List<Found> nested() {
    return nested;
  }

  private void readIndex(URL index) throws IOException {
    String text;
    try (InputStream in = index.openStream()) {
      text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    for (String line : text.lines().toList()) {
      String name = line.strip();
      if (name.isEmpty()) {
        continue;
      }
      URL resource = loader.getResource(name);
      if (resource == null) {
        throw new IOException(index + " lists " + name + ", which is not on the class path");
      }
      if (name.endsWith(".MF")) {
        apis.add(headers(resource));
      } else {
        nested.add(Found.copyOf(resource));
      }
    }
  }

  /** The program's SLF4J is known by its classes, since a shaded jar has lost its manifest. */
  private void exportSlf4j(Set<String> exports) {
    if (loader.getResource("org/slf4j/LoggerFactory.class") != null) {
      String packages = "org.slf4j;org.slf4j.event;org.slf4j.helpers;org.slf4j.spi;version=";
      exports.add(packages + "1.7.36");
      if (loader.getResource("org/slf4j/spi/SLF4JServiceProvider.class") != null) {
        exports.add(packages + "2.0.0");
      }
    }
  }

  /** Ours, and whatever builds on the MCA, as another project's frameworks do. */
  private static boolean isApi(Attributes headers) {
    String name = header(headers, "Bundle-SymbolicName");
    return name.startsWith("org.jmca.") || header(headers, "Import-Package").contains("org.jmca.");
  }

  private Set<String> clausesOfApis(String name) {
    Set<String> all = new LinkedHashSet<>();
    apis.forEach(headers -> all.addAll(clauses(header(headers, name))));
    return all;
  }

  /** Without their uses directives, which cost time and cannot be violated in one class loader. */
  static List<String> clauses(String header) {
    List<String> clauses = new ArrayList<>();
    StringBuilder clause = new StringBuilder();
    boolean quoted = false;
    int start = 0;
    for (int at = 0; at <= header.length(); at++) {
      char c = at < header.length() ? header.charAt(at) : ',';
      quoted ^= c == '"';
      if (!quoted && (c == ',' || c == ';')) {
        String part = header.substring(start, at).strip();
        if (!part.startsWith("uses:=")) {
          clause.append(clause.isEmpty() ? "" : ";").append(part);
        }
        if (c == ',' && !clause.isEmpty()) {
          clauses.add(clause.toString());
          clause.setLength(0);
        }
        start = at + 1;
      }
    }
    return clauses;
  }

  private static Found bundleAround(URL manifest) throws IOException {
    try {
      if (manifest.openConnection() instanceof JarURLConnection connection) {
        URL jar = connection.getJarFileURL();
        return jar.getProtocol().equals("file")
            ? Found.inPlace(Path.of(jar.toURI()))
            : Found.copyOf(jar);
      }
      return Found.inPlace(Path.of(manifest.toURI().resolve("..")));
    } catch (URISyntaxException e) {
      throw new IOException("cannot locate the bundle of " + manifest, e);
    }
  }

  private static Attributes headers(URL manifest) {
    try (InputStream in = manifest.openStream()) {
      return new Manifest(in).getMainAttributes();
    } catch (IOException e) {
      return new Attributes(); // some library's malformed manifest is no reason not to start
    }
  }

  private static String header(Attributes headers, String name) {
    String value = headers.getValue(name);
    return value == null ? "" : value;
  }
}
