package org.jmca.base.catalog;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.util.ResourceShortages;
import org.jmca.shaded.felix.framework.Felix;
import org.jmca.shaded.osgi.framework.BundleException;
import org.jmca.shaded.osgi.framework.Constants;

/**
 * Boots a Felix of our own, whose system bundle exports the APIs on the class path. The build moves
 * that Felix and its OSGi API to {@code org.jmca.shaded}, out of the way of a program's own, and
 * makes {@code ShadedBundleCatalog} for it from {@link BundleCatalog}.
 */
final class EmbeddedFelix {
  private static final long STOP_MILLIS = 10_000;

  /** Exporting the whole JDK, as Felix would, slows every rank's start. */
  private static final Set<String> EXPORTED_MODULES =
      Set.of("java.base", "java.logging", "java.management", "jdk.management", "jdk.net");

  private EmbeddedFelix() {}

  /** The container keeps its files in a new folder in {@code cacheParent}, until it closes. */
  static ShadedBundleCatalog boot(
      ClassPathBundles classPath, List<String> extraPackages, Path cacheParent) {
    Scope scope = new Scope("the embedded container");
    try {

      Path cache = createCache(cacheParent);
      scope.onClose(() -> delete(cache.toFile()));
      Felix felix = new Felix(configuration(classPath, extraPackages, cache));
      scope.onClose(
          () -> {
            felix.stop();
            felix.waitForStop(STOP_MILLIS);
          });
      startOnDaemon(felix);
      felix.getBundleContext().addBundleListener(new SpareSlf4j(felix.getBundleContext()));
      var catalog = new ShadedBundleCatalog(felix.getBundleContext(), scope);
      catalog.open();
      return catalog;
    } catch (IOException | RuntimeException e) {
      McaException failure = failure(e, cacheParent);
      scope.close();
      throw failure;
    }
  }

  static McaException failure(Exception thrown, Path cacheParent) {
    String shortage = ResourceShortages.in(cacheParent);
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    return new McaException(
        shortage != null ? shortage : "cannot start the component container: " + cause, cause);
  }

  private static Map<String, Object> configuration(
      ClassPathBundles classPath, List<String> extraPackages, Path cache) {
    List<String> packages = new ArrayList<>(classPath.exports());
    packages.addAll(extraPackages);
    for (Module module : ModuleLayer.boot().modules()) {
      if (EXPORTED_MODULES.contains(module.getName())) {
        for (ModuleDescriptor.Exports exported : module.getDescriptor().exports()) {
          if (!exported.isQualified()) {
            packages.add(exported.source());
          }
        }
      }
    }
    Map<String, Object> config = new HashMap<>();
    config.put(Constants.FRAMEWORK_SYSTEMPACKAGES, String.join(",", packages));
    List<String> capabilities = new ArrayList<>(classPath.capabilities());
    capabilities.addAll(SpareSlf4j.REQUIRED_CAPABILITIES);
    config.put(Constants.FRAMEWORK_SYSTEMCAPABILITIES_EXTRA, String.join(",", capabilities));
    config.put(Constants.FRAMEWORK_STORAGE, cache.toString());
    config.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
    config.put("felix.service.urlhandlers", "false");
    config.put("felix.cache.locking", "false");
    config.put("felix.resolver.parallelism", "1");
    config.put("felix.bootdelegation.implicit", "false");
    config.put("felix.log.level", "0"); // it would write to standard output
    return config;
  }

  /** Felix's threads inherit from their creator, and must not keep a finished program alive. */
  private static void startOnDaemon(Felix felix) {
    CompletableFuture<Void> started = new CompletableFuture<>();
    Runnable start =
        () -> {
          try {
            felix.start();
            started.complete(null);
          } catch (BundleException | RuntimeException | Error e) {
            started.completeExceptionally(e);
          }
        };
    Thread.ofPlatform().daemon().name("jmca-boot").start(start);
    started.join();
  }

  /** Not createTempDirectory, whose SecureRandom is slow to start. Creation is exclusive anyway. */
  private static Path createCache(Path parent) throws IOException {
    Files.createDirectories(parent);
    Path cache =
        parent.resolve("jmca-felix-" + ProcessHandle.current().pid() + "-" + System.nanoTime());
    if (!FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
      return Files.createDirectory(cache);
    }
    return Files.createDirectory(
        cache, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  private static void delete(File file) throws IOException {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (children != null) {
      for (File child : children) {
        delete(child);
      }
    }
    Files.deleteIfExists(file.toPath());
  }
}
