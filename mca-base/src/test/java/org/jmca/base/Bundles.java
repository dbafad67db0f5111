package org.jmca.base;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.Jar;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.jar.Attributes;
import java.util.jar.Manifest;
import org.jmca.base.container.ParamSources;
import org.jmca.base.fixture.lamp.Lamp;
import org.osgi.annotation.bundle.Capability;
import org.slf4j.Logger;

/**
 * Builds real bundles from the fixtures, with bnd reading their annotation as a user's build does.
 */
final class Bundles {
  static final String API = Lamp.class.getPackageName();

  private Bundles() {}

  static ParamSources sources() {
    return ParamSources.none().with("mca_base_system_packages", API + ";version=1.2.0");
  }

  static Path build(Class<?> component, Path jar) throws Exception {
    return build(component, jar, "1.0.0", header -> header);
  }

  /** The edit sees the value of each header of the finished manifest. */
  static Path build(Class<?> component, Path jar, String version, UnaryOperator<String> edit)
      throws Exception {
    try (Builder bnd = new Builder()) {
      for (Class<?> type :
          new Class<?>[] {component, Component.class, Capability.class, Logger.class}) {
        bnd.addClasspath(home(type));
      }
      bnd.setProperty("Bundle-SymbolicName", component.getPackageName());
      bnd.setProperty("Bundle-Version", version);
      bnd.setProperty("Private-Package", component.getPackageName());
      bnd.setProperty("Import-Package", API + ";version=\"[1.1,2)\", *");
      Jar built = bnd.build();
      if (!bnd.isOk()) {
        throw new AssertionError(bnd.getErrors());
      }
      Manifest manifest = built.getManifest();
      Attributes headers = manifest.getMainAttributes();
      headers.replaceAll((_, value) -> edit.apply((String) value));
      built.setManifest(manifest);
      Files.createDirectories(jar.getParent());
      built.write(jar.toFile());
      return jar;
    }
  }

  static File home(Class<?> type) throws Exception {
    return new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
