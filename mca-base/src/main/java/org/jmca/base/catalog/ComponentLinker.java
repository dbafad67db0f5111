package org.jmca.base.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jmca.base.Identity;
import org.jmca.base.McaComponent;
import org.jmca.base.McaException;

/**
 * Makes the jar of {@link LinkedComponents} for the start-up cache. It takes the bundles that Felix
 * resolves and that would behave the same on the class path: those that are one package of jmca's
 * and nothing else. Felix loads any other when a rank starts.
 */
public final class ComponentLinker {
  private static final List<String> NEEDING_A_CONTAINER =
      List.of(
          "Bundle-Activator",
          "Bundle-ClassPath",
          "Bundle-NativeCode",
          "DynamicImport-Package",
          "Export-Package",
          "Fragment-Host",
          "Require-Bundle");

  private static final String UNUSED_AT_RUN_TIME =
      "META-INF/(MANIFEST\\.MF|maven/.*|LICENSE.*|NOTICE.*)";

  private final Set<String> packages = new HashSet<>();
  private final StringBuilder index = new StringBuilder();

  private ComponentLinker() {}

  /** The arguments are the folder of components, and the jar to write. */
  public static void main(String[] args) throws IOException {
    Path target = Path.of(args[1]).toAbsolutePath();
    EmbeddedCatalog.Search search =
        new EmbeddedCatalog.Search(List.of(Path.of(args[0])), true, null);
    try (Catalog catalog = EmbeddedCatalog.open(search, List.of(), target.resolveSibling("felix"));
        ZipOutputStream linked = new ZipOutputStream(Files.newOutputStream(target))) {
      ComponentLinker linker = new ComponentLinker();
      for (Entry entry : catalog.entries()) {
        linker.add(entry, linked);
      }
      linked.putNextEntry(new ZipEntry(LinkedComponents.INDEX));
      linked.write(linker.index.toString().getBytes(UTF_8));
    }
  }

  private void add(Entry entry, ZipOutputStream linked) throws IOException {
    Class<?> component;
    try {
      component = entry.load();
    } catch (McaException | LinkageError refused) {
      return; // Each rank then finds the same, and says why.
    }
    Identity identity = entry.identity();
    String folder = "org/jmca/" + identity.framework() + "/" + identity.name() + "/";
    Path path = Path.of(entry.origin());
    try (JarFile jar = new JarFile(path.toFile())) {
      List<JarEntry> files =
          jar.stream()
              .filter(file -> !file.isDirectory() && !file.getName().matches(UNUSED_AT_RUN_TIME))
              .toList();
      McaComponent says = component.getAnnotation(McaComponent.class);
      if (says == null
          || !identity.toString().equals(says.framework() + "/" + says.name())
          || !standsAlone(jar.getManifest().getMainAttributes())
          || !files.stream().allMatch(file -> file.getName().startsWith(folder))
          || !packages.add(folder)) {
        return;
      }
      for (JarEntry file : files) {
        linked.putNextEntry(new ZipEntry(file.getName()));
        jar.getInputStream(file).transferTo(linked);
      }
    }
    String location = ComponentFiles.Found.inPlace(path).location();
    index.append(LinkedComponents.describe(component, identity, location)).append('\n');
  }

  /** Whether it is one component that needs nothing but the library and the JDK. */
  private static boolean standsAlone(Attributes headers) {
    String imports = Objects.requireNonNullElse(headers.getValue("Import-Package"), "");
    return NEEDING_A_CONTAINER.stream().allMatch(name -> headers.getValue(name) == null)
        && ClassPathBundles.clauses(headers.getValue("Provide-Capability")).size() == 1
        && ClassPathBundles.clauses(imports).stream()
            .allMatch(
                clause ->
                    clause.matches(
                        "(org\\.jmca\\.(base|spi|support)|javax?|jdk|com\\.sun\\.management)\\b.*"));
  }
}
