package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jmca.itests.harness.Distribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.launch.Framework;

/** Both forms of package mpi in one container. */
class TwoFacadesIT {
  @TempDir Path folder;

  @Test
  void anImporterGetsTheOneThatItAsksForAndBothShareTheRank() throws Exception {
    Framework felix =
        new org.apache.felix.framework.FrameworkFactory()
            .newFramework(
                Map.of(
                    Constants.FRAMEWORK_STORAGE,
                    folder.resolve("cache").toString(),
                    Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                    "org.slf4j;version=2.0"));
    felix.start();
    try {
      BundleContext context = felix.getBundleContext();
      List<Path> jars = new ArrayList<>(Bundles.ofDistribution());
      jars.addFirst(Distribution.HOME.resolve("lib/mpj/jmca-mpj.jar"));
      List<Bundle> bundles = new ArrayList<>();
      for (Path jar : jars) {
        bundles.add(context.installBundle(jar.toUri().toString()));
      }
      for (Bundle bundle : bundles) {
        bundle.start();
      }
      Class<?> mpj = imported(context, "mpi;api=mpj");
      Class<?> ompi = imported(context, "mpi;version=\"[1,2)\"");
      assertThat(FrameworkUtil.getBundle(mpj).getSymbolicName()).isEqualTo("org.jmca.mpj");
      assertThat(FrameworkUtil.getBundle(ompi).getSymbolicName()).isEqualTo("org.jmca.api");
      assertThat(imported(context, "mpi;version=\"[0.44,1)\"")).isSameAs(mpj);
      assertThat(imported(context, "mpi")).isSameAs(ompi);

      int[] got = new int[1];
      call(mpj, null, "Init", (Object) new String[0]);
      call(ompi, null, "Init", (Object) new String[0]);
      Object sender = mpj.getField("COMM_WORLD").get(null);
      Object receiver = ompi.getField("COMM_WORLD").get(null);
      call(
          sender.getClass(),
          sender,
          "Send",
          new int[] {0, 42},
          1,
          1,
          mpj.getField("INT").get(null),
          0,
          5);
      call(mpj, null, "Finalize");
      call(receiver.getClass(), receiver, "recv", got, 1, ompi.getField("INT").get(null), 0, 5);
      call(ompi, null, "Finalize");
      assertThat(got).containsExactly(42);
    } finally {
      felix.stop();
      felix.waitForStop(60_000);
    }
  }

  /** The class MPI, as a new bundle with this import sees it. */
  private Class<?> imported(BundleContext context, String clause) throws Exception {
    Path jar = Files.createTempFile(folder, "importer", ".jar");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
    manifest
        .getMainAttributes()
        .putValue(Constants.BUNDLE_SYMBOLICNAME, "importer" + context.getBundles().length);
    manifest.getMainAttributes().putValue(Constants.IMPORT_PACKAGE, clause);
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return context.installBundle(jar.toUri().toString()).loadClass("mpi.MPI");
  }

  private static void call(Class<?> type, Object target, String name, Object... args)
      throws Exception {
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name)
          && method.getParameterCount() == args.length
          && !Arrays.asList(method.getParameterTypes()).contains(long.class)) {
        method.invoke(target, args);
        return;
      }
    }
    throw new NoSuchMethodException(name);
  }
}
