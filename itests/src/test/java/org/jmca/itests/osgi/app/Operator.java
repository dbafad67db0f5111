package org.jmca.itests.osgi.app;

import java.util.Set;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** Gives the container's own commands, and sees that traffic goes on after each. */
public record Operator(BundleContext context, Traffic traffic) {
  /** Without one of these, traffic waits for a successor. */
  private static final Set<String> INDISPENSABLE = Set.of("btl.self", "pml.ob1", "coll.basic");

  public static Bundle bundle(BundleContext context, String name) {
    return Stream.of(context.getBundles())
        .filter(bundle -> ("org.jmca." + name).equals(bundle.getSymbolicName()))
        .findFirst()
        .orElseThrow();
  }

  /** Stops and starts, updates, and uninstalls and installs a bundle, such as {@code btl.sm}. */
  public void cycle(String name) throws Exception {
    Bundle bundle = bundle(context, name);
    traffic.awaitProgress("nothing");
    bundle.stop();
    if (!INDISPENSABLE.contains(name)) {
      traffic.awaitProgress("the stop of " + name);
    }
    bundle.start();
    traffic.awaitProgress("the restart of " + name);
    bundle.update();
    traffic.awaitProgress("the update of " + name);
    bundle.uninstall();
    context.installBundle(bundle.getLocation()).start();
    traffic.awaitProgress("the new installation of " + name);
  }
}
