package org.jmca.itests.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jmca.base.McaComponent;
import org.jmca.base.McaFramework;

/** Makes bundles of classes of the test sources, with the headers that bnd would write. */
public final class TestBundles {
  private TestBundles() {}

  /**
   * A component's jar in the folder. It imports its framework's package, and else what it needs.
   */
  public static Path component(Path folder, Class<?> type, String version) throws IOException {
    McaComponent identity = type.getAnnotation(McaComponent.class);
    String name = identity.framework() + "-" + identity.name();
    return write(
        folder.resolve("mca-" + name + ".jar"),
        type,
        Map.of(
            "Bundle-SymbolicName",
            "test." + name,
            "Bundle-Version",
            version,
            "Import-Package",
            "org.jmca.base," + type.getInterfaces()[0].getPackageName(),
            "DynamicImport-Package",
            "org.jmca.spi.*",
            "Provide-Capability",
            "%s;framework=%s;name=%s;class=\"%s\";mca:Version=1.0.0;wire:Long=1"
                .formatted(
                    McaComponent.NAMESPACE,
                    identity.framework(),
                    identity.name(),
                    type.getName())));
  }

  /** A jar that exports the package of a framework's interface, and declares the framework. */
  public static Path framework(Path folder, Class<?> type) throws IOException {
    String name = type.getAnnotation(McaFramework.class).name();
    return write(
        folder.resolve(name + "-api.jar"),
        type,
        Map.of(
            "Bundle-SymbolicName",
            "test." + name,
            "Import-Package",
            "org.jmca.base",
            "Export-Package",
            type.getPackageName() + ";version=1.0.0",
            "Provide-Capability",
            "%s;name=%s;class=\"%s\"".formatted(McaFramework.NAMESPACE, name, type.getName())));
  }

  private static Path write(Path jar, Class<?> type, Map<String, String> headers)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
    headers.forEach(manifest.getMainAttributes()::putValue);
    Files.createDirectories(jar.getParent());
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Class<?> member : type.getNestMembers()) {
        String file = member.getName().replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry(file));
        Files.copy(Distribution.TEST_CLASSES.resolve(file), out);
      }
    }
    return jar;
  }
}
