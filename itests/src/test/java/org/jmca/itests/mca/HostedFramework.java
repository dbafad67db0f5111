package org.jmca.itests.mca;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jmca.base.Components;
import org.jmca.base.Framework;
import org.jmca.base.Offer;
import org.jmca.base.host.LiveSelection;
import org.jmca.base.host.McaHost;
import org.jmca.base.host.McaService;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/**
 * What a host can expect of any framework in a container, given its component among the {@code
 * Rivals}.
 */
final class HostedFramework {
  private final List<String> closed = new CopyOnWriteArrayList<>();
  private final BundleContext context;
  private final String name;
  private final String rival;

  HostedFramework(BundleContext context, String name) {
    this.context = context;
    this.name = name;
    rival = name + "/rival";
  }

  static McaHost openHost(BundleContext context) {
    return context.getService(context.getServiceReference(McaService.class)).open();
  }

  /** The frameworks close in this order. */
  void check(String... closing) throws BundleException {
    try (McaHost host = openHost(context)) {
      Framework<?> framework =
          host.frameworks().stream()
              .filter(found -> found.name().equals(name))
              .findAny()
              .orElseThrow();
      LiveSelection<Made> live =
          host.select(
              framework,
              "a test",
              (component, base) -> {
                base.scope().onClose(() -> closed.add(base.owner()));
                return Offer.of(new Made(base.owner(), component.getClass().getClassLoader()));
              });
      assertEquals(rival, live.call(Made::owner));
      swap(host, live);
      closed.clear();
      for (Components<?> open : host.mca().frameworks()) {
        open.context().scope().onClose(() -> closed.add(open.framework().name()));
      }
    }
    assertEquals(Stream.concat(Stream.of(rival), Stream.of(closing)).toList(), closed);
  }

  private record Made(String owner, ClassLoader loader) {}

  private void swap(McaHost host, LiveSelection<Made> live) throws BundleException {
    Bundle bundle =
        Stream.of(context.getBundles())
            .filter(one -> ("test." + name + "-rival").equals(one.getSymbolicName()))
            .findAny()
            .orElseThrow();
    closed.clear();
    bundle.stop();
    String next = live.call(Made::owner);
    assertNotEquals(rival, next);
    assertTrue(closed.toString(), closed.contains(rival));
    bundle.start();
    assertEquals(rival, live.call(Made::owner));

    ClassLoader before = live.call(Made::loader);
    bundle.update();
    assertEquals(rival, live.call(Made::owner));
    assertNotEquals(before, live.call(Made::loader));

    host.stop(rival);
    assertEquals(next, live.call(Made::owner));
    host.start(rival);
    assertEquals(rival, live.call(Made::owner));
  }
}
