package org.jmca.itests.swap;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.McaComponent;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.swap.marked.Marked;

/** Other versions of the distribution's components. */
final class Jars {
  private static final Pattern CLASS = Pattern.compile("class=\"([^\"]+)\"");

  private Jars() {}

  /** Version 2.0.0, whose component is a {@link Marked}. Each of the plan's lines is KEY=VALUE. */
  static Path marked(Path folder, String component, Class<? extends Marked> type, String... plan)
      throws IOException {
    String name = type.getAnnotation(McaComponent.class).name();
    StringBuilder properties = new StringBuilder(String.join("\n", plan));
    Path copy =
        edited(
            folder,
            component,
            headers -> {
              Matcher original = CLASS.matcher(headers.getValue("Provide-Capability"));
              String capability =
                  original.replaceFirst(
                      found -> {
                        properties.append("\nclass=").append(found.group(1));
                        return Matcher.quoteReplacement("class=\"" + type.getName() + "\"");
                      });
              headers.putValue(
                  "Provide-Capability", capability.replaceFirst("name=\\w+", "name=" + name));
              headers.putValue("Bundle-Version", "2.0.0");
              headers.putValue("DynamicImport-Package", "org.jmca.*");
            });
    try (FileSystem jar = FileSystems.newFileSystem(copy)) {
      Files.writeString(jar.getPath(Marked.PLAN), properties);
      for (Class<?> added : Marked.class.getNestMembers()) {
        String file = added.getName().replace('.', '/') + ".class";
        Files.createDirectories(jar.getPath(file).getParent());
        Files.copy(Distribution.TEST_CLASSES.resolve(file), jar.getPath(file));
      }
    }
    return copy;
  }

  static Path edited(Path folder, String component, Consumer<Attributes> edit) throws IOException {
    Path copy = Files.createTempFile(folder, "edited", ".jar");
    Files.copy(Distribution.component(component), copy, StandardCopyOption.REPLACE_EXISTING);
    try (FileSystem jar = FileSystems.newFileSystem(copy)) {
      Path file = jar.getPath(JarFile.MANIFEST_NAME);
      Manifest manifest = new Manifest(new ByteArrayInputStream(Files.readAllBytes(file)));
      edit.accept(manifest.getMainAttributes());
      try (OutputStream out = Files.newOutputStream(file)) {
        manifest.write(out);
      }
    }
    return copy;
  }
}
