package org.jmca.base.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jmca.base.McaException;
import org.jmca.shaded.osgi.framework.BundleContext;
import org.jmca.shaded.osgi.framework.BundleEvent;
import org.jmca.shaded.osgi.framework.BundleException;
import org.jmca.shaded.osgi.framework.Constants;
import org.jmca.shaded.osgi.framework.SynchronousBundleListener;

/**
 * Installs the SLF4J API in the embedded container once a bundle imports it. The resolver prefers
 * the program's own SLF4J, so this copy serves only if that is missing or of the wrong version.
 */
final class SpareSlf4j implements SynchronousBundleListener {
  /** What that bundle asks of a container in order to find a provider. It will find none. */
  static final List<String> REQUIRED_CAPABILITIES =
      List.of(
          "osgi.extender;osgi.extender=osgi.serviceloader.processor;version:Version=1.0.0",
          "osgi.serviceloader;osgi.serviceloader=org.slf4j.spi.SLF4JServiceProvider");

  private static final String JAR = "slf4j-api.jar";

  private final BundleContext context;

  SpareSlf4j(BundleContext context) {
    this.context = context;
  }

  @Override
  public void bundleChanged(BundleEvent event) {
    if (event.getType() != BundleEvent.INSTALLED || context.getBundle(JAR) != null) {
      return;
    }
    String imports = event.getBundle().getHeaders("").get(Constants.IMPORT_PACKAGE);
    if (imports != null && imports.contains("org.slf4j")) {
      try (InputStream jar = SpareSlf4j.class.getResourceAsStream(JAR)) {
        context.installBundle(JAR, jar);
      } catch (IOException | BundleException e) {
        throw new McaException("cannot install " + JAR + ": " + e, e);
      }
    }
  }
}
